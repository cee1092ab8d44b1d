//! All that a world saves, as it is handed between the world and its file.

use crate::exchanges::ExchangeBook;
use crate::lives::LifeSet;
use crate::namesakes::Namesakes;
use crate::orders::OrderBook;
use crate::variables::VariableSet;
use std::sync::Arc;

use townsfolk_core::GameTime;
use townsfolk_scheduler::TimerQueue;
use townsfolk_social::Society;

use crate::commitments::Commitments;
use crate::defs::Definitions;
use crate::events::EventLog;
use crate::game_ids::GameIds;
use crate::membership_rules::MembershipRules;
use crate::npcs::NpcSet;
use crate::places::PlaceSet;
use crate::quests::QuestBoard;

/// The sets that a world is made from.
pub(crate) struct Sets {
    pub(crate) defs: Arc<Definitions>,
    pub(crate) now: GameTime,
    pub(crate) false_recall: Option<bool>,
    pub(crate) npcs: NpcSet,
    pub(crate) places: PlaceSet,
    pub(crate) events: EventLog,
    pub(crate) society: Society,
    pub(crate) membership_rules: MembershipRules,
    pub(crate) commitments: Commitments,
    pub(crate) quests: QuestBoard,
    pub(crate) game_ids: GameIds,
    pub(crate) variables: VariableSet,
    pub(crate) namesakes: Namesakes,
    pub(crate) orders: OrderBook,
    pub(crate) exchanges: ExchangeBook,
    pub(crate) lives: LifeSet,
    pub(crate) stride: u16,
    pub(crate) timers: TimerQueue,
}

/// The same sets, borrowed from a world.
#[derive(Clone, Copy)]
pub(crate) struct SetsRef<'a> {
    pub(crate) defs: &'a Arc<Definitions>,
    pub(crate) now: GameTime,
    pub(crate) false_recall: Option<bool>,
    pub(crate) npcs: &'a NpcSet,
    pub(crate) places: &'a PlaceSet,
    pub(crate) events: &'a EventLog,
    pub(crate) society: &'a Society,
    pub(crate) membership_rules: &'a MembershipRules,
    pub(crate) commitments: &'a Commitments,
    pub(crate) quests: &'a QuestBoard,
    pub(crate) game_ids: &'a GameIds,
    pub(crate) variables: &'a VariableSet,
    pub(crate) namesakes: &'a Namesakes,
    pub(crate) orders: &'a OrderBook,
    pub(crate) exchanges: &'a ExchangeBook,
    pub(crate) lives: &'a LifeSet,
    pub(crate) stride: u16,
    pub(crate) timers: &'a TimerQueue,
}

#[cfg(feature = "content")]
impl Sets {
    /// The sets of a world that has no settlement yet.
    pub(crate) fn empty(defs: Definitions, map: crate::places::MapState, society: Society) -> Self {
        Self {
            defs: Arc::new(defs),
            now: GameTime::ZERO,
            false_recall: None,
            npcs: NpcSet::default(),
            places: PlaceSet::new(Arc::new(map), Arc::default(), Default::default()),
            events: EventLog::default(),
            society,
            membership_rules: MembershipRules::default(),
            commitments: Commitments::default(),
            quests: QuestBoard::default(),
            game_ids: GameIds::default(),
            variables: VariableSet::default(),
            namesakes: Namesakes::default(),
            orders: OrderBook::default(),
            exchanges: ExchangeBook::default(),
            lives: LifeSet::default(),
            stride: townsfolk_mind::Stride::NATURAL.as_days() as u16,
            timers: TimerQueue::default(),
        }
    }
}

#[cfg(feature = "content")]
impl SetsRef<'_> {
    /// A copy to go back to. It shares every mind, circle and stage until the world changes it.
    pub(crate) fn cloned(self) -> Sets {
        Sets {
            defs: Arc::clone(self.defs),
            now: self.now,
            false_recall: self.false_recall,
            npcs: self.npcs.clone(),
            places: self.places.clone(),
            events: self.events.clone(),
            society: self.society.clone(),
            membership_rules: self.membership_rules.clone(),
            commitments: self.commitments.clone(),
            quests: self.quests.clone(),
            game_ids: self.game_ids.clone(),
            variables: self.variables.clone(),
            namesakes: self.namesakes.clone(),
            orders: self.orders.clone(),
            exchanges: self.exchanges.clone(),
            lives: self.lives.clone(),
            stride: self.stride,
            timers: self.timers.clone(),
        }
    }
}
