//! What is in a head, beside what is so.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde_json::{Value, json};
use townsfolk::{
    Claim, Concept, EventId, NpcId, Prefer, Property, Recollection, Subject, TieKind, TieQuery,
    VarHolder, World,
};

use super::rounded;
use crate::inspect;
use crate::narrate::{self, Narrator, unless_gone};

/// By holder and target, what each of a cast believes of one person's ties to another.
pub(super) type Opinions = BTreeMap<(NpcId, NpcId), Vec<(NpcId, Claim)>>;

/// How far out a believed weight must be to count as wrong.
const WRONG: f32 = 0.5;

/// The edges of `npc`'s memory. Each lies in a `part` of the graph, and leads on from one of its `column`s.
pub(super) fn memory(world: &World, npc: NpcId) -> Result<Value> {
    let (narrator, threshold) =
        (&Narrator::new(world, npc)?, world.memory_params(npc)?.fuzzy_edges);
    let (mut edges, mut events) = (Vec::new(), BTreeSet::new());
    for cue in narrate::memories(world, npc)? {
        for belief in world.associations(npc, cue)? {
            let edge = |part: &str,
                        column: u8,
                        [from, to]: [String; 2],
                        falsehood: Option<String>| {
                let is_vivid = belief.exact || belief.strength.value() >= threshold;
                let state = if falsehood.is_some() {
                    "false"
                } else if is_vivid {
                    "vivid"
                } else {
                    "fuzzy"
                };
                json!({
                    "part": part, "column": column, "from": from, "to": to, "state": state, "truth": falsehood,
                    "strength": rounded(belief.strength.value()), "age": belief.age.as_seconds(), "source": inspect::source(narrator, belief.source),
                })
            };
            let ends = narrator.ends(&belief)?;
            match (belief.from, belief.to) {
                // Several accounts of an event make one belief about it.
                (_, Subject::Account(account)) if !events.insert(account.event) => {}
                (_, Subject::Account(account)) => {
                    let (blamed, falsehood) = verdict(world, npc, account.event)?;
                    edges.push(edge("events", 0, ["the news".to_owned(), ends[1].clone()], None));
                    edges.extend(blamed.map(|who| {
                        edge(
                            "events",
                            1,
                            [ends[1].clone(), narrator.name(who).to_owned()],
                            falsehood,
                        )
                    }));
                }
                (holder, Subject::Property(property)) => {
                    let (part, column) = match holder {
                        Subject::Thing(_) => ("things", 1),
                        Subject::Npc(_) => ("people", 1),
                        _ => ("places", 1),
                    };
                    edges.push(edge(part, column, ends, outdated(world, holder, property)))
                }
                (Subject::Thing(_), _) => {
                    edges.push(edge("things", 1, ends, misplaced(world, narrator, npc, &belief)?))
                }
                (_, Subject::Thing(_)) => edges.push(edge("things", 0, ends, None)),
                (Subject::Npc(_), _) => edges.push(edge("people", 1, ends, None)),
                (Subject::Concept(Concept::PERSON), _) => edges.push(edge("people", 0, ends, None)),
                _ => edges.push(edge("places", 0, ends, None)),
            }
        }
    }
    Ok(edges.into())
}

/// Whom `npc` blames for `event`, and if they are wrong, a phrase that gives the truth.
pub(super) fn verdict(
    world: &World,
    npc: NpcId,
    event: EventId,
) -> Result<(Option<NpcId>, Option<String>)> {
    let parts = world.belief(npc, event)?.map(|belief| belief.parts).unwrap_or_default();
    let Some(believed) = parts.iter().find(|part| part.doer.is_some()) else {
        return Ok((None, None));
    };
    let falsehood = match world.event(event)?.iter().find(|part| part.number == believed.number) {
        None => Some("it never happened".to_owned()),
        Some(part) if part.doer == believed.doer => None,
        Some(part) => Some(format!(
            "it was {}",
            part.doer.and_then(|doer| world.entity_name(doer)).unwrap_or("no one")
        )),
    };
    Ok((believed.doer, falsehood))
}

/// What is so, if `holder` does not have the `property` that it is believed to.
fn outdated(world: &World, holder: Subject, property: Property) -> Option<String> {
    if let Some((var, believed)) = world.property_value(property) {
        let truth = world.var(VarHolder::under(holder, var.of)?, var.key).ok()?;
        return (truth != believed)
            .then(|| format!("in truth, {}", Narrator::state(var.key, &truth)));
    }
    let (place, mut obstacles) = (holder.place()?, world.obstacles().iter());
    let truth = obstacles.find(|it| it.place() == place && it.property().is_rival_of(property));
    let state = truth.map_or("open", |it| Narrator::barring(*it, true));
    (truth.copied() != property.obstacle(place)).then(|| format!("it is {state}"))
}

/// What is wrong with a `belief` about where a thing is, as it is stored or as it comes back.
fn misplaced(
    world: &World,
    narrator: &Narrator<'_>,
    npc: NpcId,
    belief: &Recollection,
) -> Result<Option<String>> {
    let thing = belief.from.thing().map(|thing| unless_gone(world.thing(thing))).transpose()?;
    let truth = thing.flatten().map(|thing| Subject::from(thing.holder));
    let whereabouts = |holder: Subject| {
        let preposition = if holder.npc().is_some() { "with" } else { "at" };
        narrator.subject(holder).map(|holder| format!("{preposition} {holder}"))
    };
    Ok(match (truth, world.recall(npc, belief.from, Prefer::Best, None)?) {
        (None, _) => Some("it is gone".to_owned()),
        (Some(truth), _) if truth != belief.to => Some(format!("it is {}", whereabouts(truth)?)),
        (_, Some(recalled)) if recalled.to != belief.to => {
            Some(format!("misremembered as {}", whereabouts(recalled.to)?))
        }
        _ => None,
    })
}

pub(super) fn opinions(world: &World, cast: &[NpcId]) -> Result<Opinions> {
    let mut opinions = Opinions::new();
    for believer in cast.iter().filter(|npc| !world.is_dead(**npc)) {
        for claim in world.believed_ties(*believer, TieQuery::all())? {
            if let Some(ends) = claim.tie.from.npc().zip(claim.tie.to.npc()) {
                opinions.entry(ends).or_default().push((*believer, claim));
            }
        }
    }
    Ok(opinions)
}

/// How `npc` stands with each person whom they have a tie to, or are believed to.
pub(super) fn ties(world: &World, npc: NpcId, opinions: &Opinions) -> Result<Value> {
    let (own, name) = (world.ties(TieQuery::all().from(npc))?, |who: NpcId| world.entity_name(who));
    let kind = |kind: TieKind| world.tie_kind_key(kind).unwrap_or_default().replace('_', " ");
    let believed = opinions.keys().filter(|(from, _)| *from == npc).map(|(_, to)| *to);
    let row = |other: NpcId| {
        let ties = || own.iter().filter(|tie| tie.to == other.into());
        let beliefs = opinions.get(&(npc, other)).into_iter().flatten().map(|(believer, Claim { tie, teller, .. })| {
            let truth = ties().find(|it| it.kind == tie.kind).map_or(0.0, |it| it.weight);
            json!({ "who": name(*believer), "kind": kind(tie.kind), "weight": rounded(tie.weight), "teller": teller.and_then(name), "wrong": (tie.weight - truth).abs() >= WRONG })
        });
        Ok(json!({
            "name": name(other),
            "id": world.entity_key(other),
            "regard": rounded(world.regard(npc, other)?),
            "returned": rounded(world.regard(other, npc)?),
            "kinds": Vec::from_iter(ties().map(|tie| (kind(tie.kind), rounded(tie.weight)))),
            "beliefs": Vec::from_iter(beliefs),
        }))
    };
    BTreeSet::from_iter(own.iter().filter_map(|tie| tie.to.npc()).chain(believed))
        .into_iter()
        .map(row)
        .collect()
}
