//! Search: known answers, the faults that planners are known for, and bad input.

use townsfolk_core::Meter;
use townsfolk_planner::{
    ActionsDef, Integer, Limits, Problem, ProblemDef, ProblemError, Search, Status,
};

type Def = ActionsDef<&'static str>;

fn pose<T>(def: ActionsDef<T>) -> Problem<T> {
    Problem::new(def.build().expect("sound actions"))
}

fn game(name: &str) -> Problem<String> {
    let path = format!("{}/tests/game/{name}.json", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).expect("a file");
    serde_json::from_str::<ProblemDef>(&text).expect("JSON").build().expect("a problem")
}

/// `expected` is the steps and their cost, or else the status.
#[track_caller]
fn check(problem: &Problem<&str>, expected: &str) {
    let mut search = Search::new(problem.clone());
    let outcome = match search.finish() {
        Status::Found => {
            let steps = Vec::from_iter(search.steps().copied());
            assert!(problem.is_solved_by(&steps), "{steps:?} does not replay");
            format!("{} = {}", steps.join(" "), search.cost())
        }
        status => format!("{status:?}"),
    };
    assert_eq!(outcome, expected);
}

#[test]
fn the_game_problems_get_their_optimal_costs() {
    let optima = [
        ("blacksmith", 23.0),
        ("heist", 16.0),
        ("open_world", 17.0),
        ("overestimate", 3.0),
        ("soldier", 7.0),
        ("villager", 17.0),
    ];
    for (name, optimum) in optima {
        let mut search = Search::new(game(name));
        assert_eq!((search.finish(), search.cost()), (Status::Found, optimum), "{name}");
        assert!(game(name).is_solved_by(&Vec::from_iter(search.steps().cloned())), "{name}");
    }
    assert_eq!(Search::new(game("unsolvable")).finish(), Status::Unsolvable);
}

#[test]
fn actions_that_do_not_bear_on_the_goal_add_no_states() {
    let [wide, narrow] = ["open_world", "villager"].map(|name| {
        let mut search = Search::new(game(name));
        (search.finish(), search.expanded())
    });
    assert_eq!(wide, narrow);
}

#[test]
fn a_weight_saves_expansions() -> Result<(), ProblemError> {
    let mut problem = game("heist");
    let mut exact = Search::new(problem.clone());
    problem.set_weight(3.0)?;
    let mut hasty = Search::new(problem);
    assert_eq!([exact.finish(), hasty.finish()], [Status::Found; 2]);
    assert!(hasty.expanded() < exact.expanded() && hasty.cost() <= 3.0 * exact.cost());
    Ok(())
}

#[test]
fn one_action_can_meet_several_goal_facts() -> Result<(), ProblemError> {
    let mut def = Def::new();
    let (needs, seated) = ([(); 3].map(|()| def.flag()), def.flag());
    for need in needs {
        def.action("snack", 1.0).does(need.set(true));
    }
    def.action("sit", 1.0).does(seated.set(true));
    let mut feast = def.action("feast", 1.0);
    needs.iter().fold(feast.needs(seated.is(true)), |feast, need| feast.does(need.set(true)));
    let mut problem = pose(def);
    for need in needs {
        problem.want(need.is(true))?;
    }
    check(&problem, "sit feast = 2");
    Ok(())
}

#[test]
fn an_action_is_taken_twice_when_another_uses_up_its_result() -> Result<(), ProblemError> {
    let mut def = Def::new();
    let (wood, fire) = (def.flag(), def.flag());
    def.action("chop", 2.0).does(wood.set(true));
    def.action("burn", 1.0).needs(wood.is(true)).does(wood.set(false)).does(fire.set(true));
    check(pose(def).want(fire.is(true))?.want(wood.is(true))?, "chop burn chop = 5");
    Ok(())
}

#[test]
fn a_goal_already_met_is_an_empty_plan_whatever_the_limit() -> Result<(), ProblemError> {
    let mut def = Def::new();
    let fed = def.flag();
    def.action("eat", 0.0).does(fed.set(true));
    let mut problem = pose(def);
    problem.set_limits(Limits { expansions: 0, bytes: 0 });
    check(problem.given(fed.set(true))?.want(fed.is(true))?, " = 0");
    check(&pose(Def::new()), " = 0");
    Ok(())
}

#[test]
fn no_plan_is_not_remembered_once_the_world_changes() -> Result<(), ProblemError> {
    let mut def = Def::new();
    let (key, open) = (def.flag(), def.flag());
    def.action("unlock", 1.0).needs(key.is(true)).does(open.set(true));
    let mut problem = pose(def);
    let mut search = Search::new(problem.want(open.is(true))?.clone());
    assert_eq!(search.finish(), Status::Unsolvable);
    search.begin(problem.given(key.set(true))?);
    assert_eq!(search.run(&mut Meter::new(12)), Status::Found);
    Ok(())
}

#[test]
fn costs_and_disabled_actions_belong_to_one_character() -> Result<(), ProblemError> {
    let mut def = Def::new();
    let rich = def.flag();
    let steal = def.action("steal", 1.0).does(rich.set(true)).id();
    let work = def.action("work", 5.0).does(rich.set(true)).id();
    let mut thief = pose(def);
    thief.want(rich.is(true))?;
    check(thief.clone().disable(steal)?, "work = 5");
    check(thief.clone().set_cost(work, 0.25)?, "work = 0.25");
    check(thief.clone().disable(steal)?.disable(work)?, "Unsolvable");
    check(&thief, "steal = 1");
    Ok(())
}

#[test]
fn parameters_are_bound_from_the_objects_that_are_supplied() -> Result<(), ProblemError> {
    let mut def = ActionsDef::new();
    let (held, at, mended) = (def.symbol(), def.symbol(), def.flag());
    let (tools, benches) = ([7, 3, 5], [20, 10]);
    def.ground([&tools], |def, [tool]| {
        def.action(("take", tool, 0), tool.into()).does(held.set(tool));
    })?;
    def.ground([&benches], |def, [bench]| {
        def.action(("go", bench, 0), bench.into()).needs(held.is_not(0)).does(at.set(bench));
    })?;
    def.ground([&tools, &benches], |def, [tool, bench]| {
        if (tool, bench) != (3, 10) {
            let mut mend = def.action(("mend", tool, bench), 1.0);
            mend.needs(held.is(tool)).needs(at.is(bench)).does(mended.set(true));
        }
    })?;
    let mut search = Search::new(pose(def).want(mended.is(true))?.clone());
    assert_eq!(search.finish(), Status::Found);
    assert!(search.steps().eq(&[("take", 5, 0), ("go", 10, 0), ("mend", 5, 10)]));
    Ok(())
}

#[test]
fn thousands_of_facts_are_planned_over() -> Result<(), ProblemError> {
    let mut def = ActionsDef::new();
    let rungs = Vec::from_iter((0..=2000).map(|_| def.flag()));
    for (number, pair) in rungs.windows(2).enumerate() {
        def.action(number, 0.5).needs(pair[0].is(true)).does(pair[1].set(true));
    }
    let mut problem = pose(def);
    problem.given(rungs[0].set(true))?.want(rungs[2000].is(true))?;
    let mut search = Search::new(problem);
    assert_eq!((search.finish(), search.cost()), (Status::Found, 1000.0));
    assert!(search.steps().copied().eq(0..2000));
    Ok(())
}

/// Coins, which the actions change by these amounts.
fn purse(amounts: &[i32]) -> (Problem<&'static str>, Integer) {
    let mut def = Def::new();
    let coins = def.integer();
    for &amount in amounts {
        def.action("trade", 1.0).does(coins.plus(amount));
    }
    (pose(def), coins)
}

#[test]
fn a_numeric_goal_that_can_never_be_reached_ends() -> Result<(), ProblemError> {
    let (mut problem, coins) = purse(&[-1]);
    check(problem.want(coins.at_least(5))?, "Unsolvable");
    let (mut problem, coins) = purse(&[2]);
    check(problem.want(coins.is(5))?, "Unsolvable");
    // Nothing short of parity would prove this one, so it is not claimed.
    let (mut problem, coins) = purse(&[2, -2]);
    check(problem.want(coins.is(5))?, "Limit(Expansions)");
    check(problem.set_limits(Limits { expansions: u64::MAX, bytes: 1 << 16 }), "Limit(Memory)");
    Ok(())
}

#[test]
fn a_long_count_goes_straight_to_its_goal() -> Result<(), ProblemError> {
    let (mut problem, coins) = purse(&[1, 5, -1]);
    let mut search = Search::new(problem.want(coins.at_least(5000))?.clone());
    assert_eq!((search.finish(), search.cost(), search.expanded()), (Status::Found, 1000.0, 1000));
    Ok(())
}

#[test]
fn a_free_action_that_counts_up_is_not_followed_for_ever() -> Result<(), ProblemError> {
    let mut def = Def::new();
    let (wood, hut) = (def.integer(), def.flag());
    def.action("build", 0.0).needs(wood.at_least(2)).does(wood.plus(-2)).does(hut.set(true));
    def.action("gather", 0.0).does(wood.plus(1));
    check(pose(def).want(hut.is(true))?, "gather gather build = 0");
    Ok(())
}

#[test]
fn an_overflow_is_a_limit_or_an_error() -> Result<(), ProblemError> {
    let (mut problem, coins) = purse(&[1 << 30]);
    check(problem.want(coins.at_least(i32::MAX))?, "Limit(Overflow)");
    assert_eq!(
        problem.given(coins.set(1))?.given(coins.plus(i32::MAX)).err(),
        Some(ProblemError::Overflow)
    );
    Ok(())
}

#[test]
fn bad_numbers_and_foreign_handles_are_refused() {
    for cost in [-1.0, f64::NAN, f64::INFINITY, f64::MAX] {
        let mut def = Def::new();
        let action = def.action("rest", 1.0).id();
        assert!(matches!(pose(def.clone()).set_cost(action, cost), Err(ProblemError::Cost(_))));
        assert!(matches!(pose(def.clone()).set_weight(cost), Err(ProblemError::Weight(_))));
        def.action("gloat", cost);
        assert!(matches!(def.build(), Err(ProblemError::Cost(_))));
    }

    let (mut def, mut other) = (Def::new(), Def::new());
    let (own, foreign, action) = (def.flag(), other.integer(), other.action("rest", 1.0).id());
    assert_eq!(pose(def.clone()).want(foreign.is(1)).err(), Some(ProblemError::Foreign));
    assert_eq!(pose(def.clone()).disable(action).err(), Some(ProblemError::Foreign));
    other.action("peek", 1.0).needs(own.is(true));
    assert_eq!(other.build().err(), Some(ProblemError::Foreign));
    assert_eq!(
        def.ground([&[0; 300]; 3].map(|it| &it[..]), |_, _| {}),
        Err(ProblemError::TooLarge)
    );
    def.action("dither", 1.0).does(own.set(true)).does(own.set(false));
    assert_eq!(def.build().err(), Some(ProblemError::ChangedTwice(0)));
}

#[test]
fn a_paused_search_keeps_the_facts_that_it_began_with() {
    let mut problem = game("villager");
    let mut search = Search::new(game("soldier"));
    search.begin(&problem);
    assert_eq!(search.run(&mut Meter::new(12)), Status::Paused);
    problem.clear_goal();
    assert_eq!(search.run(&mut Meter::new(0)), Status::Paused);
    assert_eq!((search.finish(), search.cost()), (Status::Found, 17.0));
}

#[test]
fn a_damaged_save_is_refused_or_harmless() {
    let mut search = Search::new(game("soldier"));
    assert_eq!(search.run(&mut Meter::new(2)), Status::Paused);
    let bytes = postcard::to_stdvec(&search).expect("saves");
    let mut refused = 0;
    for bit in 0..bytes.len() * 8 {
        let mut damaged = bytes.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        match postcard::from_bytes::<Search<String>>(&damaged) {
            Ok(mut search) => assert_ne!(search.finish(), Status::Paused),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 0);
}
