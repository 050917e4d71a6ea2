//! Running library calls from Python: the interpreter lock, Ctrl-C and progress.

use std::io;

use clusterscore::{Job, Result};
use clusterscore_cli::Meter;
use indicatif::{ProgressDrawTarget, TermLike};
use pyo3::prelude::*;

use crate::errors::raised;

/// Less work than this, in items, is over before releasing the lock would pay.
const BRIEF: usize = 1 << 12;
/// Less work than this is over before anyone would interrupt it.
const SHORT: usize = 1 << 18;
/// The size of work that is not known before it starts.
pub const UNKNOWN: usize = usize::MAX;

/// Python's `sys.stderr`, which a notebook shows too. It can only redraw one line.
#[derive(Debug)]
struct StandardError;

impl TermLike for StandardError {
    fn width(&self) -> u16 {
        80
    }

    fn move_cursor_up(&self, _: usize) -> io::Result<()> {
        Ok(())
    }

    fn move_cursor_down(&self, _: usize) -> io::Result<()> {
        Ok(())
    }

    fn move_cursor_right(&self, _: usize) -> io::Result<()> {
        Ok(())
    }

    fn move_cursor_left(&self, _: usize) -> io::Result<()> {
        Ok(())
    }

    fn write_line(&self, text: &str) -> io::Result<()> {
        self.write_str(&format!("{text}\n"))
    }

    fn write_str(&self, text: &str) -> io::Result<()> {
        let show =
            |py: Python<'_>| py.import("clusterscore._console")?.call_method1("show", (text,)).map(drop);
        Python::attach(|py| show(py).inspect_err(|error| INTERRUPTION.set(Some(error.clone_ref(py))))).ok();
        Ok(())
    }

    fn clear_line(&self) -> io::Result<()> {
        self.write_str(&format!("\r{:80}\r", ""))
    }

    fn flush(&self) -> io::Result<()> {
        Ok(())
    }
}

thread_local! {
    /// Ctrl-C can arrive while Python code draws the bar.
    static INTERRUPTION: std::cell::Cell<Option<PyErr>> = const { std::cell::Cell::new(None) };
}

/// Does `work`, which is about as long as counting `size` items, on `threads` threads (0 for all).
pub fn run<T: Send>(
    py: Python<'_>,
    size: usize,
    threads: usize,
    work: impl FnOnce() -> Result<T> + Send,
) -> PyResult<T> {
    if size < BRIEF && threads == 0 {
        return work().map_err(raised);
    }
    let job = Job::new(threads);
    if size < SHORT {
        return py.detach(|| job.run(work)).map_err(raised);
    }
    let result = py.detach(|| {
        let mut meter = Meter::new(ProgressDrawTarget::term_like(Box::new(StandardError)));
        job.watch(work, |progress| {
            meter.show(progress);
            if let Some(error) = INTERRUPTION.take().or_else(|| Python::attach(|py| py.check_signals()).err())
            {
                INTERRUPTION.set(Some(error));
                job.cancel();
            }
        })
    });
    INTERRUPTION.take().map_or_else(|| result.map_err(raised), Err)
}
