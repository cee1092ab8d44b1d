use anyhow::{Result, bail};
use serde_json::{Value, json};
use townsfolk::spelling::{fold, same};
use townsfolk::{Concept, EventId, NpcId, Source, Subject, Utterance, World};

use crate::inspect;
use crate::output::CommandOutput;

pub(crate) fn run(world: &World, npc: &str, about: &str) -> Result<CommandOutput> {
    let npc = inspect::find(world, npc)?;
    let said = world.ask(npc, topic(world, npc, about)?)?;
    let (name, text) = (world.npc(npc)?.name, world.say(&said));
    let statements = Vec::from_iter(said.iter().map(|utterance| statement(world, utterance)));
    Ok(CommandOutput::new(
        vec![format!("{name}: \"{text}\"")],
        json!({ "text": text, "speaker": name, "statements": statements }),
    ))
}

/// What `text` names, to `npc`. Keys come before names, and their own settlement before others.
pub(crate) fn topic(world: &World, npc: NpcId, text: &str) -> Result<Subject> {
    let plain = fold(text);
    let key = without_article(&plain);
    let home = world.npc(npc)?.home.settlement();
    let local = || {
        let mut places = world.places().filter(|place| place.id.settlement() == home);
        places
            .find(|place| same(place.key, key) || without_article(&fold(place.name)) == key)
            .map(|place| place.id)
    };
    let kind = || {
        [text, key, key.trim_end_matches('s')].into_iter().find_map(|key| world.find_concept(key))
    };
    let is_called = |kind: &Concept| {
        world.concept_name(*kind).is_some_and(|name| without_article(&fold(name)) == key)
    };
    let found = (world.find_entity(text).filter(|entity| entity.npc().is_some()))
        .or_else(|| local().map(Subject::from))
        .or_else(|| kind().map(Subject::from))
        .or_else(|| world.concepts().find(is_called).map(Subject::from))
        .or_else(|| world.find_group(text).or_else(|| world.find_group(key)).map(Subject::from))
        .or_else(|| world.find_thing(text).map(Subject::from))
        .or_else(|| world.find_place(text).map(Subject::from))
        .or_else(|| (key == "news").then_some(Concept::EVENT.into()));
    if let Some(found) = found {
        return Ok(found);
    }
    if let Ok(number) = key.trim_start_matches('#').parse() {
        world.who_knows(EventId(number))?;
        return Ok(EventId(number).into());
    }
    if world.npcs().any(|other| {
        same(other.name, &plain) || other.name.split_whitespace().any(|word| same(word, &plain))
    }) {
        return Ok(inspect::find(world, text)?.into());
    }
    bail!(
        "`{text}` is not a person, a group, a place, a kind of thing or a kind of event in this world"
    )
}

/// `text` is folded, and so has `_` between its words.
fn without_article(text: &str) -> &str {
    ["a_", "an_", "the_"].iter().find_map(|article| text.strip_prefix(article)).unwrap_or(text)
}

fn statement(world: &World, said: &Utterance) -> Value {
    let id = |who: NpcId| world.entity_key(who);
    let kind = |kind: Option<Concept>| kind.and_then(|kind| world.concept_key(kind));
    let rounded = |value: f32| (f64::from(value) * 100.0).round() / 100.0;
    let tie = said.tie.map(|tie| json!({ "from": world.entity_key(tie.from), "kind": world.tie_kind_key(tie.kind), "to": world.entity_key(tie.to), "weight": rounded(tie.weight) }));
    let source = match said.source {
        Source::Told(_) => "told",
        Source::Authored => "authored",
        _ => "seen",
    };
    json!({
        "key": said.key, "who": said.who.and_then(id), "whom": said.whom.and_then(id), "what": kind(said.what),
        "object": kind(said.object), "place": said.place.and_then(|place| world.place(place).ok()).map(|place| place.name),
        "count": said.count, "event": said.event.map(|event| event.0), "opinion": rounded(said.opinion),
        "certainty": rounded(said.certainty), "source": source, "tellers": Vec::from_iter(said.tellers.iter().map(|who| id(*who))),
        "tie": tie, "when": said.when.map(|when| when.key()), "part_of_day": said.when.and_then(|when| when.part()).map(|part| part.key()),
        "thing": said.thing.and_then(|thing| world.entity_key(thing)), "payload": said.payload,
    })
}
