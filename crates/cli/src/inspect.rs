//! `inspect` and `cast`.

use anyhow::{Result, bail};
use serde_json::{Map, Value, json};
use townsfolk::spelling::{fold, same};
use townsfolk::{
    GameTime, NpcId, NpcInfo, Obstacle, Recollection, Strength, Subject, TieQuery, VarHolder,
    VarValue, World, suggest,
};
use townsfolk_narrate::{Narrator, moment};

use crate::output::{CommandOutput, count, table};

pub(crate) fn world(world: &World) -> Result<CommandOutput> {
    let (summary, now) = (world.summary()?, world.now());
    let hash = format!("{:016x}", world.state_hash());
    let days: Value = match now == GameTime::days(now.as_days()) {
        true => now.as_days().into(),
        false => (now.as_millis() as f64 / GameTime::days(1).as_millis() as f64).into(),
    };
    let (narrator, vars) = (Narrator::of_world(world), variables(world, VarHolder::World));
    let barred = world.obstacles().iter().map(|it| ("barred", narrator.obstacle(*it, true)));
    let rows = [
        ("time", moment(now)),
        ("seed", world.seed().to_string()),
        ("people", count(summary.npcs)),
        ("animals", count(summary.animals)),
        ("dormant", count(summary.dormant)),
        ("settlements", count(summary.settlements)),
        ("things", count(summary.things)),
        ("memories", count(summary.memories)),
        ("memory pages", count(summary.pages)),
        ("events", format!("{}, in {} versions", count(summary.events), count(summary.accounts))),
        ("ties", count(summary.ties)),
        ("groups", count(summary.groups)),
        ("open quests", count(world.quests().len() as u64)),
        ("state hash", hash.clone()),
    ];
    let rows = rows.into_iter().chain(variables_row(&vars)).chain(barred);
    Ok(CommandOutput::new(
        table(&Vec::from_iter(rows.map(|(name, value)| [name.to_owned(), value]))),
        json!({
            "npcs": summary.npcs, "days": days, "memories": summary.memories, "ties": summary.ties, "state_hash": hash,
            "seed": world.seed(), "settlements": summary.settlements, "things": summary.things, "pages": summary.pages,
            "quests": world.quests().len(), "events": summary.events, "accounts": summary.accounts, "groups": summary.groups, "animals": summary.animals,
            "dormant": summary.dormant,
            "vars": variables_json(&vars),
            "obstacles": Vec::from_iter(world.obstacles().iter().map(|it| obstacle_json(world, *it))),
        }),
    ))
}

pub(crate) fn cast(world: &World) -> CommandOutput {
    let people: Vec<Value> = world.npcs().map(|npc| person(world, &npc)).collect();
    let columns = ["id", "name", "archetype", "settlement", "place"];
    let rows = people
        .iter()
        .map(|person| columns.map(|column| person[column].as_str().unwrap_or_default().to_owned()));
    CommandOutput::new(
        table(&Vec::from_iter([columns.map(str::to_uppercase)].into_iter().chain(rows))),
        people,
    )
}

pub(crate) fn mind(world: &World, name: &str) -> Result<CommandOutput> {
    let npc = world.npc(find(world, name)?)?;
    let narrator = Narrator::new(world, npc.id)?;
    let (subjects, vars) =
        (townsfolk_narrate::memories(world, npc.id)?, variables(world, npc.id.into()));
    let mut beliefs = Vec::new();
    for subject in &subjects {
        beliefs.extend(world.associations(npc.id, *subject)?);
    }
    let carried: Vec<String> =
        world.carried_by(npc.id)?.map(|thing| narrator.pile(&thing)).collect();
    let action = npc.action.map(|action| narrator.action(action));
    let ties = world.ties(TieQuery::all().from(npc.id))?.len();
    let groups = Vec::from_iter(
        world.groups_of(npc.id)?.into_iter().filter_map(|group| world.entity_name(group)),
    );
    let mut lines =
        vec![format!("{}, {}, on {}", npc.name, npc.archetype, moment(world.now())), String::new()];
    let rows = [
        ("id", npc.key.to_owned()),
        ("home", narrator.place(npc.home)),
        ("work", narrator.place(npc.work)),
        ("place", narrator.place(npc.place)),
        ("goal", npc.goal.unwrap_or("none").to_owned()),
        ("action", action.clone().unwrap_or_else(|| "none".to_owned())),
        (
            "carries",
            Vec::from_iter(carried.iter().cloned().chain([format!("{} coins", npc.coins)]))
                .join(", "),
        ),
        ("groups", groups.join(", ")),
        ("ties", format!("{ties}, which `townsfolk ties --from {}` lists", npc.key)),
        ("memories", format!("{}, joined by {} beliefs", subjects.len(), beliefs.len())),
    ];
    let rows = rows.into_iter().chain(variables_row(&vars));
    lines.extend(table(&Vec::from_iter(rows.map(|(name, value)| [name.to_owned(), value]))));
    lines.push(String::new());
    let header = ["THINKING OF", "BRINGS TO MIND", "OPINION", "STRENGTH", "AGE", "SOURCE"]
        .map(str::to_owned);
    let rows = [Ok(header)].into_iter().chain(beliefs.iter().map(|belief| row(&narrator, belief)));
    lines.extend(table(&rows.collect::<Result<Vec<_>>>()?));

    let mut json = person(world, &npc);
    let more = json!({
        "home": narrator.place(npc.home), "work": narrator.place(npc.work), "goal": npc.goal, "action": action,
        "coins": npc.coins, "carries": carried, "memories": subjects.len(), "ties": ties, "groups": groups, "vars": variables_json(&vars),
        "beliefs": beliefs.iter().map(|belief| belief_json(&narrator, belief)).collect::<Result<Value>>()?,
    });
    if let (Value::Object(json), Value::Object(more)) = (&mut json, more) {
        json.extend(more);
    }
    Ok(CommandOutput::new(lines, json))
}

/// The one character with this id, or else this name, or else this word in their name.
pub(crate) fn find(world: &World, name: &str) -> Result<NpcId> {
    let by_key = world.find_npc(name);
    if let Some(npc) = by_key.filter(|npc| world.npc(*npc).is_ok_and(|npc| npc.key == name)) {
        return Ok(npc);
    }
    let dead = world.find_entity(name).and_then(Subject::npc).filter(|_| by_key.is_none());
    let has_left = dead.is_some_and(|npc| world.life(npc).is_ok_and(|it| it.left.is_some()));
    let fate = if has_left { "has left for good" } else { "is dead" };
    if dead.and_then(|npc| world.entity_key(npc)).is_some_and(|key| key == name) {
        bail!("`{name}` {fate}");
    }
    let wanted = fold(name);
    let tests: [&dyn Fn(&NpcInfo<'_>) -> bool; 4] = [
        &|npc| npc.name == name,
        &|npc| same(npc.name, &wanted),
        &|npc| same(npc.key, &wanted),
        &|npc| dead.is_none() && npc.name.split_whitespace().any(|word| same(word, &wanted)),
    ];
    for test in tests {
        match Vec::from_iter(world.npcs().chain(world.animals()).filter(test)).as_slice() {
            [] => {}
            [only] => return Ok(only.id),
            several => {
                let some = Vec::from_iter(several.iter().take(5).map(|npc| npc.key)).join(", ");
                bail!(
                    "{} people are called `{name}`; give an id, such as one of: {some}",
                    several.len()
                );
            }
        }
    }
    if dead.is_some() {
        bail!("`{name}` {fate}");
    }
    let keys = Vec::from_iter(world.npcs().chain(world.animals()).map(|npc| npc.key));
    match suggest::nearest(name, keys.into_iter()) {
        Some(key) => bail!(
            "there is no one called `{name}`; did you mean `{key}`? `townsfolk cast` lists everyone"
        ),
        None => bail!("there is no one called `{name}`; `townsfolk cast` lists everyone"),
    }
}

/// Whatever has this key, or else the one character with this name.
pub(crate) fn entity(world: &World, name: &str) -> Result<Subject> {
    match world.find_entity(name) {
        Some(found) if world.entity_key(found).is_some_and(|key| key == name) => Ok(found),
        // Someone's name comes before another spelling of a key.
        alike => find(world, name).map(Subject::from).or_else(|error| alike.ok_or(error)),
    }
}

fn person(world: &World, npc: &NpcInfo<'_>) -> Value {
    let place = world.place(npc.place).ok();
    json!({
        "id": npc.key, "name": npc.name, "archetype": npc.archetype,
        "place": place.map(|place| place.name), "settlement": place.map(|place| place.settlement_name),
    })
}

fn row(narrator: &Narrator<'_>, belief: &Recollection) -> Result<[String; 6]> {
    let strength = match belief.strength {
        Strength::Permanent => "permanent".to_owned(),
        fading => format!("{:.1}", fading.value()),
    };
    let age = GameTime::minutes(belief.age.as_seconds() / 60).to_string();
    let opinion = if matches!(belief.from, Subject::Thing(_)) || belief.to.property().is_some() {
        String::new()
    } else {
        format!("{:+.2}", belief.opinion)
    };
    let [from, to] = narrator.ends(belief)?;
    Ok([from, to, opinion, strength, age, narrator.source(belief.source)])
}

pub(crate) fn belief_json(narrator: &Narrator<'_>, belief: &Recollection) -> Result<Value> {
    let [from, to] = narrator.ends(belief)?;
    let rounded = |value: f32| (f64::from(value) * 100.0).round() / 100.0;
    Ok(json!({
        "from": from, "to": to, "opinion": rounded(belief.opinion),
        "strength": rounded(belief.strength.value()), "permanent": belief.strength == Strength::Permanent,
        "age": belief.age.as_seconds(), "source": narrator.source(belief.source),
    }))
}

/// The true value of each variable that `holder` has.
fn variables(world: &World, holder: VarHolder) -> Vec<(&str, VarValue)> {
    let theirs = world.vars().filter(|var| var.of == holder.sort());
    theirs.filter_map(|var| Some((var.key, world.var(holder, var.key).ok()?))).collect()
}

fn variables_row(vars: &[(&str, VarValue)]) -> Option<(&'static str, String)> {
    let states = Vec::from_iter(vars.iter().map(|(key, value)| Narrator::state(key, value)));
    (!states.is_empty()).then(|| ("variables", states.join(", ")))
}

fn variables_json(vars: &[(&str, VarValue)]) -> Map<String, Value> {
    vars.iter().map(|(key, value)| ((*key).to_owned(), value_json(value))).collect()
}

pub(crate) fn value_json(value: &VarValue) -> Value {
    match value {
        VarValue::Bool(value) => (*value).into(),
        // By way of its text, so that 0.1 does not gain the digits of a wider float.
        VarValue::Number(number) => number.to_string().parse().unwrap_or_default(),
        other => other.to_string().into(),
    }
}

pub(crate) fn obstacle_json(world: &World, obstacle: Obstacle) -> Value {
    let (kind, places) = match obstacle {
        Obstacle::Cut(one, other) => ("cut", vec![one, other]),
        Obstacle::Destroyed(place) => ("destroyed", vec![place]),
        other => ("closed", vec![other.place()]),
    };
    json!({ "kind": kind, "places": Vec::from_iter(places.into_iter().map(|it| world.entity_key(it))) })
}
