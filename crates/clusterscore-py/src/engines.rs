//! The rules and the formulas, for tables that Spark or Dask groups.

use clusterscore::Side;
use clusterscore::building::{CellKind, Census, Summary};
use pyo3::prelude::*;

use crate::options::Options;
use crate::results::{Fields, fields};
use crate::work::{UNKNOWN, raised, run};

fn census([items, missing, noise, ones]: [u64; 4]) -> Census {
    Census::of_counts(items, missing, noise, ones)
}

#[pyfunction]
pub fn needs_cells(options: &Options) -> PyResult<bool> {
    Summary::needs_cells(&options.inner).map_err(raised)
}

/// What becomes of the missing labels and of -1 on one side.
#[pyfunction]
pub fn fates(options: &Options, side: usize, counts: [u64; 4], examples: &str) -> PyResult<[String; 2]> {
    let fates =
        census(counts).fates(options.inner.rules, Side::BOTH[side.min(1)], examples).map_err(raised)?;
    Ok(fates.map(|fate| fate.to_string()))
}

#[pyfunction]
pub fn evaluate_summary<'py>(
    py: Python<'py>,
    options: &Options,
    kinds: Vec<[u64; 4]>,
    in_majority: [u64; 2],
    counts: [[u64; 4]; 2],
) -> PyResult<Fields<'py>> {
    let kind = |[count, class_size, cluster_size, cells]: [u64; 4]| CellKind {
        count,
        class_size,
        cluster_size,
        cells,
    };
    let summary =
        Summary { kinds: kinds.into_iter().map(kind).collect(), in_majority, census: counts.map(census) };
    fields(py, run(py, UNKNOWN, options.threads, || summary.evaluate(&options.inner))?)
}
