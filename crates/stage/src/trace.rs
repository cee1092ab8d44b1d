//! What an event leaves at its scene, such as a body, and what someone who finds it can tell.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use townsfolk_core::{EventId, GameTime, NpcId, Part, PlaceId, ThingId};

use crate::{Stage, TruePart};

/// The event that left a thing. It has its own copy of the truth, since everyone may have forgotten the event by the time
/// that the thing is found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Trace {
    /// Which event.
    pub event: EventId,
    /// All that really happened.
    pub truth: Arc<[TruePart]>,
    /// The number of the part that left it.
    pub number: u8,
    /// The one person who can make anything of it, as only a thing's owner can tell that it has gone.
    pub reader: Option<NpcId>,
}

impl Trace {
    /// A finder can tell when it happened to within this long.
    pub const PRECISION: GameTime = GameTime::minutes(15);

    /// What `finder` makes of it at `place`: all but who did it.
    fn reading(&self, finder: NpcId, place: PlaceId) -> Option<Part> {
        let mut part = self.truth.get(usize::from(self.number))?.part;
        let step = Self::PRECISION.as_millis();
        part.time = GameTime::millis(part.time.as_millis() / step * step);
        (part.doer, part.place) = (None, Some(place));
        self.reader.is_none_or(|reader| reader == finder).then_some(part)
    }
}

impl Stage {
    /// The trace that `thing` is, and what `finder` makes of it, if it lies where they are and means anything to them.
    pub fn read_trace(&self, finder: NpcId, thing: ThingId) -> Option<(&Trace, Part)> {
        let place = self.body(finder).filter(|body| !body.animal)?.place;
        let trace = self.things_at(place).iter().find(|it| it.id == thing)?.trace.as_deref()?;
        Some((trace, trace.reading(finder, place)?))
    }
}
