//! One character's turn, as it passes from phase to phase.

use std::sync::Arc;

use townsfolk_core::{
    EventId, GameTime, NpcId, PagingError, Part, Report, ThingId, VarHolder, VarId, View,
};
use townsfolk_memory::{Account, Source};
use townsfolk_mind::{Mind, Observation, Percept, Thought, ThoughtNote};
use townsfolk_social::LentCircle;
use townsfolk_stage::{Body, CurrentAction};

use crate::events::LentAccounts;
use crate::npcs::Character;

/// A turn is emptied and used again, to keep its buffers.
#[derive(Default)]
pub(super) struct Turn {
    // Set when it is picked.
    pub(super) npc: Option<NpcId>,
    /// Their ties, on loan from the society.
    pub(super) circle: Option<LentCircle>,
    /// Whether their thought is left for the next step, because a page could not be read.
    pub(super) is_put_off: bool,

    // Set by sensing.
    pub(super) character: Option<Arc<Character>>,
    /// Their accounts of events, on loan from the settlement's.
    pub(super) accounts: LentAccounts,
    pub(super) view: View,
    /// Whether the game wants news of all that they do.
    pub(super) watched: bool,
    /// The action that has just ended.
    pub(super) report: Option<Report>,
    /// Their body, if it has left for another settlement. They think once it has arrived.
    pub(super) left: Option<Body>,
    /// Whether their scripted deed waits for a ruling. They think once it has had one.
    pub(super) is_unruled: bool,

    /// Whether they are at the history level.
    pub(super) is_stride: bool,
    /// If so, whom they have run into, and what they have seen.
    pub(super) company: Vec<NpcId>,
    pub(super) sights: Vec<Observation>,

    // Set by thinking.
    /// Why their thought was put off.
    pub(super) fault: Option<PagingError>,
    pub(super) thought: Thought,
    /// The variables that are known by all, and that they have asked about.
    pub(super) reads: Vec<(VarHolder, VarId)>,
    pub(super) units: u32,

    /// The id for the event that their action was, if it was one.
    pub(super) event: Option<EventId>,

    // Set by the commit.
    pub(super) began: Option<CurrentAction>,
    /// When their body next needs a turn.
    pub(super) due: Option<GameTime>,
    pub(super) driven: bool,
    /// Whether anyone has set out to follow them.
    pub(super) is_followed: bool,
    pub(super) outbox: Outbox,
}

/// What a turn's commit leaves for the merge.
#[derive(Default)]
pub(super) struct Outbox {
    /// What has happened in the mind that concerns the quests or the news.
    pub(super) notes: Vec<ThoughtNote>,
    /// Accounts for those who are no longer in the settlement.
    pub(super) accounts: Vec<(NpcId, Account, Source)>,
    /// All else that was said to them.
    pub(super) said: Vec<(NpcId, Percept)>,
    /// Those here who have been given something to think about, so that their pages can be read ahead.
    pub(super) listeners: Vec<NpcId>,
    /// The traces that they have come upon, each with its event.
    pub(super) found: Vec<(EventId, ThingId)>,
    /// How many things found an inbox full.
    pub(super) refused: u64,
}

impl Outbox {
    /// Nothing may be left for the next turn that uses these buffers, since they are not saved.
    pub(super) fn clear(&mut self) {
        self.notes.clear();
        self.accounts.clear();
        self.said.clear();
        self.listeners.clear();
        self.found.clear();
        self.refused = 0;
    }
}

impl Turn {
    /// The units for all that is not metered by the mind: the timer, ending an action, looking
    /// about, remembering the view, and the commit. Each has a bound of its own.
    pub(super) const BASE_UNITS: u32 = 16;
    /// The most that a turn can cost.
    pub(super) const MOST_UNITS: u32 = Self::BASE_UNITS + Mind::ALLOWANCE;

    /// The event that the action which has just ended was, if it was one.
    pub(super) fn caused(&self) -> Option<Part> {
        self.report.as_ref()?.caused
    }
}
