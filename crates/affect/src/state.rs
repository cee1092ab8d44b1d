use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use townsfolk_core::{GameTime, Subject};

use crate::decaying::Decaying;
use crate::ids::NeedId;
use crate::records::{
    ActiveFeeling, Concession, Fright, HeldRole, NeedState, Regret, Sentiment, TraitState,
};
use crate::temper::Temper;

/// One character's feelings. An animal has the same state, with no roles in it.
///
/// Each list is short and bounded. A trait that has its usual level is not stored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AffectState {
    /// How they feel and choose.
    pub temper: Temper,
    pub(crate) born: GameTime,
    pub(crate) traits: Vec<TraitState>,
    /// In order of role, and then of target. Those that follow from a tie are not here.
    pub(crate) roles: Vec<HeldRole>,
    /// The active emotional memory.
    pub(crate) feelings: Vec<ActiveFeeling>,
    pub(crate) sentiments: Vec<Sentiment>,
    pub(crate) regrets: Vec<Regret>,
    pub(crate) concessions: Vec<Concession>,
    pub(crate) needs: SmallVec<[NeedState; 2]>,
    pub(crate) pleasure: Option<(NeedId, Decaying)>,
    pub(crate) dreads: Vec<(Subject, Decaying)>,
    pub(crate) fright: Option<Fright>,
}

impl AffectState {
    /// A calm state, whose `needs` start to rise now.
    pub fn new(temper: Temper, needs: &[NeedId], now: GameTime) -> Self {
        let (traits, roles, feelings, sentiments, regrets, pleasure, dreads, fright) =
            Default::default();
        let needs = needs.iter().map(|id| NeedState { id: *id, lack: 0.0, since: now }).collect();
        Self {
            temper,
            born: now,
            traits,
            roles,
            feelings,
            sentiments,
            regrets,
            concessions: Vec::new(),
            needs,
            pleasure,
            dreads,
            fright,
        }
    }

    /// Catches up on a `span` of dormancy. Their routine is taken to have met their needs and desires as
    /// fast as those rose, so these are unchanged. Feelings have faded as usual.
    pub fn keep_up(&mut self, span: GameTime) {
        self.beginnings().for_each(|since| *since += span);
    }

    /// Has their needs and desires stay as they were when last met, until they [`resume`](Self::resume).
    pub fn pause(&mut self) {
        self.beginnings().for_each(|since| *since = GameTime::LIMIT);
    }

    /// Has whatever was paused rise again from `now`.
    pub fn resume(&mut self, now: GameTime) {
        self.beginnings().for_each(|since| *since = now.min(*since));
    }

    /// Each time from which a need or a desire has been rising.
    fn beginnings(&mut self) -> impl Iterator<Item = &mut GameTime> {
        let desires =
            self.traits.iter_mut().filter_map(|it| it.restored.as_mut()).map(|(_, since)| since);
        self.needs.iter_mut().map(|need| &mut need.since).chain(desires).chain([&mut self.born])
    }

    /// Drops the roles that have run out, and all that is about a subject that is not `kept`.
    pub fn tidy(&mut self, now: GameTime, kept: impl Fn(Subject) -> bool) {
        self.roles.retain(|role| now < role.until && kept(role.target));
        self.sentiments.retain(|sentiment| kept(sentiment.target));
        self.dreads.retain(|(cue, _)| kept(*cue));
    }
}
