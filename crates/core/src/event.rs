use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{Concept, GameTime, NpcId, PlaceId, ThingId};

/// An event or one of its sub-events: as it happened, or as far as someone made it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Part {
    /// 0 for the event itself, and its sub-events from 1.
    pub number: u8,
    /// What happened.
    pub kind: Concept,
    /// When. It is zero for what happened before the world began: see [`age`](Self::age).
    pub time: GameTime,
    /// How long before the world's first midnight it happened. It is zero for all that has happened since.
    pub earlier: GameTime,
    /// Where.
    pub place: Option<PlaceId>,
    /// Who did it.
    pub doer: Option<NpcId>,
    /// Whom it was done to.
    pub victim: Option<NpcId>,
    /// The kind of thing that it concerned.
    pub object: Option<Concept>,
    /// The particular thing that it concerned, which may be gone by now. `object` is that thing's kind.
    pub thing: Option<ThingId>,
    /// The game's own number for it, or 0. It is lost and passed on together with `object`.
    pub payload: u64,
    /// How many there were.
    pub count: u16,
}

/// The parts of one event, in order of number.
pub type Parts = SmallVec<[Part; 1]>;

impl Part {
    /// A part with only a `kind` and a `time`.
    #[doc(hidden)]
    pub fn new(kind: Concept, time: GameTime) -> Self {
        Self {
            number: 0,
            kind,
            time,
            earlier: GameTime::ZERO,
            place: None,
            doer: None,
            victim: None,
            object: None,
            thing: None,
            payload: 0,
            count: 1,
        }
    }

    /// How long before `now` it happened, which can be longer than the world has lasted.
    pub fn age(&self, now: GameTime) -> GameTime {
        now + self.earlier - self.time
    }

    /// The same part, as having happened this long `ago`.
    #[doc(hidden)]
    pub fn aged(self, now: GameTime, ago: GameTime) -> Self {
        Self { time: now - ago, earlier: ago - now, ..self }
    }
}

/// Which sleepers an event of some kind wakes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wakes {
    /// It is stealthy and painless, as a theft is.
    NoOne,
    /// It wakes whoever it is done to, as a beating does.
    Victim,
    /// It is a mortal danger, as a fire is, and wakes everyone whom it reaches.
    Everyone,
}
