use townsfolk_planner::{Ending, Method, Task};

use crate::market::*;

fn ahead(methods: Vec<Method<Words>>) -> Task<Words> {
    Task { look_ahead: true, ..task(methods) }
}

/// Lunch, dear or cheap, and then a fare of 3.
fn outing(task: fn(Vec<Method<Words>>) -> Task<Words>) -> Vec<Task<Words>> {
    vec![
        task(vec![method(vec![enter(1), enter(2)]), method(vec![act(Verb::Rest)])]),
        task(vec![when(coins(4), vec![pay(4)]), when(coins(1), vec![pay(1)])]),
        task(vec![when(coins(3), vec![pay(3)])]),
    ]
}

#[test]
fn a_later_task_sends_the_look_back_into_an_earlier_one() {
    check(outing(ahead), Market::new(5, &[]), |it| it.does("Pay1 Pay3 Done"));
    check(outing(ahead), Market::new(7, &[]), |it| it.does("Pay4 Pay3 Done"));
    check(outing(task), Market::new(5, &[]), |it| it.does("Pay4 Rest Done"));
}

#[test]
fn nothing_is_begun_that_is_foreseen_to_fail() {
    check(outing(ahead), Market::new(3, &[]), |it| it.does("Rest Done"));
}

#[test]
fn the_look_backtracks_over_answers() {
    let mut tasks = outing(ahead);
    tasks[1] = ahead(vec![with_seller(&[Verb::Pay])]);
    check(tasks, Market::new(5, &[4, 3, 2, 1]), |it| it.does("Pay2 Pay3 Done"));
}

#[test]
fn a_recursion_is_foreseen_to_its_end() {
    let save = ahead(vec![method(vec![act(Verb::Earn), enter(0)])]);
    let save = Task { ending: Ending::Until(coins(3)), ..save };
    check(vec![save], Market::new(0, &[]), |it| it.does("Earn Earn Earn Done"));
}

#[test]
fn a_method_that_would_not_reach_its_ending_or_keep_its_terms_is_passed_over() {
    let wasteful = Method { keep: vec![coins(1)], ..method(vec![pay(1), enter(1), enter(1)]) };
    let save = ahead(vec![method(vec![act(Verb::Rest)]), wasteful, method(vec![enter(1)])]);
    let save = Task { ending: Ending::Until(coins(2)), ..save };
    let earn = ahead(vec![method(vec![act(Verb::Earn)])]);
    check(vec![save, earn], Market::new(1, &[]), |it| it.does("Earn Done"));
}

#[test]
fn the_rest_of_a_partial_plan_is_decomposed_when_it_is_reached() {
    let mut tasks = outing(ahead);
    tasks[2].look_ahead = false;
    check(tasks, Market::new(4, &[]), |it| {
        it.does("Pay4");
        it.market.coins += 3;
        it.does("Pay3 Done");
    });
}

#[test]
fn what_was_foreseen_is_checked_when_it_is_reached() {
    check(outing(ahead), Market::new(5, &[]), |it| {
        it.does("Pay1");
        it.market.coins = 2;
        it.does("Rest Done");
    });
}

#[test]
fn a_recursion_without_end_meets_a_limit_however_it_branches() {
    for task in [task, ahead] {
        for branches in [1, 3] {
            let tasks = vec![task(vec![method(vec![enter(0)]); branches])];
            check(tasks, Market::default(), |it| it.does("Limit"));
        }
    }
    let endless = ahead(vec![method(vec![act(Verb::Rest), enter(0)])]);
    check(vec![endless], Market::default(), |it| it.does("Limit"));
}
