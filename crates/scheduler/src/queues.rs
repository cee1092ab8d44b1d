//! Where a round's jobs wait. loom cannot see inside crossbeam's deques, so it gets a locked queue.

pub(crate) use imp::{LocalQueue, Queues};

#[cfg(not(loom))]
mod imp {
    use crossbeam_deque::{Injector, Steal, Stealer, Worker};

    /// One thread's own deque.
    pub(crate) type LocalQueue<T> = Worker<T>;

    pub(crate) struct Queues<T> {
        fresh: Injector<T>,
        others: Vec<Stealer<T>>,
    }

    impl<T> Queues<T> {
        pub(crate) fn new(threads: usize) -> (Self, Vec<LocalQueue<T>>) {
            let locals: Vec<_> = (0..threads).map(|_| Worker::new_fifo()).collect();
            let others = locals.iter().map(Worker::stealer).collect();
            (Self { fresh: Injector::new(), others }, locals)
        }

        pub(crate) fn push(&self, item: T) {
            self.fresh.push(item);
        }

        /// An item from this thread's deque, else from the fresh ones, else from another thread's.
        pub(crate) fn take(&self, local: &LocalQueue<T>) -> Option<T> {
            local.pop().or_else(|| {
                loop {
                    let stolen = self
                        .fresh
                        .steal_batch_and_pop(local)
                        .or_else(|| self.others.iter().map(Stealer::steal).collect());
                    if !matches!(stolen, Steal::Retry) {
                        return stolen.success();
                    }
                }
            })
        }
    }
}

#[cfg(loom)]
mod imp {
    use std::collections::VecDeque;
    use std::marker::PhantomData;

    use crate::sync::{Mutex, lock};

    pub(crate) type LocalQueue<T> = PhantomData<T>;

    pub(crate) struct Queues<T>(Mutex<VecDeque<T>>);

    impl<T> Queues<T> {
        pub(crate) fn new(threads: usize) -> (Self, Vec<LocalQueue<T>>) {
            (Self(Mutex::new(VecDeque::new())), vec![PhantomData; threads])
        }

        pub(crate) fn push(&self, item: T) {
            lock(&self.0).push_back(item);
        }

        pub(crate) fn take(&self, _: &LocalQueue<T>) -> Option<T> {
            lock(&self.0).pop_front()
        }
    }
}
