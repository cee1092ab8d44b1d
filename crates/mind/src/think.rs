//! One thought: the order in which the folders are called, and what passes between them.

use townsfolk_affect::{AffectDefs, AffectState};
use townsfolk_core::{
    AccountId, Action, Concept, EventId, GameTime, Meter, NpcId, Obstacle, Parts, Report,
    ThingSeen, VarHolder, VarId,
};
use townsfolk_memory::{Account, Cause, Memory, Source, Telling};
use townsfolk_planner::TaskId;
use townsfolk_social::{Circle, Claim};

use crate::context::ThinkContext;
use crate::feel::Feelings;
use crate::mind::MindState;
use crate::perceive::Percept;
use crate::plan::{Dealing, Waiting};
use crate::{
    Mind, MindView, OrderEnd, Situation, Stride, Thought, ThoughtNote, converse, evidence, feel,
    perceive, rumour, stride,
};

/// A mind at work. It decides nothing itself: it hands each folder the state that the folder needs.
#[derive(Debug)]
pub struct Thinker<'a> {
    state: &'a mut MindState,
    cx: ThinkContext<'a>,
}

/// The units that are kept back from the inbox, so that no flood of percepts stops a character from deciding.
const DECIDING_UNITS: u32 = 12;
/// Filing a new account costs a unit for this many that they hold already.
const ACCOUNTS_A_UNIT: usize = 256;
/// The most units that an account costs beyond its fixed price.
const MOST_ACCOUNT_UNITS: u32 = 24;
/// What has not changed for this long is folded into pages.
const QUIET: GameTime = GameTime::hours(1);

/// Falling asleep brings on a consolidation that is due within this time, which makes it every third night. Most of what
/// is folded into pages is copied out again the next day, so doing it nightly would be waste.
const NEARLY_DUE: GameTime = GameTime::hours(36);
/// At the history level, memory is consolidated once in this many strides.
const STRIDES_UNCONSOLIDATED: f32 = 12.0;

impl Mind {
    /// An allowance of units with which every kind of thinking gets somewhere.
    pub const ALLOWANCE: u32 = 48;

    /// Sets this mind to work on `circle`, which is its own. What it asks of the world goes in `thought`.
    pub fn thinker<'a>(
        &'a mut self,
        circle: &'a mut Circle,
        at: &'a Situation<'a>,
        thought: &'a mut Thought,
    ) -> Thinker<'a> {
        let Self { memory, state } = self;
        let rng = state.next_dice(at.seed);
        state.thoughts = state.thoughts.wrapping_add(1);
        Thinker { cx: ThinkContext { me: state.me, memory, circle, at, rng, thought }, state }
    }
}

/// A thought within a step.
impl Thinker<'_> {
    /// Takes in what has happened, and decides what to do if the body is free.
    ///
    /// Taking in the report is not metered: it is bounded by the size of a view. Whatever else
    /// `meter` cannot pay for is left, and [`Thought::wake`] asks for another turn at once.
    pub fn think(&mut self, meter: &mut Meter) {
        let at = self.cx.at;
        if let Some(mut stride) = self.state.stride.take() {
            stride.keep_pace(&mut self.cx);
            self.state.feelings.affect_mut().resume(at.now);
        }
        let has_changes = perceive::notice_changes(&mut self.cx);
        if let Some(report) = &at.report {
            self.take_report(report);
        }
        if has_changes {
            self.heed_change();
        }
        self.look_round();
        self.state.feelings.sense_surroundings(&mut self.cx);
        if self.cx.memory.is_crowded() {
            self.state.consolidate_by = self.state.consolidate_by.min(at.now + QUIET);
        }
        // Consolidation comes last as a rule, but first once it is overdue, or a busy mind would never get to it.
        self.consolidate(at.now - QUIET, meter);
        while let Some(percept) = self.next_percept(meter) {
            self.read(percept);
        }
        self.state.plan.search_mut().close_quests(&mut self.cx, &at.view.carried);
        self.follow_lead();

        let MindState { goals, plan, feelings, consolidate_by, .. } = &mut *self.state;
        let is_free = goals.decide(plan, feelings, &mut self.cx, meter);
        goals.sweep_orders(plan, &mut self.cx);
        if let Some(Action::Go { place }) = self.cx.thought.action {
            // Only a commitment sends them where they believe that there is no way. They then go and see.
            if let Some(detours) = self.cx.mind().detours(at.view.here.id, place) {
                self.cx.thought.detours.extend(detours);
            }
        }
        if self.cx.thought.action.is_some_and(|action| at.is_sleep(action)) {
            if *consolidate_by <= at.now + NEARLY_DUE {
                *consolidate_by = at.now;
            }
            self.cx.memory.focus([]);
        }
        self.consolidate(at.now, meter);
        self.cx.thought.wake = self.next_thought(is_free);
    }

    /// Lives the days since their last stride, at the history level.
    ///
    /// What has reached them comes first. If `meter` cannot pay for all of that, [`Thought::wake`] asks for another turn at once.
    pub fn stride(&mut self, stride: Stride<'_>, meter: &mut Meter) {
        let (now, Some(mut state)) = (self.cx.at.now, self.state.stride) else { return };
        state.keep_pace(&mut self.cx);
        while let Some(percept) = self.next_percept(meter) {
            self.read(percept);
        }
        let (MindState { inbox, plan, feelings, tellings, .. }, cx) =
            (&mut *self.state, &mut self.cx);
        cx.thought.wake = (!inbox.is_empty()).then_some(now);
        if inbox.is_empty() {
            let span = state.end(feelings, now);
            if !cx.at.rules.history.left_out.contains(&cx.me.archetype) {
                perceive::notice_daily(plan.search_mut(), cx, stride.sights);
                rumour::notice_the_living(cx);
                stride::keep_company(tellings, cx, span);
                stride::draw_habits(plan, feelings.affect(), cx, span);
            }
            if self.state.consolidate_by <= now {
                self.consolidate(now, &mut Meter::new(u32::MAX));
                self.state.consolidate_by = now + span.scaled(STRIDES_UNCONSOLIDATED);
            }
            _ = meter.pay(meter.left());
        }
        self.state.stride = Some(state);
    }

    /// Takes note of who is about.
    fn look_round(&mut self) {
        evidence::note_surroundings(&mut self.cx);
        rumour::notice_the_living(&mut self.cx);
    }

    /// When to think again, even if nothing happens.
    fn next_thought(&self, is_free: bool) -> Option<GameTime> {
        let (MindState { inbox, plan, goals, feelings, .. }, at) = (&*self.state, self.cx.at);
        let has_work_left =
            !inbox.is_empty() || plan.needs_review() || self.state.consolidate_by <= at.now;
        match plan.waiting() {
            _ if has_work_left => Some(at.now),
            _ if !is_free => None,
            Waiting::ToDecide => Some(at.now),
            Waiting::ForAnswer { until, .. } | Waiting::ForExchange { until, .. } => Some(until),
            Waiting::ForBody { .. } => feelings
                .next_change(at)
                .into_iter()
                .chain(goals.review_at())
                .chain(goals.next_deadline())
                .min(),
        }
    }

    /// Learns from the action that has just ended, and goes on to whatever follows from it.
    fn take_report(&mut self, report: &Report) {
        let MindState { attention, plan, feelings, goals, .. } = &mut *self.state;
        goals.note_failure(plan, report);
        feelings.satisfy_needs(&mut self.cx, report);
        attention.take_report(plan.search_mut(), &mut self.cx, report);
        self.follow_lead();

        let (MindState { plan, tellings, .. }, cx) = (&mut *self.state, &mut self.cx);
        match plan.conclude(cx.at, report) {
            Some(Action::Ask { who, kind }) => {
                converse::ask_for(plan.search_mut(), cx, who, kind);
                plan.await_answer(who, cx.at.now);
            }
            Some(Action::Chat { who, topic }) => {
                converse::start_chat(tellings, cx, who, topic);
                plan.await_answer(who, cx.at.now);
            }
            Some(Action::Greet { who }) => converse::greet(cx, who),
            Some(Action::PostQuest { kind }) => plan.search_mut().open_quest(cx, kind),
            Some(Action::PerformWith { deed, .. }) if cx.at.rules.exchanges.contains_key(&deed) => {
                plan.await_exchange(deed, cx.at.now)
            }
            _ => {}
        }
    }

    /// The next percept in the inbox, if `meter` can pay for it and still leave enough to decide with.
    fn next_percept(&mut self, meter: &mut Meter) -> Option<Percept> {
        let (MindState { inbox, feelings, .. }, mind) = (&mut *self.state, self.cx.mind());
        inbox.next_if(|percept| {
            let units = percept.units() + account_units(feelings, mind, percept);
            meter.left() >= units + DECIDING_UNITS && meter.pay(units)
        })
    }

    /// Hands `percept` to the folder that deals with it.
    fn read(&mut self, percept: Percept) {
        let (MindState { attention, plan, goals, tellings, .. }, cx) =
            (&mut *self.state, &mut self.cx);
        if !matches!(percept, Percept::Question { .. } | Percept::Greeting(_)) {
            plan.note_new_beliefs();
        }
        match percept {
            Percept::Saw { sight, attention, opinion } => {
                perceive::glimpse(plan.search_mut(), cx, sight, attention, opinion)
            }
            Percept::Entered(sights) => attention.begin_watching(plan.search_mut(), cx, sights),
            Percept::Left(sight) => attention.stop_watching(plan.search_mut(), cx, sight),
            Percept::Claim(claim) => converse::hear_claim(cx, claim),
            Percept::Greeting(from) => _ = cx.move_ties(&cx.at.rules.manners.greeting, from),
            Percept::Order(order) => goals.take_order(plan, cx, &order),
            Percept::Cancel(number) => goals.call_off(plan, cx, number, OrderEnd::Cancelled),
            Percept::Changed => self.heed_change(),
            // A player was told by the world, and answers through it.
            Percept::Proposal { .. } if cx.at.view.is_player => {}
            Percept::Proposal { number, from, exchange, args } => {
                self.answer(number, &Dealing { exchange, asker: from, args })
            }
            Percept::ExchangeEnded { exchange, is_agreed } => {
                plan.end_exchange(exchange, is_agreed)
            }
            Percept::Sightings { from, sightings } => evidence::hear_sightings(cx, from, sightings),
            Percept::Account { account, source } => self.take_in(account, source, false),
            Percept::Question { from, topic, need } if cx.at.view.is_player => {
                cx.note(ThoughtNote::Asked { from, topic, need })
            }
            Percept::Question { from, topic, need: true } => {
                converse::answer_request(cx, from, topic, plan.in_hand())
            }
            Percept::Question { from, topic, need: false } => {
                converse::answer_chat(tellings, cx, from, topic)
            }
            Percept::Answer { from, topic, telling } => {
                plan.take_answer(from);
                if converse::listen(attention, plan.search_mut(), cx, from, topic, telling) {
                    self.heed_change();
                }
            }
            Percept::Mention { from, telling } => {
                if converse::hear_mention(cx, from, telling) {
                    self.heed_change();
                }
            }
            Percept::Received { from, thing, gained } => self.receive(from, thing, gained),
        }
        self.follow_lead();
    }

    /// Takes in the account `id`, which has come from `source`, in passing or `on_purpose`.
    ///
    /// What they see for themselves can also wake them, hurt them, and have them break off to react.
    fn take_in(&mut self, id: AccountId, source: Source, on_purpose: bool) {
        let is_striding = self.state.stride.is_some();
        let (MindState { feelings, goals, plan, tellings, .. }, cx) =
            (&mut *self.state, &mut self.cx);
        let seen =
            cx.at.accounts.get(id).filter(|account| source == Source::Seen && !account.retracts);
        for part in seen.into_iter().flat_map(|account| &account.parts) {
            if feel::is_woken_by(cx.mind(), part) {
                plan.break_off();
                feelings.stir(cx);
            }
            feelings.suffer(cx, part);
        }
        let is_taken_in = rumour::learn(feelings, cx, id, source, on_purpose);
        if is_taken_in {
            tellings.note_story(cx.mind(), id);
        }
        if let Some(account) =
            seen.filter(|account| is_taken_in && !is_striding && !account.accuses(cx.me.id))
        {
            goals.react(plan, cx, account);
        }
    }

    fn receive(&mut self, from: Option<NpcId>, thing: ThingSeen, gained: u16) {
        let (MindState { attention, plan, feelings, .. }, cx) = (&mut *self.state, &mut self.cx);
        if let Some(giver) = from {
            let is_wanted = plan.search_mut().is_wanted(cx.at, thing.looks.kind);
            feelings.gratitude_mut().thank(cx, giver, thing.looks, gained, is_wanted);
        }
        attention.note_carried(plan.search_mut(), cx, thing);
        cx.note(ThoughtNote::Received { from, thing });
        plan.search_mut().close_quests(cx, &[thing]);
    }

    /// Decides whether to accept the `proposal` that the world knows by this `number`.
    fn answer(&mut self, number: u32, proposal: &Dealing) {
        let (MindState { plan, goals, feelings, .. }, me) = (&*self.state, self.cx.me);
        let (mind, rng) = self.cx.mind_and_rng();
        let answer = plan
            .planner_view(mind, me, feelings.affect(), goals.horizon(plan), rng)
            .answer(proposal);
        self.cx.note(ThoughtNote::Answered { number, answer });
    }

    /// A variable or an obstacle has changed, so they check their plan, weigh their options, and retry a goal that failed.
    fn heed_change(&mut self) {
        let MindState { goals, plan, feelings, .. } = &mut *self.state;
        plan.note_new_beliefs();
        feelings.stir(&mut self.cx);
        goals.try_again(plan, &self.cx);
    }

    /// If something that they want has turned up, a goal that failed for lack of it gets another try.
    fn follow_lead(&mut self) {
        let MindState { goals, plan, .. } = &mut *self.state;
        if plan.search_mut().take_lead() {
            goals.try_again(plan, &self.cx);
        }
    }

    /// Consolidates memory, if that fell due by `due`.
    fn consolidate(&mut self, due: GameTime, meter: &mut Meter) {
        let Situation { now, roster, .. } = *self.cx.at;
        if self.state.consolidate_by <= due
            && self.cx.memory.consolidate(now, QUIET, meter, |subject| roster.admits(subject))
        {
            self.cx.circle.tidy(self.cx.at.tie_context());
            self.state.feelings.affect_mut().tidy(now, |subject| self.cx.at.admits(subject));
            self.state.consolidate_by = now + Mind::LONGEST_UNCONSOLIDATED;
        }
    }
}

/// What the game can have a mind do at once, outside any budget.
impl Thinker<'_> {
    /// Takes in the account `id`, which has come from `source`.
    pub fn learn(&mut self, id: AccountId, source: Source) {
        self.take_in(id, source, true);
    }

    /// Takes in all the talk that is waiting, to make room for more.
    pub fn read_all_talk(&mut self) {
        while let Some(percept) = self.state.inbox.next_talk() {
            self.read(percept);
        }
    }

    /// Looks round, because the game has put them somewhere else.
    pub fn arrive(&mut self) {
        self.cx.memory.note_departure(self.cx.at.now, self.cx.me.id);
        self.look_round();
        self.state.attention.arrive(self.state.plan.search_mut(), &mut self.cx);
        if perceive::notice_changes(&mut self.cx) {
            self.heed_change();
        }
        self.follow_lead();
    }

    /// Has them know that `obstacle` now `is_there` or is gone, since that was their own doing.
    pub fn know_obstacle(&mut self, obstacle: Obstacle, is_there: bool) {
        perceive::know_obstacle(&mut self.cx, obstacle, is_there);
    }

    /// Has them know of a `change` that they are making to `holder`'s `var`, which they may not be there to see.
    pub fn know_level(&mut self, holder: VarHolder, var: VarId, change: impl FnOnce(f32) -> f32) {
        perceive::know_level(&mut self.cx, holder, var, change);
    }

    /// Takes in `claim`. If it is about them, they tell the teller how things stand.
    pub fn hear(&mut self, claim: Claim) {
        converse::hear_claim(&mut self.cx, claim);
    }

    /// Greets `who`.
    pub fn greet(&mut self, who: NpcId) {
        converse::greet(&mut self.cx, who);
    }

    /// What they can tell of things of the kind `topic`, and where those are.
    pub fn knowledge_of(&mut self, topic: Concept) -> Telling {
        converse::knowledge_of(&mut self.cx, topic)
    }

    /// Tells `listener` the best news that they are not known to have, if there is any.
    pub fn gossip(&mut self, listener: NpcId) {
        self.state.tellings.gossip(&mut self.cx, listener);
    }

    /// Tells `listener` what they would of `event`, stale or not. False if that is nothing.
    pub fn tell_of(&mut self, listener: NpcId, event: EventId) -> bool {
        self.state.tellings.tell_of(&mut self.cx, listener, event)
    }

    /// Tells `listener` what they really believe of `event`, secret or not, and unless that is `in_confidence`, stops
    /// keeping it. False if they believe nothing of it.
    pub fn disclose(&mut self, listener: NpcId, event: EventId, in_confidence: bool) -> bool {
        self.state.tellings.disclose(&mut self.cx, listener, event, in_confidence)
    }

    /// Takes in the account `id` as a story of their family's, which they will never forget, and holds what `cause` says of its
    /// doer against each of the doer's `heirs`, or in their favour.
    pub fn hear_family_story(
        &mut self,
        id: AccountId,
        teller: NpcId,
        cause: Cause,
        heirs: &[NpcId],
    ) {
        self.learn(id, Source::Told(teller));
        rumour::hand_down(&mut self.cx, id, teller, cause, heirs);
    }

    /// Keeps `event` secret from now on.
    pub fn hush(&mut self, event: EventId) {
        rumour::set_secret(&mut self.cx, event, true);
    }

    /// Makes up that `event` went as `parts` say, to tell in place of whatever they know of it.
    pub fn lie(&mut self, event: EventId, parts: Parts) {
        rumour::lie(&mut self.cx, event, parts);
    }

    /// Starts telling what they believe of `event`, but with `scapegoat` as the doer of their own
    /// parts in it, or else of its first. False if they believe nothing of it.
    pub fn frame(&mut self, event: EventId, scapegoat: NpcId) -> bool {
        rumour::frame(&mut self.cx, event, scapegoat)
    }

    /// Takes back what they have said of `event`. False if they can have said nothing of it.
    pub fn retract(&mut self, event: EventId) -> bool {
        rumour::retract(&mut self.cx, event)
    }

    /// Rules `task` out `until` then. True if they were at it, and have now broken off.
    pub fn veto(&mut self, task: TaskId, until: GameTime) -> bool {
        self.state.goals.veto(&mut self.state.plan, &mut self.cx, task, until)
    }

    /// Makes a `change` to what they feel, after which they weigh up again what to do.
    pub fn change_affect<T>(
        &mut self,
        change: impl FnOnce(&mut AffectState, &AffectDefs) -> T,
    ) -> T {
        self.state.feelings.stir(&mut self.cx);
        change(self.state.feelings.affect_mut(), &self.cx.at.rules.affect)
    }
}

/// What taking in the account in `percept` costs beyond the fixed price, if it has one. Hearsay that is no news is not appraised.
fn account_units(feelings: &Feelings, mind: MindView<'_>, percept: &Percept) -> u32 {
    let &Percept::Account { account, source } = percept else { return 0 };
    let is_news =
        |it: &&Account| !matches!(source, Source::Told(_)) || rumour::is_news(mind, it, false);
    let Some(account) = mind.at.accounts.get(account).filter(is_news) else { return 0 };
    let filing = mind.at.accounts.count().min(Memory::FAN_OUT) / ACCOUNTS_A_UNIT;
    (feelings.appraisal_units(mind, account) + filing as u32).min(MOST_ACCOUNT_UNITS)
}
