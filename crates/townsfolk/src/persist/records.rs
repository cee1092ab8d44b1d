//! The blocks of a world file that gather parts of several sets. See `docs/format.md`.

use crate::exchanges::ExchangeBook;
use crate::lives::LifeSet;
use crate::namesakes::Namesakes;
use crate::orders::OrderBook;
use crate::variables::VariableSet;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;
use townsfolk_store::BlobGroup;

use serde::{Deserialize, Serialize};
use townsfolk_core::{GameTime, Roster, ThingId};
use townsfolk_scheduler::TimerQueue;

use super::SetsRef;
use crate::commitments::Commitments;
use crate::events::EventDirectory;
use crate::game_ids::GameIds;
use crate::membership_rules::MembershipRules;
use crate::npcs::{Dormancy, Dormant, Graves, LocalNpcs, NpcIndex, NpcState};
use crate::places::{Exports, MapState};
use crate::quests::QuestBoard;

/// The world-wide lists that seldom change.
#[derive(Serialize, Deserialize)]
pub(super) struct Registers {
    pub(super) map: Arc<MapState>,
    pub(super) roster: Arc<Roster>,
    pub(super) npc_index: NpcIndex,
    pub(super) named_things: Arc<BTreeMap<String, ThingId>>,
    pub(super) exports: Exports,
    pub(super) membership_rules: MembershipRules,
    pub(super) namesakes: Namesakes,
}

/// The world-wide state that changes from step to step.
#[derive(Serialize, Deserialize)]
pub(super) struct Progress {
    pub(super) now: GameTime,
    pub(super) false_recall: Option<bool>,
    pub(super) graves: Arc<Graves>,
    pub(super) timers: TimerQueue,
    pub(super) events: EventDirectory,
    pub(super) commitments: Commitments,
    pub(super) quests: QuestBoard,
    pub(super) game_ids: GameIds,
    pub(super) variables: VariableSet,
    pub(super) orders: OrderBook,
    pub(super) exchanges: ExchangeBook,
    pub(super) lives: LifeSet,
    pub(super) stride: u16,
}

/// The first block of a settlement: who is in it.
#[derive(Serialize, Deserialize)]
pub(super) struct Residents<'a> {
    pub(super) head: ResidentsHead,
    /// In order of id.
    pub(super) cards: Vec<NpcCard<'a>>,
}

/// All that opening a world decodes of a settlement that is dormant.
#[derive(Serialize, Deserialize)]
pub(super) struct ResidentsHead {
    /// Whether there is anyone, and all are dormant.
    pub(super) is_dormant: bool,
    /// How many blocks their minds and pages take.
    pub(super) blocks: usize,
}

/// What it takes to list a living character.
#[derive(Serialize, Deserialize)]
pub(super) struct NpcCard<'a> {
    pub(super) key: Cow<'a, str>,
    pub(super) name: Cow<'a, str>,
    pub(super) dormancy: Option<Dormancy>,
    /// How many pages follow the block that has their mind.
    pub(super) pages: usize,
}

impl Registers {
    pub(super) fn of(sets: SetsRef<'_>) -> Self {
        Self {
            map: Arc::clone(sets.places.map()),
            roster: Arc::clone(sets.npcs.roster()),
            npc_index: sets.npcs.index().clone(),
            named_things: Arc::clone(sets.places.named_things()),
            exports: sets.places.exports().clone(),
            membership_rules: sets.membership_rules.clone(),
            namesakes: sets.namesakes.clone(),
        }
    }
}

impl Progress {
    pub(super) fn of(sets: SetsRef<'_>) -> Self {
        Self {
            now: sets.now,
            false_recall: sets.false_recall,
            graves: Arc::clone(sets.npcs.graves()),
            timers: sets.timers.clone(),
            events: sets.events.directory().clone(),
            commitments: sets.commitments.clone(),
            quests: sets.quests.clone(),
            game_ids: sets.game_ids.clone(),
            variables: sets.variables.clone(),
            orders: sets.orders.clone(),
            exchanges: sets.exchanges.clone(),
            lives: sets.lives.clone(),
            stride: sets.stride,
        }
    }
}

impl<'a> Residents<'a> {
    pub(super) fn of(npcs: &'a LocalNpcs) -> Self {
        let card = |npc: &'a NpcState| {
            let pages = match npc {
                NpcState::Awake(character) => character.mind().memory().pages().len(),
                NpcState::Dormant(dormant) => dormant.packed().count().saturating_sub(1),
            };
            NpcCard {
                key: npc.key().into(),
                name: npc.name().into(),
                dormancy: npc.dormancy(),
                pages,
            }
        };
        let cards = Vec::from_iter(npcs.states().map(card));
        let is_dormant = !cards.is_empty() && cards.iter().all(|card| card.dormancy.is_some());
        let blocks = cards.iter().map(|card| 1 + card.pages).sum();
        Self { head: ResidentsHead { is_dormant, blocks }, cards }
    }
}

impl NpcCard<'_> {
    /// The character, if they are dormant, with whether they are an animal. `packed` is their mind and its pages.
    pub(super) fn into_dormant(self, packed: BlobGroup) -> Option<(NpcState, bool)> {
        let (key, name, dormancy) = (self.key.into(), self.name.into(), self.dormancy?);
        Some((
            NpcState::Dormant(Arc::new(Dormant::new(key, name, dormancy, packed))),
            dormancy.animal,
        ))
    }
}
