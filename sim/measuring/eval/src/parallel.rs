//! Runs jobs on many threads, and hands on their results in order and in bounded memory.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::Error;

/// The most threads that a job may ask for.
pub const MOST_THREADS: usize = 1024;
/// How far each thread may run ahead of the oldest unfinished job.
const LEAD_PER_THREAD: usize = 8;

/// The threads to use when the user names no number.
pub fn default_threads() -> usize {
    std::thread::available_parallelism().map_or(1, |count| count.get().min(MOST_THREADS))
}

struct Queue<Jobs, Output, Sink> {
    jobs: Jobs,
    sink: Sink,
    taken: usize,
    delivered: usize,
    finished: BTreeMap<usize, Result<Output, Error>>,
    failure: Option<Error>,
    is_stopped: bool,
}

/// Gives each thread the state that `start` makes, shares the jobs among them, and passes each
/// result to `sink` in the order of the jobs. The error returned is that of the earliest job to
/// fail, at any thread count.
pub fn map_in_order<Job, State, Output: Send>(
    threads: usize,
    jobs: impl Iterator<Item = Job> + Send,
    start: impl Fn() -> Result<State, Error> + Sync,
    work: impl Fn(&mut State, Job) -> Result<Output, Error> + Sync,
    sink: impl FnMut(Output) -> Result<(), Error> + Send,
) -> Result<(), Error> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(|cause| {
        Error::Machine(format!(
            "cannot start {threads} threads: {cause}. Give fewer with --threads"
        ))
    })?;
    let queue = Mutex::new(Queue {
        jobs: jobs.fuse(),
        sink,
        taken: 0,
        delivered: 0,
        finished: BTreeMap::new(),
        failure: None,
        is_stopped: false,
    });
    let has_room = Condvar::new();
    pool.broadcast(|_| {
        // Without this, a panic in one thread would leave the others waiting for its result.
        let _alarm = OnDrop(|| {
            lock(&queue).is_stopped |= std::thread::panicking();
            has_room.notify_all();
        });
        let mut state = None;
        loop {
            let is_ahead = |queue: &mut Queue<_, _, _>| {
                !queue.is_stopped && queue.taken >= queue.delivered + threads * LEAD_PER_THREAD
            };
            let waited = has_room.wait_while(lock(&queue), is_ahead);
            let mut held = waited.unwrap_or_else(PoisonError::into_inner);
            let Some(job) = (!held.is_stopped).then(|| held.jobs.next()).flatten() else { return };
            let place = held.taken;
            held.taken += 1;
            drop(held);

            let result = match state.get_or_insert_with(&start) {
                Ok(state) => work(state, job),
                Err(error) => Err(error.clone()),
            };
            lock(&queue).deliver(place, result);
            has_room.notify_all();
        }
    });
    lock(&queue).failure.take().map_or(Ok(()), Err)
}

impl<Jobs, Output, Sink: FnMut(Output) -> Result<(), Error>> Queue<Jobs, Output, Sink> {
    fn deliver(&mut self, place: usize, result: Result<Output, Error>) {
        self.finished.insert(place, result);
        while !self.is_stopped
            && let Some(result) = self.finished.remove(&self.delivered)
        {
            self.delivered += 1;
            self.failure = result.and_then(&mut self.sink).err();
            self.is_stopped = self.failure.is_some();
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct OnDrop<F: FnMut()>(F);

impl<F: FnMut()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}
