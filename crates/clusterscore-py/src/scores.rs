//! Scores against the truth, in the form that `Scores` is made from and pickled as.
//!
//! A small batch is scored in microseconds, so this skips the serialisation that other results go through.

use clusterscore::{Evaluation, Metric, Note, Run, Score, Scores};
use clusterscore_report::views::EvaluationView;
use clusterscore_report::{Style, render};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::raised;
use crate::views::style;
use crate::wording::Keywords;

/// `_results.Fields`: values, counts, notes, intervals, standard errors and the intervals' level.
pub type Fields<'py> =
    (Bound<'py, PyDict>, [u64; 5], Vec<String>, Bound<'py, PyDict>, Bound<'py, PyDict>, Option<f64>);

pub fn values<'py>(py: Python<'py>, scores: &Scores) -> PyResult<Bound<'py, PyDict>> {
    let values = PyDict::new(py);
    for score in scores.iter() {
        values.set_item(score.metric.id, score.value)?;
    }
    Ok(values)
}

pub fn fields<'py>(py: Python<'py>, evaluation: &Evaluation) -> PyResult<Fields<'py>> {
    let intervals = PyDict::new(py);
    let standard_errors = PyDict::new(py);
    for score in evaluation.iter() {
        if let Some(interval) = score.interval {
            intervals.set_item(score.metric.id, interval)?;
        }
        if let Some(error) = score.standard_error {
            standard_errors.set_item(score.metric.id, error)?;
        }
    }
    let counts = [
        evaluation.items,
        evaluation.truth_clusters,
        evaluation.pred_clusters,
        evaluation.truth_singletons,
        evaluation.pred_singletons,
    ];
    let notes = evaluation.notes.iter().map(|note| note.worded(&Keywords)).collect();
    Ok((values(py, evaluation)?, counts, notes, intervals, standard_errors, evaluation.confidence))
}

/// The inverse of [`fields`].
fn evaluation(fields: Fields<'_>) -> PyResult<Evaluation> {
    let (values, counts, notes, intervals, standard_errors, confidence) = fields;
    let mut scores = Vec::new();
    for (id, value) in values {
        let metric = Metric::find(id.extract()?).map_err(raised)?;
        let mut score = Score::new(metric, value.extract::<Option<f64>>()?.unwrap_or(f64::NAN));
        score.interval = intervals.get_item(&id)?.map(|interval| interval.extract()).transpose()?;
        score.standard_error = standard_errors.get_item(&id)?.map(|error| error.extract()).transpose()?;
        scores.push(score);
    }
    let mut evaluation = Evaluation::default();
    [
        evaluation.items,
        evaluation.truth_clusters,
        evaluation.pred_clusters,
        evaluation.truth_singletons,
        evaluation.pred_singletons,
    ] = counts;
    evaluation.scores = Scores(scores);
    evaluation.confidence = confidence;
    evaluation.notes = notes.into_iter().map(Note::Text).collect();
    Ok(evaluation)
}

/// With no format, HTML for a notebook.
#[pyfunction]
pub fn render_scores(
    runs: Vec<(String, Fields<'_>)>,
    format: Option<&str>,
    digits: Option<usize>,
    percent: bool,
) -> PyResult<String> {
    let runs = runs
        .into_iter()
        .map(|(name, fields)| Ok(Run::new(name, evaluation(fields)?)))
        .collect::<PyResult<_>>()?;
    let format = format.map(str::parse).transpose().map_err(raised)?;
    Ok(render(&EvaluationView { runs, inputs: Vec::new() }, format, Style { digits, percent, ..style() })?)
}
