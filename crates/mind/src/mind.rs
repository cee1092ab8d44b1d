use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use townsfolk_core::{
    AccountId, Concept, GameTime, Gender, Meter, NpcId, PlaceId, Subject, ThingId,
};
use townsfolk_memory::{Memory, MemoryRecord, Page, RestoreError};
use townsfolk_planner::{Backoff, Plan};

use townsfolk_affect::Heart;

use crate::engagement::{self, Engagement};
use crate::inbox::Inbox;
use crate::motive::Will;
use crate::{ArchetypeId, Goal, Overloaded, Percept, Prior, Rules, Sight, Words};

/// All that goes on in one character's head.
#[derive(Clone, Debug)]
pub struct Mind {
    pub(crate) memory: Memory,
    pub(crate) state: State,
}

/// What a character can never forget.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Identity {
    /// Who they are.
    pub id: NpcId,
    /// How they live.
    pub archetype: ArchetypeId,
    /// Where they sleep.
    pub home: PlaceId,
    /// Where they work.
    pub work: PlaceId,
    /// How they are spoken of.
    pub gender: Gender,
}

/// A [`Mind`] without the bytes of its memory's pages, for hashing and saving.
#[derive(Debug, Serialize, Deserialize)]
pub struct MindRecord<'a> {
    memory: MemoryRecord<'a>,
    state: Cow<'a, State>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct State {
    pub(crate) me: Identity,
    pub(crate) inbox: Inbox,
    pub(crate) heart: Heart,
    pub(crate) will: Will,
    pub(crate) engagement: Option<Engagement>,
    /// The place whose roles they hold, and the one before it with when they left.
    pub(crate) here: Option<PlaceId>,
    pub(crate) came_from: Option<(PlaceId, GameTime)>,
    /// The game's cues that are in working memory, and since when.
    pub(crate) watching: Vec<(Sight, GameTime)>,
    /// What they have lately told to whom, so as not to repeat themselves.
    pub(crate) told: Vec<(NpcId, AccountId)>,
    pub(crate) stance: Stance,
    pub(crate) pursuit: Pursuit,
    pub(crate) plan: Plan<Words>,
    /// Whether the goal in hand has interrupted another, or none.
    pub(crate) aside: bool,
    /// Whether beliefs have changed since the action in hand was chosen.
    pub(crate) doubtful: bool,
    pub(crate) setbacks: Backoff<Goal>,
    /// The number of the routine's slot that they are in, once they have first thought.
    pub(crate) slot: Option<u64>,
    pub(crate) slot_ends: GameTime,
    pub(crate) in_hand: Option<ThingId>,
    /// Where they have lately looked or whom they have asked, and for what.
    pub(crate) enquiries: SmallVec<[(Subject, Concept); 4]>,
    /// The kinds of thing that they have posted quests for.
    pub(crate) wanted: SmallVec<[Concept; 4]>,
    /// How many times they have thought: the counter of their random draws.
    pub(crate) thoughts: u64,
    /// When memory is next to be consolidated, if they have not slept by then.
    pub(crate) consolidate_by: GameTime,
}

/// What a mind is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Stance {
    /// Units to decide with.
    Deciding,
    /// Its body to finish an action.
    Acting { can_break_off: bool },
    /// An answer.
    Listening { to: NpcId, until: GameTime },
}

/// What the plan is for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Pursuit {
    /// The goal of the routine's slot.
    Routine,
    /// Passing the rest of the slot.
    Pastime {
        /// The slot's goal failed, and is worth another try if something turns up.
        thwarted: bool,
        /// The pastime has led to an action since it was last begun.
        acted: bool,
    },
}

impl Mind {
    /// A mind that knows `priors` and has yet to think.
    pub fn new(
        me: Identity,
        mut memory: Memory,
        heart: Heart,
        priors: impl IntoIterator<Item = Prior>,
        now: GameTime,
    ) -> Self {
        for prior in priors {
            memory.implant(now, prior.link, prior.strength);
        }
        memory.consolidate(now, GameTime::ZERO, &mut Meter::new(u32::MAX), |_| true);
        let state = State {
            me,
            inbox: Inbox::default(),
            heart,
            will: Will::default(),
            engagement: None,
            here: None,
            came_from: None,
            watching: Vec::new(),
            told: Vec::new(),
            stance: Stance::Deciding,
            pursuit: Pursuit::Routine,
            plan: Plan::default(),
            aside: false,
            doubtful: false,
            setbacks: Backoff::default(),
            slot: None,
            slot_ends: GameTime::ZERO,
            in_hand: None,
            enquiries: SmallVec::new(),
            wanted: SmallVec::new(),
            thoughts: 0,
            consolidate_by: now + Self::LONGEST_VIGIL,
        };
        Self { memory, state }
    }

    /// Who they are.
    pub fn identity(&self) -> Identity {
        self.state.me
    }

    /// What they feel.
    pub fn heart(&self) -> &Heart {
        &self.state.heart
    }

    /// What they remember.
    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    /// What they remember, for a game that has business there.
    pub fn memory_mut(&mut self) -> &mut Memory {
        &mut self.memory
    }

    /// Leaves `percept` for their next thought.
    pub fn post(&mut self, percept: Percept) -> Result<(), Overloaded> {
        self.state.inbox.post(percept)
    }

    /// Whether there is room for `percept`.
    pub fn admits(&self, percept: &Percept) -> bool {
        self.state.inbox.admits(percept)
    }

    /// The accounts that they hold, and when each will be forgotten.
    pub fn accounts(&self, now: GameTime) -> impl Iterator<Item = (AccountId, GameTime)> {
        self.memory
            .expiries(now, Concept::EVENT.into())
            .filter_map(|(held, until)| Some((held.account()?, until)))
    }

    /// The accounts that have reached them, and that they have yet to take in.
    pub fn unread_accounts(&self) -> impl Iterator<Item = AccountId> {
        self.state.inbox.accounts()
    }

    /// Drops all that the `silenced` have said, and that this mind has yet to take in: accounts, claims about ties,
    /// greetings, questions and answers. It reads no page of memory.
    ///
    /// Returns the accounts that were dropped, once for each copy. The world must release each unread
    /// copy. This mind may still hold an earlier copy of the same account.
    #[must_use = "the world counts the unread copies of each account"]
    pub fn drop_mail_from(&mut self, silenced: impl Fn(NpcId) -> bool) -> Vec<AccountId> {
        self.state.inbox.drop_mail_from(silenced)
    }

    /// The name of the task that they have set out to do.
    pub fn goal<'a>(&self, rules: &'a Rules) -> Option<&'a str> {
        if self.state.is_held() {
            return Some(engagement::GOAL);
        }
        Some(&rules.domain.task(self.state.plan.goal()?)?.name)
    }

    /// The names of the methods that led to their action, outermost first.
    pub fn reasons<'a>(&self, rules: &'a Rules) -> impl Iterator<Item = &'a str> {
        let methods = self.state.plan.methods();
        let methods = methods
            .filter_map(|(task, method)| rules.domain.task(task)?.methods.get(usize::from(method)));
        methods.map(|method| method.name.as_str()).filter(|name| !name.is_empty())
    }

    /// This mind's record. It reads no page.
    pub fn record(&self) -> MindRecord<'_> {
        MindRecord { memory: self.memory.record(), state: Cow::Borrowed(&self.state) }
    }

    /// The mind that gave `record`, and whose memory gave `pages`.
    pub fn restore(record: MindRecord<'_>, pages: Vec<Page>) -> Result<Self, RestoreError> {
        Ok(Self {
            memory: Memory::restore(record.memory, pages)?,
            state: record.state.into_owned(),
        })
    }
}

impl State {
    /// Whether their action is for an engagement.
    pub(crate) fn is_held(&self) -> bool {
        self.engagement.is_some_and(|it| it.is_in_hand)
    }

    pub(crate) fn break_off(&mut self) {
        if matches!(std::mem::replace(&mut self.stance, Stance::Deciding), Stance::Acting { .. }) {
            self.plan.break_off();
        }
    }

    pub(crate) fn start_afresh(&mut self) {
        self.plan.clear();
        (self.stance, self.pursuit, self.slot) = (Stance::Deciding, Pursuit::Routine, None);
        (self.aside, self.will.urge, self.will.strayed_from) = (false, None, None);
    }
}

impl MindRecord<'_> {
    /// How many pages [`Mind::restore`] needs.
    pub fn page_count(&self) -> usize {
        self.memory.page_count()
    }
}
