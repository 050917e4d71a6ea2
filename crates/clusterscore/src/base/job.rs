//! The thread count, progress and cancellation of one piece of work.
//!
//! The current job is a thread-local that [`parallel`](super::parallel) hands on to its workers, so no
//! function needs a parameter for it. Cancelling unwinds from the next [`checkpoint`] to [`Job::run`].

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, mpsc};
use std::time::Duration;

use super::error::{Cause, ErrorKind, Result};

/// Runs library calls on a chosen number of threads, and lets another thread watch or cancel them.
///
/// ```
/// let scores = clusterscore::Job::new(1).run(|| clusterscore::evaluate(&[0, 0, 1], &[5, 5, 7]))?;
/// assert_eq!(scores["ari"], 1.0);
/// # Ok::<(), clusterscore::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Job(Arc<State>);

#[derive(Debug, Default)]
struct State {
    threads: usize,
    cancelled: AtomicBool,
    stage: Mutex<&'static str>,
    done: AtomicU64,
    total: AtomicU64,
}

/// How far the current stage of a [`Job`] has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What is being done; empty before the first stage.
    pub stage: &'static str,
    /// Steps finished.
    pub done: u64,
    /// Steps in all, or 0 if that is not known.
    pub total: u64,
}

#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
struct Cancelled;

impl Cause for Cancelled {
    fn kind(&self) -> ErrorKind {
        ErrorKind::Cancelled
    }
}

thread_local! {
    static CURRENT: RefCell<Option<Job>> = const { RefCell::new(None) };
    static ALONE: Cell<bool> = const { Cell::new(false) };
}

impl Job {
    /// A job on `threads` threads; 0 means one for each core.
    pub fn new(threads: usize) -> Self {
        Self(Arc::new(State { threads, ..State::default() }))
    }

    /// Does `work` on this thread as part of this job.
    pub fn run<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        match catch_unwind(AssertUnwindSafe(|| enter(Some(self.clone()), work))) {
            Ok(result) => result,
            Err(cause) if cause.is::<Cancelled>() => Err(Cancelled.into()),
            Err(cause) => resume_unwind(cause),
        }
    }

    /// Does `work` on another thread, while this one calls `tick` ten times a second.
    pub fn watch<T: Send>(
        &self,
        work: impl FnOnce() -> Result<T> + Send,
        mut tick: impl FnMut(Progress),
    ) -> Result<T> {
        let (alive, ended) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            let worker = scope.spawn(move || {
                let _alive = alive;
                self.run(work)
            });
            while ended.recv_timeout(Duration::from_millis(100)) == Err(mpsc::RecvTimeoutError::Timeout) {
                tick(self.progress());
            }
            worker.join().unwrap_or_else(|cause| resume_unwind(cause))
        })
    }

    /// Makes the work end soon, with [`ErrorKind::Cancelled`]. This needs `panic = "unwind"`.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    /// How far the work has come.
    pub fn progress(&self) -> Progress {
        let stage = *self.0.stage.lock().unwrap_or_else(PoisonError::into_inner);
        Progress { stage, done: self.0.done.load(Relaxed), total: self.0.total.load(Relaxed) }
    }
}

pub(crate) fn current() -> Option<Job> {
    CURRENT.with_borrow(Clone::clone)
}

pub(crate) fn enter<T>(job: Option<Job>, work: impl FnOnce() -> T) -> T {
    struct Restore(Option<Job>);
    impl Drop for Restore {
        fn drop(&mut self) {
            CURRENT.set(self.0.take());
        }
    }
    let _restore = Restore(CURRENT.replace(job));
    work()
}

fn with_state<T>(read: impl FnOnce(&State) -> T) -> Option<T> {
    CURRENT.with_borrow(|job| job.as_ref().map(|job| read(&job.0)))
}

/// The number of threads that the current job may use.
pub fn threads() -> usize {
    const MOST: usize = 1024;
    static CORES: OnceLock<usize> = OnceLock::new();
    if ALONE.get() {
        return 1;
    }
    match with_state(|state| state.threads) {
        Some(threads @ 1..) => threads.min(MOST),
        _ => *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from)),
    }
}

/// Does `work` without the help of other threads, which have their own shares.
pub fn alone<T>(work: impl FnOnce() -> T) -> T {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            ALONE.set(self.0);
        }
    }
    let _restore = Restore(ALONE.replace(true));
    work()
}

/// Leaves the current job if it was cancelled. Long loops call this.
pub fn checkpoint() {
    if with_state(|state| state.cancelled.load(Relaxed)) == Some(true) {
        resume_unwind(Box::new(Cancelled));
    }
}

/// Starts a stage of `total` steps.
pub fn begin(stage: &'static str, total: u64) {
    with_state(|state| {
        *state.stage.lock().unwrap_or_else(PoisonError::into_inner) = stage;
        state.done.store(0, Relaxed);
        state.total.store(total, Relaxed);
    });
}

/// Counts finished steps of the current stage.
pub fn advance(steps: u64) {
    with_state(|state| state.done.fetch_add(steps, Relaxed));
    checkpoint();
}
