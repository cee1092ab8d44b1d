use std::any::Any;
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::{fmt, io};

use crate::queues::{LocalQueue, Queues};
use crate::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use crate::sync::{Arc, Condvar, Mutex, lock, thread, wait_until};

/// Runs rounds of jobs on several threads, and hands them back in the order given.
///
/// A job owns all that it changes, so the pool needs no `unsafe`, and which thread ran what cannot
/// show in the result. The calling thread works too. It waits for jobs, never for workers, so a
/// worker that is slow to wake delays nothing.
pub struct Pool<J: Job> {
    shared: Arc<PoolShared<J>>,
    caller: ThreadState<J>,
    workers: Vec<thread::JoinHandle<()>>,
}

/// A piece of work that owns its input and keeps its output.
pub trait Job: Send + 'static {
    /// Does the work.
    fn run(&mut self);
}

/// A job with its position in the round.
type NumberedJob<J> = (usize, J);

struct PoolShared<J> {
    queues: Queues<NumberedJob<J>>,
    /// Raised to wake the workers, who then check the queues and `closing`.
    wake_count: AtomicUsize,
    closing: AtomicBool,
    /// Jobs of this round that are not yet in `results`.
    unfinished: AtomicUsize,
    results: Mutex<RoundResults<J>>,
    woken: Condvar,
    finished: Condvar,
}

/// Where finished jobs wait for the caller.
struct RoundResults<J> {
    jobs: Vec<NumberedJob<J>>,
    panic: Option<Box<dyn Any + Send>>,
}

/// One thread's own queue, and the jobs that it has finished but not yet handed in.
struct ThreadState<J> {
    local: LocalQueue<NumberedJob<J>>,
    done: Vec<NumberedJob<J>>,
}

impl<J: Job> Pool<J> {
    /// A pool with no thread but the caller's.
    pub fn inline() -> Self {
        Self::without_workers(NonZeroUsize::MIN).0
    }

    /// A pool of `threads`, of which the caller's is one.
    pub fn new(threads: NonZeroUsize) -> io::Result<Self> {
        let (mut pool, states) = Self::without_workers(threads);
        for mut state in states {
            let shared = Arc::clone(&pool.shared);
            let named = thread::Builder::new().name("townsfolk".to_owned());
            pool.workers.push(named.spawn(move || state.work_until_closed(&shared))?);
        }
        Ok(pool)
    }

    fn without_workers(threads: NonZeroUsize) -> (Self, Vec<ThreadState<J>>) {
        let (queues, locals) = Queues::new(threads.get());
        let mut states: Vec<_> =
            locals.into_iter().map(|local| ThreadState { local, done: Vec::new() }).collect();
        let shared = Arc::new(PoolShared {
            queues,
            wake_count: AtomicUsize::new(0),
            closing: AtomicBool::new(false),
            unfinished: AtomicUsize::new(0),
            results: Mutex::new(RoundResults { jobs: Vec::new(), panic: None }),
            woken: Condvar::new(),
            finished: Condvar::new(),
        });
        (Self { shared, caller: states.swap_remove(0), workers: Vec::new() }, states)
    }

    /// How many threads work on a round, counting the caller's.
    pub fn threads(&self) -> usize {
        self.workers.len() + 1
    }

    /// Runs each of `jobs` once.
    ///
    /// # Panics
    ///
    /// If a job does, once the others have run. The pool can be used again.
    pub fn run(&mut self, jobs: &mut Vec<J>) {
        if self.workers.is_empty() || jobs.len() < 2 {
            return jobs.iter_mut().for_each(J::run);
        }
        let shared = &*self.shared;
        // Set before the first push: a worker still awake from the last round may take it at once.
        shared.unfinished.store(jobs.len(), Ordering::Release);
        jobs.drain(..).enumerate().for_each(|job| shared.queues.push(job));
        shared.wake_workers();

        self.caller.work(shared);
        wait_until(&shared.results, &shared.finished, || {
            shared.unfinished.load(Ordering::Acquire) == 0
        });

        let mut results = lock(&shared.results);
        results.jobs.sort_unstable_by_key(|(position, _)| *position);
        jobs.extend(results.jobs.drain(..).map(|(_, job)| job));
        if let Some(panic) = results.panic.take() {
            drop(results);
            resume_unwind(panic);
        }
    }
}

impl<J> PoolShared<J> {
    fn wake_workers(&self) {
        // Raised under the lock, so that a worker cannot miss it between checking the count and going to sleep.
        let results = lock(&self.results);
        self.wake_count.fetch_add(1, Ordering::Release);
        drop(results);
        self.woken.notify_all();
    }
}

impl<J: Job> ThreadState<J> {
    /// A worker thread's main loop.
    fn work_until_closed(&mut self, shared: &PoolShared<J>) {
        loop {
            // The count is read before the queues, so a round that begins after the queues were found empty still
            // wakes this worker.
            let seen = shared.wake_count.load(Ordering::Acquire);
            if shared.closing.load(Ordering::Acquire) {
                return;
            }
            self.work(shared);
            wait_until(&shared.results, &shared.woken, || {
                shared.wake_count.load(Ordering::Acquire) != seen
            });
        }
    }

    /// Runs jobs until none is left to take, then hands them in.
    fn work(&mut self, shared: &PoolShared<J>) {
        while let Some((position, mut job)) = shared.queues.take(&self.local) {
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| job.run())) {
                lock(&shared.results).panic = Some(panic);
            }
            self.done.push((position, job));
        }
        let count = self.done.len();
        if count > 0 {
            let mut results = lock(&shared.results);
            results.jobs.append(&mut self.done);
            if shared.unfinished.fetch_sub(count, Ordering::AcqRel) == count {
                shared.finished.notify_one();
            }
        }
    }
}

impl<J: Job> Drop for Pool<J> {
    fn drop(&mut self) {
        self.shared.closing.store(true, Ordering::Release);
        self.shared.wake_workers();
        for worker in self.workers.drain(..) {
            // Workers catch their jobs' panics, so there is nothing to learn from the result.
            let _ = worker.join();
        }
    }
}

impl<J: Job> fmt::Debug for Pool<J> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pool").field("threads", &self.threads()).finish()
    }
}
