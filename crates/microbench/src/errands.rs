//! Problems over symbols and integers.

use smallvec::smallvec;
use townsfolk_planner::{Act, ActionsDef, Problem};

use super::network::{TreeOfPlaces, Verb};

/// Every problem, with its name.
pub fn all() -> [(&'static str, Problem<Act<TreeOfPlaces>>); 2] {
    [("shopping", shopping()), ("crafting", crafting())]
}

/// The size of problem that a mind poses: 8 places and 19 actions, to get two things with too few
/// coins for both.
pub(crate) fn shopping() -> Problem<Act<TreeOfPlaces>> {
    let mut def = ActionsDef::<Act<TreeOfPlaces>>::new();
    let (at, coins, goods) = (def.symbol(), def.integer(), [def.integer(), def.integer()]);
    for place in 0..8 {
        let cost = 1.0 + f64::from(place) * 0.3;
        def.action((Verb::Go, smallvec![place]), cost).needs(at.is_not(place)).does(at.set(place));
    }
    for offer in 0..8_u32 {
        let (place, price) = (1 + offer % 7, 3 + offer.cast_signed() % 3);
        def.action((Verb::Buy, smallvec![offer]), 0.5)
            .needs(at.is(place))
            .needs(coins.at_least(price))
            .does(coins.plus(-price))
            .does(goods[offer as usize % 2].plus(1));
    }
    for (place, wage) in [(0, 1), (4, 2), (6, 3)] {
        def.action((Verb::Work, smallvec![place]), 2.0).needs(at.is(place)).does(coins.plus(wage));
    }
    let mut problem = Problem::new(def.build().expect("sound actions"));
    problem.given(coins.set(4)).expect("its own fact");
    for good in goods {
        problem.want(good.at_least(1)).expect("its own fact");
    }
    problem
}

/// A chain of counted materials, whose cheapest plan has some thirty steps.
fn crafting() -> Problem<Act<TreeOfPlaces>> {
    let mut def = ActionsDef::<Act<TreeOfPlaces>>::new();
    let at = def.symbol();
    let [wood, ore, ingots, tools] = [(); 4].map(|()| def.integer());
    for place in 0..3 {
        def.action((Verb::Go, smallvec![place]), 3.0).needs(at.is_not(place)).does(at.set(place));
    }
    let work = |job| (Verb::Work, smallvec![job]);
    def.action(work(0), 1.0).needs(at.is(1)).needs(wood.at_most(9)).does(wood.plus(1));
    def.action(work(1), 2.0).needs(at.is(2)).needs(ore.at_most(9)).does(ore.plus(1));
    for (job, stuff, product) in [(2, ore, ingots), (3, ingots, tools)] {
        def.action(work(job), 2.0)
            .needs(at.is(0))
            .needs(wood.at_least(1))
            .needs(stuff.at_least(2))
            .does(wood.plus(-1))
            .does(stuff.plus(-2))
            .does(product.plus(1));
    }
    let mut problem = Problem::new(def.build().expect("sound actions"));
    problem.want(tools.at_least(3)).expect("its own fact");
    problem
}
