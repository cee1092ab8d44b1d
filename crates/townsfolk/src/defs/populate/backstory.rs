use townsfolk_content::EventPlan;
use townsfolk_core::{NpcId, Subject};

use super::RealIds;

/// The events of a plan, with the world's ids in place of the stand-ins.
pub(crate) struct Backstory {
    /// Oldest first.
    pub(crate) events: Vec<EventPlan>,
    /// The plan's people who are in the world. Only they learn an event by being in a group.
    pub(crate) people: Vec<NpcId>,
}

impl Backstory {
    /// An event is left out if the world lacks its doer or its victim. A killing that lacks only its doer is kept
    /// without one, so that the dead do not come to life.
    pub(super) fn new(events: Vec<EventPlan>, ids: &RealIds) -> Self {
        let real = |stand_in: Subject| *ids.get(&stand_in)?;
        let person = |stand_in: Option<NpcId>| real(stand_in?.into())?.npc();
        let events = events.into_iter().filter_map(|mut event| {
            let (part, written) = (&mut event.part, event.known_to);
            let (doer, victim) = (person(part.doer), person(part.victim));
            let is_whole = victim.is_some() == part.victim.is_some()
                && (doer.is_some() == part.doer.is_some() || event.fatal && victim.is_some());
            (part.doer, part.victim) = (doer, victim);
            part.thing = part.thing.and_then(|thing| real(thing.into())?.thing());
            event.known_to = written.into_iter().filter_map(real).collect();
            is_whole.then_some(event)
        });
        let people = ids.values().flatten().filter_map(|entity| entity.npc());
        Self { events: events.collect(), people: people.collect() }
    }
}
