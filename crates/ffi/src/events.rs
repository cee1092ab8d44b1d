//! Things that happen, who saw them, and the stories that are told instead.

use townsfolk::{Belief, EventDef, GameTime, Glimpse, World};

use crate::news::teller;
use crate::things::count_of;

use crate::error::{Result, invalid};
use crate::pointers::{entities, out, read_all, sized};
use crate::session::on;
use crate::{TfEntity, TfStatus, TfTime, TfWorld};

/// One part of an event, or of a story. In an array, the first is the event and the rest are its sub-events.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TfEventDef {
    /// What happens. It must be given.
    pub kind: TfEntity,
    /// Where. It must be given.
    pub place: TfEntity,
    /// Who does it, if anyone. They know that they did.
    pub doer: TfEntity,
    /// Whom it is done to, if anyone. They know only if they witness it, or hear of it.
    pub victim: TfEntity,
    /// The kind of thing that it concerns, if any.
    pub concerns: TfEntity,
    /// How long ago it happened.
    pub ago: TfTime,
    /// How many there are: of wolves, say. By default, 1.
    pub count: u32,
    /// Whether no onlooker can tell who does it.
    pub is_masked: u32,
    /// The particular thing that it concerns, if any. Its kind becomes what the event `concerns`.
    pub thing: TfEntity,
    /// A number of the game's own. Whoever learns what the event concerns learns this too.
    pub payload: u64,
}

/// What a character believes about an event: of its first part whose doer they know, or else of its first.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct TfBelief {
    /// Whether they know anything of it. If not, the rest is 0.
    pub is_known: u32,
    /// Whether they keep it to themselves.
    pub is_secret: u32,
    /// What happened, unless it has been taken back.
    pub kind: TfEntity,
    /// Where, if they know.
    pub place: TfEntity,
    /// Who did it, if they think that they know.
    pub doer: TfEntity,
    /// Whom to, likewise.
    pub victim: TfEntity,
    /// When, or 0 if it was before the world began.
    pub time: TfTime,
    /// Who told them, if anyone did.
    pub teller: TfEntity,
    /// Who told it first.
    pub origin: TfEntity,
    /// How sure they are, from 0 to 1.
    pub certainty: f32,
    /// What they think of it, from -1 to 1.
    pub opinion: f32,
    /// How long before the world began it happened, if it did.
    pub earlier: TfTime,
    /// The kind of thing that it concerned, if they know.
    pub concerns: TfEntity,
    /// The particular thing, likewise.
    pub thing: TfEntity,
    /// The game's own number for it, or 0.
    pub payload: u64,
}

impl TfEventDef {
    fn get(self, world: &World) -> Result<EventDef> {
        let mut def = EventDef::new(self.kind.kind_key(world)?, self.place.place()?)
            .count(count_of(self.count)?)
            .payload(self.payload)
            .ago(GameTime::millis(self.ago));
        def = self.doer.optional(TfEntity::npc)?.into_iter().fold(def, EventDef::by);
        def = self.victim.optional(TfEntity::npc)?.into_iter().fold(def, EventDef::to);
        def = self.thing.optional(TfEntity::thing)?.into_iter().fold(def, EventDef::thing);
        def = if self.concerns == TfEntity(0) {
            def
        } else {
            def.object(self.concerns.kind_key(world)?)
        };
        Ok(if self.is_masked == 0 { def } else { def.masked() })
    }
}

impl From<Belief> for TfBelief {
    fn from(Belief { parts, certainty, source, tellers, opinion, secret, .. }: Belief) -> Self {
        let part = parts.iter().find(|part| part.doer.is_some()).or(parts.first());
        Self {
            is_known: 1,
            is_secret: secret.into(),
            kind: part.map(|part| part.kind).into(),
            place: part.and_then(|part| part.place).into(),
            doer: part.and_then(|part| part.doer).into(),
            victim: part.and_then(|part| part.victim).into(),
            time: part.map_or(0, |part| part.time.as_millis()),
            teller: teller(source),
            origin: tellers.first().copied().into(),
            certainty,
            opinion,
            earlier: part.map_or(0, |part| part.earlier.as_millis()),
            concerns: part.and_then(|part| part.object).into(),
            thing: part.and_then(|part| part.thing).into(),
            payload: part.map_or(0, |part| part.payload),
        }
    }
}

unsafe fn event_of(
    world: &World,
    parts: *const TfEventDef,
    size: u32,
    count: u32,
) -> Result<EventDef> {
    let mut parts = read_all("parts", parts, size, count)?.into_iter().map(|part| part.get(world));
    let first = parts.next().ok_or_else(|| invalid("an event needs at least one part"))??;
    parts.try_fold(first, |def, part| Ok(def.part(part?)))
}

/// Records an event, and has the world work out who sees how much of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_happen(
    world: TfWorld,
    parts: *const TfEventDef,
    size: u32,
    count: u32,
    event: *mut TfEntity,
) -> TfStatus {
    on(world, |world| out("event", event)?.set(world.happen(event_of(world, parts, size, count)?)?))
}

/// Records an event that only its doers know of, for the game to say who witnessed it before the next step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_record(
    world: TfWorld,
    parts: *const TfEventDef,
    size: u32,
    count: u32,
    event: *mut TfEntity,
) -> TfStatus {
    on(world, |world| out("event", event)?.set(world.record(event_of(world, parts, size, count)?)?))
}

/// A character saw all of an event.
#[unsafe(no_mangle)]
pub extern "C" fn tf_witness(world: TfWorld, event: TfEntity, npc: TfEntity) -> TfStatus {
    on(world, |world| Ok(world.witness(event.event()?, &[npc.npc()?])?))
}

/// A character saw the `parts` of an event whose bits are set, and `recognised` who did it or not.
#[unsafe(no_mangle)]
pub extern "C" fn tf_glimpse(
    world: TfWorld,
    event: TfEntity,
    npc: TfEntity,
    parts: u32,
    recognised: bool,
) -> TfStatus {
    on(world, |world| {
        let glimpse = Glimpse::of_parts((0..32).filter(|number| parts >> number & 1 == 1))
            .recognised(recognised);
        Ok(world.glimpse(event.event()?, npc.npc()?, glimpse)?)
    })
}

/// `liar` makes up that an event went as `parts` say, and tells that from now on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_lie(
    world: TfWorld,
    liar: TfEntity,
    event: TfEntity,
    parts: *const TfEventDef,
    size: u32,
    count: u32,
) -> TfStatus {
    on(world, |world| {
        Ok(world.lie(liar.npc()?, event.event()?, event_of(world, parts, size, count)?)?)
    })
}

/// `liar` makes up an event that never happened.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_invent(
    world: TfWorld,
    liar: TfEntity,
    parts: *const TfEventDef,
    size: u32,
    count: u32,
    event: *mut TfEntity,
) -> TfStatus {
    on(world, |world| {
        out("event", event)?.set(world.invent(liar.npc()?, event_of(world, parts, size, count)?)?)
    })
}

/// `liar` starts blaming `scapegoat` for an event, if they know of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_frame(
    world: TfWorld,
    liar: TfEntity,
    event: TfEntity,
    scapegoat: TfEntity,
    framed: *mut bool,
) -> TfStatus {
    on(world, |world| {
        out("framed", framed)?.set(world.frame(liar.npc()?, event.event()?, scapegoat.npc()?)?)
    })
}

/// A character takes back what they have said of an event, if they can have said anything.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_retract(
    world: TfWorld,
    npc: TfEntity,
    event: TfEntity,
    retracted: *mut bool,
) -> TfStatus {
    on(world, |world| out("retracted", retracted)?.set(world.retract(npc.npc()?, event.event()?)?))
}

/// Who holds any account of an event, true or not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_who_knows(
    world: TfWorld,
    event: TfEntity,
    items: *mut TfEntity,
    capacity: u32,
    count: *mut u32,
) -> TfStatus {
    on(world, |world| entities(items, capacity, count)?.fill(world.who_knows(event.event()?)?))
}

/// What a character believes about an event, secrets included.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tf_belief(
    world: TfWorld,
    npc: TfEntity,
    event: TfEntity,
    belief: *mut TfBelief,
    size: u32,
) -> TfStatus {
    on(world, |world| {
        sized("belief", belief, size)?
            .set(world.belief(npc.npc()?, event.event()?)?.map(TfBelief::from).unwrap_or_default())
    })
}
