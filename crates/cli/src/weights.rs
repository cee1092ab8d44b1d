//! The numbers behind `why`, as tables and as JSON.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::{Map, Value, json};
use townsfolk::{
    Concept, Felt, GameTime, NpcId, Obstacle, Premise, Promise, Source, Subject, Weighed, World,
};
use townsfolk_narrate::{Narrator, moment};

use crate::output::{CommandOutput, table};
use crate::{inspect, suspects};

pub(crate) fn of(world: &World, npc: NpcId) -> Result<CommandOutput> {
    let (who, why, narrator) = (world.npc(npc)?, world.explain(npc)?, &Narrator::new(world, npc)?);
    let mentioned = (why.options.iter().filter_map(|option| option.subject))
        .chain(why.ties.iter().flat_map(|tie| [tie.from, tie.to]))
        .chain(why.beliefs.iter().flat_map(|belief| [belief.from, belief.to]))
        .chain(why.feelings.iter().filter_map(|felt| felt.event.map(Subject::from)))
        .chain(why.dreads.iter().map(|(cue, _)| *cue))
        .chain(why.suspects.iter().map(|(event, _)| (*event).into()))
        .chain(why.refusals.iter().flat_map(|&(seller, kind)| [seller, kind.into()]));
    // Naming a subject can read from disk, so all are named here, where a failure can be returned.
    let names = mentioned.map(|subject| Ok((subject, narrator.subject(subject)?)));
    let names = names.collect::<Result<BTreeMap<_, _>>>()?;
    let name_of = |subject: Subject| names[&subject].clone();
    let about = |subject: Option<Subject>| subject.filter(|it| *it != npc.into()).map(name_of);
    let action = why.action.map(|action| narrator.action(action));
    let needs = world.needs(npc)?;
    let ties = Vec::from_iter(why.ties.iter().map(|tie| {
        let kind = world.tie_kind_key(tie.kind).unwrap_or_default();
        (name_of(tie.from), kind, name_of(tie.to), tie.weight)
    }));

    // A later order comes first.
    let mut orders = Vec::from_iter(world.orders().filter(|order| order.npc == npc));
    orders.reverse();
    let in_hand = orders.first().filter(|order| {
        why.options.first().is_some_and(|it| it.motive == "order" && it.goal == order.task)
    });
    let in_hand = in_hand.map(|order| order.id);
    let deed = why.action.and_then(|action| action.deed());
    let arguments = Vec::from_iter(
        deed.into_iter().flat_map(|(_, args)| args.iter()).map(|it| narrator.argument(it)),
    );
    let deed = deed.and_then(|(deed, _)| world.deed_key(deed));
    let mut lines = Vec::new();
    let thought = world.thought(npc)?.map(|it| world.say_thought(&it)).filter(|it| !it.is_empty());
    let mut section = |title: &str, rows: Vec<String>| {
        let heading = [String::new(), title.to_owned()].into_iter().filter(|_| !rows.is_empty());
        lines.extend(heading.chain(rows.iter().map(|row| format!("  {row}"))));
    };
    let option = |(rank, option): (usize, &Weighed)| {
        let source = [option.motive, &option.detail].join(" ");
        let terms = option.terms.iter().map(|(name, value)| format!("{name} {value:.2}"));
        let remarks =
            Vec::from_iter(option.objection.map(str::to_uppercase).into_iter().chain(terms));
        let mark = if rank == 0 { "*" } else { " " };
        [
            format!("{mark} {:.2}", option.weight),
            option.goal.clone(),
            about(option.subject).unwrap_or_default(),
            source,
            remarks.join("; "),
        ]
    };
    section(
        &format!("Weighed; another would have to pass {:.2}", why.bar),
        table(&Vec::from_iter(why.options.iter().enumerate().map(option))),
    );
    let order = |order: &&townsfolk::Order| {
        let state = if in_hand == Some(order.id) { "in hand" } else { "waiting" };
        [narrator.order(order), state.to_owned()]
    };
    section("Orders", table(&Vec::from_iter(orders.iter().map(order))));
    section(
        "Plan",
        table(&Vec::from_iter(
            why.plan.iter().map(|(task, method)| [task.clone(), method.clone()]).chain(
                deed.filter(|_| !arguments.is_empty())
                    .map(|deed| [format!("{deed}({})", arguments.join(", ")), String::new()]),
            ),
        )),
    );
    let belief = |belief: &townsfolk::Recollection| {
        let what = match belief.to {
            Subject::Account(_) => name_of(belief.to),
            _ => format!("{} at {}", name_of(belief.from), name_of(belief.to)),
        };
        [what, narrator.source(belief.source)]
    };
    let tie = |(from, kind, to, weight): &(String, &str, String, f32)| {
        [format!("{from} to {to}"), format!("{kind} {weight:+.2}")]
    };
    section(
        "It rests on",
        table(&Vec::from_iter(why.beliefs.iter().map(belief).chain(ties.iter().map(tie)))),
    );
    for (event, suspected) in &why.suspects {
        section(
            &format!("Suspects, of {}", name_of((*event).into())),
            suspects::rows(narrator, suspected),
        );
    }
    let promises = Vec::from_iter(world.promises().filter(|it| it.by == npc));
    let promise = |it: &&Promise| [narrator.promise(it), format!("by {}", moment(it.due))];
    section("Has promised", table(&Vec::from_iter(promises.iter().map(promise))));
    let learnt = |source: Source, age: GameTime| {
        format!("{}, {} ago", narrator.source(source), GameTime::minutes(age.as_seconds() / 60))
    };
    let truth = |premise: &Premise| world.var(premise.holder, &premise.var).ok();
    let premise = |premise: &Premise| {
        let truth = truth(premise).filter(|truth| *truth != premise.value);
        [
            narrator.holder(premise.holder),
            Narrator::state(&premise.var, &premise.value),
            premise.learnt.map(|(source, age)| learnt(source, age)).unwrap_or_default(),
            truth
                .map(|it| format!("IN TRUTH {}", Narrator::state(&premise.var, &it)))
                .unwrap_or_default(),
        ]
    };
    section("Takes it that", table(&Vec::from_iter(why.premises.iter().map(premise))));
    let obstacle = |&(obstacle, source, age): &(Obstacle, Source, GameTime)| {
        let mistake = if world.obstacles().contains(&obstacle) { "" } else { "NO LONGER SO" };
        [narrator.obstacle(obstacle, true), learnt(source, age), mistake.to_owned()]
    };
    section("Believes the way barred", table(&Vec::from_iter(why.obstacles.iter().map(obstacle))));
    let refusal = |&(seller, kind): &(Subject, Concept)| [name_of(kind.into()), name_of(seller)];
    section("Has been refused", table(&Vec::from_iter(why.refusals.iter().map(refusal))));
    let cause = |felt: &Felt| felt.event.map(|event| name_of(event.into()));
    let feeling = |felt: &Felt| {
        let source = felt.source.map(|source| narrator.source(source));
        let coping = felt.coping.map(|coping| {
            if coping == "problem" { "means to put it right" } else { "is getting over it" }
                .to_owned()
        });
        let told = Vec::from_iter(
            [cause(felt), source, felt.concern.clone(), coping].into_iter().flatten(),
        );
        [format!("{} {:.2}", felt.emotion, felt.amount), told.join("; ")]
    };
    let levels = needs.iter().map(|(need, level)| [format!("{need} {level:.2}"), String::new()]);
    let dreads = why.dreads.iter().map(|(cue, dread)| [format!("dread {dread:.2}"), name_of(*cue)]);
    section(
        "Feels",
        table(&Vec::from_iter(why.feelings.iter().map(feeling).chain(dreads).chain(levels))),
    );

    let option = |(rank, option): (usize, &Weighed)| {
        let terms = Map::from_iter(
            option.terms.iter().map(|(name, value)| (name.clone(), rounded(*value))),
        );
        json!({
            "goal": option.goal, "chosen": rank == 0, "weight": rounded(option.weight), "motive": option.motive, "detail": option.detail,
            "about": about(option.subject), "terms": terms, "objection": option.objection,
        })
    };
    let feeling = |felt: &Felt| {
        json!({
            "emotion": felt.emotion, "amount": rounded(felt.amount), "about": cause(felt), "concern": felt.concern, "coping": felt.coping,
            "source": felt.source.map(|source| narrator.source(source)),
        })
    };
    let order = |order: &&townsfolk::Order| {
        let arguments = Vec::from_iter(order.args.iter().map(|it| narrator.argument(*it)));
        json!({ "task": order.task, "arguments": arguments, "in_hand": in_hand == Some(order.id) })
    };
    let premise = |premise: &Premise| {
        json!({
            "of": narrator.holder(premise.holder), "var": premise.var, "value": inspect::value_json(&premise.value),
            "truth": truth(premise).as_ref().map(inspect::value_json),
            "source": premise.learnt.map(|(source, _)| narrator.source(source)),
            "age": premise.learnt.map(|(_, age)| age.as_seconds()),
        })
    };
    let obstacle = |&(obstacle, source, age): &(Obstacle, Source, GameTime)| {
        let mut json = inspect::obstacle_json(world, obstacle);
        json["source"] = narrator.source(source).into();
        json["age"] = age.as_seconds().into();
        json["is_so"] = world.obstacles().contains(&obstacle).into();
        json
    };
    let json = json!({
        "id": who.key, "name": who.name, "goal": who.goal, "action": action, "thought": thought, "bar": rounded(why.bar),
        "options": Vec::from_iter(why.options.iter().enumerate().map(option)),
        "plan": Vec::from_iter(why.plan.iter().map(|(task, method)| json!({ "task": task, "method": method }))),
        "beliefs": why.beliefs.iter().map(|belief| inspect::belief_json(narrator, belief)).collect::<Result<Value>>()?,
        "ties": Vec::from_iter(ties.iter().map(|(from, kind, to, weight)| json!({ "from": from, "kind": kind, "to": to, "weight": rounded(*weight) }))),
        "deed": deed, "arguments": arguments, "orders": Vec::from_iter(orders.iter().map(order)),
        "suspects": Vec::from_iter(why.suspects.iter().map(|(event, it)| suspects::to_json(world, narrator, *event, it))),
        "promises": Vec::from_iter(promises.iter().map(|it| json!({ "what": narrator.promise(it), "due": it.due.as_seconds() }))),
        "premises": Vec::from_iter(why.premises.iter().map(premise)),
        "obstacles": Vec::from_iter(why.obstacles.iter().map(obstacle)),
        "feelings": Vec::from_iter(why.feelings.iter().map(feeling)),
        "dreads": Vec::from_iter(why.dreads.iter().map(|(cue, dread)| json!({ "of": name_of(*cue), "amount": rounded(*dread) }))),
        "refusals": Vec::from_iter(why.refusals.iter().map(refusal).map(|[kind, by]| json!({ "kind": kind, "by": by }))),
        "needs": Map::from_iter(needs.iter().map(|(need, level)| ((*need).to_owned(), rounded(*level)))),
    });
    Ok(CommandOutput::new(lines, json))
}

pub(crate) fn rounded(value: f32) -> Value {
    ((f64::from(value) * 1e3).round() / 1e3).into()
}
