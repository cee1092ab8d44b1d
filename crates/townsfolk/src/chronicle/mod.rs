//! A settlement's record of what was notable, which outlasts everyone's memory of it, and the stories that are in it.
//!
//! It is kept and paged with the settlement's events. No mind ever reads it.

mod stories;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use townsfolk_core::{Concepts, EventId, Part};
use townsfolk_mind::ChronicleRules;

pub use self::stories::Story;
use crate::lives::LifeSet;

/// One thing that happened.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entry {
    /// The event, which everyone may have forgotten by now.
    pub event: EventId,
    /// What happened.
    pub part: Part,
    /// The earlier event that it was about, as a fine is about a theft.
    pub about: Option<EventId>,
}

/// One settlement's chronicle.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Chronicle {
    /// In the order in which they were entered.
    entries: Vec<Entry>,
    /// The stories that have begun, and may yet go on.
    begun: Vec<Story>,
    /// Those that are complete, in the order in which they ended.
    stories: Vec<Story>,
}

impl Chronicle {
    pub(crate) fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Adds `entry`, and returns each story that it has brought to its hook or its end.
    pub(crate) fn add(
        &mut self,
        entry: Entry,
        rules: &ChronicleRules,
        concepts: &Concepts,
        lives: &LifeSet,
    ) -> Vec<Story> {
        if concepts.presence(entry.part.kind).striking >= rules.least {
            self.entries.push(entry);
            thin_out(&mut self.entries, rules.most as usize, |entry| entry.part.kind);
        }
        self.advance_stories(entry, rules, concepts, lives)
    }
}

/// If there are over `most` `items`, drops an eighth of them: always the oldest of whichever sort is then commonest. So
/// quarrels are kept for months, and weddings for centuries.
fn thin_out<T, K: Ord>(items: &mut Vec<T>, most: usize, sort_of: impl Fn(&T) -> K) {
    if items.len() <= most {
        return;
    }
    let mut sorts = BTreeMap::<K, (usize, usize)>::new();
    items.iter().for_each(|item| sorts.entry(sort_of(item)).or_default().0 += 1);
    for _ in most - most / 8..items.len() {
        if let Some((kept, dropped)) = sorts.values_mut().max_by_key(|(kept, _)| *kept) {
            (*kept, *dropped) = (*kept - 1, *dropped + 1);
        }
    }
    items.retain(|item| {
        let to_drop =
            sorts.get_mut(&sort_of(item)).map(|(_, dropped)| dropped).filter(|it| **it > 0);
        to_drop.map(|it| *it -= 1).is_none()
    });
}
