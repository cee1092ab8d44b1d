use std::any::Any;
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::{fmt, io};

use crate::queues::{Local, Queues};
use crate::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use crate::sync::{Arc, Condvar, Mutex, lock, thread, wait_until};

/// Runs rounds of jobs on several threads, and hands them back in the order given.
///
/// A job owns all that it changes, so the pool needs no `unsafe`, and which thread ran what cannot
/// show in the result. The calling thread works too. It waits for jobs, never for workers, so a
/// worker that is slow to wake delays nothing.
pub struct Pool<J: Job> {
    shared: Arc<Shared<J>>,
    caller: Hand<J>,
    workers: Vec<thread::JoinHandle<()>>,
}

/// A piece of work that owns its input and keeps its output.
pub trait Job: Send + 'static {
    /// Does the work.
    fn run(&mut self);
}

/// A job with its position in the round.
type Numbered<J> = (usize, J);

struct Shared<J> {
    queues: Queues<Numbered<J>>,
    /// Goes up to send the workers to look at the queues, or at `closing`.
    bell: AtomicUsize,
    closing: AtomicBool,
    /// Jobs of this round that are not yet in `tray`.
    unfinished: AtomicUsize,
    tray: Mutex<Tray<J>>,
    rung: Condvar,
    finished: Condvar,
}

/// Where finished jobs wait for the caller.
struct Tray<J> {
    jobs: Vec<Numbered<J>>,
    panic: Option<Box<dyn Any + Send>>,
}

/// What one thread works with.
struct Hand<J> {
    local: Local<Numbered<J>>,
    done: Vec<Numbered<J>>,
}

impl<J: Job> Pool<J> {
    /// A pool with no thread but the caller's.
    pub fn inline() -> Self {
        Self::unstaffed(NonZeroUsize::MIN).0
    }

    /// A pool of `threads`, of which the caller's is one.
    pub fn new(threads: NonZeroUsize) -> io::Result<Self> {
        let (mut pool, hands) = Self::unstaffed(threads);
        for mut hand in hands {
            let shared = Arc::clone(&pool.shared);
            let named = thread::Builder::new().name("townsfolk".to_owned());
            pool.workers.push(named.spawn(move || hand.serve(&shared))?);
        }
        Ok(pool)
    }

    fn unstaffed(threads: NonZeroUsize) -> (Self, Vec<Hand<J>>) {
        let (queues, locals) = Queues::new(threads.get());
        let mut hands: Vec<_> =
            locals.into_iter().map(|local| Hand { local, done: Vec::new() }).collect();
        let shared = Arc::new(Shared {
            queues,
            bell: AtomicUsize::new(0),
            closing: AtomicBool::new(false),
            unfinished: AtomicUsize::new(0),
            tray: Mutex::new(Tray { jobs: Vec::new(), panic: None }),
            rung: Condvar::new(),
            finished: Condvar::new(),
        });
        (Self { shared, caller: hands.swap_remove(0), workers: Vec::new() }, hands)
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
        shared.ring();

        self.caller.work(shared);
        wait_until(&shared.tray, &shared.finished, || {
            shared.unfinished.load(Ordering::Acquire) == 0
        });

        let mut tray = lock(&shared.tray);
        tray.jobs.sort_unstable_by_key(|(position, _)| *position);
        jobs.extend(tray.jobs.drain(..).map(|(_, job)| job));
        if let Some(panic) = tray.panic.take() {
            drop(tray);
            resume_unwind(panic);
        }
    }
}

impl<J> Shared<J> {
    fn ring(&self) {
        // Under the lock, so that no worker is between its last look at the bell and its sleep.
        let tray = lock(&self.tray);
        self.bell.fetch_add(1, Ordering::Release);
        drop(tray);
        self.rung.notify_all();
    }
}

impl<J: Job> Hand<J> {
    /// A worker's whole life.
    fn serve(&mut self, shared: &Shared<J>) {
        loop {
            // Read before the queues are, so a round that begins after that look is not slept through.
            let heard = shared.bell.load(Ordering::Acquire);
            if shared.closing.load(Ordering::Acquire) {
                return;
            }
            self.work(shared);
            wait_until(&shared.tray, &shared.rung, || shared.bell.load(Ordering::Acquire) != heard);
        }
    }

    /// Runs jobs until none is left to take, then hands them in.
    fn work(&mut self, shared: &Shared<J>) {
        while let Some((position, mut job)) = shared.queues.take(&self.local) {
            if let Err(panic) = catch_unwind(AssertUnwindSafe(|| job.run())) {
                lock(&shared.tray).panic = Some(panic);
            }
            self.done.push((position, job));
        }
        let count = self.done.len();
        if count > 0 {
            let mut tray = lock(&shared.tray);
            tray.jobs.append(&mut self.done);
            if shared.unfinished.fetch_sub(count, Ordering::AcqRel) == count {
                shared.finished.notify_one();
            }
        }
    }
}

impl<J: Job> Drop for Pool<J> {
    fn drop(&mut self) {
        self.shared.closing.store(true, Ordering::Release);
        self.shared.ring();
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
