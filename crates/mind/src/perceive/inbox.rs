use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use townsfolk_core::{AccountId, NpcId};

use super::Percept;

/// Percepts that wait for a mind's next thought.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Inbox {
    /// Read first, since someone may be waiting for an answer.
    talk: VecDeque<Percept>,
    /// The game's cues.
    senses: VecDeque<Percept>,
}

/// A mind's inbox has no room for a percept, which has not been left there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InboxFull;

impl InboxFull {
    /// The most cues that can wait.
    pub const CUES: usize = 256;
    /// With this much talk waiting, no more that others say gets in.
    pub const HEARSAY: usize = 256;
    /// The most talk that can wait. The room past [`HEARSAY`](Self::HEARSAY) is kept for what they see
    /// for themselves, what they are handed, orders, and the answers to their own questions.
    pub const TALK: usize = 1_024;
}

impl Inbox {
    pub(crate) fn admits(&self, percept: &Percept) -> bool {
        let is_unasked = percept.speaker().is_some() && !matches!(percept, Percept::Answer { .. });
        match percept {
            _ if percept.is_cue() => {
                self.senses.len() < InboxFull::CUES || self.repeated(percept).is_some()
            }
            _ if is_unasked => self.talk.len() < InboxFull::HEARSAY,
            _ => self.talk.len() < InboxFull::TALK,
        }
    }

    /// The position of the waiting cue that `percept` repeats, if that is the latest about its subject.
    fn repeated(&self, percept: &Percept) -> Option<usize> {
        let sight_in = |percept: &Percept| match percept {
            Percept::Saw { sight, .. } => Some(*sight),
            _ => None,
        };
        let sight = sight_in(percept)?;
        let is_about_it =
            |waiting| sight_in(waiting).is_some_and(|it| it.subject() == sight.subject());
        let latest = self.senses.iter().rposition(is_about_it)?;
        (sight_in(&self.senses[latest]) == Some(sight)).then_some(latest)
    }

    /// A cue that is already waiting only adds to the attention that it had.
    pub(crate) fn post(&mut self, percept: Percept) -> Result<(), InboxFull> {
        if matches!((&percept, self.talk.back()), (Percept::Changed, Some(Percept::Changed))) {
            return Ok(());
        }
        if !self.admits(&percept) {
            return Err(InboxFull);
        }
        let repeated = self.repeated(&percept).map(|position| &mut self.senses[position]);
        match (repeated, percept) {
            (
                Some(Percept::Saw { attention, opinion, .. }),
                Percept::Saw { attention: more, opinion: newer, .. },
            ) => (*attention, *opinion) = (*attention + more, newer.or(*opinion)),
            (_, cue) if cue.is_cue() => self.senses.push_back(cue),
            (_, talk) => self.talk.push_back(talk),
        }
        Ok(())
    }

    pub(crate) fn next_talk(&mut self) -> Option<Percept> {
        self.talk.pop_front()
    }

    /// The next percept, if `affords` agrees to it.
    pub(crate) fn next_if(&mut self, affords: impl FnOnce(&Percept) -> bool) -> Option<Percept> {
        let queue = if self.talk.is_empty() { &mut self.senses } else { &mut self.talk };
        queue.pop_front_if(|percept| affords(percept))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.talk.is_empty() && self.senses.is_empty()
    }

    /// Drops all that was said by those who are `silenced`, and returns the accounts among it.
    pub(crate) fn drop_mail_from(&mut self, silenced: impl Fn(NpcId) -> bool) -> Vec<AccountId> {
        let is_theirs = |percept: &Percept| percept.speaker().is_some_and(&silenced);
        let theirs = self.talk.iter().filter(|percept| is_theirs(percept));
        let accounts = theirs.filter_map(Percept::account).collect();
        self.talk.retain(|percept| !is_theirs(percept));
        accounts
    }
}
