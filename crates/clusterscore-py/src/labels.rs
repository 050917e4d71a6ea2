//! Labels against the truth: `evaluate`, `explain`, `compare` and `report`.

use std::path::PathBuf;

use clusterscore::analysis::{ExplainOptions, ItemScores};
use clusterscore::internal::Space;
use clusterscore::{Aligned, Labels, Side, Tally};
use clusterscore_report::views::{Compared, Explained};
use clusterscore_report::{Format, Report, ReportOptions, Style};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

use crate::clusterings::Sides;
use crate::columns::column;
use crate::options::Options;
use crate::points::Matrix;
use crate::results::{Fields, Shown, fields};
use crate::work::{UNKNOWN, raised, reword_notes, run};

/// Two sequences that are paired by position.
#[pyfunction]
pub fn evaluate<'py>(
    truth: &Bound<'py, PyAny>,
    pred: &Bound<'py, PyAny>,
    reader: &Bound<'py, PyAny>,
    options: &Options,
) -> PyResult<Fields<'py>> {
    let (truth, pred) =
        (column(truth, Side::Truth.name(), reader)?, column(pred, Side::Pred.name(), reader)?);
    let evaluation = run(reader.py(), options.size(truth.len()), options.threads, || {
        crate::tally::table(Tally::new(truth.as_ref(), pred.as_ref())?, options.inner.rules)?
            .evaluate(&options.inner)
    })?;
    fields(reader.py(), evaluation)
}

#[pyfunction]
pub fn evaluate_aligned<'py>(py: Python<'py>, sides: Sides, options: &Options) -> PyResult<Fields<'py>> {
    let (size, threads, options) = (options.size(sides.size()), options.threads, &options.inner);
    fields(py, run(py, size, threads, || sides.align(options.rules)?.evaluate(0, options))?)
}

/// How many faults to list, their ranking, and any metadata with its reader.
type Listing<'py> = (usize, String, Option<Bound<'py, PyAny>>, Bound<'py, PyAny>);

fn listed((top, rank, by, reader): Listing<'_>) -> PyResult<ExplainOptions> {
    let by = by.map(|by| column(&by, "the metadata", &reader)).transpose()?;
    let by = by.map(|by| reader.py().detach(|| Labels::new(by.as_ref())));
    Ok(ExplainOptions { top, rank: rank.parse().map_err(raised)?, by, ..ExplainOptions::default() })
}

/// Each item's false pairs, missed pairs, precision and recall in turn; NaN for those left out.
fn item_table(scores: &ItemScores<'_>) -> Vec<f64> {
    let mut table = vec![[f64::NAN; 4]; scores.items()];
    clusterscore::parallel::fill(&mut table, 1 << 14, |start, rows| {
        for (row, score) in
            rows.iter_mut().zip(start..).filter_map(|(row, item)| Some((row, scores.get(item)?)))
        {
            *row = [score.false_pairs as f64, score.missed_pairs as f64, score.precision, score.recall];
        }
    });
    table.into_flattened()
}

fn names(aligned: &Aligned) -> Vec<String> {
    (0..aligned.predictions()).map(|index| aligned.name(index).into()).collect()
}

#[pyfunction]
pub fn explain<'py>(
    py: Python<'py>,
    sides: Sides,
    options: &Options,
    listing: Listing<'py>,
    per_item: bool,
) -> PyResult<(Shown, Option<Bound<'py, PyArray1<f64>>>)> {
    let (size, threads, options, listed) =
        (options.size(sides.size()), options.threads, &options.inner, listed(listing)?);
    let (shown, items) = run(py, size, threads, || {
        let aligned = sides.align(options.rules)?;
        let mut explanation = aligned.explain(0, options, &listed)?;
        reword_notes(&mut explanation.evaluation.notes);
        let view = Explained { name: aligned.name(0).into(), explanation, inputs: Vec::new() };
        let items = per_item.then(|| aligned.item_scores(0)).transpose()?;
        Ok((Shown::new(&view, None, Style::default())?, items.as_ref().map(item_table)))
    })?;
    Ok((shown, items.map(|items| items.into_pyarray(py))))
}

#[pyfunction]
pub fn compare(py: Python<'_>, sides: Sides, options: &Options, top: usize) -> PyResult<Shown> {
    run(py, UNKNOWN, options.threads, || {
        let aligned = sides.align(options.inner.rules)?;
        let mut comparison = aligned.compare(0, 1, &options.inner, top)?;
        comparison.evaluations.iter_mut().for_each(|evaluation| reword_notes(&mut evaluation.notes));
        let view =
            Compared { names: [0, 1].map(|run| aligned.name(run).into()), comparison, inputs: Vec::new() };
        Shown::new(&view, None, Style::default())
    })
}

#[pyfunction]
pub fn report(
    py: Python<'_>,
    sides: Sides,
    options: &Options,
    listing: Listing<'_>,
    features: Option<Matrix>,
    distance: &str,
    images: Option<PathBuf>,
) -> PyResult<Shown> {
    let explain = listed(listing)?;
    run(py, UNKNOWN, options.threads, || {
        let (aligned, distance) = (sides.align(options.inner.rules)?, distance.parse()?);
        let features = features.as_ref().map(|matrix| matrix.features(aligned.items())).transpose()?;
        let space = features.as_ref().map(|found| Space::new(&found.points, distance)).transpose()?;
        let (options, point_ids) =
            (options.inner.clone(), features.as_ref().and_then(|found| found.ids.clone()));
        let settings = ReportOptions { options, explain, space: space.as_ref(), point_ids, images };
        let report = Report::new(&aligned, &names(&aligned), Vec::new(), &settings)?;
        Shown::new(&report, Some(Format::Html), Style::default())
    })
}
