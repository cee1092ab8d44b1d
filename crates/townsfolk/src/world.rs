//! The owner of every set.

// `api`, `life_cycle` and `step` are children of this module, so that nothing else can reach the fields of `World`.
#[path = "api/mod.rs"]
pub(crate) mod api;
#[path = "life_cycle/mod.rs"]
mod life_cycle;
#[path = "step/mod.rs"]
pub(crate) mod step;

use crate::exchanges::ExchangeBook;
use crate::lives::LifeSet;
use crate::namesakes::Namesakes;
use crate::orders::OrderBook;
use crate::variables::VariableSet;
use std::fmt;
use std::sync::Arc;

use townsfolk_core::GameTime;
use townsfolk_scheduler::TimerQueue;
use townsfolk_social::Society;
use townsfolk_stage::StageContext;

use self::step::StepScratch;
use crate::commitments::Commitments;
use crate::context::WorldContext;
use crate::defs::Definitions;
use crate::events::EventLog;
use crate::game_ids::GameIds;
use crate::membership_rules::MembershipRules;
use crate::news::NewsFeed;
use crate::npcs::NpcSet;
use crate::persist::{Paging, Recorder, SaveQueue, Sets, SetsRef};
use crate::places::PlaceSet;
use crate::quests::QuestBoard;

/// A population of characters, and the places and things that they live among.
///
/// Plain data goes in, [`step`](Self::step) advances time, and plain data comes out. The same seed
/// and the same calls give the same world, whatever the number of threads and wherever it was
/// saved and loaded. Nothing that takes `&self` has any effect on it.
pub struct World {
    defs: Arc<Definitions>,
    now: GameTime,
    /// What the game has set, in place of what the content says.
    false_recall: Option<bool>,
    npcs: NpcSet,
    places: PlaceSet,
    events: EventLog,
    /// Everyone's ties. A mind is only ever lent its own.
    society: Society,
    membership_rules: MembershipRules,
    commitments: Commitments,
    quests: QuestBoard,
    game_ids: GameIds,
    variables: VariableSet,
    namesakes: Namesakes,
    orders: OrderBook,
    exchanges: ExchangeBook,
    lives: LifeSet,
    /// How many days pass at a time at the history level.
    stride: u16,
    /// When each character who is awake next thinks. Each settlement is a group, and each slot a sleeper.
    timers: TimerQueue,

    // The rest belongs to one run, and is not saved.
    news: NewsFeed,
    recorder: Option<Recorder>,
    scratch: StepScratch,
    paging: Paging,
    saves: SaveQueue,
    #[cfg(feature = "speech")]
    phrasebook: api::Language,
}

impl World {
    /// The time since the world's first midnight.
    pub fn now(&self) -> GameTime {
        self.now
    }

    /// The seed that the world was made with.
    pub fn seed(&self) -> u64 {
        self.defs.seed()
    }

    /// A world that owns `sets`, some of whose bytes may be with `paging`.
    fn from_sets(sets: Sets, paging: Paging) -> Self {
        Self {
            defs: sets.defs,
            now: sets.now,
            false_recall: sets.false_recall,
            npcs: sets.npcs,
            places: sets.places,
            events: sets.events,
            society: sets.society,
            membership_rules: sets.membership_rules,
            commitments: sets.commitments,
            quests: sets.quests,
            game_ids: sets.game_ids,
            variables: sets.variables,
            namesakes: sets.namesakes,
            orders: sets.orders,
            exchanges: sets.exchanges,
            lives: sets.lives,
            stride: sets.stride,
            timers: sets.timers,
            news: NewsFeed::default(),
            recorder: None,
            scratch: StepScratch::default(),
            paging,
            saves: SaveQueue::default(),
            #[cfg(feature = "speech")]
            phrasebook: Default::default(),
        }
    }

    /// All that is saved.
    fn sets(&self) -> SetsRef<'_> {
        SetsRef {
            defs: &self.defs,
            now: self.now,
            false_recall: self.false_recall,
            npcs: &self.npcs,
            places: &self.places,
            events: &self.events,
            society: &self.society,
            membership_rules: &self.membership_rules,
            commitments: &self.commitments,
            quests: &self.quests,
            game_ids: &self.game_ids,
            variables: &self.variables,
            namesakes: &self.namesakes,
            orders: &self.orders,
            exchanges: &self.exchanges,
            lives: &self.lives,
            stride: self.stride,
            timers: &self.timers,
        }
    }

    fn context(&self) -> WorldContext<'_> {
        let false_recall = self.has_false_recall();
        WorldContext {
            defs: &self.defs,
            roster: self.npcs.roster(),
            levels: self.variables.levels(),
            constants: self.namesakes.constants(),
            false_recall,
            now: self.now,
        }
    }

    fn stage_context(&self) -> StageContext<'_> {
        self.context().stage_context(self.places.map())
    }

    /// The places, with what they read while they change.
    fn places_mut(&mut self) -> (&mut PlaceSet, WorldContext<'_>) {
        let (false_recall, roster) = (self.has_false_recall(), self.npcs.roster());
        (
            &mut self.places,
            WorldContext {
                defs: &self.defs,
                roster,
                levels: self.variables.levels(),
                constants: self.namesakes.constants(),
                false_recall,
                now: self.now,
            },
        )
    }

    fn has_false_recall(&self) -> bool {
        self.false_recall.unwrap_or(self.defs.false_recall())
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("now", &self.now)
            .field("npcs", &self.npcs.population())
            .finish_non_exhaustive()
    }
}
