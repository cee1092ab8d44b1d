//! What the game's own sensors say that a character has noticed.

use serde::{Deserialize, Serialize};
use townsfolk_core::{GameTime, Holder, NpcId, PlaceId, PlaceSeen, Subject, ThingId};
use townsfolk_mind::{Observation, Percept};

use crate::{CueError, Stale, World};

/// Something that the game's own sensors say a character has noticed.
///
/// It is believed as given, so it can be a trick of the light.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cue {
    subject: Subject,
    place: PlaceId,
    is_there: bool,
    attention: GameTime,
    opinion: Option<f32>,
}

impl Cue {
    /// `thing` lies at `place`.
    pub fn thing(thing: ThingId, place: PlaceId) -> Self {
        Self::new(thing.into(), place)
    }

    /// `who` is at `place`.
    pub fn person(who: NpcId, place: PlaceId) -> Self {
        Self::new(who.into(), place)
    }

    /// There is such a `place`.
    pub fn place(place: PlaceId) -> Self {
        Self::new(place.into(), place)
    }

    /// `thing` is not at `place`. The thing need not still exist.
    pub fn missing(thing: ThingId, place: PlaceId) -> Self {
        Self::new(thing.into(), place).gone()
    }

    /// How long it held their attention, which decides how long it is remembered. Default 30 s.
    /// It counts as at least a second, and at most their attention span.
    pub fn attention(self, attention: GameTime) -> Self {
        Self { attention, ..self }
    }

    /// What they now think of it, from -1 to 1. By default they judge for themselves.
    /// Of a person, it sets their liking.
    pub fn opinion(self, opinion: f32) -> Self {
        Self { opinion: Some(opinion), ..self }
    }

    pub(crate) fn gone(self) -> Self {
        Self { is_there: false, ..self }
    }

    pub(crate) fn new(subject: Subject, place: PlaceId) -> Self {
        Self { subject, place, is_there: true, attention: GameTime::seconds(30), opinion: None }
    }
}

impl World {
    /// Has `npc` notice `cue`. They take in about 12 cues a step, and a repeat of one that is still
    /// waiting only adds to its attention.
    pub fn perceive(&mut self, npc: NpcId, cue: Cue) -> Result<(), CueError> {
        recorded!(self.perceive(npc, cue));
        if let Some(opinion) = cue.opinion.filter(|opinion| !(-1.0..=1.0).contains(opinion)) {
            return Err(CueError::Opinion(opinion));
        }
        let percept = Percept::Saw {
            sight: self.sight(cue)?,
            attention: cue.attention,
            opinion: cue.opinion,
        };
        self.deliver(npc, percept, self.now)
    }

    /// `cues` have come into `npc`'s view, for a game that tracks that.
    ///
    /// They take in as many as their sensory capacity has room for, drawn by salience. Those stay in
    /// working memory, and are recalled rightly, until they [leave](Self::leave_view) or the
    /// character walks elsewhere. The cues' own attention and opinion are not used.
    pub fn enter_view(&mut self, npc: NpcId, cues: &[Cue]) -> Result<(), CueError> {
        recorded!(self.enter_view(npc, cues));
        let sights = cues.iter().map(|cue| self.sight(*cue)).collect::<Result<_, _>>()?;
        self.deliver(npc, Percept::Entered(sights), self.now)
    }

    /// `cue` has left `npc`'s view, and this is their last look at it. The longer it was there and
    /// the less else was, the better it is remembered.
    pub fn leave_view(&mut self, npc: NpcId, cue: Cue) -> Result<(), CueError> {
        recorded!(self.leave_view(npc, cue));
        self.deliver(npc, Percept::Left(self.sight(cue)?), self.now)
    }

    fn sight(&self, Cue { subject, place, is_there, .. }: Cue) -> Result<Observation, Stale> {
        let kind = self.places.map().place(place)?.kind;
        Ok(match subject {
            _ if !is_there => Observation::Missing(subject, place),
            Subject::Thing(thing) => {
                Observation::Thing(self.locate(thing)?.seen, Holder::Place(place))
            }
            Subject::Npc(who) => self.npcs.state(who).map(|_| Observation::Person(who, place))?,
            _ => Observation::Place(PlaceSeen { id: place, kind }),
        })
    }
}
