//! One problem file, put to both planners.

use dogoap::prelude::{Action, Compare, Datum, Goal, LocalState, Mutator, make_plan};
use serde_json::Value;
use townsfolk_planner::{ActionsDef, Problem};

pub(crate) struct Puzzle {
    pub(crate) name: &'static str,
    /// Each fact's name, and whether it holds at the start.
    facts: Vec<(String, bool)>,
    goal: Literals,
    moves: Vec<Move>,
}

struct Move {
    name: String,
    cost: u32,
    pre: Literals,
    effect: Literals,
}

type Literals = Vec<(usize, bool)>;

impl Puzzle {
    pub(crate) fn new(name: &'static str, json: &str) -> Self {
        let file: Value = serde_json::from_str(json).expect("JSON");
        let list = |key| file[key].as_array().expect("a list").iter();
        let text = |value: &Value| value.as_str().expect("a name").to_owned();
        let mut facts = Vec::from_iter(list("init").map(|fact| (text(fact), true)));
        let mut literals = |map: &Value| {
            let literal = |(name, value): (&String, &Value)| {
                let number =
                    facts.iter().position(|(known, _)| known == name).unwrap_or_else(|| {
                        facts.push((name.clone(), false));
                        facts.len() - 1
                    });
                (number, value.as_bool().expect("true or false"))
            };
            map.as_object().expect("a map").iter().map(literal).collect()
        };
        let goal = literals(&file["goal"]);
        let moves = Vec::from_iter(list("actions").map(|action| Move {
            name: text(&action["name"]),
            cost: action["cost"].as_u64().expect("a whole cost") as u32,
            pre: literals(&action["pre"]),
            effect: literals(&action["effect"]),
        }));
        Self { name, facts, goal, moves }
    }

    /// Declares and indexes the actions, and poses the problem.
    pub(crate) fn problem(&self) -> Problem<&str> {
        let mut def = ActionsDef::new();
        let flags = Vec::from_iter(self.facts.iter().map(|_| def.flag()));
        for Move { name, cost, pre, effect } in &self.moves {
            let mut action = def.action(name.as_str(), f64::from(*cost));
            for &(fact, value) in pre {
                action.needs(flags[fact].is(value));
            }
            for &(fact, value) in effect {
                action.does(flags[fact].set(value));
            }
        }
        let mut problem = Problem::new(def.build().expect("sound actions"));
        for (flag, (_, value)) in flags.iter().zip(&self.facts) {
            problem.given(flag.set(*value)).expect("its own fact");
        }
        for &(fact, value) in &self.goal {
            problem.want(flags[fact].is(value)).expect("its own fact");
        }
        problem
    }

    /// dogoap's search alone, on a problem that is already built. It returns the plan's cost.
    pub(crate) fn for_dogoap(&self) -> impl Fn() -> Option<f64> {
        let name = |fact: usize| self.facts[fact].0.as_str();
        let equals = |value| Compare::Equals(Datum::Bool(value));
        let start = (self.facts.iter())
            .fold(LocalState::new(), |state, (fact, it)| state.with_datum(fact, Datum::Bool(*it)));
        let goal = (self.goal.iter())
            .fold(Goal::new(), |goal, &(fact, value)| goal.with_req(name(fact), equals(value)));
        let actions = Vec::from_iter(self.moves.iter().map(|def| {
            let mut action = Action::new(&def.name);
            for &(fact, value) in &def.pre {
                action = action.with_precondition(name(fact), equals(value));
            }
            for &(fact, value) in &def.effect {
                action = action.add_mutator(Mutator::Set(name(fact).into(), Datum::Bool(value)));
            }
            action.set_cost(def.cost as usize)
        }));
        move || make_plan(&start, &actions, &goal).map(|(_, cost)| cost as f64)
    }
}
