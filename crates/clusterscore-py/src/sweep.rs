//! `sweep`.

use std::path::PathBuf;
use std::sync::Arc;

use clusterscore::sweep::{Edge, SweepOptions};
use clusterscore::{Clustering, Column, Result, Rules};
use clusterscore_io::{Graph, NeighbourLists, ReadOptions, read_edges};
use clusterscore_report::views::Swept;
use clusterscore_report::{Format, Style, render};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::Elements;
use crate::clusterings::Sides;
use crate::columns::column;
use crate::options::Options;
use crate::points::Matrix;
use crate::results::Shown;
use crate::work::{UNKNOWN, raised, reword_notes, run};

/// What `_graphs.graph` returns: a form, and that form's parts.
pub enum Source {
    File(PathBuf),
    Lists(Elements, Option<Elements>, usize),
    /// Sources, targets and scores, and what those are if the form tells.
    Arrays([Elements; 3], Option<String>),
    Table(Vec<String>, Vec<Arc<dyn Column>>),
    Features(Matrix, String, usize),
}

impl<'py> FromPyObject<'_, 'py> for Source {
    type Error = PyErr;

    fn extract(source: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (form, parts): (String, Bound<'py, PyAny>) = source.extract()?;
        match form.as_str() {
            "file" => parts.extract().map(Self::File),
            "lists" => parts.extract().map(|(ids, scores, k)| Self::Lists(ids, scores, k)),
            "arrays" => parts.extract().map(|(arrays, scoring)| Self::Arrays(arrays, scoring)),
            "features" => parts.extract().map(|(points, distance, k)| Self::Features(points, distance, k)),
            _ => {
                let (names, columns, reader): (_, Vec<Bound<'py, PyAny>>, _) = parts.extract()?;
                let columns =
                    columns.iter().map(|values| column(values, "the edges", &reader).map(Arc::from));
                Ok(Self::Table(names, columns.collect::<PyResult<_>>()?))
            }
        }
    }
}

impl Source {
    fn graph(&self, truth: &mut Clustering, rules: Rules) -> Result<Graph<'_>> {
        match self {
            Self::File(path) => read_edges(path, truth, &ReadOptions::default()),
            Self::Table(names, columns) => Graph::of_columns(names.clone(), columns.clone(), truth),
            Self::Arrays([sources, targets, scores], scoring) => Ok(Graph {
                scoring: scoring.as_deref().map(str::parse).transpose()?,
                ..Graph::of_arrays([sources.numbers()?, targets.numbers()?, scores.numbers()?])
            }),
            Self::Lists(ids, scores, k) => {
                let scores = scores.as_ref().map(Elements::numbers).transpose()?;
                NeighbourLists::new("the graph".into(), ids.numbers()?, scores, *k, truth.len())
                    .map(Graph::of_lists)
            }
            Self::Features(points, distance, k) => {
                Graph::of_features(&points.features(truth.len())?, distance.parse()?, *k, truth, rules)
            }
        }
    }
}

/// The results, their page, the curve, the merges as rows of source, target and score, and the number of nodes.
type Outcome<'py> = (Shown, String, Bound<'py, PyDict>, Bound<'py, PyArray1<f64>>, usize);

#[pyfunction]
pub fn sweep<'py>(
    py: Python<'py>,
    truth: Sides,
    source: Source,
    scores: Option<&str>,
    options: &Options,
    settings: (bool, f64, usize),
) -> PyResult<Outcome<'py>> {
    let clusterscore::Options { metrics, parameters, rules, .. } = options.inner.clone();
    let (mutual, min_precision, bridges) = settings;
    let (shown, view) = run(py, UNKNOWN, options.threads, || {
        let options = SweepOptions { metrics, parameters, rules, mutual, min_precision, bridges };
        options.check()?;
        let scoring = scores.map(str::parse).transpose()?;
        let (mut truths, notes) = truth.into_clusterings(rules, true)?;
        let mut truth = truths.remove(0).one_row_an_item(rules)?;
        let mut sweep = source.graph(&mut truth, rules)?.sweep(&truth, scoring, &options)?;
        sweep.notes.extend(notes);
        reword_notes(&mut sweep.notes);
        let view = Swept { sweep, inputs: Vec::new() };
        Ok((Shown::new(&view, None, Style::default())?, view))
    })?;
    let (page, sweep, curve) =
        (render(&view, Some(Format::Html), Style::default())?, view.sweep, PyDict::new(py));
    curve.set_item("threshold", sweep.thresholds.into_pyarray(py))?;
    curve.set_item("clusters", bytemuck::cast_vec::<u64, i64>(sweep.clusters).into_pyarray(py))?;
    for (metric, values) in sweep.curves {
        curve.set_item(metric.id, values.into_pyarray(py))?;
    }
    let merges = sweep.forest.iter().flat_map(|edge| [edge.source.into(), edge.target.into(), edge.score]);
    Ok((shown, page, curve, merges.collect::<Vec<f64>>().into_pyarray(py), sweep.nodes))
}

#[pyfunction]
pub fn components_at<'py>(
    py: Python<'py>,
    nodes: usize,
    merges: Elements,
    scores: &str,
    threshold: f64,
) -> PyResult<Bound<'py, PyArray1<i64>>> {
    let components = || -> Result<Vec<i64>> {
        let merges = merges.numbers()?.to_f64();
        let edges = merges.chunks_exact(3).map(|edge| Edge::checked(edge[0], edge[1], edge[2], nodes));
        let edges = edges.collect::<Result<Vec<_>>>()?;
        Ok(clusterscore::sweep::components_at(nodes, &edges, scores.parse()?, threshold)
            .into_iter()
            .map(i64::from)
            .collect())
    };
    Ok(py.detach(components).map_err(raised)?.into_pyarray(py))
}
