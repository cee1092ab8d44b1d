use smallvec::smallvec;
use townsfolk_planner::{Review, Step, Task, TaskId, Term};

use crate::market::*;

/// Buys one thing by search, and rests. The second task flees.
fn shopping() -> Vec<Task<Words>> {
    let buy = Step::Achieve(call((), &[Term::Constant(1)]));
    vec![task(vec![method(vec![buy, act(Verb::Rest)])]), task(vec![method(vec![act(Verb::Flee)])])]
}

#[test]
fn a_method_hands_a_goal_to_search_and_goes_on() {
    check(shopping(), Market::new(0, &[3, 2]), |it| it.does("Earn Earn Visit2 Buy2 Rest Done"));
    check(shopping(), Market { bought: 1, ..Market::default() }, |it| it.does("Rest Done"));
}

#[test]
fn no_plan_and_running_out_are_different_ends() {
    check(shopping(), Market::new(0, &[]), |it| it.does("Failed"));
    let mut market = Market::new(0, &[9]);
    market.limits.expansions = 3;
    check(shopping(), market, |it| it.does("Limit"));
}

#[test]
fn no_plan_does_not_stall_the_next_try() {
    check(shopping(), Market::new(1, &[]), |it| {
        it.does("Failed");
        it.market.sellers.push(1);
        it.plan.begin(TaskId(0), smallvec![]);
        it.does("Visit1 Buy1 Rest Done");
    });
}

#[test]
fn a_failed_action_is_planned_around_and_never_run_again() {
    check(shopping(), Market::new(9, &[1, 2]), |it| {
        it.does("Visit1 Buy1");
        it.stop().fail();
        it.does("Visit2 Buy2 Rest Done");
    });
}

#[test]
fn repairs_run_out() {
    check(shopping(), Market::new(9, &[1, 2, 3, 4, 5]), |it| {
        for visit in ["Visit1", "Visit2", "Visit3", "Visit4"] {
            it.does(visit);
            it.stop().fail();
        }
        it.does("Failed");
    });
}

#[test]
fn steps_that_no_longer_reach_their_aim_are_searched_for_again() {
    check(shopping(), Market::new(9, &[1, 2]), |it| {
        it.does("Visit1");
        it.reviews(Review::Stands);
        it.market.sellers.remove(0);
        it.reviews(Review::Changed);
        it.does("Visit2 Buy2");
        // The purchase has taken effect, which is no reason to make it again.
        it.stop();
        (it.market.coins, it.market.bought) = (0, 1);
        it.reviews(Review::Stands);
        it.does("Rest Done");
    });
}

#[test]
fn an_interrupted_errand_is_planned_from_where_it_is_resumed() {
    check(shopping(), Market::new(9, &[1]), |it| {
        it.does("Visit1 Buy1");
        it.stop().break_off();
        it.plan.interrupt(TaskId(1), smallvec![]);
        it.does("Flee Done");
        assert!(it.plan.resume());
        it.does("Visit1 Buy1 Rest Done");
    });
}
