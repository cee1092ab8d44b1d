//! Task networks, each carried out from its first action to its last.

use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};
use townsfolk_core::Meter;
use townsfolk_planner::{
    Act, Beliefs, Call, Condition, Domain, Ending, Method, Next, Pick, Plan, Problem, Step, Task,
    TaskId, Term, Values, Vocabulary,
};

/// The vocabulary of the errands and the task networks.
#[derive(Clone, Debug)]
pub struct TreeOfPlaces;

/// What can be done in the town.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verb {
    /// Walk to a place.
    Go,
    /// Take up an offer.
    Buy,
    /// Do a job.
    Work,
}

impl Vocabulary for TreeOfPlaces {
    type Value = u32;
    /// Whether the courier is at this place.
    type Test = ();
    /// The places one road on.
    type Query = ();
    type Action = Verb;
    /// The shopping.
    type Aim = ();
}

/// The roads are a binary tree, walked from its root, with this leaf as the address.
const ADDRESS: u32 = 27;

struct Courier {
    at: u32,
}

impl Courier {
    fn after(&self, planned: &[Act<TreeOfPlaces>]) -> u32 {
        planned.iter().rfind(|(verb, _)| *verb == Verb::Go).map_or(self.at, |(_, to)| to[0])
    }
}

impl Beliefs<TreeOfPlaces> for Courier {
    fn holds(&mut self, (): (), args: &[u32]) -> bool {
        self.holds_after(&[], (), args)
    }

    fn answers(&mut self, (): (), args: &[u32], answers: &mut SmallVec<[Values<TreeOfPlaces>; 8]>) {
        self.answers_after(&[], (), args, answers);
    }

    fn holds_after(&mut self, planned: &[Act<TreeOfPlaces>], (): (), args: &[u32]) -> bool {
        self.after(planned) == args[0]
    }

    fn answers_after(
        &mut self,
        planned: &[Act<TreeOfPlaces>],
        (): (),
        args: &[u32],
        answers: &mut SmallVec<[Values<TreeOfPlaces>; 8]>,
    ) {
        let from = if planned.is_empty() { args[0] } else { self.after(planned) };
        let onward = [2 * from, 2 * from + 1].into_iter().filter(|place| *place < 32);
        answers.extend(onward.map(|place| smallvec![place]));
    }

    fn pose(&mut self, (): (), _: &[u32]) -> Option<Problem<Act<TreeOfPlaces>>> {
        Some(super::errands::shopping())
    }
}

fn call<T>(word: T, arg: Term<u32>) -> Call<T, TreeOfPlaces> {
    Call { word, args: vec![arg] }
}

/// Every network, with its name.
pub fn all() -> [(&'static str, Domain<TreeOfPlaces>); 3] {
    [
        ("when reached", delivery(false)),
        ("looking ahead", delivery(true)),
        ("with a search", shopping()),
    ]
}

/// A recursion that finds the address: by walking every dead end, or by foreseeing them.
fn delivery(look_ahead: bool) -> Domain<TreeOfPlaces> {
    let arrived = Condition { test: call((), Term::Constant(ADDRESS)), expected: true };
    let onward = Method {
        pick: Some(Pick { query: call((), Term::Variable(0)), tries: 2 }),
        steps: vec![
            Step::Act(call(Verb::Go, Term::Variable(1))),
            Step::Task(call(TaskId(0), Term::Variable(1))),
        ],
        ..Method::default()
    };
    let (ending, methods) = (Ending::Until(arrived), vec![onward]);
    Domain { tasks: vec![Task { name: "deliver".into(), ending, methods, look_ahead }] }
}

/// One decision of a mind: build a problem, search it, and hand out its steps.
fn shopping() -> Domain<TreeOfPlaces> {
    let steps = vec![Step::Achieve(call((), Term::Variable(0)))];
    let (ending, methods) = (Ending::Once, vec![Method { steps, ..Method::default() }]);
    Domain { tasks: vec![Task { name: "shop".into(), ending, methods, look_ahead: false }] }
}

/// Runs the first task of `domain` to its end.
pub fn carry_out(domain: &Domain<TreeOfPlaces>, meter: &mut Meter) {
    let (mut plan, mut courier) = (Plan::default(), Courier { at: 1 });
    plan.begin(TaskId(0), smallvec![courier.at]);
    loop {
        match plan.advance(domain, &mut courier, meter) {
            Next::Act(verb, args) => courier.at = courier.after(&[(verb, args)]),
            end => return assert!(matches!(end, Next::Done)),
        }
    }
}
