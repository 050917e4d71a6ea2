//! The private native module of the Python package. `python/clusterscore` is its public face.

mod arrays;
mod clusterings;
mod columns;
mod data;
mod diarization;
mod engines;
mod errors;
mod labels;
mod options;
mod originals;
mod points;
mod reading;
mod scores;
mod sweep;
mod tally;
mod views;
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
    py.detach(|| clusterscore_cli::save(&path, text.as_bytes())).map_err(errors::raised)
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        diarization::diarization,
        engines::{check_count, evaluate_summary, fates, needs_cells, noise_aliases, noise_labels},
        labels::{compare, evaluate, evaluate_aligned, evaluate_values, explain, report},
        options::Options,
        originals::FirstRows,
        points::{internal, names_coordinate, names_point_ids, silhouettes_of_block},
        reading::ReadOptions,
        run_command, save,
        scores::failures,
        scores::render_scores,
        sweep::{components_at, sweep},
        tally::Tally,
        views::{View, catalogue},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const NOISE_PATTERN: &str = clusterscore::building::spelling::NOISE_PATTERN;
    #[pymodule_export]
    const PLUS_ONE_SPELLINGS: [&str; 2] = clusterscore::building::spelling::PLUS_ONE_SPELLINGS;
}
