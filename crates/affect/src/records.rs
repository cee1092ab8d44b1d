//! The items in the lists of an [`AffectState`](crate::AffectState).

use serde::{Deserialize, Serialize};
use townsfolk_core::{Concept, EventId, GameTime, NpcId, PlaceId, Subject, ThingId};

use crate::decaying::Decaying;
use crate::defs::Emotions;
use crate::ids::{EmotionId, MeansId, NeedId, RoleId, TraitId};

/// An active emotional memory.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ActiveFeeling {
    /// What brought it on, unless the game did.
    pub cause: Option<(EventId, Incident)>,
    /// The role, and the number of its goal or belief, that gave rise to it.
    pub concern: Option<(RoleId, u8)>,
    /// How it is being dealt with.
    pub coping: Coping,
    pub(crate) since: GameTime,
    pub(crate) emotions: Emotions,
}

/// How a feeling is being dealt with.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Coping {
    /// It needs no dealing with.
    None,
    /// By undoing the harm, in this way.
    Problem(MeansId),
    /// By coming to terms with it: it fades twice as fast.
    Emotion,
}

/// One emotion towards one role's target.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Sentiment {
    pub(crate) role: RoleId,
    pub(crate) target: Subject,
    pub(crate) emotion: EmotionId,
    pub(crate) level: Decaying,
}

/// An event, as far as appraisal cares.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Incident {
    /// What happened.
    pub kind: Concept,
    /// Who is believed to have done it.
    pub doer: Option<NpcId>,
    /// Whom it was done to.
    pub victim: Option<NpcId>,
    /// The particular thing that it concerned.
    pub thing: Option<ThingId>,
}

/// A deed of their own for which some remorse is still to come, because they were too angry to care at the time.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Regret {
    pub(crate) event: EventId,
    pub(crate) incident: Incident,
    pub(crate) unfelt: Decaying,
    /// How bad it was, so that small regrets do not crowd out a great one.
    pub(crate) worst: f32,
}

/// The share of its importance that one goal or belief has lost through coping.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Concession {
    pub(crate) role: RoleId,
    pub(crate) concern: u8,
    pub(crate) lost: Decaying,
}

/// A role, as one character holds it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeldRole {
    /// Which role.
    pub id: RoleId,
    /// Whom or what it is towards, which may be themselves.
    pub target: Subject,
    /// How much it matters to them, from 0 to 1.
    pub importance: f32,
    /// How they came by it.
    pub origin: Origin,
    pub(crate) until: GameTime,
}

/// How a character came by a role.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Origin {
    /// Content or the game gave it.
    Prescribed,
    /// It goes with where they are.
    Place,
    /// An appraisal gave it, for a time.
    Appraisal,
    /// It follows from a tie.
    Tie,
}

impl HeldRole {
    /// A role that is held until it is taken away.
    pub fn new(id: RoleId, target: Subject, importance: f32, origin: Origin) -> Self {
        Self { id, target, importance, origin, until: GameTime::millis(u64::MAX) }
    }
}

/// One trait, where it is not as usual.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct TraitState {
    pub(crate) id: TraitId,
    /// Its value if it is general, or else its set point.
    pub(crate) level: f32,
    /// A motivational trait's value when it was last restored, and when that was.
    pub(crate) restored: Option<(f32, GameTime)>,
}

/// One need that a character has.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct NeedState {
    pub(crate) id: NeedId,
    /// Bryant's `x`, as it was `since`.
    pub(crate) lack: f32,
    pub(crate) since: GameTime,
}

/// The latest fright.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Fright {
    pub(crate) level: Decaying,
    pub(crate) threat: Option<Threat>,
}

/// What a fright is put down to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Threat {
    /// The character or the place that is feared.
    pub cause: Subject,
    /// Where it was.
    pub place: PlaceId,
}
