use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use townsfolk_core::{AccountId, NpcId};

use crate::Percept;

/// Percepts that wait for a mind's next thought.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Inbox {
    /// Read first, since someone may be waiting for an answer.
    talk: VecDeque<Percept>,
    /// The game's cues.
    senses: VecDeque<Percept>,
}

/// A mind already has [`Overloaded::CUES`] different cues to take in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overloaded;

impl Overloaded {
    /// The most cues that can wait.
    pub const CUES: usize = 256;
}

impl Inbox {
    /// A cue that is already waiting only adds to the attention that it had.
    pub(crate) fn post(&mut self, percept: Percept) -> Result<(), Overloaded> {
        if !matches!(percept, Percept::Saw { .. } | Percept::Entered(_) | Percept::Left(_)) {
            self.talk.push_back(percept);
            return Ok(());
        }
        if let Percept::Saw { sight, attention: more, opinion: newer } = percept {
            let is_about_it = |waiting: &&mut Percept| matches!(waiting, Percept::Saw { sight: other, .. } if other.subject() == sight.subject());
            if let Some(Percept::Saw { sight: last, attention, opinion }) =
                self.senses.iter_mut().rfind(is_about_it)
                && *last == sight
            {
                (*attention, *opinion) = (*attention + more, newer.or(*opinion));
                return Ok(());
            }
        }
        if self.senses.len() >= Overloaded::CUES {
            return Err(Overloaded);
        }
        self.senses.push_back(percept);
        Ok(())
    }

    /// The next percept, if `affords` agrees to it and to the units that taking in its like costs.
    pub(crate) fn next_if(
        &mut self,
        mut affords: impl FnMut(&Percept, u32) -> bool,
    ) -> Option<Percept> {
        let queue = if self.talk.is_empty() { &mut self.senses } else { &mut self.talk };
        queue.pop_front_if(|percept| {
            affords(
                percept,
                match percept {
                    Percept::Saw { .. }
                    | Percept::Left(_)
                    | Percept::Received { .. }
                    | Percept::Greeting(_)
                    | Percept::Order(_) => 3,
                    Percept::Account { .. } | Percept::Claim(_) => 6,
                    Percept::Question { .. } => 12,
                    Percept::Answer { .. } | Percept::Entered(_) => 16,
                },
            )
        })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.talk.is_empty() && self.senses.is_empty()
    }

    pub(crate) fn accounts(&self) -> impl Iterator<Item = AccountId> {
        self.talk.iter().filter_map(Percept::account)
    }

    pub(crate) fn has_mail_from(&self, speaker: NpcId) -> bool {
        self.talk.iter().any(|percept| percept.speaker() == Some(speaker))
    }

    /// Drops all that `speaker` said, and returns the accounts among it.
    pub(crate) fn drop_mail_from(&mut self, speaker: NpcId) -> Vec<AccountId> {
        let is_theirs = |percept: &Percept| percept.speaker() == Some(speaker);
        let theirs = self.talk.iter().filter(|percept| is_theirs(percept));
        let accounts = theirs.filter_map(Percept::account).collect();
        self.talk.retain(|percept| !is_theirs(percept));
        accounts
    }
}
