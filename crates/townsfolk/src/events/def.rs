//! A game's description of an event, and of how much of one someone saw.

use serde::{Deserialize, Serialize};
use townsfolk_core::{EventId, GameTime, NpcId, Part, Parts, PlaceId, ThingId};
use townsfolk_memory::{Account, Source};
use townsfolk_stage::TruePart;

use crate::context::WorldContext;
use crate::places::PlaceSet;
use crate::{EventError, Stale};

/// Creates an event or a sub-event, or tells a story of one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EventDef {
    kind: String,
    place: PlaceId,
    doer: Option<NpcId>,
    victim: Option<NpcId>,
    object: Option<String>,
    thing: Option<ThingId>,
    payload: u64,
    count: u16,
    ago: GameTime,
    masked: bool,
    parts: Vec<EventDef>,
}

/// How much of an event someone made out.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Glimpse {
    parts: Option<Vec<u8>>,
    recognised: Option<bool>,
    implanted: bool,
}

/// The most parts that an event has, itself included.
const PARTS: usize = 32;

impl EventDef {
    /// Something of the content's `kind` happens at `place`.
    pub fn new(kind: impl Into<String>, place: PlaceId) -> Self {
        Self {
            kind: kind.into(),
            place,
            doer: None,
            victim: None,
            object: None,
            thing: None,
            payload: 0,
            count: 1,
            ago: GameTime::ZERO,
            masked: false,
            parts: Vec::new(),
        }
    }

    /// Who does it. They know that they did, and keep it secret if it is a shameful kind.
    pub fn by(self, doer: NpcId) -> Self {
        Self { doer: Some(doer), ..self }
    }

    /// Whom it is done to, or whose thing it is done to. If it [happens](crate::World::happen) where they are, they
    /// always know of it. An event of a `fatal` kind kills them.
    pub fn to(self, victim: NpcId) -> Self {
        Self { victim: Some(victim), ..self }
    }

    /// The content's kind of thing that it concerns.
    pub fn object(self, kind: impl Into<String>) -> Self {
        Self { object: Some(kind.into()), ..self }
    }

    /// The particular thing that it concerns, which must still be in the world. Its kind becomes the
    /// [`object`](Self::object).
    pub fn thing(self, thing: ThingId) -> Self {
        Self { thing: Some(thing), ..self }
    }

    /// A number of the game's own, such as that of a quest. Whoever learns the object learns this too. Default 0.
    pub fn payload(self, payload: u64) -> Self {
        Self { payload, ..self }
    }

    /// How many there are: of wolves, say. Default 1.
    pub fn count(self, count: u16) -> Self {
        Self { count, ..self }
    }

    /// How long ago it happened, which may be before the world began. By default it is happening now.
    pub fn ago(self, ago: GameTime) -> Self {
        Self { ago, ..self }
    }

    /// No onlooker can tell who does it.
    pub fn masked(self) -> Self {
        Self { masked: true, ..self }
    }

    /// Adds a sub-event, which is noticed or missed on its own. They are numbered from 1.
    pub fn part(mut self, part: Self) -> Self {
        self.parts.push(part);
        self
    }

    pub(crate) fn is_now(&self) -> bool {
        self.ago == GameTime::ZERO
    }

    /// Its parts, with every key looked up and every handle checked.
    pub(crate) fn resolve(
        &self,
        context: WorldContext<'_>,
        places: &PlaceSet,
    ) -> Result<Vec<TruePart>, EventError> {
        if self.parts.len() >= PARTS || self.parts.iter().any(|part| !part.parts.is_empty()) {
            return Err(EventError::TooManyParts);
        }
        let concepts = &context.defs.catalog().concepts;
        let concept =
            |key: &String| concepts.find(key).ok_or_else(|| EventError::UnknownKind(key.clone()));
        let true_part = |(number, def): (u8, &Self)| {
            let mut part = Part::new(concept(&def.kind)?, context.now).aged(context.now, def.ago);
            context.defs.check_event_kind(part.kind)?;
            places.map().place(def.place)?;
            if let Some(gone) =
                def.doer.into_iter().chain(def.victim).find(|npc| !context.roster.contains(*npc))
            {
                return Err(Stale::Npc(gone).into());
            }
            (part.number, part.place, part.count) = (number, Some(def.place), def.count);
            (part.doer, part.victim) = (def.doer, def.victim);
            part.object = def.object.as_ref().map(concept).transpose()?;
            if let Some(thing) = def.thing {
                let kind = places.locate(thing, context)?.seen.looks.kind;
                if let Some((key, _)) = def
                    .object
                    .as_ref()
                    .zip(part.object)
                    .filter(|(_, object)| !concepts.is_a(kind, *object))
                {
                    return Err(EventError::WrongObject(key.clone()));
                }
                (part.thing, part.object) = (Some(thing), Some(kind));
            }
            part.payload = def.payload;
            Ok(TruePart { part, masked: def.masked })
        };
        (0..).zip([self].into_iter().chain(&self.parts)).map(true_part).collect()
    }
}

impl Glimpse {
    /// Every part, and whoever did it unless they were masked.
    pub fn whole() -> Self {
        Self::default()
    }

    /// Only the parts with these numbers: 0 is the event itself.
    pub fn of_parts(parts: impl IntoIterator<Item = u8>) -> Self {
        Self { parts: Some(parts.into_iter().collect()), ..Self::default() }
    }

    /// Whether they saw who did it, masked or not.
    pub fn recognised(self, recognised: bool) -> Self {
        Self { recognised: Some(recognised), ..self }
    }

    /// Marks the memory as written by a designer rather than seen, and so as no fresher than the event.
    pub fn implanted(self) -> Self {
        Self { implanted: true, ..self }
    }

    /// The account that this much of `event` gives someone, and its source. `None` if they made out no part.
    pub(crate) fn of(
        &self,
        event: EventId,
        truth: &[TruePart],
        now: GameTime,
    ) -> Result<Option<(Account, Source)>, EventError> {
        if let Some(number) =
            self.parts.iter().flatten().find(|number| usize::from(**number) >= truth.len())
        {
            return Err(EventError::NoSuchPart(*number));
        }
        let noticed = truth
            .iter()
            .filter(|it| self.parts.as_ref().is_none_or(|parts| parts.contains(&it.part.number)));
        let parts = Parts::from_iter(noticed.map(|&TruePart { mut part, masked }| {
            part.doer = part.doer.filter(|_| self.recognised.unwrap_or(!masked));
            part
        }));
        if parts.is_empty() {
            return Ok(None);
        }
        // What comes to light today is news, however long ago it happened.
        Ok(Some(if self.implanted {
            (Account::held_since_then(event, parts), Source::Authored)
        } else {
            (Account::own(event, parts, now), Source::Seen)
        }))
    }
}
