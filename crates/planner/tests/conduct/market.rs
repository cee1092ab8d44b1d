//! A toy domain: a shopper with coins, and sellers who come and go. A seller's number is their price.

use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};
use townsfolk_core::Meter;
use townsfolk_planner::{
    Act, ActionsDef, Beliefs, Call, Condition, Domain, Ending, Limits, Method, Next, Pick, Plan,
    Problem, Review, Step, Task, TaskId, Term, Values, Vocabulary,
};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Words;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Verb {
    Earn,
    Pay,
    Visit,
    Buy,
    Flee,
    Rest,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Test {
    Coins,
    Sells,
    Danger,
}

impl Vocabulary for Words {
    type Value = u8;
    type Test = Test;
    /// The sellers, as they are listed.
    type Query = ();
    type Action = Verb;
    /// To have bought this many things.
    type Aim = ();
}

#[derive(Clone, Default)]
pub(crate) struct Market {
    pub(crate) coins: u8,
    pub(crate) sellers: Vec<u8>,
    pub(crate) danger: bool,
    pub(crate) at: u8,
    pub(crate) bought: u8,
    pub(crate) limits: Limits,
}

impl Market {
    pub(crate) fn new(coins: u8, sellers: &[u8]) -> Self {
        Self { coins, sellers: sellers.to_vec(), ..Self::default() }
    }

    fn apply(&mut self, (verb, args): &Act<Words>) {
        match verb {
            Verb::Earn => self.coins = self.coins.saturating_add(1),
            Verb::Pay => self.coins = self.coins.saturating_sub(args[0]),
            Verb::Visit => self.at = args[0],
            Verb::Buy => (self.coins, self.bought) = (self.coins - args[0], self.bought + 1),
            Verb::Flee => (self.danger, self.at) = (false, 0),
            Verb::Rest => {}
        }
    }
}

impl Beliefs<Words> for Market {
    fn holds(&mut self, test: Test, args: &[u8]) -> bool {
        match test {
            Test::Coins => self.coins >= args[0],
            Test::Sells => self.sellers.contains(&args[0]),
            Test::Danger => self.danger,
        }
    }

    fn answers(&mut self, (): (), _: &[u8], answers: &mut SmallVec<[Values<Words>; 8]>) {
        answers.extend(self.sellers.iter().map(|seller| smallvec![*seller]));
    }

    fn holds_after(&mut self, planned: &[Act<Words>], test: Test, args: &[u8]) -> bool {
        let mut future = self.clone();
        planned.iter().for_each(|act| future.apply(act));
        future.holds(test, args)
    }

    fn pose(&mut self, (): (), args: &[u8]) -> Option<Problem<Act<Words>>> {
        let mut def = ActionsDef::<Act<Words>>::new();
        let (at, coins, bought) = (def.symbol(), def.integer(), def.integer());
        def.action((Verb::Earn, smallvec![]), 1.0).needs(at.is(0)).does(coins.plus(1));
        for &seller in &self.sellers {
            def.action((Verb::Visit, smallvec![seller]), 1.0).does(at.set(seller.into()));
            def.action((Verb::Buy, smallvec![seller]), seller.into())
                .needs(at.is(seller.into()))
                .needs(coins.at_least(seller.into()))
                .does(coins.plus(-i32::from(seller)))
                .does(bought.plus(1));
        }
        let mut problem = Problem::new(def.build().ok()?);
        problem.given(at.set(self.at.into())).ok()?.given(coins.set(self.coins.into())).ok()?;
        problem.given(bought.set(self.bought.into())).ok()?;
        problem.set_limits(self.limits).want(bought.at_least(args[0].into())).ok()?;
        Some(problem)
    }
}

pub(crate) const PICKED: &[Term<u8>] = &[Term::Variable(0)];

pub(crate) fn call<T>(word: T, args: &[Term<u8>]) -> Call<T, Words> {
    Call { word, args: args.to_vec() }
}

pub(crate) fn holds(test: Test, args: &[Term<u8>]) -> Condition<Words> {
    Condition { test: call(test, args), expected: true }
}

pub(crate) fn coins(count: u8) -> Condition<Words> {
    holds(Test::Coins, &[Term::Constant(count)])
}

pub(crate) fn act(verb: Verb) -> Step<Words> {
    Step::Act(call(verb, &[]))
}

pub(crate) fn pay(count: u8) -> Step<Words> {
    Step::Act(call(Verb::Pay, &[Term::Constant(count)]))
}

pub(crate) fn enter(task: u16) -> Step<Words> {
    Step::Task(call(TaskId(task), &[]))
}

pub(crate) fn method(steps: Vec<Step<Words>>) -> Method<Words> {
    Method { steps, ..Method::default() }
}

pub(crate) fn when(condition: Condition<Words>, steps: Vec<Step<Words>>) -> Method<Words> {
    Method { conditions: vec![condition], ..method(steps) }
}

/// Does `verbs` with one seller after another.
pub(crate) fn with_seller(verbs: &[Verb]) -> Method<Words> {
    let steps = verbs.iter().map(|verb| Step::Act(call(*verb, PICKED))).collect();
    Method { pick: Some(Pick { query: call((), &[]), tries: 3 }), ..method(steps) }
}

pub(crate) fn task(methods: Vec<Method<Words>>) -> Task<Words> {
    Task { name: String::new(), ending: Ending::Once, methods, look_ahead: false }
}

/// A shopper at their first task, who is saved and loaded at every pause.
pub(crate) struct Shopper {
    pub(crate) domain: Domain<Words>,
    pub(crate) plan: Plan<Words>,
    pub(crate) market: Market,
    in_hand: Option<Act<Words>>,
    units: u32,
}

/// Plays `scene` with plenty of units, and again with the fewest.
#[track_caller]
pub(crate) fn check(tasks: Vec<Task<Words>>, market: Market, scene: impl Fn(&mut Shopper)) {
    for units in [u32::MAX, Plan::<Words>::MOVE_UNITS] {
        scene(&mut Shopper::new(tasks.clone(), market.clone(), units));
    }
}

impl Shopper {
    pub(crate) fn new(tasks: Vec<Task<Words>>, market: Market, units: u32) -> Self {
        let mut plan = Plan::default();
        plan.begin(TaskId(0), smallvec![]);
        Self { domain: Domain { tasks }, plan, market, in_hand: None, units }
    }

    /// Advances once for each word of `expected`. An action takes effect at the next advance.
    #[track_caller]
    pub(crate) fn does(&mut self, expected: &str) {
        let story = Vec::from_iter(expected.split(' ').map(|_| self.advance()));
        assert_eq!(story.join(" "), expected, "with {} units", self.units);
    }

    /// Stops the action in hand before it has any effect.
    pub(crate) fn stop(&mut self) -> &mut Plan<Words> {
        self.in_hand = None;
        &mut self.plan
    }

    #[track_caller]
    pub(crate) fn reviews(&mut self, expected: Review) {
        loop {
            match self.plan.review(&self.domain, &mut self.market, &mut Meter::new(self.units)) {
                Review::Paused => self.reload(),
                review => break assert_eq!(review, expected, "with {} units", self.units),
            }
        }
        if expected == Review::Changed {
            self.stop();
        }
    }

    fn advance(&mut self) -> String {
        if let Some(act) = self.in_hand.take() {
            self.market.apply(&act);
        }
        loop {
            match self.plan.advance(&self.domain, &mut self.market, &mut Meter::new(self.units)) {
                Next::Paused => self.reload(),
                Next::Act(verb, args) => {
                    let arg = args.first().map(u8::to_string).unwrap_or_default();
                    self.in_hand = Some((verb, args));
                    return format!("{verb:?}{arg}");
                }
                end => return format!("{end:?}"),
            }
        }
    }

    fn reload(&mut self) {
        let bytes = postcard::to_stdvec(&self.plan).expect("saves");
        self.plan = postcard::from_bytes(&bytes).expect("loads");
    }
}
