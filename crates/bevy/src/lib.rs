//! Runs a townsfolk world inside a Bevy app. `docs/bevy.md` has a whole example.
//!
//! Add [`TownsfolkPlugin`], and insert a [`Town`]. An entity with an [`Npc`] is driven: the plugin keeps
//! its [`Doing`] up to date, and the game answers with [`IntentEnded`]. For all else, use the world in the `Town`.
//!
//! This crate only carries data between the two. It must never move a body, or hold a rule of the world.

#[cfg(feature = "asset")]
mod assets;
mod frame;
#[cfg(feature = "inspector")]
mod inspector;

use std::collections::BTreeMap;
use std::error::Error;
use std::ops::{Deref, DerefMut};
use std::time::Duration;

use bevy_app::{App, Plugin, PreUpdate};
use bevy_ecs::prelude::*;
use townsfolk::{Budget, Cue, GameTime, Intent, IntentId, News, NpcId, Outcome, Pace, StepReport};

#[cfg(feature = "asset")]
pub use assets::{BakedWorld, ContentLayer, TownsfolkAssetsPlugin};
#[cfg(feature = "inspector")]
pub use inspector::TownInspector;
pub use townsfolk;

/// Steps the [`Town`] once a frame, if there is one. It needs Bevy's `TimePlugin`.
#[derive(Clone, Copy, Debug, Default)]
pub struct TownsfolkPlugin;

/// The plugin's systems, which run in `PreUpdate`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TownsfolkSystems;

/// The world. To load a game, insert another: whoever has an entity is then driven, and no one else.
#[derive(Resource, Debug)]
pub struct Town {
    world: townsfolk::World,
    entities: BTreeMap<NpcId, Entity>,
    /// Whether the plugin has yet to see it.
    is_new: bool,
    pace: Pace,
    /// Game milliseconds that have passed, and were too few to step by.
    owed: f64,
    skipping_to: Option<GameTime>,
    last_step: StepReport,
}

/// How many game seconds pass in one of Bevy's virtual seconds. By default 60, so a day takes 24 minutes.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct TimeScale(pub f64);

/// How much thinking a frame has room for.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FrameBudget {
    /// About this long, going by how long recent steps took. The default is 2 ms.
    Time(Duration),
    /// Just so many units, which gives the same world on any machine.
    Units(Budget),
}

/// This entity is that character's body. They are driven while it lasts, and off-screen afterwards.
/// A player stays a player.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(immutable)]
pub struct Npc(pub NpcId);

/// The intent that an [`Npc`] is waiting for the game to carry out. It is removed when that is over.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Doing(pub Intent);

/// From the plugin: an entity has a new [`Doing`].
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IntentBegan {
    /// Whose it is.
    pub entity: Entity,
    /// What they want.
    pub intent: Intent,
}

/// From the plugin: something has happened to a character.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TownNews {
    /// Their entity, if they have one.
    pub entity: Option<Entity>,
    /// What happened.
    pub news: News,
}

/// From the plugin: the world has refused something, such as a step or a stale [`Npc`].
#[derive(Message, Debug)]
pub struct TownError(pub Box<dyn Error + Send + Sync>);

/// From the game: this is how an intent ended.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntentEnded(pub IntentId, pub Outcome);

/// From the game: this character has noticed this.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct Noticed(pub NpcId, pub Cue);

impl Plugin for TownsfolkPlugin {
    fn build(&self, app: &mut App) {
        let step = frame::step;
        #[cfg(feature = "inspector")]
        let step = (inspector::serve, step.run_if(inspector::is_running)).chain();
        let systems = (frame::hand_over, frame::take_inputs, step, frame::sync_intents).chain();
        app.init_resource::<TimeScale>()
            .init_resource::<FrameBudget>()
            .add_message::<IntentBegan>()
            .add_message::<TownNews>()
            .add_message::<TownError>()
            .add_message::<IntentEnded>()
            .add_message::<Noticed>()
            .add_systems(
                PreUpdate,
                systems.in_set(TownsfolkSystems).run_if(resource_exists::<Town>),
            );
    }
}

impl Town {
    /// `world`, ready to insert.
    pub fn new(world: townsfolk::World) -> Self {
        let (entities, pace, last_step) = Default::default();
        Self { world, entities, is_new: true, pace, owed: 0.0, skipping_to: None, last_step }
    }

    /// The entity that is `npc`'s body, as of the last frame.
    pub fn entity(&self, npc: NpcId) -> Option<Entity> {
        self.entities.get(&npc).copied()
    }

    /// Has the coming frames spend their budgets on living to `end`, rather than keep to Bevy's clock.
    /// Despawn the bodies first, or those characters will stand and wait for the game.
    pub fn skip_to(&mut self, end: GameTime) {
        self.skipping_to = Some(end);
    }

    /// Whether that is under way.
    pub fn is_skipping(&self) -> bool {
        self.skipping_to.is_some_and(|end| self.world.now() < end)
    }

    /// What the last frame's step did.
    pub fn last_step(&self) -> StepReport {
        self.last_step
    }
}

impl Deref for Town {
    type Target = townsfolk::World;

    fn deref(&self) -> &Self::Target {
        &self.world
    }
}

impl DerefMut for Town {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.world
    }
}

impl Default for TimeScale {
    fn default() -> Self {
        Self(60.0)
    }
}

impl Default for FrameBudget {
    fn default() -> Self {
        Self::Time(Duration::from_millis(2))
    }
}
