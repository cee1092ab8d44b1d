use crate::stride::StrideState;
use std::borrow::Cow;
use townsfolk_planner::Beliefs;

use serde::{Deserialize, Serialize};
use townsfolk_affect::AffectState;
use townsfolk_core::{
    AccountId, Action, Catalog, Concept, GameTime, Meter, NpcId, PlaceId, Purpose, Report, Rng,
    Subject,
};
use townsfolk_memory::{Memory, MemoryRecord, Page, RestoreError};
use townsfolk_social::{Circle, Kinds};

use crate::choose::{APPOINTMENT_GOAL, GoalState};
use crate::explain::{self, ContentWords, Explainer, Explanation, WhyNot};
use crate::feel::Feelings;
use crate::perceive::{Attention, Inbox, InboxFull, Percept};
use crate::plan::{Answer, Dealing, PlanState, PlannerView, Waiting};
use crate::rules::{DormantSpan, Identity, InitialMemory, Measure, MindRules, TaskValue, Test};
use crate::rumour::Tellings;
use crate::{MindView, Situation};

/// All that goes on in one character's head.
#[derive(Clone, Debug)]
pub struct Mind {
    pub(crate) memory: Memory,
    pub(crate) state: MindState,
}

/// A [`Mind`] without the bytes of its memory's pages, for hashing and saving.
#[derive(Debug, Serialize, Deserialize)]
pub struct MindRecord<'a> {
    memory: MemoryRecord<'a>,
    state: Cow<'a, MindState>,
}

/// All of a mind but its memory. Each part belongs to one folder, which alone can see inside it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct MindState {
    pub(crate) me: Identity,
    pub(crate) inbox: Inbox,
    pub(crate) attention: Attention,
    pub(crate) feelings: Feelings,
    pub(crate) tellings: Tellings,
    pub(crate) plan: PlanState,
    pub(crate) goals: GoalState,
    pub(crate) stride: Option<StrideState>,
    /// The end of an action, if the thought that should have taken it in was put off.
    missed_report: Option<Box<Report>>,
    /// How many times they have thought: the counter of their random draws.
    pub(crate) thoughts: u64,
    /// When memory is next to be consolidated, if they have not slept by then.
    pub(crate) consolidate_by: GameTime,
}

impl Mind {
    /// Someone who never sleeps consolidates their memory this often all the same.
    pub(crate) const LONGEST_UNCONSOLIDATED: GameTime = GameTime::days(4);

    /// A mind that starts with the memories `known`, and has yet to think.
    pub fn new(
        me: Identity,
        mut memory: Memory,
        affect: AffectState,
        known: impl IntoIterator<Item = InitialMemory>,
        now: GameTime,
    ) -> Self {
        memory.wind_back(now);
        for initial in known {
            memory.implant(now, initial.link, initial.strength);
        }
        memory.consolidate(now, GameTime::ZERO, &mut Meter::new(u32::MAX), |_| true);
        let state = MindState {
            me,
            inbox: Inbox::default(),
            attention: Attention::default(),
            feelings: Feelings::new(affect),
            tellings: Tellings::default(),
            plan: PlanState::default(),
            goals: GoalState::default(),
            stride: None,
            missed_report: None,
            thoughts: 0,
            // Neighbours consolidate on different nights.
            consolidate_by: now + Self::LONGEST_UNCONSOLIDATED
                - GameTime::days(me.id.slot() as u64 % 3),
        };
        Self { memory, state }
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

/// Looking. None of this changes what a character will do.
impl Mind {
    /// Who they are.
    pub fn identity(&self) -> Identity {
        self.state.me
    }

    /// What they feel.
    pub fn affect(&self) -> &AffectState {
        self.state.feelings.affect()
    }

    /// What they remember.
    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    /// This mind and `circle`, which is its own, for questioning.
    pub fn view<'a>(&'a self, circle: &'a Circle, at: &'a Situation<'a>) -> MindView<'a> {
        MindView { circle, memory: &self.memory, me: self.state.me.id, at }
    }

    /// The accounts that they hold, and when each will be forgotten.
    pub fn accounts(&self, now: GameTime) -> impl Iterator<Item = (AccountId, GameTime)> {
        self.memory
            .expiries(now, Concept::EVENT.into())
            .filter_map(|(held, until)| Some((held.account()?, until)))
    }

    /// Whether they are waiting for an answer from `who`.
    pub fn is_listening_to(&self, who: NpcId) -> bool {
        matches!(self.state.plan.waiting(), Waiting::ForAnswer { from, .. } if from == who)
    }

    /// The name of the task that they have set out to do.
    pub fn goal<'a>(&self, rules: &'a MindRules) -> Option<&'a str> {
        if self.state.goals.is_keeping_appointment() {
            return Some(APPOINTMENT_GOAL);
        }
        Some(&rules.domain.task(self.state.plan.steps().goal()?)?.name)
    }

    /// The names of the tasks that they are at, from their goal down to the one that their action is a step of.
    pub fn tasks<'a>(&self, rules: &'a MindRules) -> impl Iterator<Item = &'a str> {
        let tasks =
            self.state.plan.steps().methods().filter_map(|(task, _)| rules.domain.task(task));
        self.goal(rules).into_iter().chain(tasks.map(|task| task.name.as_str()))
    }

    /// The names of the methods that led to their action, outermost first.
    pub fn reasons<'a>(&self, rules: &'a MindRules) -> impl Iterator<Item = &'a str> {
        let methods = self.state.plan.steps().methods();
        let methods = methods
            .filter_map(|(task, method)| rules.domain.task(task)?.methods.get(usize::from(method)));
        methods.map(|method| method.name.as_str()).filter(|name| !name.is_empty())
    }

    /// Why they are doing `action`. `circle` is their own.
    pub fn explain(
        &self,
        circle: &Circle,
        at: &Situation<'_>,
        action: Option<Action>,
    ) -> Explanation {
        self.explainer(circle, at).explain(action, self.state.next_dice(at.seed))
    }

    /// Why they are not at the task, the method or the deed with this `name`, if there is one. `key` names places and people.
    pub fn why_not<'a>(
        &self,
        circle: &Circle,
        at: &Situation<'_>,
        name: &str,
        kinds: &Kinds,
        key: &dyn Fn(Subject) -> Option<&'a str>,
    ) -> Option<Vec<WhyNot>> {
        let words = ContentWords { rules: at.rules, catalog: at.catalog, kinds, key };
        self.explainer(circle, at).why_not(name, words, self.state.next_dice(at.seed))
    }

    fn explainer<'a>(&'a self, circle: &'a Circle, at: &'a Situation<'a>) -> Explainer<'a> {
        let MindState { me, feelings, plan, goals, .. } = &self.state;
        Explainer { mind: self.view(circle, at), me: *me, affect: feelings.affect(), plan, goals }
    }

    /// Whether they believe that `test` holds. `circle` is their own.
    pub fn holds(
        &self,
        circle: &Circle,
        at: &Situation<'_>,
        test: Test,
        args: &[TaskValue],
    ) -> bool {
        self.introspect(circle, at, |view| view.holds(test, args))
    }

    /// What they believe `measure` to be. Its `args` have been resolved.
    pub fn measure(
        &self,
        circle: &Circle,
        at: &Situation<'_>,
        measure: Measure,
        args: &[TaskValue],
    ) -> Option<f32> {
        self.introspect(circle, at, |view| view.measure(measure, args))
    }

    /// What they would answer to `proposal`. `circle` is their own.
    pub fn answer(&self, circle: &Circle, at: &Situation<'_>, proposal: &Dealing) -> Answer {
        self.introspect(circle, at, |view| view.answer(proposal))
    }

    /// The open promises that they have made, and have been made.
    pub fn promises(&self) -> &[Dealing] {
        self.state.plan.dealings().promises()
    }

    fn introspect<T>(
        &self,
        circle: &Circle,
        at: &Situation<'_>,
        ask: impl FnOnce(&mut PlannerView<'_>) -> T,
    ) -> T {
        let (MindState { me, feelings, plan, goals, .. }, rng) =
            (&self.state, &mut self.state.next_dice(at.seed));
        ask(&mut plan.planner_view(
            self.view(circle, at),
            *me,
            feelings.affect(),
            goals.horizon(plan),
            rng,
        ))
    }

    /// Starts or stops keeping notes for [`plan_notes`](Self::plan_notes). It changes nothing else.
    pub fn keep_notes(&mut self, on: bool) {
        self.state.plan.keep_notes(on);
    }

    /// A line for each method tried and each condition that failed. `key` names places and people.
    pub fn plan_notes<'a>(
        &self,
        rules: &MindRules,
        catalog: &Catalog,
        kinds: &Kinds,
        key: &dyn Fn(Subject) -> Option<&'a str>,
    ) -> Vec<String> {
        explain::plan_notes(self.state.plan.steps(), ContentWords { rules, catalog, kinds, key })
    }
}

/// The inbox.
impl Mind {
    /// Leaves `percept` for their next thought.
    pub fn post(&mut self, percept: Percept) -> Result<(), InboxFull> {
        self.state.inbox.post(percept)
    }

    /// Whether there is room for `percept`.
    pub fn admits(&self, percept: &Percept) -> bool {
        self.state.inbox.admits(percept)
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
}

/// What the world does to a mind between thoughts.
impl Mind {
    /// What they remember, for a game that has business there.
    pub fn memory_mut(&mut self) -> &mut Memory {
        &mut self.memory
    }

    /// Has them make for a place and stay until a time, or frees them. True if that is a change.
    pub fn set_appointment(&mut self, wanted: Option<(PlaceId, GameTime)>) -> bool {
        self.state.goals.set_appointment(&mut self.state.plan, wanted)
    }

    /// Has them remember that `dealing` has just been proposed, or if it `is_agreed`, just been accepted.
    pub fn note_dealing(&mut self, now: GameTime, dealing: Dealing, is_agreed: bool) {
        self.state.plan.dealings_mut().note(now, dealing, is_agreed);
    }

    /// Has them know that `promise` has been made, or if it no longer `is_open`, that it has ended.
    pub fn note_promise(&mut self, promise: &Dealing, is_open: bool) {
        let dealings = self.state.plan.dealings_mut();
        if is_open {
            dealings.add_promise(promise.clone())
        } else {
            dealings.remove_promise(promise)
        }
    }

    /// Keeps `report` for a later thought, or with `None` keeps none. Returns the one that was being kept.
    pub fn swap_missed_report(&mut self, report: Option<Report>) -> Option<Report> {
        std::mem::replace(&mut self.state.missed_report, report.map(Box::new)).map(|kept| *kept)
    }

    /// Says that their action has been taken from them unfinished. They will choose it again.
    pub fn break_off(&mut self) {
        self.state.missed_report = None;
        self.state.plan.break_off();
    }

    /// Drops all that they were doing. Their next thought takes up the routine wherever it has got to.
    pub fn start_afresh(&mut self) {
        self.state.missed_report = None;
        self.state.goals.start_afresh(&mut self.state.plan);
    }

    /// Has them drop what they were doing, and live by strides from `now` until their next ordinary thought.
    pub fn begin_strides(&mut self, now: GameTime) {
        if self.state.stride.is_none() {
            self.start_afresh();
            self.state.attention.clear(&mut self.memory);
            self.state.feelings.affect_mut().pause();
            self.state.stride = Some(StrideState::new(now));
        }
    }

    /// Brings them to the end of a `span` of dormancy, at a cost that does not depend on its length.
    ///
    /// They know their places and neighbours as well as they did, and are as hungry. All else has faded.
    pub fn catch_up(&mut self, span: DormantSpan<'_>, catalog: &Catalog) {
        match &mut self.state.stride {
            Some(stride) => _ = stride.end(&mut self.state.feelings, span.now),
            None => self.state.feelings.affect_mut().keep_up(span.now - span.since),
        }
        if span.now > span.since {
            let kinds = (0..=u16::MAX)
                .map(Concept)
                .take_while(|kind| catalog.concepts.get(*kind).is_some());
            let is_everyday = |subject| matches!(subject, Subject::Place(_) | Subject::Npc(_));
            self.memory.keep_up(span.since, span.now, kinds.map(Subject::from), is_everyday);
            self.memory.wind_back(span.now);
        }
        if span.has_moved_on() {
            self.start_afresh();
            self.state.attention.clear(&mut self.memory);
        }
    }
}

impl MindState {
    /// The dice that their next thought will use.
    pub(crate) fn next_dice(&self, seed: u64) -> Rng {
        Rng::new(seed, self.me.id.to_bits(), Purpose::Whim, self.thoughts)
    }
}

impl MindRecord<'_> {
    /// How many pages [`Mind::restore`] needs.
    pub fn page_count(&self) -> usize {
        self.memory.page_count()
    }
}
