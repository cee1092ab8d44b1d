//! Who told whom.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::{Value, json};
use townsfolk::{Concept, EventId, GameTime, News, NewsKind, NpcId, Source, World};

use super::mind::verdict;

/// How many rumours are shown. The most widely known of each kind come first, then the second of each kind, and so
/// on.
const RUMOURS: usize = 30;

/// The rumours to show, and how many rumours the cast knows in all.
pub(super) fn all(world: &World, cast: &[NpcId], news: &[News]) -> Result<(Value, usize)> {
    let knowing = |event: EventId| {
        Ok((
            event,
            Vec::from_iter(world.who_knows(event)?.into_iter().filter(|npc| cast.contains(npc))),
        ))
    };
    let mut known = world.events().map(knowing).collect::<Result<Vec<_>>>()?;
    known.retain(|(_, knowers)| !knowers.is_empty());
    known.sort_by_key(|(event, knowers)| Reverse((knowers.len(), *event)));
    let (count, mut seen) = (known.len(), BTreeMap::new());
    let mut ranked = Vec::new();
    for (event, knowers) in known {
        let kind = world.event(event)?.first().map(|part| part.kind);
        let rank_in_kind = *seen.entry(kind).and_modify(|rank| *rank += 1).or_insert(0);
        ranked.push((rank_in_kind, event, knowers));
    }
    ranked.sort_by_key(|(rank, ..)| *rank);
    let shown = ranked
        .into_iter()
        .take(RUMOURS)
        .map(|(_, event, knowers)| rumour(world, event, &knowers, news));
    Ok((shown.collect::<Result<_>>()?, count))
}

fn rumour(world: &World, event: EventId, knowers: &[NpcId], news: &[News]) -> Result<Value> {
    let person = |who: NpcId| json!({ "id": world.entity_key(who), "name": world.entity_name(who).unwrap_or("someone") });
    let (truth, mut story, mut heard) = (world.event(event)?.first().copied(), None, Vec::new());
    for &npc in knowers {
        let is_lie = |it: townsfolk::Recollection| {
            it.source == Source::Invented && it.to.account().is_some_and(|id| id.event == event)
        };
        let (lies, belief) =
            (world.associations(npc, Concept::EVENT)?.any(is_lie), world.belief(npc, event)?);
        let (blamed, falsehood) = verdict(world, npc, event)?;
        let learnt = news.iter().find(|news| {
            news.npc == npc
                && matches!(news.kind, NewsKind::Learnt { event: it, .. } if it == event)
        });
        story = story.or(belief.as_ref().and_then(|belief| belief.parts.first().copied()));
        let tellers = belief.into_iter().flat_map(|belief| belief.tellers);
        heard.push(json!({
            "chain": Vec::from_iter(tellers.chain([npc]).map(person)),
            "blames": blamed.and_then(|who| world.entity_name(who)),
            "wrong": falsehood.is_some(),
            "lies": lies,
            "time": learnt.map(|news| news.time.as_seconds()),
            "says": world.say(&world.ask(npc, event)?),
        }));
    }
    let part = truth.or(story);
    let name = |who: Option<NpcId>| world.entity_name(who?);
    Ok(json!({
        "what": part.and_then(|part| world.concept_name(part.kind)),
        "place": part.and_then(|part| world.entity_name(part.place?)),
        "time": part.filter(|part| part.earlier == GameTime::ZERO).map(|part| part.time.as_seconds()),
        "happened": truth.is_some(),
        "doer": name(part.and_then(|part| part.doer)),
        "victim": name(part.and_then(|part| part.victim)),
        "knowers": heard,
    }))
}
