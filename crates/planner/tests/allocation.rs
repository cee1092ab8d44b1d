//! What a search asks of the allocator.
#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use townsfolk_core::Meter;
use townsfolk_planner::{ActionsDef, Bound, Limits, Problem, ProblemDef, Search, Status};

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

thread_local! {
    /// Bytes ever asked for by this thread, since tests run side by side.
    static ASKED: Cell<usize> = const { Cell::new(0) };
}

// SAFETY: every request goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ASKED.set(ASKED.get() + layout.size());
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: `alloc` had this pointer from the system's allocator, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn bytes_asked_by(work: impl FnOnce()) -> usize {
    let before = ASKED.get();
    work();
    ASKED.get() - before
}

/// An odd number of coins, by even amounts. No search can tell that there is no plan.
fn endless(limits: Limits) -> Problem<String> {
    let mut def = ActionsDef::new();
    let (at, coins) = (def.symbol(), def.integer());
    def.action("earn".into(), 1.0).needs(at.is(0)).does(coins.plus(2)).does(at.set(1));
    def.action("walk".into(), 0.0).does(at.set(0));
    def.action("spend".into(), 1.5).does(coins.plus(-2));
    let mut problem = Problem::new(def.build().expect("sound actions"));
    problem.set_limits(limits).want(coins.is(7)).expect("its own fact");
    problem
}

#[test]
fn a_warmed_up_search_allocates_nothing() {
    let files = [include_str!("game/heist.json"), include_str!("game/unsolvable.json")];
    let [heist, unsolvable] =
        files.map(|text| serde_json::from_str::<ProblemDef>(text).unwrap().build().unwrap());
    let mut search = Search::new(heist.clone());
    let problems = [heist, unsolvable, endless(Limits { expansions: 3000, ..Limits::default() })];
    let mut round = || {
        let ends = problems.each_ref().map(|problem| {
            search.begin(problem);
            while search.run(&mut Meter::new(12)) == Status::Paused {}
            search.finish()
        });
        assert_eq!(ends, [Status::Found, Status::Unsolvable, Status::Limit(Bound::Expansions)]);
    };
    assert!(bytes_asked_by(&mut round) > 0);
    assert_eq!(bytes_asked_by(&mut round), 0);
}

#[test]
fn an_endless_search_stays_within_its_memory() {
    let bytes = 1 << 20;
    let mut search = Search::new(endless(Limits { expansions: u64::MAX, bytes }));
    let asked = bytes_asked_by(|| assert_eq!(search.finish(), Status::Limit(Bound::Memory)));
    // Twice for the room that is reserved, and twice again for the buffers that were outgrown.
    assert!(asked as u64 <= 4 * bytes, "{asked} bytes");
}
