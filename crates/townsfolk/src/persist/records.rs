//! The blocks of a world file that gather parts of several sets. See `docs/format.md`.

use crate::exchanges::ExchangeBook;
use crate::lives::LifeSet;
use crate::namesakes::Namesakes;
use crate::orders::OrderBook;
use crate::variables::VariableSet;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use townsfolk_core::{GameTime, NpcId, Roster, ThingId};
use townsfolk_scheduler::TimerQueue;

use super::SetsRef;
use crate::commitments::Commitments;
use crate::events::EventDirectory;
use crate::game_ids::GameIds;
use crate::membership_rules::MembershipRules;
use crate::npcs::{Dormancy, Grave, NpcState};
use crate::places::MapState;
use crate::quests::QuestBoard;

/// The world-wide lists that seldom change, and that a snapshot therefore shares with the world.
#[derive(Serialize, Deserialize)]
pub(super) struct Registers {
    pub(super) map: Arc<MapState>,
    pub(super) roster: Arc<Roster>,
    pub(super) named_things: Arc<BTreeMap<String, ThingId>>,
    pub(super) membership_rules: MembershipRules,
    pub(super) namesakes: Namesakes,
}

/// The world-wide state that changes from step to step.
#[derive(Serialize, Deserialize)]
pub(super) struct Progress<'a> {
    pub(super) now: GameTime,
    pub(super) false_recall: Option<bool>,
    pub(super) graves: Cow<'a, BTreeMap<NpcId, Grave>>,
    pub(super) timers: Cow<'a, TimerQueue>,
    pub(super) events: Cow<'a, EventDirectory>,
    pub(super) commitments: Cow<'a, Commitments>,
    pub(super) quests: Cow<'a, QuestBoard>,
    pub(super) game_ids: Cow<'a, GameIds>,
    pub(super) variables: Cow<'a, VariableSet>,
    pub(super) orders: Cow<'a, OrderBook>,
    pub(super) exchanges: Cow<'a, ExchangeBook>,
    pub(super) lives: Cow<'a, LifeSet>,
    pub(super) stride: u16,
}

/// The first block of a living character.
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
            named_things: Arc::clone(sets.places.named_things()),
            membership_rules: sets.membership_rules.clone(),
            namesakes: sets.namesakes.clone(),
        }
    }
}

impl<'a> Progress<'a> {
    pub(super) fn of(sets: SetsRef<'a>) -> Self {
        Self {
            now: sets.now,
            false_recall: sets.false_recall,
            graves: Cow::Borrowed(sets.npcs.graves()),
            timers: Cow::Borrowed(sets.timers),
            events: Cow::Borrowed(sets.events.directory()),
            commitments: Cow::Borrowed(sets.commitments),
            quests: Cow::Borrowed(sets.quests),
            game_ids: Cow::Borrowed(sets.game_ids),
            variables: Cow::Borrowed(sets.variables),
            orders: Cow::Borrowed(sets.orders),
            exchanges: Cow::Borrowed(sets.exchanges),
            lives: Cow::Borrowed(sets.lives),
            stride: sets.stride,
        }
    }
}

impl<'a> NpcCard<'a> {
    pub(super) fn of(npc: &'a NpcState, pages: usize) -> Self {
        Self { key: npc.key().into(), name: npc.name().into(), dormancy: npc.dormancy(), pages }
    }
}
