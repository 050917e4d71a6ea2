//! The rules and the formulas, for tables that Spark or Dask groups.

use clusterscore::building::{CellKind, Census, Fates, GroupedCells, Presence, Summary, count_of};
use clusterscore::{Note, Side, Sides};
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::columns::column;
use crate::errors::raised;
use crate::options::Options;
use crate::scores::{Fields, fields};
use crate::wording::Keywords;
use crate::work::{UNKNOWN, run};

/// `_engines.Census`.
#[derive(Clone, Copy, FromPyObject)]
pub struct Counts {
    items: u64,
    missing: u64,
    noise: u64,
    ones: u64,
}

impl Counts {
    fn census(self) -> Census {
        Census::of_counts(self.items, self.missing, self.noise, self.ones)
    }
}

#[pyfunction]
pub fn needs_cells(options: &Options) -> PyResult<bool> {
    Summary::needs_cells(&options.scoring).map_err(raised)
}

/// The labels that the user named as noise, for the truth and for the prediction.
#[pyfunction]
pub fn noise_labels(options: &Options) -> [Vec<&'static str>; 2] {
    Side::BOTH.map(|side| options.scoring.rules.noise_labels_of(side).collect())
}

/// `_engines.Presence`.
#[derive(FromPyObject)]
pub struct Found {
    labels: Vec<String>,
    least_integer: Option<i64>,
}

/// The labels that count as -1 on each side, and the notes on that.
#[pyfunction]
pub fn noise_aliases(
    options: &Options,
    truth: Found,
    pred: Found,
) -> PyResult<(Vec<Vec<&'static str>>, Vec<String>)> {
    let rules = options.scoring.rules;
    let found = Sides { truth, pred };
    let presence = |side| {
        let Found { labels, least_integer } = &found[side];
        let present = rules.noise_labels_of(side).filter(|label| labels.iter().any(|other| other == label));
        (side, Presence { labels: present.collect(), least_integer: *least_integer })
    };
    let mut notes = Vec::new();
    let aliases = rules.noise_aliases(&Side::BOTH.map(presence), &mut notes).map_err(raised)?;
    Ok((aliases, notes.iter().map(|note| note.worded(&Keywords)).collect()))
}

/// Refuses a value that is not a number of items.
#[pyfunction]
pub fn check_count(value: &Bound<'_, PyAny>, reader: &Bound<'_, PyAny>) -> PyResult<()> {
    let counts = column(PyList::new(value.py(), [value])?.as_any(), "the counts", reader)?;
    count_of(counts.label(0)).map(drop).map_err(|error| raised(error.at("the counts")))
}

/// What becomes of the missing labels and of -1 on one side. For a refusal, `examples` is called to name some items.
#[pyfunction]
pub fn fates(
    options: &Options,
    is_truth: bool,
    counts: Counts,
    examples: &Bound<'_, PyAny>,
) -> PyResult<(String, String)> {
    let side = if is_truth { Side::Truth } else { Side::Pred };
    let mut failure = None;
    let describe = || {
        let found = examples.call0().and_then(|text| text.extract::<String>());
        found.map_err(|error| failure = Some(error)).unwrap_or_default()
    };
    match Fates::new(options.scoring.rules, side, counts.census(), describe) {
        Ok(fates) => Ok((fates.missing.to_string(), fates.noise.to_string())),
        Err(refusal) => Err(failure.unwrap_or_else(|| raised(refusal))),
    }
}

/// Each of `rows` holds `_engines.KIND` and then `_engines.SUMS`.
fn grouped_cells(rows: Vec<[u64; 6]>) -> GroupedCells {
    let mut grouped = GroupedCells::default();
    for [count, class_size, cluster_size, cells, in_class_majority, in_cluster_majority] in rows {
        grouped.kinds.push(CellKind { count, class_size, cluster_size, cells });
        grouped.in_majority.truth += in_class_majority;
        grouped.in_majority.pred += in_cluster_majority;
    }
    grouped
}

/// `clustered` has the rows without the prediction's noise, where some of that is scored.
#[pyfunction]
pub fn evaluate_summary<'py>(
    py: Python<'py>,
    options: &Options,
    rows: Vec<[u64; 6]>,
    clustered: Option<Vec<[u64; 6]>>,
    truth: Counts,
    pred: Counts,
    notes: Vec<String>,
) -> PyResult<Fields<'py>> {
    let summary = Summary {
        all: grouped_cells(rows),
        clustered: clustered.map(grouped_cells),
        census: Sides { truth, pred }.map(Counts::census),
        notes: notes.into_iter().map(Note::Text).collect(),
    };
    fields(py, &run(py, UNKNOWN, options.threads, || summary.evaluate(&options.scoring))?, options)
}
