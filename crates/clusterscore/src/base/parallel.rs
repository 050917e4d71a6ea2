//! Spreading tasks over the current job's threads.

use std::ops::Range;
use std::sync::{Mutex, OnceLock, PoisonError};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::job;

/// A pool's threads do not survive `fork`, so each pool records its process. The list only grows, so
/// there is no lock for a child to inherit while it is held.
struct Pool {
    process: u32,
    threads: usize,
    pool: Option<ThreadPool>,
    next: OnceLock<Box<Pool>>,
}

/// `None` if the system refuses to start threads.
fn pool(threads: usize) -> Option<&'static ThreadPool> {
    static FIRST: OnceLock<Box<Pool>> = OnceLock::new();
    let process = std::process::id();
    let mut link = &FIRST;
    loop {
        match link.get() {
            Some(entry) if entry.process == process && entry.threads == threads => {
                return entry.pool.as_ref();
            }
            Some(entry) => link = &entry.next,
            None => {
                let pool = ThreadPoolBuilder::new().num_threads(threads).build().ok();
                // If another thread got there first, the next turn looks at its entry.
                let _ = link.set(Box::new(Pool { process, threads, pool, next: OnceLock::new() }));
            }
        }
    }
}

fn run_on_threads(workers: usize, worker: &(dyn Fn() + Sync)) {
    let Some(pool) = pool(job::threads()) else { return worker() };
    let job = job::current();
    let enter = || job::enter(job.clone(), worker);
    pool.scope(|scope| {
        for _ in 1..workers {
            scope.spawn(|_| enter());
        }
        enter();
    });
}

/// Does every task, giving each thread its own state, and returns the states in no fixed order.
pub fn fold<T, S: Send>(
    tasks: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator + Send>,
    new_state: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, T) + Sync,
) -> Vec<S> {
    let tasks = tasks.into_iter();
    let workers = if tasks.len() > 1 { tasks.len().min(job::threads()) } else { 1 };
    let queue = Mutex::new(tasks);
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = || {
        let mut state = new_state();
        while let Some(task) = next() {
            job::checkpoint();
            work(&mut state, task);
        }
        state
    };
    if workers == 1 {
        return vec![drain()];
    }
    let states = Mutex::new(Vec::with_capacity(workers));
    run_on_threads(workers, &|| {
        let state = drain();
        states.lock().unwrap_or_else(PoisonError::into_inner).push(state);
    });
    states.into_inner().unwrap_or_else(PoisonError::into_inner)
}

/// Does every task, with scratch space for each thread, and returns the results in the tasks' order.
pub fn map_with<T, S: Send, R: Send>(
    tasks: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator + Send>,
    new_scratch: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, T) -> R + Sync,
) -> Vec<R> {
    let tasks = tasks.into_iter();
    if tasks.len() == 1 {
        return tasks.map(|task| work(&mut new_scratch(), task)).collect();
    }
    let mut results: Vec<Option<R>> = (0..tasks.len()).map(|_| None).collect();
    fold(tasks.zip(&mut results), new_scratch, |scratch, (task, result)| *result = Some(work(scratch, task)));
    results.into_iter().flatten().collect()
}

/// Does every task and returns the results in the tasks' order.
pub fn map<T, R: Send>(
    tasks: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator + Send>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    map_with(tasks, || (), |(), task| work(task))
}

/// Does every task.
pub fn each<T>(
    tasks: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator + Send>,
    work: impl Fn(T) + Sync,
) {
    map(tasks, work);
}

/// Fills `values` a piece at a time; `work` gets the piece's offset.
pub fn fill<T: Send>(values: &mut [T], piece: usize, work: impl Fn(usize, &mut [T]) + Sync) {
    each(values.chunks_mut(piece).enumerate(), |(index, values)| work(index * piece, values));
}

/// Cuts `range` into pieces of `size`.
pub fn pieces(
    range: Range<usize>,
    size: usize,
) -> impl ExactSizeIterator<Item = Range<usize>> + Send + Clone {
    let end = range.end;
    let size = size.max(1);
    range.step_by(size).map(move |start| start..end.min(start + size))
}

/// Cuts `0..len` into one piece a thread, or fewer so that each has at least `least` entries.
pub fn shares(len: usize, least: usize) -> impl ExactSizeIterator<Item = Range<usize>> + Send + Clone {
    let count = if len < 2 * least { 1 } else { job::threads().min(len / least) };
    pieces(0..len, len.div_ceil(count))
}

/// Sorts on all threads.
pub fn sort<T: Ord + Send>(values: &mut [T]) {
    sort_by(values, T::cmp);
}

/// Sorts on all threads, in any `order`.
pub fn sort_by<T: Send>(values: &mut [T], order: impl Fn(&T, &T) -> std::cmp::Ordering + Send + Sync) {
    use rayon::slice::ParallelSliceMut;
    if values.len() > 1 << 15
        && job::threads() > 1
        && let Some(pool) = pool(job::threads())
    {
        pool.install(|| values.par_sort_unstable_by(order));
    } else {
        values.sort_unstable_by(order);
    }
}

/// Asks for the memory of `values[index]` ahead of its use. An index past the end is harmless.
#[inline(always)]
pub(crate) fn prefetch<T>(values: &[T], index: usize) {
    prefetch_at(values.as_ptr().wrapping_add(index));
}

/// Asks for the memory at any address.
#[inline(always)]
pub(crate) fn prefetch_at<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint that never faults, and every x86-64 processor has SSE.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
