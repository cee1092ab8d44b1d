use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use townsfolk_core::{GameTime, NpcId, Subject};

use crate::appraise::Regret;
use crate::emotion::Sentiment;
use crate::fear::Fright;
use crate::need::Need;
use crate::traits::Trait;
use crate::{Feeling, Nature, NeedId, Role, RoleId, Temper};

/// One character's feelings. An animal's is the same, with no roles in it.
///
/// Each list is short and bounded, and what is as the [`Nature`] has it takes no room.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Heart {
    /// How they feel and choose.
    pub temper: Temper,
    pub(crate) born: GameTime,
    pub(crate) traits: Vec<Trait>,
    /// In order of role, and then of target. Those that follow from a tie are not here.
    pub(crate) roles: Vec<Role>,
    /// The active emotional memory.
    pub(crate) feelings: Vec<Feeling>,
    pub(crate) sentiments: Vec<Sentiment>,
    pub(crate) regrets: Vec<Regret>,
    pub(crate) needs: SmallVec<[Need; 2]>,
    pub(crate) pleasure: Option<(NeedId, Level)>,
    pub(crate) dreads: Vec<(Subject, Level)>,
    pub(crate) fright: Option<Fright>,
}

/// All that a [`Heart`] needs beside itself, to appraise or to weigh.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The definitions.
    pub nature: &'a Nature,
    /// The time.
    pub now: GameTime,
    /// Whose heart it is.
    pub me: NpcId,
    /// The importance of a role that follows from their ties to someone, or 0.
    pub tied: &'a dyn Fn(RoleId, NpcId) -> f32,
}

/// A value as it was at some moment, from which it falls by halves.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Level {
    pub(crate) value: f32,
    pub(crate) since: GameTime,
}

impl Heart {
    /// A calm heart, whose `needs` start to rise now.
    pub fn new(temper: Temper, needs: &[NeedId], now: GameTime) -> Self {
        let (traits, roles, feelings, sentiments, regrets, pleasure, dreads, fright) =
            Default::default();
        let needs = needs.iter().map(|id| Need { id: *id, lack: 0.0, since: now }).collect();
        Self {
            temper,
            born: now,
            traits,
            roles,
            feelings,
            sentiments,
            regrets,
            needs,
            pleasure,
            dreads,
            fright,
        }
    }

    /// They have been dormant for a `span`, in which their routine has met their needs and desires as
    /// fast as those rose. Feelings have faded as usual.
    pub fn keep_up(&mut self, span: GameTime) {
        self.born += span;
        self.needs.iter_mut().for_each(|need| need.since += span);
        self.traits
            .iter_mut()
            .filter_map(|it| it.restored.as_mut())
            .for_each(|(_, since)| *since += span);
    }

    /// Drops the roles that have run out, and all that is about a subject that is not `kept`.
    pub fn tidy(&mut self, now: GameTime, kept: impl Fn(Subject) -> bool) {
        self.roles.retain(|role| now < role.until && kept(role.target));
        self.sentiments.retain(|sentiment| kept(sentiment.target));
        self.dreads.retain(|(cue, _)| kept(*cue));
    }
}

impl Level {
    pub(crate) fn at(self, now: GameTime, half_life: GameTime) -> f32 {
        // std's exp2 may differ by platform, which would break replays.
        self.value * townsfolk_core::halved((now - self.since).ratio(half_life))
    }

    /// When it will have fallen under `threshold`, with a second to spare.
    pub(crate) fn falls_to(self, threshold: f32, half_life: GameTime) -> GameTime {
        self.since + half_life.scaled(libm::log2f(self.value / threshold)) + GameTime::seconds(1)
    }
}

impl std::fmt::Debug for Context<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Context")
            .field("now", &self.now)
            .field("me", &self.me)
            .finish_non_exhaustive()
    }
}

/// Adds `item` to a list that holds at `most` so many, dropping whichever has the least `worth`.
pub(crate) fn admit<T>(list: &mut Vec<T>, item: T, most: usize, worth: impl Fn(&T) -> f32) {
    list.push(item);
    if list.len() > most {
        let least = (0..list.len()).min_by(|a, b| worth(&list[*a]).total_cmp(&worth(&list[*b])));
        least.map(|position| list.remove(position));
    }
}
