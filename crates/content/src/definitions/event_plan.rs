//! An event of backstory, and how a patch tells a new one from one that the world has had.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use townsfolk_core::spelling::same;
use townsfolk_core::{GameTime, NpcId, Part, SettlementId, Subject};

use crate::{CompiledContent, ContentKeys, Growth};

/// One event of a [`PopulationPlan`](crate::PopulationPlan).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EventPlan {
    /// What a patch's report calls it.
    pub name: String,
    /// What happened. Its time is not set.
    pub part: Part,
    /// How long before it enters the world it happened.
    pub ago: GameTime,
    /// The people and groups who know of it, besides its doer and its victim.
    pub known_to: Vec<Subject>,
    /// Whether only its doer knows who did it.
    pub masked: bool,
    /// Whether those who know of it never forget it.
    pub permanent: bool,
    /// Whether they keep it to themselves.
    pub secret: bool,
    /// Whether its victim is dead.
    pub fatal: bool,
}

/// What an event is known by, from one version of the content to the next.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct EventKey {
    pub(crate) id: Option<String>,
    /// The keys of its kind, doer, victim and place, which are in the tables of [`TABLES`].
    pub(crate) names: [Option<String>; 4],
    pub(crate) ago: GameTime,
}

const TABLES: [&str; 4] = ["concept", "person", "person", "place"];

impl EventPlan {
    /// Those whom `events` have killed.
    pub(crate) fn dead(events: &[Self]) -> BTreeSet<NpcId> {
        events.iter().filter(|event| event.fatal).filter_map(|event| event.part.victim).collect()
    }

    /// The copy that a generated settlement has. Its people and groups are stand-ins, and so need no change.
    pub(super) fn for_settlement(&self, id: SettlementId) -> Self {
        let mut copy = self.clone();
        if let Some(place) = self.part.place.filter(|place| place.settlement() == Growth::MODEL) {
            copy.part.place = Some(place.moved_to(id));
        }
        copy
    }
}

impl EventKey {
    /// Its id, or else words such as `quarrel by garth to edric`.
    pub(crate) fn name(&self) -> String {
        let words = ["", " by ", " to ", " at "].into_iter().zip(&self.names);
        let words = words.filter_map(|(word, name)| Some(format!("{word}{}", name.as_ref()?)));
        self.id.clone().unwrap_or_else(|| words.collect())
    }

    /// How sure it is that `other` is the same event: 0 is surest, and `None` is that it is not.
    fn likeness(&self, other: &Self) -> Option<u8> {
        match self.id.as_ref().zip(other.id.as_ref()) {
            Some((own, other)) => same(own, other).then_some(0),
            None => {
                (self.names == other.names).then_some(if self.ago == other.ago { 1 } else { 2 })
            }
        }
    }
}

impl CompiledContent {
    /// Leaves in the plan only the events that a world with the `old` keys has not had, and keeps the keys of all
    /// that it has. `fates` are as in an [`Alignment`](crate::Alignment).
    pub fn keep_new_events(
        &mut self,
        old: &ContentKeys,
        fates: &BTreeMap<&str, BTreeMap<String, Option<String>>>,
    ) {
        let mut unmatched = old.events.clone();
        for (table, name) in unmatched.iter_mut().flat_map(|key| TABLES.iter().zip(&mut key.names))
        {
            let renamed = name.as_ref().and_then(|name| fates.get(table)?.get(name)?.clone());
            *name = renamed.or(name.take());
        }
        let mut is_new = vec![true; self.written.events.len()];
        for likeness in 0..=2 {
            for (key, is_new) in self.written.events.iter().zip(&mut is_new).filter(|it| *it.1) {
                if let Some(position) =
                    unmatched.iter().position(|old| key.likeness(old) == Some(likeness))
                {
                    unmatched.remove(position);
                    *is_new = false;
                }
            }
        }
        let mut is_new = is_new.into_iter();
        self.population_plan.events.retain(|_| is_new.next() == Some(true));
        self.written.events.extend(unmatched);
    }
}
