//! The private native module of the Python package. `python/clusterscore` is its public face.

mod arrays;
mod clusterings;
mod columns;
mod diarization;
mod engines;
mod labels;
mod options;
mod points;
mod results;
mod sweep;
mod tally;
mod wording;
mod work;

use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs the command, and returns its exit status.
#[pyfunction]
fn run_command(py: Python<'_>, words: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| clusterscore_cli::run(words))
}

#[pyfunction]
fn save(py: Python<'_>, path: std::path::PathBuf, text: &str) -> PyResult<()> {
    py.detach(|| clusterscore_cli::save(&path, text.as_bytes())).map_err(work::raised)
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        diarization::diarization,
        engines::{evaluate_summary, fates, needs_cells},
        labels::{compare, evaluate, evaluate_aligned, explain, report},
        options::Options,
        points::{column_role, internal, silhouettes_of_block},
        results::{catalogue, render_scores},
        run_command, save,
        sweep::{components_at, sweep},
        tally::Tally,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const NOISE_PATTERN: &str = clusterscore::building::spelling::NOISE_PATTERN;
    #[pymodule_export]
    const PLUS_ONE_SPELLINGS: [&str; 2] = clusterscore::building::spelling::PLUS_ONE_SPELLINGS;
}
