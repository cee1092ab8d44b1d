//! State that changes as it is worked on.

use std::time::{Duration, Instant};

use criterion::Bencher;

/// State that is made afresh, outside the timing, after a fixed number of iterations. So it ages no
/// further on the faster side of a comparison, for which criterion runs more iterations.
pub(crate) struct Renewed<T, F> {
    make: F,
    lifetime: u32,
    state: Option<T>,
    age: u32,
}

impl<T, F: Fn() -> T> Renewed<T, F> {
    pub(crate) fn every(lifetime: u32, make: F) -> Self {
        Self { make, lifetime, state: None, age: 0 }
    }

    /// Times `work`, and returns the state that it left.
    pub(crate) fn time(&mut self, bencher: &mut Bencher, mut work: impl FnMut(&mut T)) -> &T {
        bencher.iter_custom(|iterations| {
            let mut total = Duration::ZERO;
            for _ in 0..iterations {
                if self.age == self.lifetime {
                    (self.state, self.age) = (None, 0);
                }
                let (state, start) = (self.state.get_or_insert_with(&self.make), Instant::now());
                work(state);
                total += start.elapsed();
                self.age += 1;
            }
            total
        });
        self.state.as_ref().expect("criterion runs at least one iteration")
    }
}
