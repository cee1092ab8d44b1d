use smallvec::smallvec;
use townsfolk_core::GameTime;
use townsfolk_planner::{Backoff, Method, Plan, Review, Task, TaskId};

use crate::market::*;

fn preempting(method: Method<Words>) -> Method<Words> {
    Method { preempts: true, ..method }
}

/// Flee, or else work, or else spend. All three preempt.
fn priorities() -> Vec<Task<Words>> {
    let flee = when(holds(Test::Danger, &[]), vec![act(Verb::Flee)]);
    let (work, spend) = (method(vec![enter(1)]), when(coins(5), vec![pay(5)]));
    let shift = method(vec![act(Verb::Earn), act(Verb::Rest)]);
    vec![task([flee, work, spend].map(preempting).into()), task(vec![shift])]
}

/// Visits a seller and buys, so long as they are still there.
fn visit() -> Method<Words> {
    Method { keep: vec![holds(Test::Sells, PICKED)], ..with_seller(&[Verb::Visit, Verb::Buy]) }
}

#[test]
fn a_running_plan_is_replaced_only_by_a_method_of_higher_priority() {
    check(priorities(), Market::default(), |it| {
        it.does("Earn");
        it.market.coins = 5;
        it.reviews(Review::Stands);
        it.market.danger = true;
        it.reviews(Review::Changed);
        it.does("Flee Done");
    });
}

#[test]
fn a_method_that_does_not_preempt_waits_its_turn() {
    let mut tasks = priorities();
    tasks[0].methods[0].preempts = false;
    check(tasks, Market::default(), |it| {
        it.does("Earn");
        it.market.danger = true;
        it.reviews(Review::Stands);
        it.does("Rest Done");
    });
}

#[test]
fn a_replaced_method_is_come_back_to_and_a_failed_one_does_not_preempt_again() {
    check(priorities(), Market::default(), |it| {
        it.does("Earn");
        it.market.danger = true;
        it.reviews(Review::Changed);
        it.does("Flee");
        it.stop().fail();
        it.does("Earn");
        it.reviews(Review::Stands);
    });
}

#[test]
fn a_task_that_looks_ahead_gives_way_only_to_what_would_work_out() {
    let travel = preempting(method(vec![pay(1), enter(1)]));
    let tasks = [vec![travel, method(vec![act(Verb::Rest)])], vec![when(coins(2), vec![pay(2)])]];
    let tasks = tasks.map(|methods| Task { look_ahead: true, ..task(methods) });
    check(tasks.into(), Market::default(), |it| {
        it.does("Rest");
        it.market.coins = 2;
        it.reviews(Review::Stands);
        it.market.coins = 3;
        it.reviews(Review::Changed);
        it.does("Pay1 Pay2 Done");
    });
}

#[test]
fn replanning_runs_no_action_twice() {
    check(priorities(), Market::default(), |it| {
        for action in ["Earn", "Rest"] {
            it.does(action);
            (0..3).for_each(|_| it.reviews(Review::Stands));
        }
        it.does("Done");
        assert_eq!(it.market.coins, 1);
    });
}

#[test]
fn a_character_removed_mid_action_is_given_up_for_the_next() {
    check(vec![task(vec![visit()])], Market::new(9, &[1, 2, 3]), |it| {
        it.does("Visit1");
        it.market.sellers.remove(0);
        it.reviews(Review::Changed);
        it.does("Visit2");
        // With no review, it is noticed before the next action.
        it.market.sellers.remove(0);
        it.does("Visit3 Buy3 Done");
    });
}

#[test]
fn what_an_outer_method_keeps_is_checked_under_it() {
    let mut tasks = priorities();
    tasks[0].methods[1].keep.push(coins(5));
    tasks[0].methods[2] = method(vec![pay(1)]);
    check(tasks, Market::new(5, &[]), |it| {
        it.does("Earn");
        it.market.coins = 0;
        it.does("Pay1 Done");
    });
}

#[test]
fn a_better_target_that_appears_mid_action_is_taken() {
    let mut method = preempting(visit());
    method.pick.iter_mut().for_each(|pick| pick.tries = 1);
    check(vec![task(vec![method])], Market::new(9, &[3]), |it| {
        it.does("Visit3");
        it.market.sellers.push(5);
        it.reviews(Review::Stands);
        it.market.sellers.insert(0, 1);
        it.reviews(Review::Changed);
        it.does("Visit1 Buy1 Done");
    });
}

#[test]
fn an_interrupted_goal_goes_on_where_it_left_off() {
    check(priorities(), Market::default(), |it| {
        it.does("Earn");
        it.stop().break_off();
        it.plan.break_off();
        it.plan.interrupt(TaskId(1), smallvec![]);
        it.does("Earn Rest Done");
        assert!(it.plan.resume());
        it.does("Earn");
        it.plan.interrupt(TaskId(1), smallvec![]);
        assert!(it.plan.resume());
        it.does("Rest Done");
        assert!(!it.plan.resume());
    });
}

#[test]
fn only_the_latest_interruptions_are_kept() {
    let mut plan = Plan::<Words>::default();
    (0..7).for_each(|task| plan.interrupt(TaskId(task), smallvec![]));
    let resumed = Vec::from_iter(std::iter::from_fn(|| plan.resume().then(|| plan.goal())?));
    assert_eq!(resumed, [5, 4, 3, 2].map(TaskId));
}

#[test]
fn a_goal_that_keeps_failing_waits_longer_until_something_turns_up() {
    let (mut backoff, mut now, minute) = (Backoff::default(), GameTime::ZERO, GameTime::minutes(1));
    for wait in [1, 2, 4, 8, 16, 32, 32] {
        let until = backoff.fail("mend", now, minute);
        assert_eq!(until - now, GameTime::minutes(wait));
        assert!(!backoff.allows(&"mend", until - minute) && backoff.allows(&"eat", now));
        assert!(backoff.allows(&"mend", until));
        now = until;
    }
    backoff.forget(&"mend");
    assert!(backoff.allows(&"mend", GameTime::ZERO));
    assert_eq!(backoff.fail("mend", now, minute), now + minute);
}

#[test]
fn an_explanation_gives_the_methods_tried_and_the_conditions_that_failed() {
    let methods = [("treat", when(coins(5), vec![pay(5)])), ("shop", visit())];
    let methods = methods.map(|(name, method)| Method { name: name.into(), ..method });
    let tasks = vec![Task { name: "dine".into(), ..task(methods.into()) }];
    let [quiet, explained] = [false, true].map(|on| {
        let mut it = Shopper::new(tasks.clone(), Market::new(2, &[1]), u32::MAX);
        it.plan.explain(on);
        it.does("Visit1");
        it.market.sellers.clear();
        it.does("Failed");
        it
    });
    assert_eq!(
        Vec::from_iter(explained.plan.notes().map(|note| note.describe(&explained.domain))),
        [
            "dine/treat: needs Coins of [5] to be true",
            "dine/shop: begun with [1]",
            "dine/shop: needs Sells of [1] to be true",
            "dine/shop: failed",
            "dine/treat: needs Coins of [5] to be true",
            "dine/shop: has nothing to pick",
        ]
    );
    assert_eq!(quiet.plan.notes().count(), 0);
    assert_eq!(postcard::to_stdvec(&quiet.plan), postcard::to_stdvec(&explained.plan));
}
