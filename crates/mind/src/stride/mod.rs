//! Days or seasons at a time: what a mind does at the history level, in place of choosing and planning.
//!
//! This folder owns [`StrideState`]. All that it does goes through the same memory, gossip and tie code as an ordinary day.
//!
//! | file | answers |
//! |---|---|
//! | `company` | what comes of those whom they run into? |
//! | `habits` | what do they get up to? |

mod company;
mod habits;

use serde::{Deserialize, Serialize};
use townsfolk_core::{Action, Concept, GameTime};

pub(crate) use self::company::keep_company;
pub(crate) use self::habits::draw_habits;
use crate::context::ThinkContext;
use crate::feel::Feelings;
use crate::perceive::Observation;

/// What the world has drawn for one character's stride. Those whom they run into are in their view.
#[derive(Clone, Copy, Debug)]
pub struct Stride<'a> {
    /// What they see of the people, places and things around them.
    pub sights: &'a [Observation],
}

/// Something that a character does at some moment in a stride. The world picks the place and the onlookers.
#[derive(Clone, Copy, Debug)]
pub struct Sketch {
    /// An event to cause, or an exchange to propose.
    pub action: Action,
    /// The kind of place, if not where they work.
    pub at: Option<Concept>,
    /// How many others are there.
    pub onlookers: u8,
}

/// How far a character has got at the history level. They keep this until their next ordinary thought.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct StrideState {
    /// When their last stride ended.
    last: GameTime,
    /// The [`Situation::pace`](crate::Situation::pace) that their memory is slowed by.
    pace: f32,
}

impl Stride<'_> {
    /// The longest stride in which memories fade and news goes stale as they do in an ordinary day. In a longer one both are
    /// slowed, so that as much is left of them at its end.
    pub const NATURAL: GameTime = GameTime::days(7);
}

impl StrideState {
    pub(crate) fn new(now: GameTime) -> Self {
        Self { last: now, pace: 1.0 }
    }

    /// Slows their memory to suit the pace of the stride.
    pub(crate) fn keep_pace(&mut self, cx: &mut ThinkContext<'_>) {
        if std::mem::replace(&mut self.pace, cx.at.pace) != cx.at.pace {
            cx.memory.fog(cx.at.now, 1.0 / cx.at.pace, GameTime::LIMIT);
            cx.note_all_expiries();
        }
    }

    /// Ends a stride, and returns its length. They are taken to have eaten and slept.
    pub(crate) fn end(&mut self, feelings: &mut Feelings, now: GameTime) -> GameTime {
        feelings.affect_mut().pause();
        now - std::mem::replace(&mut self.last, now)
    }
}
