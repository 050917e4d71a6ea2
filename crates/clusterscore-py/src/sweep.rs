//! `sweep`.

use clusterscore::building::{GraphSource, Origin, RowUnit, sweep_graph};
use clusterscore::sweep::{Edge, Scoring, Sweep, SweepOptions};
use clusterscore::{Clustering, Note, Result};
use clusterscore_io::{
    NeighbourLists, ReadOptions, SweepTruth, TableSource, graph_of_arrays, graph_of_sparse, read_edges,
};
use clusterscore_report::views::SweepView;
use numpy::{IntoPyArray, PyArray1, ToPyArray};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::Elements;
use crate::clusterings::{Clusterings, Frame};
use crate::data::Data;
use crate::errors::raised;
use crate::options::Options;
use crate::points::Matrix;
use crate::views::View;
use crate::work::{UNKNOWN, run};

/// One of the forms of `_graphs.Graph`.
pub enum Source {
    Table(TableSource),
    Lists(Lists),
    Tree(Tree),
    Sparse(Sparse),
    Neighbours(Neighbours),
}

#[derive(FromPyObject)]
pub struct Lists {
    ids: Elements,
    scores: Option<Elements>,
    k: usize,
}

#[derive(FromPyObject)]
pub struct Tree {
    sources: Elements,
    targets: Elements,
    scores: Elements,
}

#[derive(FromPyObject)]
pub struct Sparse {
    rows: Elements,
    columns: Elements,
    values: Elements,
    shape: Vec<u64>,
}

#[derive(FromPyObject)]
struct EdgeTable<'py> {
    table: Frame<'py>,
    reader: Bound<'py, PyAny>,
}

#[derive(FromPyObject)]
pub struct Neighbours {
    points: Matrix,
    distance: String,
    k: usize,
}

impl<'py> FromPyObject<'_, 'py> for Source {
    type Error = PyErr;

    /// By the name of the class, so that an error within a form reaches the user as it is.
    fn extract(graph: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        match graph.get_type().name()?.to_str()? {
            "NeighbourLists" => graph.extract().map(Self::Lists),
            "TreeEdges" => graph.extract().map(Self::Tree),
            "SparseGraph" => graph.extract().map(Self::Sparse),
            "NearestNeighbours" => graph.extract().map(Self::Neighbours),
            "EdgeTable" => {
                let EdgeTable { table, reader } = graph.extract()?;
                table
                    .into_source(Origin::in_memory("the edges").with_unit(RowUnit::Row), &reader)
                    .map(Self::Table)
            }
            _ => graph.extract().map(TableSource::Path).map(Self::Table),
        }
    }
}

impl Source {
    fn load(
        &self,
        truth: &Clustering,
        reading: &ReadOptions,
        notes: &mut Vec<Note>,
    ) -> Result<GraphSource<'_>> {
        if !matches!(self, Self::Table(_) | Self::Neighbours(_)) {
            truth.require_every_item()?;
        }
        let graph = match self {
            Self::Table(edges) => read_edges(edges, truth, reading, &mut Vec::new())?,
            Self::Tree(Tree { sources, targets, scores }) => {
                let mut graph = graph_of_arrays([sources.numbers()?, targets.numbers()?, scores.numbers()?]);
                graph.scoring = Some(Scoring::Distance);
                graph
            }
            Self::Sparse(Sparse { rows, columns, values, shape }) => {
                let entries = [rows.numbers()?, columns.numbers()?, values.numbers()?];
                graph_of_sparse("the graph", shape, entries, truth.len())?
            }
            Self::Lists(Lists { ids, scores, k }) => {
                let scores = scores.as_ref().map(Elements::numbers).transpose()?;
                NeighbourLists::new("the graph".into(), ids.numbers()?, scores, *k, truth.len())?.into_graph()
            }
            Self::Neighbours(Neighbours { points, distance, k }) => {
                let points = points.points(std::slice::from_ref(truth), reading, notes)?;
                return Ok(GraphSource::Neighbours { points, distance: distance.parse()?, k: *k });
            }
        };
        Ok(GraphSource::Edges(graph))
    }
}

/// `_sweep._Settings`.
#[derive(FromPyObject)]
pub struct Settings {
    scores: Option<String>,
    mutual: bool,
    min_precision: f64,
    bridges: usize,
}

#[derive(IntoPyObject)]
pub struct Outcome<'py> {
    data: Data,
    view: View,
    curve: Bound<'py, PyDict>,
    /// The source, the target and the score of each merge in turn.
    merges: Bound<'py, PyArray1<f64>>,
    nodes: usize,
}

fn curve<'py>(py: Python<'py>, sweep: &Sweep) -> PyResult<Bound<'py, PyDict>> {
    let columns = PyDict::new(py);
    columns.set_item("threshold", sweep.thresholds.to_pyarray(py))?;
    columns.set_item("clusters", bytemuck::cast_slice::<u64, i64>(&sweep.clusters).to_pyarray(py))?;
    for curve in &sweep.curves {
        columns.set_item(curve.metric.id, curve.values.to_pyarray(py))?;
    }
    Ok(columns)
}

#[pyfunction]
pub fn sweep<'py>(
    py: Python<'py>,
    truth: Clusterings,
    source: Source,
    options: &Options,
    settings: Settings,
) -> PyResult<Outcome<'py>> {
    let sweep_options = SweepOptions {
        metrics: options.scoring.metrics.clone(),
        parameters: options.scoring.parameters,
        rules: options.scoring.rules,
        mutual: settings.mutual,
        is_tree: matches!(source, Source::Tree(_)),
        min_precision: settings.min_precision,
        bridges: settings.bridges,
        ..SweepOptions::default()
    };
    let (data, mut sweep) = run(py, UNKNOWN, options.threads, || {
        sweep_options.check()?;
        let scoring = settings.scores.as_deref().map(str::parse).transpose()?;
        let mut notes = truth.notes.clone();
        let reading = ReadOptions {
            edges_add_items: sweep_options.rules.sampled_truth.is_some(),
            ..truth.reading.clone()
        };
        let edges = if let Source::Table(edges) = &source { Some(edges) } else { None };
        let SweepTruth { truth, graph } = truth.sweep_truth(sweep_options.rules, edges)?;
        let load = |truth: &Clustering| match graph {
            Some(graph) => Ok(GraphSource::Edges(graph)),
            None => source.load(truth, &reading, &mut notes),
        };
        let mut sweep = sweep_graph(truth, load, scoring, &sweep_options)?;
        sweep.notes.extend(notes);
        Ok((Data::of(sweep.without_curve())?, sweep))
    })?;
    // No view shows the forest, so Python keeps the only copy.
    let forest = std::mem::take(&mut sweep.forest);
    let merges: Vec<f64> =
        forest.iter().flat_map(|edge| [edge.source.into(), edge.target.into(), edge.score]).collect();
    Ok(Outcome {
        data,
        curve: curve(py, &sweep)?,
        merges: merges.into_pyarray(py),
        nodes: sweep.nodes.len,
        view: View::new(SweepView { sweep, inputs: Vec::new() }),
    })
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
        let (merges, _) = merges.as_chunks();
        let edges = merges.iter().map(|&[source, target, score]| Edge::checked(source, target, score, nodes));
        let edges = edges.collect::<Result<Vec<_>>>()?;
        let components = clusterscore::building::components_at(nodes, &edges, scores.parse()?, threshold)?;
        Ok(components.into_iter().map(i64::from).collect())
    };
    Ok(py.detach(components).map_err(raised)?.into_pyarray(py))
}
