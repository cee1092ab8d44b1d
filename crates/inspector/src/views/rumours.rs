//! Who has heard of an event, when, and from whom.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde_json::{Value, json};
use townsfolk::{EventId, NpcId, SettlementId, World};
use townsfolk_narrate::{Narrator, capitalised};

use super::{named, time_of};
use crate::draft::{Result, unless_gone};

/// How many of the newest events are listed, and how many of the most widely known of the rest.
const LISTED: usize = 15;

/// The events that are worth listing in `settlement`.
pub(crate) fn listed(world: &World, settlement: SettlementId) -> Result<BTreeSet<EventId>> {
    let mut older = world.events_in(settlement)?;
    let newest = older.split_off(older.len().saturating_sub(LISTED));
    older.sort_by_key(|&(event, holders)| Reverse((holders, event)));
    Ok(older.into_iter().take(LISTED).chain(newest).map(|(event, _)| event).collect())
}

/// What `event` was, and how many of the `cast` know of it. It is `None` if none of them does.
pub(crate) fn rumour(world: &World, event: EventId, cast: &[NpcId]) -> Result<Option<Value>> {
    let mut stories = Vec::new();
    for npc in cast {
        let first = unless_gone(world.hearings(*npc, event).map_err(Into::into))?
            .into_iter()
            .flatten()
            .next();
        stories.extend(first.map(|hearing| (*npc, hearing.parts.first().copied())));
    }
    let Some(&(knower, story)) = stories.first() else { return Ok(None) };
    let truth = world.event(event)?;
    let part = truth.first().copied().or(story);
    let title = part
        .map(|part| Narrator::new(world, knower).map(|it| capitalised(&it.happening(&part))))
        .transpose()?;
    Ok(Some(json!({
        "id": event.0,
        "title": title.unwrap_or_else(|| "Something".to_owned()),
        // A story that was made up can be dated to any time.
        "time": truth.first().map(time_of),
        "truth": Vec::from_iter(truth.iter().map(|part| world.say_part(part))),
        "known_to": stories.len(),
    })))
}

/// How `npc` first came to know of `event`, and what they make of it now. It is `None` if they know nothing of it.
pub(crate) fn hearer(world: &World, npc: NpcId, event: EventId) -> Result<Option<Value>> {
    let hearings = world.hearings(npc, event)?;
    let Some(first) = hearings.first() else { return Ok(None) };
    let (verdict, mut json) = (Narrator::new(world, npc)?.verdict(npc, event)?, named(world, npc));
    json["time"] = first.time.map(|time| time.as_millis()).into();
    json["tellers"] = first.tellers.iter().map(|teller| named(world, *teller)).collect();
    json["standing"] = json!(verdict.map(|(_, standing)| standing));
    json["blames"] = verdict.and_then(|(part, _)| world.entity_name(part.doer?)).into();
    json["lies"] = hearings.iter().any(|it| it.is_own_lie).into();
    json["made_it_up"] = first.is_own_lie.into();
    Ok(Some(json))
}

/// What `npc` would say of `event` if they were asked now.
pub(crate) fn quote(world: &World, npc: NpcId, event: EventId) -> Result<Value> {
    Ok(world.say(&world.ask(npc, event)?).into())
}
