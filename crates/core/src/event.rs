use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{Concept, GameTime, NpcId, PlaceId};

/// An event or one of its sub-events: as it happened, or as far as someone made it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Part {
    /// 0 for the event itself, and its sub-events from 1.
    pub number: u8,
    /// What happened.
    pub kind: Concept,
    /// When.
    pub time: GameTime,
    /// Where.
    pub place: Option<PlaceId>,
    /// Who did it.
    pub doer: Option<NpcId>,
    /// Whom it was done to.
    pub victim: Option<NpcId>,
    /// The kind of thing that it concerned.
    pub object: Option<Concept>,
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
            place: None,
            doer: None,
            victim: None,
            object: None,
            count: 1,
        }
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
