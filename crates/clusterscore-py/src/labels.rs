//! Labels against the truth: `evaluate`, `explain`, `compare` and `report`.

use std::path::PathBuf;

use clusterscore::analysis::{Comparison, ExplainOptions, ItemScores, ReportOptions};
use clusterscore::building::parallel;
use clusterscore::{Evaluation, Labels, Note, Side, Tally};
use clusterscore_report::ReportView;
use clusterscore_report::views::{ComparisonView, ExplanationView};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::clusterings::Clusterings;
use crate::columns::column;
use crate::data::Data;
use crate::errors::raised;
use crate::options::Options;
use crate::points::Matrix;
use crate::scores::{Fields, fields, values};
use crate::tally::table;
use crate::views::View;
use crate::work::{UNKNOWN, run};

/// The scores of each item, one item after another.
type ItemTable<'py> = Bound<'py, PyArray1<f64>>;

fn by_position(
    truth: &Bound<'_, PyAny>,
    pred: &Bound<'_, PyAny>,
    reader: &Bound<'_, PyAny>,
    options: &Options,
) -> PyResult<Evaluation> {
    let truth = column(truth, Side::Truth.name(), reader)?;
    let pred = column(pred, Side::Pred.name(), reader)?;
    run(reader.py(), options.size(truth.len()), options.threads, || {
        table(Tally::new(truth.as_ref(), pred.as_ref())?, options.scoring.rules)?.evaluate(&options.scoring)
    })
}

/// Two sequences that are paired by position.
#[pyfunction]
pub fn evaluate<'py>(
    truth: &Bound<'py, PyAny>,
    pred: &Bound<'py, PyAny>,
    reader: &Bound<'py, PyAny>,
    options: &Options,
) -> PyResult<Fields<'py>> {
    fields(reader.py(), &by_position(truth, pred, reader, options)?, options)
}

/// As [`evaluate`], for the scikit-learn drop-in: the values, and whether any label is fractional.
#[pyfunction]
pub fn evaluate_values<'py>(
    truth: &Bound<'py, PyAny>,
    pred: &Bound<'py, PyAny>,
    reader: &Bound<'py, PyAny>,
    options: &Options,
) -> PyResult<(Bound<'py, PyDict>, bool)> {
    let evaluation = by_position(truth, pred, reader, options)?;
    let any_fractional = evaluation.notes.iter().any(|note| matches!(note, Note::FractionalLabels { .. }));
    Ok((values(reader.py(), &evaluation)?, any_fractional))
}

#[pyfunction]
pub fn evaluate_aligned<'py>(
    py: Python<'py>,
    clusterings: Clusterings,
    options: &Options,
) -> PyResult<Fields<'py>> {
    let scoring = &options.scoring;
    let size = options.size(clusterings.size());
    let evaluation =
        run(py, size, options.threads, || clusterings.align(scoring.rules)?.evaluate(0, scoring))?;
    fields(py, &evaluation, options)
}

/// `_analysis.Listing`.
#[derive(FromPyObject)]
pub struct Listing<'py> {
    top: usize,
    rank: String,
    by: Option<Bound<'py, PyAny>>,
    reader: Bound<'py, PyAny>,
}

impl Listing<'_> {
    fn into_options(self) -> PyResult<ExplainOptions> {
        let by = self.by.map(|by| column(&by, "the metadata", &self.reader)).transpose()?;
        let by = by.map(|by| self.reader.py().detach(|| Labels::new(by.as_ref())));
        Ok(ExplainOptions {
            top: self.top,
            rank: self.rank.parse().map_err(raised)?,
            by,
            ..ExplainOptions::default()
        })
    }
}

/// Each item's false pairs, missed pairs, precision and recall in turn; NaN for those left out.
fn item_table(scores: &ItemScores<'_>) -> Vec<f64> {
    let mut table = vec![[f64::NAN; 4]; scores.items()];
    parallel::fill(&mut table, 1 << 14, |first_item, rows| {
        for (item, row) in (first_item..).zip(rows) {
            if let Some(score) = scores.get(item) {
                *row = [score.false_pairs as f64, score.missed_pairs as f64, score.precision, score.recall];
            }
        }
    });
    table.into_flattened()
}

#[pyfunction]
pub fn explain<'py>(
    py: Python<'py>,
    clusterings: Clusterings,
    options: &Options,
    listing: Listing<'py>,
    per_item: bool,
) -> PyResult<(Data, View, Option<ItemTable<'py>>)> {
    let listing = listing.into_options()?;
    let (data, view, items) = run(py, options.size(clusterings.size()), options.threads, || {
        let aligned = clusterings.align(options.scoring.rules)?;
        let explanation = aligned.explain(0, &options.scoring, &listing)?;
        let items = if per_item { Some(item_table(&aligned.item_scores(0)?)) } else { None };
        Ok((Data::of(&explanation)?, View::new(ExplanationView { explanation, inputs: Vec::new() }), items))
    })?;
    Ok((data, view, items.map(|items| items.into_pyarray(py))))
}

/// With a `margin`, also the reasons why B fails the gate.
#[pyfunction]
pub fn compare(
    py: Python<'_>,
    clusterings: Clusterings,
    options: &Options,
    top: usize,
    margin: Option<f64>,
) -> PyResult<(Data, View, Vec<String>)> {
    run(py, UNKNOWN, options.threads, || {
        margin.map(|margin| Comparison::check_margin(margin, &options.scoring.metrics)).transpose()?;
        let comparison = clusterings.align(options.scoring.rules)?.compare(0, 1, &options.scoring, top)?;
        let failures = margin.map(|margin| comparison.regressions(margin)).unwrap_or_default();
        Ok((Data::of(&comparison)?, View::new(ComparisonView { comparison, inputs: Vec::new() }), failures))
    })
}

#[pyfunction]
pub fn report(
    py: Python<'_>,
    clusterings: Clusterings,
    options: &Options,
    listing: Listing<'_>,
    features: Option<Matrix>,
    distance: &str,
    images: Option<PathBuf>,
) -> PyResult<(Data, View)> {
    let mut explain = listing.into_options()?;
    if images.is_some() {
        explain.examples = ReportView::THUMBNAILS;
    }
    run(py, UNKNOWN, options.threads, || {
        let reading = clusterings.reading.clone();
        let aligned = clusterings.align(options.scoring.rules)?;
        let mut notes = Vec::new();
        let points =
            features.as_ref().map(|matrix| matrix.points(&aligned.clusterings(), &reading, &mut notes));
        let points = points.transpose()?;
        let contents = ReportOptions {
            explain,
            points: points.as_ref(),
            distance: distance.parse()?,
            ..ReportOptions::default()
        };
        let mut report = aligned.report(&options.scoring, &contents)?;
        report.notes.extend(notes);
        let page = ReportView::new(report, Vec::new(), images.as_deref())?;
        Ok((Data::of(page.report())?, View::new(page)))
    })
}
