//! Scores against the truth, in the form that `Scores` is made from and pickled as.
//!
//! A small batch is scored in microseconds, so this skips the serialisation that other results go through.

use clusterscore::{Evaluation, Limit, Metric, Note, Parameters, Run, Score, Scores};
use clusterscore_report::views::EvaluationView;
use clusterscore_report::{Style, render};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::raised;
use crate::options::Options;
use crate::views::style;
use crate::wording::Keywords;

/// `_scores.Fields`: values, counts, notes, intervals, standard errors, the intervals' level, and the rest.
pub type Fields<'py> = (
    Bound<'py, PyDict>,
    [u64; 5],
    Vec<String>,
    Bound<'py, PyDict>,
    Bound<'py, PyDict>,
    Option<f64>,
    Extras<'py>,
);

/// `_scores.Extras`: the real clusters, the noise, the values without that, what was resampled, and beta, theta
/// and bits.
type Extras<'py> = (u64, Option<u64>, Option<Bound<'py, PyDict>>, Option<String>, Option<(f64, f64, bool)>);

pub fn values<'py>(py: Python<'py>, scores: &Scores) -> PyResult<Bound<'py, PyDict>> {
    let values = PyDict::new(py);
    for score in scores.iter() {
        values.set_item(score.metric.id, score.value)?;
    }
    Ok(values)
}

pub fn fields<'py>(py: Python<'py>, evaluation: &Evaluation, options: &Options) -> PyResult<Fields<'py>> {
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
    let Parameters { beta, theta, bits, .. } = options.scoring.parameters;
    let extras = (
        evaluation.real_clusters,
        Some(evaluation.noise),
        evaluation.clustered.as_ref().map(|scores| values(py, scores)).transpose()?,
        evaluation.resampled.map(|unit| unit.to_string()),
        Some((beta, theta, bits)),
    );
    Ok((values(py, evaluation)?, counts, notes, intervals, standard_errors, evaluation.confidence, extras))
}

/// The inverse of [`values`].
fn scores(values: &Bound<'_, PyDict>, beta: f64) -> PyResult<Scores> {
    let score = |(id, value): (Bound<'_, PyAny>, Bound<'_, PyAny>)| {
        let metric = Metric::find(id.extract()?).map_err(raised)?;
        Ok(Score::new(metric.under_beta(beta), value.extract::<Option<f64>>()?.unwrap_or(f64::NAN)))
    };
    values.iter().map(score).collect::<PyResult<_>>().map(Scores)
}

/// Why `values` fail some limits, each of which is a metric's id and a number.
#[pyfunction]
pub fn failures(
    values: &Bound<'_, PyDict>,
    floors: Vec<(String, f64)>,
    ceilings: Vec<(String, f64)>,
) -> PyResult<Vec<String>> {
    let limits = Limit::all(&floors, &ceilings).map_err(raised)?;
    let scores = scores(values, 1.0)?;
    Ok(limits.iter().filter_map(|limit| limit.failure(&scores)).collect())
}

/// The inverse of [`fields`].
fn evaluation(fields: Fields<'_>) -> PyResult<Evaluation> {
    let (values, counts, notes, intervals, standard_errors, confidence, extras) = fields;
    let (real_clusters, noise, clustered, resampled, parameters) = extras;
    let beta = parameters.map_or(1.0, |(beta, _, _)| beta);
    let mut all = scores(&values, beta)?;
    for score in &mut all.0 {
        let id = score.metric.id;
        score.interval = intervals.get_item(id)?.map(|interval| interval.extract()).transpose()?;
        score.standard_error = standard_errors.get_item(id)?.map(|error| error.extract()).transpose()?;
    }
    let mut evaluation = Evaluation::default();
    [
        evaluation.items,
        evaluation.truth_clusters,
        evaluation.pred_clusters,
        evaluation.truth_singletons,
        evaluation.pred_singletons,
    ] = counts;
    evaluation.real_clusters = real_clusters;
    evaluation.noise = noise.unwrap_or(0);
    evaluation.scores = all;
    evaluation.clustered = clustered.map(|values| scores(&values, beta)).transpose()?;
    evaluation.resampled = resampled.as_deref().map(str::parse).transpose().map_err(raised)?;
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
