//! The changes that the page can make. Each is a call that a game could make, and so is recorded like any other.

use std::error::Error;

use serde::Deserialize;
use townsfolk::{
    EventDef, EventId, NpcId, Remark, Subject, Tie, VarHolder, VarKind, VarOf, VarValue, World,
};

use super::request::find;

/// A change to one person, or to the world around them. Places, things and other subjects are given by their bits.
#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum Edit {
    /// Has them believe that a thing is at a place.
    Implant {
        thing: u64,
        place: u64,
    },
    /// Has a teller make an event up, and tell them of it.
    Story {
        teller: String,
        event: Happening,
    },
    Pin {
        subject: u64,
        is_pinned: bool,
    },
    Erase {
        subject: u64,
    },
    Tie {
        other: String,
        kind: String,
        weight: f32,
    },
    /// With no holder and no event, it is their own variable, or their settlement's, or the world's.
    Var {
        key: String,
        holder: Option<u64>,
        event: Option<u32>,
        value: String,
    },
    Need {
        key: String,
        level: f32,
    },
    Stir {
        key: String,
        level: f32,
    },
    Happen {
        event: Happening,
    },
}

#[derive(Debug, Deserialize)]
pub(super) struct Happening {
    kind: String,
    place: u64,
    doer: Option<String>,
    victim: Option<String>,
}

type Result<T> = std::result::Result<T, Box<dyn Error>>;

impl Edit {
    /// If it fails, they are as they were.
    pub(super) fn apply(self, world: &mut World, npc: NpcId) -> Result<()> {
        match self {
            Self::Implant { thing, place } => {
                world.implant(npc, subject(thing)?, subject(place)?, 1.0)?
            }
            Self::Story { teller, event } => {
                let (teller, story) = (find(world, &teller)?, event.def(world)?);
                // The listener is checked first, so that no story is made up in vain.
                world.memory_params(npc)?;
                if teller == npc {
                    return Err("someone else must tell them".into());
                } else if world.is_animal(teller) || world.is_animal(npc) {
                    return Err("an animal can neither tell a story nor be told one".into());
                }
                let event = world.invent(teller, story)?;
                if !world.tell(teller, npc, Remark::Event(event))? {
                    return Err("the teller made the story up, but could not tell it".into());
                }
            }
            Self::Pin { subject: bits, is_pinned } => {
                if !world.pin(npc, subject(bits)?, is_pinned)? {
                    return Err("they no longer remember that".into());
                }
            }
            Self::Erase { subject: bits } => world.erase(npc, subject(bits)?)?,
            Self::Tie { other, kind, weight } => world.set_tie(Tie::new(
                npc,
                world.tie_kind(&kind)?,
                find(world, &other)?,
                weight,
            ))?,
            Self::Var { key, holder, event, value } => {
                let holder =
                    holder.map(subject).transpose()?.or(event.map(|number| EventId(number).into()));
                set_var(world, npc, &key, holder, value)?;
            }
            Self::Need { key, level } => world.set_need(npc, &key, level)?,
            Self::Stir { key, level } => world.stir(npc, &key, level)?,
            Self::Happen { event } => _ = world.happen(event.def(world)?)?,
        }
        Ok(())
    }
}

impl Happening {
    fn def(self, world: &World) -> Result<EventDef> {
        let def =
            EventDef::new(self.kind, subject(self.place)?.place().ok_or("that is not a place")?);
        let [doer, victim] =
            [self.doer, self.victim].map(|key| key.map(|key| find(world, &key)).transpose());
        Ok(victim?.into_iter().fold(doer?.into_iter().fold(def, EventDef::by), EventDef::to))
    }
}

fn subject(bits: u64) -> Result<Subject> {
    Ok(Subject::from_bits(bits).ok_or("that is nothing in this world")?)
}

fn set_var(
    world: &mut World,
    npc: NpcId,
    key: &str,
    holder: Option<Subject>,
    value: String,
) -> Result<()> {
    let var = world
        .vars()
        .find(|var| var.key == key)
        .ok_or_else(|| format!("there is no variable `{key}`"))?;
    let subject = match (holder, var.of) {
        (Some(subject), _) => subject,
        (None, VarOf::Settlement) => world.npc(npc)?.place.into(),
        (None, _) => npc.into(),
    };
    let holder = VarHolder::under(subject, var.of)
        .ok_or_else(|| format!("`{key}` is a variable of a {}", var.of.key()))?;
    let typed = match var.kind {
        VarKind::Bool => value.parse().ok().map(VarValue::Bool),
        VarKind::Number(..) => value.parse().ok().map(VarValue::Number),
        VarKind::Choice(_) => None,
    };
    Ok(world.set_var(holder, key, typed.unwrap_or(VarValue::Word(value)))?)
}
