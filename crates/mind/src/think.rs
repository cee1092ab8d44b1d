use townsfolk_affect::{Context, RoleId};
use townsfolk_core::{
    AccountId, Action, Catalog, Concept, EventId, GameTime, Holder, Meter, NpcId, Outcome, Purpose,
    Report, Rng, Roster, ThingId, ThingSeen, TravelTimes, View,
};
use townsfolk_memory::{Account, Accounts, Memory, RecallNoise, Source};

use townsfolk_social::{Circle, Claim, CommonKnowledge, Reception, Tie, TieContext};

use crate::feel::{appraisal_units, tie_roles};
use crate::mind::{Stance, State};
use crate::{Mind, Percept, Rules};

/// All that a thinking mind is handed. None of it is anyone else's knowledge, or the stage.
#[derive(Clone, Copy, Debug)]
pub struct Situation<'a> {
    /// How characters behave.
    pub rules: &'a Rules,
    /// What everyone knows.
    pub catalog: &'a Catalog,
    /// The kinds of tie, and the ties of groups, of which they can read their own groups'.
    pub customs: &'a CommonKnowledge,
    /// How long it takes to get about.
    pub ways: &'a dyn TravelTimes,
    /// Which ids are stale, so that memories of them read as forgotten.
    pub roster: &'a Roster,
    /// The accounts of events, of which they can read those that they hold.
    pub accounts: &'a Accounts,
    /// Whether faint memories can come back wrong in this world.
    pub false_recall: bool,
    /// The world's seed.
    pub seed: u64,
    /// The time.
    pub now: GameTime,
    /// What their body senses.
    pub view: &'a View,
    /// The action that their body has just ended.
    pub report: Option<Report>,
}

/// What one spell of thinking asks of the world.
#[derive(Debug, Default)]
pub struct Thought {
    /// What the body is to do, in place of whatever it is doing.
    pub action: Option<Action>,
    /// When to think again even if nothing happens.
    pub wake: Option<GameTime>,
    /// Percepts for other minds.
    pub said: Vec<(NpcId, Percept)>,
    /// Accounts to store, each for someone to hold, with where it will have come from.
    pub accounts: Vec<(NpcId, Account, Source)>,
    /// Carried things to hand to others.
    pub loans: Vec<(NpcId, ThingId)>,
    /// What the world may want to make known.
    pub notes: Vec<Note>,
}

/// Something that happened in a mind.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "each variant's line covers its fields")]
pub enum Note {
    /// They have posted a quest for a thing of this kind.
    Posted(Concept),
    /// They have the thing of this kind that they posted a quest for.
    Solved(Concept),
    /// They heard `from` someone on a `topic`, and perhaps gained a `lead`.
    Heard { from: NpcId, topic: Concept, lead: Option<Lead> },
    /// They hold an `account` `until` then, which may be now. If it has just been `read`, this is the
    /// answer to its delivery.
    Holds { account: AccountId, until: GameTime, read: bool },
    /// They have learnt something of an `event` from some `source`.
    Learnt { event: EventId, source: Source },
    /// They have come to believe that a `liar` blamed another for an `event` of their own doing.
    Exposed { liar: NpcId, event: EventId },
    /// They heard a `claim` about a tie, and gave it this `reception`.
    Told { claim: Claim, reception: Reception },
    /// They have come to believe that a `liar` made up a tie, `by` hearing of this one.
    CaughtOut { liar: NpcId, by: Tie },
    /// A question `from` someone on a `topic`, which is for the player to answer. They may `need` one.
    Asked { from: NpcId, topic: Concept, need: bool },
    /// This person would not talk to them.
    Snubbed(NpcId),
    /// They were handed a `thing`, `from` a character or else by the game.
    Received { from: Option<NpcId>, thing: ThingSeen },
}

/// News of where a thing is, which may be out of date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lead {
    /// Which thing.
    pub thing: ThingId,
    /// What it is.
    pub kind: Concept,
    /// Where it is said to be.
    pub at: Holder,
}

/// A mind at work. Perceiving, talking and deciding are its methods, each in a file of its own.
#[derive(Debug)]
pub struct Thinker<'a> {
    pub(crate) circle: &'a mut Circle,
    pub(crate) memory: &'a mut Memory,
    pub(crate) state: &'a mut State,
    pub(crate) at: &'a Situation<'a>,
    pub(crate) rng: Rng,
    pub(crate) thought: &'a mut Thought,
}

/// Kept back from the inbox, so that no flood of percepts stops a character from deciding.
const DECIDING_UNITS: u32 = 12;

/// What has not changed for this long is folded into pages.
const QUIET: GameTime = GameTime::hours(1);

impl Mind {
    /// An allowance with which every kind of thinking gets somewhere.
    pub const ALLOWANCE: u32 = 48;

    /// Someone who never sleeps consolidates this often all the same.
    pub(crate) const LONGEST_VIGIL: GameTime = GameTime::days(2);

    /// Sets this mind to work on `circle`, which is its own. What it asks of the world goes in `thought`.
    pub fn thinker<'a>(
        &'a mut self,
        circle: &'a mut Circle,
        at: &'a Situation<'a>,
        thought: &'a mut Thought,
    ) -> Thinker<'a> {
        let rng = Rng::new(at.seed, self.state.me.id.to_bits(), Purpose::Whim, self.state.thoughts);
        self.state.thoughts = self.state.thoughts.wrapping_add(1);
        Thinker { circle, memory: &mut self.memory, state: &mut self.state, at, rng, thought }
    }
}

impl Thinker<'_> {
    /// Takes in what has happened, and decides what to do if the body is free.
    ///
    /// Taking in the report is not metered: it is bounded by the size of a view. Whatever else
    /// `meter` cannot pay for is left, and [`Thought::wake`] asks for another turn at once.
    pub fn think(&mut self, meter: &mut Meter) {
        let now = self.at.now;
        if let Some(report) = &self.at.report {
            self.take_in(report);
            self.carry_on(report);
        }
        self.feel_surroundings();
        // Last as a rule, but first once overdue, lest a busy mind never get to it.
        self.consolidate(now - QUIET, meter);
        self.read_inbox(meter);
        self.close_quests(&self.at.view.carried);
        if matches!(self.state.stance, Stance::Listening { until, .. } if until <= now) {
            self.state.stance = Stance::Deciding;
        }
        let is_free = !self.at.view.is_player && !self.make_for_engagement();
        self.state.doubtful &= is_free;
        if is_free {
            self.rethink(meter);
            if self.state.doubtful {
                self.review(meter);
            }
            if self.state.stance == Stance::Deciding {
                self.decide(meter);
            }
        }
        self.consolidate(now, meter);

        self.thought.wake = match self.state.stance {
            _ if !self.state.inbox.is_empty()
                || self.state.doubtful
                || self.state.consolidate_by <= now =>
            {
                Some(now)
            }
            _ if !is_free => None,
            Stance::Deciding => Some(now),
            Stance::Listening { until, .. } => Some(until),
            Stance::Acting { .. } => self.next_stirring(),
        };
    }

    /// Consolidates memory, if that fell due by `due`.
    fn consolidate(&mut self, due: GameTime, meter: &mut Meter) {
        let Situation { now, roster, .. } = *self.at;
        if self.state.consolidate_by <= due
            && self.memory.consolidate(now, QUIET, meter, |subject| roster.admits(subject))
        {
            self.circle.tidy(self.at.moment());
            self.state.heart.tidy(now, |subject| roster.admits(subject));
            self.state.consolidate_by = now + Mind::LONGEST_VIGIL;
        }
    }

    /// Moves the plan on past the action that has ended.
    fn carry_on(&mut self, report: &Report) {
        // An action that was broken off can end before the next has been chosen.
        let was_awaited = matches!(
            std::mem::replace(&mut self.state.stance, Stance::Deciding),
            Stance::Acting { .. }
        );
        match (report.outcome, report.action) {
            _ if !was_awaited => {}
            (Outcome::Done, Action::Ask { who, kind }) => self.put_question(who, kind, true),
            (Outcome::Done, Action::Chat { who, topic }) => self.put_question(who, topic, false),
            (Outcome::Done, Action::Greet { who }) => {
                self.greet(who);
            }
            (Outcome::Done, Action::Equip { thing, .. }) => self.state.in_hand = Some(thing),
            (Outcome::Done, Action::PostQuest { kind }) if !self.state.wanted.contains(&kind) => {
                self.state.wanted.push(kind);
                self.thought.notes.push(Note::Posted(kind));
            }
            (Outcome::Done, _) => {}
            (Outcome::Interrupted, _) => self.state.plan.break_off(),
            _ => self.state.plan.fail(),
        }
    }

    fn next_percept(&mut self, meter: &mut Meter) -> Option<Percept> {
        let (at, tied) = (self.at, tie_roles(self.circle, self.at));
        let State { inbox, heart, me, .. } = &mut *self.state;
        inbox.next_if(|percept, units| {
            let units = units + appraisal_units(heart, at.context(me.id, &tied), at, percept);
            meter.left() >= units + DECIDING_UNITS && meter.pay(units)
        })
    }

    fn read_inbox(&mut self, meter: &mut Meter) {
        while let Some(percept) = self.next_percept(meter) {
            self.read(percept);
        }
    }

    /// Takes in all the talk that is waiting, outside any budget, to make room for more.
    pub fn read_all_talk(&mut self) {
        while let Some(percept) = self.state.inbox.next_talk() {
            self.read(percept);
        }
    }

    fn read(&mut self, percept: Percept) {
        self.state.doubtful |= !matches!(percept, Percept::Question { .. } | Percept::Greeting(_));
        match percept {
            Percept::Saw { sight, attention, opinion } => self.glimpse(sight, attention, opinion),
            Percept::Entered(sights) => self.begin_watching(sights),
            Percept::Left(sight) => self.stop_watching(sight),
            Percept::Claim(claim) => self.hear(claim),
            Percept::Greeting(from) => self.take_steps(&self.at.rules.manners.greeting, from),
            Percept::Order(goal) => self.obey(&goal),
            Percept::Account { account, source } => self.learn(account, source),
            Percept::Question { from, topic, need } if self.at.view.is_player => {
                self.thought.notes.push(Note::Asked { from, topic, need })
            }
            Percept::Question { from, topic, need } => self.answer(from, topic, need),
            Percept::Answer { from, topic, telling } => self.listen(from, topic, telling),
            Percept::Received { from, thing } => {
                self.note_carried(thing);
                from.inspect(|lender| self.take_steps(&self.at.rules.manners.loan, *lender));
                self.thought.notes.push(Note::Received { from, thing });
                self.close_quests(&[thing]);
            }
        }
    }

    fn close_quests(&mut self, had: &[ThingSeen]) {
        let at = self.at;
        let is_met = |kind: &Concept| had.iter().any(|thing| at.is_a(thing, *kind));
        while let Some(position) = self.state.wanted.iter().position(is_met) {
            self.thought.notes.push(Note::Solved(self.state.wanted.remove(position)));
            self.try_again();
        }
    }
}

impl<'a> Situation<'a> {
    pub(crate) fn context<'c>(
        &'c self,
        me: NpcId,
        tied: &'c dyn Fn(RoleId, NpcId) -> f32,
    ) -> Context<'c> {
        Context { nature: &self.rules.nature, now: self.now, me, tied }
    }

    pub(crate) fn moment(&self) -> TieContext<'a> {
        self.customs.at(self.now)
    }

    pub(crate) fn recall_noise(&self, who: NpcId) -> Option<RecallNoise<'a>> {
        self.false_recall.then_some(RecallNoise {
            seed: self.seed,
            who,
            concepts: &self.catalog.concepts,
        })
    }

    pub(crate) fn is_sleep(&self, action: Action) -> bool {
        matches!(action, Action::Perform { deed, .. } if self.catalog.deed(deed).is_some_and(|deed| deed.sleep))
    }

    pub(crate) fn is_a(&self, thing: &ThingSeen, kind: Concept) -> bool {
        self.catalog.concepts.is_a(thing.looks.kind, kind)
    }

    pub(crate) fn carried(&self, kind: Concept) -> impl Iterator<Item = &ThingSeen> {
        self.view.carried.iter().filter(move |thing| self.is_a(thing, kind))
    }

    pub(crate) fn in_view(&self, kind: Concept) -> impl Iterator<Item = &ThingSeen> {
        self.view.things.iter().filter(move |thing| self.is_a(thing, kind))
    }
}
