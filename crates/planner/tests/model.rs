//! Random problems, against Dijkstra's search over plain vectors.

use std::collections::BTreeSet;

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use townsfolk_core::Meter;
use townsfolk_planner::{
    ActionsDef, Effect, Flag, Integer, Problem, Requirement, Search, Status, Symbol,
};

/// Facts are numbered flags first, then a symbol, then integers.
const FLAGS: usize = 6;
const SYMBOL: usize = FLAGS;
const FACTS: usize = SYMBOL + 3;
/// An integer is added to only while it is this near to 0, so that there are finitely many states.
const REACH: i32 = 4;

#[derive(Clone, Copy, Debug)]
enum Test {
    Is(i32),
    IsNot(i32),
    AtLeast(i32),
    AtMost(i32),
}

#[derive(Clone, Copy, Debug)]
enum Change {
    Set(i32),
    Add(i32),
}

#[derive(Clone, Debug)]
struct Action {
    /// In tenths, which floats cannot hold exactly. A disabled action has none.
    cost: Option<u32>,
    needs: Vec<(usize, Test)>,
    effects: Vec<(usize, Change)>,
}

#[derive(Clone, Debug)]
struct Model {
    start: Vec<i32>,
    goal: Vec<(usize, Test)>,
    actions: Vec<Action>,
    /// Unused flags before each fact, which spread a state over several words.
    padding: usize,
}

fn test(fact: usize, (how, value): (u8, i32)) -> (usize, Test) {
    let test = match (fact, how % 4) {
        (..FLAGS, _) => Test::Is(value & 1),
        (SYMBOL, 0) => Test::IsNot(value.rem_euclid(3)),
        (SYMBOL, _) => Test::Is(value.rem_euclid(3)),
        (_, 0) => Test::Is(value),
        (_, 1) => Test::IsNot(value),
        (_, 2) => Test::AtLeast(value),
        (_, _) => Test::AtMost(value),
    };
    (fact, test)
}

fn in_range(fact: usize, value: i32) -> i32 {
    match fact {
        ..FLAGS => value & 1,
        SYMBOL => value.rem_euclid(3),
        _ => value,
    }
}

fn model(facts: usize) -> impl Strategy<Value = Model> {
    let draw = || (any::<u8>(), -3..=4);
    let tests =
        move |count| vec((0..facts, draw()).prop_map(|(fact, drawn)| test(fact, drawn)), count);
    let cost = prop_oneof![2 => Just(Some(0)), 7 => (1..40_u32).prop_map(Some), 1 => Just(None)];
    let action = (cost, tests(0..4), btree_map(0..facts, draw(), 1..4));
    let action = action.prop_map(|(cost, mut needs, drawn)| {
        let effects = Vec::from_iter(drawn.into_iter().map(|(fact, (how, value))| {
            if fact <= SYMBOL || how % 8 == 0 {
                return (fact, Change::Set(in_range(fact, value)));
            }
            needs.push((fact, if value > 0 { Test::AtMost(REACH) } else { Test::AtLeast(-REACH) }));
            (fact, Change::Add(value))
        }));
        Action { cost, needs, effects }
    });
    (vec(-2..=2, facts), tests(2..6), vec(action, 4..24), prop_oneof![Just(0), Just(23)]).prop_map(
        |(start, goal, actions, padding)| {
            let start =
                start.into_iter().enumerate().map(|(fact, it)| in_range(fact, it)).collect();
            Model { start, goal, actions, padding }
        },
    )
}

fn any_model() -> impl Strategy<Value = Model> {
    prop_oneof![model(FLAGS), model(SYMBOL + 1), model(FACTS)]
}

fn holds(tests: &[(usize, Test)], state: &[i32]) -> bool {
    tests.iter().all(|&(fact, test)| match test {
        Test::Is(value) => state[fact] == value,
        Test::IsNot(value) => state[fact] != value,
        Test::AtLeast(value) => state[fact] >= value,
        Test::AtMost(value) => state[fact] <= value,
    })
}

impl Action {
    fn take(&self, (so_far, state): &(u32, Vec<i32>)) -> Option<(u32, Vec<i32>)> {
        let cost = self.cost.filter(|_| holds(&self.needs, state))?;
        let mut next = state.clone();
        for &(fact, change) in &self.effects {
            next[fact] = match change {
                Change::Set(value) => value,
                Change::Add(amount) => state[fact] + amount,
            };
        }
        Some((so_far + cost, next))
    }
}

enum Handle {
    Flag(Flag),
    Symbol(Symbol),
    Integer(Integer),
}

impl Handle {
    fn must(&self, test: Test) -> Requirement {
        match (self, test) {
            (Self::Flag(it), Test::Is(value)) => it.is(value == 1),
            (Self::Symbol(it), Test::Is(value)) => it.is(value as u32),
            (Self::Symbol(it), Test::IsNot(value)) => it.is_not(value as u32),
            (Self::Integer(it), Test::Is(value)) => it.is(value),
            (Self::Integer(it), Test::IsNot(value)) => it.is_not(value),
            (Self::Integer(it), Test::AtLeast(value)) => it.at_least(value),
            (Self::Integer(it), Test::AtMost(value)) => it.at_most(value),
            _ => unreachable!("{test:?} is not drawn for this fact"),
        }
    }

    fn will(&self, change: Change) -> Effect {
        match (self, change) {
            (Self::Flag(it), Change::Set(value)) => it.set(value == 1),
            (Self::Symbol(it), Change::Set(value)) => it.set(value as u32),
            (Self::Integer(it), Change::Set(value)) => it.set(value),
            (Self::Integer(it), Change::Add(amount)) => it.plus(amount),
            _ => unreachable!("{change:?} is not drawn for this fact"),
        }
    }
}

impl Model {
    fn dijkstra(&self) -> Option<u32> {
        let (mut open, mut closed) = (BTreeSet::from([(0, self.start.clone())]), BTreeSet::new());
        while let Some(node) = open.pop_first() {
            if holds(&self.goal, &node.1) {
                return Some(node.0);
            }
            if closed.insert(node.1.clone()) {
                open.extend(self.actions.iter().filter_map(|action| action.take(&node)));
            }
        }
        None
    }

    /// What the plan costs, if `search` finds one. It must replay.
    fn outcome(&self, search: &mut Search<usize>) -> Option<u32> {
        match search.finish() {
            Status::Unsolvable => return None,
            status => assert_eq!(status, Status::Found),
        }
        let start = (0, self.start.clone());
        let end = search.steps().try_fold(start, |node, &step| self.actions[step].take(&node));
        let (cost, state) = end.expect("each step can be taken");
        assert!(holds(&self.goal, &state));
        assert!((search.cost() * 10.0 - f64::from(cost)).abs() < 1e-9);
        Some(cost)
    }

    fn problem(&self) -> Problem<usize> {
        let mut def = ActionsDef::new();
        let facts = Vec::from_iter((0..self.start.len()).map(|fact| {
            for _ in 0..self.padding {
                def.flag();
            }
            match fact {
                ..FLAGS => Handle::Flag(def.flag()),
                SYMBOL => Handle::Symbol(def.symbol()),
                _ => Handle::Integer(def.integer()),
            }
        }));
        let ids = Vec::from_iter(self.actions.iter().enumerate().map(|(number, model)| {
            let mut action = def.action(number, 1.0);
            for &(fact, test) in &model.needs {
                action.needs(facts[fact].must(test));
            }
            for &(fact, change) in &model.effects {
                action.does(facts[fact].will(change));
            }
            action.id()
        }));
        let mut problem = Problem::new(def.build().expect("sound actions"));
        for (id, action) in ids.into_iter().zip(&self.actions) {
            match action.cost {
                Some(tenths) => problem.set_cost(id, f64::from(tenths) / 10.0),
                None => problem.disable(id),
            }
            .expect("its own action");
        }
        for (fact, &value) in facts.iter().zip(&self.start) {
            problem.given(fact.will(Change::Set(value))).expect("its own fact");
        }
        for &(fact, test) in &self.goal {
            problem.want(facts[fact].must(test)).expect("its own fact");
        }
        problem
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn plans_replay_and_are_the_cheapest(model in any_model(), before in any_model()) {
        let mut search = Search::new(before.problem());
        search.run(&mut Meter::new(5));
        search.begin(&model.problem());
        prop_assert_eq!(model.outcome(&mut search), model.dijkstra());
    }

    #[test]
    fn a_weighted_plan_keeps_its_bound(model in any_model(), weight in 1..5_u32) {
        let mut problem = model.problem();
        problem.set_weight(weight.into())?;
        let (cost, cheapest) = (model.outcome(&mut Search::new(problem)), model.dijkstra());
        prop_assert!(cheapest <= cost && cost <= cheapest.map(|cost| cost * weight));
    }

    #[test]
    fn pauses_and_saves_change_neither_the_plan_nor_its_price(model in any_model(), units in 1..=12_u32) {
        let (mut whole, mut meter) = (Search::new(model.problem()), Meter::new(u32::MAX));
        let status = whole.run(&mut meter);

        let (mut sliced, mut spent) = (Search::new(model.problem()), 0);
        for call in 1_u32.. {
            let mut slice = Meter::new(units);
            let reached = sliced.run(&mut slice);
            spent += slice.spent();
            if reached != Status::Paused {
                prop_assert_eq!(reached, status);
                break;
            }
            prop_assert_eq!(slice.left(), 0);
            if call.is_power_of_two() {
                sliced = postcard::from_bytes(&postcard::to_stdvec(&sliced)?)?;
            }
        }
        prop_assert!(sliced.steps().eq(whole.steps()));
        prop_assert_eq!((spent, sliced.expanded()), (meter.spent(), whole.expanded()));
    }
}
