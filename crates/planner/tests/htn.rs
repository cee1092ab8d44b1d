//! Decomposition, on a toy domain in which a key is in one of several rooms.

use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};
use townsfolk_core::Meter;
use townsfolk_planner::{
    Beliefs, Call, Condition, Domain, Ending, Method, Next, Pick, Plan, Step, Task, TaskId, Term,
    Values, Vocabulary,
};

#[derive(Clone, Debug, PartialEq)]
struct Toy;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Verb {
    Try,
    Ask,
    Rest,
}

impl Vocabulary for Toy {
    type Value = u8;
    /// Whether the key is in hand.
    type Test = ();
    /// The rooms that it may be in.
    type Query = ();
    type Action = Verb;
    type Aim = ();
}

#[derive(Clone, Default)]
struct House {
    key_in: u8,
    rooms: Vec<u8>,
    has_key: bool,
}

impl Beliefs<Toy> for House {
    fn holds(&mut self, (): (), _: &[u8]) -> bool {
        self.has_key
    }

    fn answers(&mut self, (): (), _: &[u8], answers: &mut SmallVec<[Values<Toy>; 8]>) {
        answers.extend(self.rooms.iter().map(|room| smallvec![*room]));
    }
}

fn call<T>(word: T, args: &[Term<u8>]) -> Call<T, Toy> {
    Call { word, args: args.to_vec() }
}

fn has_key(expected: bool) -> Condition<Toy> {
    Condition { test: call((), &[]), expected }
}

fn method(steps: Vec<Step<Toy>>) -> Method<Toy> {
    Method { steps, ..Method::default() }
}

fn task(ending: Ending<Toy>, methods: Vec<Method<Toy>>) -> Task<Toy> {
    Task { name: String::new(), ending, methods, look_ahead: false }
}

fn act(verb: Verb) -> Step<Toy> {
    Step::Act(call(verb, &[]))
}

fn enter(task: u16) -> Step<Toy> {
    Step::Task(call(TaskId(task), &[]))
}

/// Tries up to `tries` remembered rooms, and asks once.
fn fetch(tries: u8) -> Task<Toy> {
    let mut search = method(vec![Step::Act(call(Verb::Try, &[Term::Variable(0)]))]);
    search.pick = Some(Pick { query: call((), &[]), tries });
    task(Ending::Until(has_key(true)), vec![search, method(vec![act(Verb::Ask)])])
}

/// Carries out the first task, once with plenty of units and once with the fewest, saved and
/// loaded at every pause.
#[track_caller]
fn check(tasks: Vec<Task<Toy>>, house: House, expected: &str) {
    let domain = Domain { tasks };
    for units in [u32::MAX, Plan::<Toy>::MOVE_UNITS] {
        let (mut plan, mut house, mut story) = (Plan::default(), house.clone(), Vec::new());
        plan.begin(TaskId(0), smallvec![]);
        loop {
            match plan.advance(&domain, &mut house, &mut Meter::new(units)) {
                Next::Act(verb, args) => {
                    story.push(format!(
                        "{verb:?}{}",
                        args.first().map(u8::to_string).unwrap_or_default()
                    ));
                    match verb {
                        Verb::Try if args[0] == house.key_in => house.has_key = true,
                        Verb::Try => plan.fail(),
                        Verb::Ask => house.rooms.push(house.key_in),
                        Verb::Rest => house.has_key = story.len() >= 3,
                    }
                }
                Next::Paused => {
                    plan = postcard::from_bytes(&postcard::to_stdvec(&plan).expect("saves"))
                        .expect("loads")
                }
                end => break story.push(format!("{end:?}")),
            }
        }
        assert_eq!(story.join(" "), expected, "with {units} units");
    }
}

#[test]
fn answers_are_tried_in_order_and_then_the_next_method() {
    check(
        vec![fetch(9)],
        House { key_in: 5, rooms: vec![2, 1], has_key: false },
        "Try2 Try1 Ask Try5 Done",
    );
}

#[test]
fn a_method_gives_up_after_its_tries() {
    check(
        vec![fetch(2)],
        House { key_in: 5, rooms: vec![1, 2, 3], has_key: false },
        "Try1 Try2 Ask Failed",
    );
}

#[test]
fn a_goal_already_met_takes_no_action() {
    check(vec![fetch(9)], House { has_key: true, ..House::default() }, "Done");
}

#[test]
fn a_subtask_that_fails_sends_its_parent_to_the_next_method() {
    let parent = task(
        Ending::Once,
        vec![method(vec![enter(1), act(Verb::Ask)]), method(vec![act(Verb::Rest)])],
    );
    let mut impossible = method(vec![]);
    impossible.conditions.push(has_key(true));
    check(vec![parent, task(Ending::Once, vec![impossible])], House::default(), "Rest Done");
}

#[test]
fn a_loop_runs_while_its_condition_holds() {
    let idle = task(Ending::While(has_key(false)), vec![method(vec![act(Verb::Rest)])]);
    check(vec![idle], House::default(), "Rest Rest Rest Done");
}

#[test]
fn loops_and_recursions_that_do_nothing_end() {
    check(
        vec![task(Ending::While(has_key(false)), vec![method(vec![])])],
        House::default(),
        "Done",
    );
    check(vec![task(Ending::Once, vec![method(vec![enter(0)])])], House::default(), "Limit");
    check(vec![task(Ending::Once, vec![method(vec![enter(7)])])], House::default(), "Failed");
}
