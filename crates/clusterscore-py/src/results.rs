//! Results as plain Python data, which pickles and needs nothing native to stay alive.

use clusterscore::{Evaluation, Metric, Result, Score, Scores};
use clusterscore_report::views::{Catalogue, Scored};
use clusterscore_report::{Format, Style, View, render};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};
use serde_json::Value;

use crate::work::{raised, reword_notes};

/// The fields of `Scores`: values, counts, notes, intervals, standard errors and the intervals' level.
pub type Fields<'py> =
    (Bound<'py, PyDict>, [u64; 5], Vec<String>, Bound<'py, PyDict>, Bound<'py, PyDict>, Option<f64>);

pub fn fields(py: Python<'_>, mut evaluation: Evaluation) -> PyResult<Fields<'_>> {
    let [values, intervals, errors] = [(); 3].map(|()| PyDict::new(py));
    for Score { metric, value, interval, standard_error } in evaluation.iter() {
        values.set_item(metric.id, value)?;
        interval.map_or(Ok(()), |interval| intervals.set_item(metric.id, interval))?;
        standard_error.map_or(Ok(()), |error| errors.set_item(metric.id, error))?;
    }
    reword_notes(&mut evaluation.notes);
    let Evaluation { items, truth_clusters, pred_clusters, truth_singletons, pred_singletons, .. } =
        evaluation;
    let counts = [items, truth_clusters, pred_clusters, truth_singletons, pred_singletons];
    Ok((
        values,
        counts,
        evaluation.notes.iter().map(ToString::to_string).collect(),
        intervals,
        errors,
        evaluation.confidence,
    ))
}

fn evaluation(fields: Fields<'_>) -> PyResult<Evaluation> {
    let (values, counts, notes, intervals, errors, confidence) = fields;
    let [items, truth_clusters, pred_clusters, truth_singletons, pred_singletons] = counts;
    let score = |(id, value): (Bound<'_, PyAny>, Bound<'_, PyAny>)| {
        Ok(Score {
            metric: Metric::find(id.extract()?).map_err(raised)?,
            value: value.extract()?,
            interval: intervals.get_item(&id)?.map(|interval| interval.extract()).transpose()?,
            standard_error: errors.get_item(&id)?.map(|error| error.extract()).transpose()?,
        })
    };
    let scores = Scores(values.iter().map(score).collect::<PyResult<_>>()?);
    Ok(Evaluation {
        items,
        truth_clusters,
        pred_clusters,
        truth_singletons,
        pred_singletons,
        scores,
        confidence,
        notes: notes.into_iter().map(Into::into).collect(),
    })
}

/// With no format, HTML for a notebook.
#[pyfunction]
pub fn render_scores(
    runs: Vec<(String, Fields<'_>)>,
    format: Option<&str>,
    digits: Option<u8>,
    percent: bool,
) -> PyResult<String> {
    let runs =
        runs.into_iter().map(|(name, fields)| Ok((name, evaluation(fields)?))).collect::<PyResult<_>>()?;
    let (format, digits) = (format.map(str::parse).transpose().map_err(raised)?, digits.map(usize::from));
    Ok(render(&Scored { runs, inputs: Vec::new() }, format, Style { digits, percent })?)
}

/// A view's data, its text, and its HTML for a notebook.
pub struct Shown(Value, String, String);

impl Shown {
    pub fn new(view: &dyn View, html: Option<Format>, style: Style) -> Result<Self> {
        let render = |format| render(view, format, style).map_err(|error| clusterscore::invalid!("{error}"));
        Ok(Self(view.json(), render(Some(Format::Table))?, render(html)?))
    }
}

impl<'py> IntoPyObject<'py> for Shown {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        (data(py, &self.0, false)?, self.1, self.2).into_bound_py_any(py)
    }
}

/// JSON spells infinity as a string, which is a number only under these keys.
const NUMERIC_KEYS: [&str; 6] = ["metrics", "best", "threshold", "score", "radius", "range"];

fn data<'py>(py: Python<'py>, value: &Value, numeric: bool) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Null => Ok(py.None().into_bound(py)),
        Value::Bool(value) => value.into_bound_py_any(py),
        Value::Number(number) => {
            number.as_u64().map_or_else(|| number.as_f64().into_bound_py_any(py), |n| n.into_bound_py_any(py))
        }
        Value::String(text) if numeric && matches!(text.as_str(), "inf" | "-inf") => {
            text.parse::<f64>().ok().into_bound_py_any(py)
        }
        Value::String(text) => text.into_bound_py_any(py),
        Value::Array(values) => {
            let values = values.iter().map(|value| data(py, value, numeric)).collect::<PyResult<Vec<_>>>()?;
            PyList::new(py, values).map(Bound::into_any)
        }
        Value::Object(entries) => {
            let dict = PyDict::new(py);
            for (key, value) in entries {
                dict.set_item(key, data(py, value, numeric || NUMERIC_KEYS.contains(&key.as_str()))?)?;
            }
            Ok(dict.into_any())
        }
    }
}

#[pyfunction]
pub fn catalogue() -> PyResult<Shown> {
    Shown::new(&Catalogue { metrics: Metric::all().to_vec(), in_full: false }, None, Style::default())
        .map_err(raised)
}
