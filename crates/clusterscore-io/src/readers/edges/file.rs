//! Files of scored edges.

use std::sync::Arc;

use clusterscore::building::{Graph, job};
use clusterscore::{Clustering, Column, Result};

use crate::base::input::Input;
use crate::base::options::{Hints, ReadOptions};
use crate::base::source::{Format, Source};
use crate::formats::npy::archive::Archive;
use crate::formats::npy::array::{Array, array_origin};
use crate::formats::npy::values::Numbers;
use crate::guess::arrays::GraphArrays;
use crate::guess::error::Unclear;
use crate::open::{TableSource, open_table};
use crate::readers::edges::arrays::NeighbourLists;
use crate::readers::edges::error::EdgesError;
use crate::readers::edges::sparse::graph_of_sparse;
use crate::readers::edges::tables::of_table;
use crate::table::memory::MemoryTable;
use crate::table::rows::Table;
use crate::table::schema::Schema;

/// Reads edges between the items of `truth`.
pub fn read_edges(
    edges: &TableSource,
    truth: &Clustering,
    options: &ReadOptions,
    inputs: &mut Vec<Input>,
) -> Result<Graph<'static>> {
    job::begin("Reading edges", 0);
    let graph = match edges.path().map(Source::open).transpose()? {
        Some(source) if source.format == Format::Npy => of_array(Array::open(source)?, truth, options)?,
        Some(source) if source.format == Format::Npz => of_archive(Archive::open(source)?, truth, options)?,
        Some(source) => of_table(open_table(source, &hints(options))?, truth, options)?,
        None => of_table(edges.open(&hints(options))?, truth, options)?,
    };
    inputs.push(Input::new(graph.name.clone(), Vec::new()));
    Ok(graph)
}

/// The other columns that the options name are those of the truth.
fn hints(options: &ReadOptions) -> Hints<'_> {
    let names = options.source_columns.iter().chain(&options.target_columns).chain(&options.score_column);
    Hints { is_table: true, names: names.map(String::as_str).collect(), ..options.hints(&[]) }
}

/// Edges that name their items, as those against a truth of pairs must.
pub fn open_edge_table(edges: &TableSource, options: &ReadOptions) -> Result<Box<dyn Table>> {
    match edges.path().map(Source::open).transpose()? {
        Some(source) if matches!(source.format, Format::Npy | Format::Npz) => {
            Err(EdgesError::ArraysAgainstPairs { name: source.name }.into())
        }
        Some(source) => open_table(source, &hints(options)),
        None => edges.open(&hints(options)),
    }
}

fn refuse_columns(name: &str, options: &ReadOptions) -> Result<()> {
    match options.source_columns.iter().chain(&options.score_column).next() {
        Some(column) => Err(EdgesError::NoColumns { name: name.into(), column: column.clone() }.into()),
        None => Ok(()),
    }
}

fn of_archive(mut archive: Archive, truth: &Clustering, options: &ReadOptions) -> Result<Graph<'static>> {
    let contents = archive.contents.clone();
    let arrays = contents.graph();
    if matches!(arrays, Some(GraphArrays::Neighbours { .. } | GraphArrays::Sparse)) {
        refuse_columns(&archive.name, options)?;
    }
    match arrays {
        Some(GraphArrays::Neighbours { ids, scores }) => {
            of_lists(archive.read(ids)?, Some(archive.read(scores)?), truth.len())
        }
        Some(GraphArrays::Single(key)) => of_array(archive.read(key)?, truth, options),
        Some(GraphArrays::Sparse) => of_sparse(archive, truth.len()),
        Some(GraphArrays::Columns) => of_table(Box::new(archive.into_table()?), truth, options),
        None => Err(Unclear::GraphArrays { name: archive.name, listing: contents.listing() }.into()),
    }
}

/// N x 2 x k neighbour lists, or a row of source, target and score for each edge.
fn of_array(array: Array, truth: &Clustering, options: &ReadOptions) -> Result<Graph<'static>> {
    match array.shape[..] {
        [_, 2, _] => {
            refuse_columns(&array.name, options)?;
            of_lists(array, None, truth.len())
        }
        [rows, 3] => {
            let mut schema =
                Schema::typed(Vec::new(), "a NumPy array", array_origin(array.name.clone()), rows);
            schema.columns = 3;
            let values = array.into_numbers()?.to_f64();
            let column = |first: usize| -> Result<Arc<dyn Column>> {
                Ok(Arc::new(values.iter().skip(first).step_by(3).copied().collect::<Vec<f64>>()))
            };
            of_table(Box::new(MemoryTable::new(schema, (0..3).map(column).collect())), truth, options)
        }
        _ => Err(EdgesError::Shape { shape: array.shape_text(), name: array.name }.into()),
    }
}

/// What `scipy.sparse.save_npz` writes. The direction of an edge does not matter, so CSC is read as CSR.
fn of_sparse(mut archive: Archive, items: usize) -> Result<Graph<'static>> {
    let scores = archive.numbers("data")?;
    let (sources, targets) = if archive.contents.has("indptr") {
        let mut sources = Vec::new();
        for (row, end) in (0..).zip(archive.numbers("indptr")?.to_f64().into_iter().skip(1)) {
            sources.resize(scores.len().min(end as usize), row);
        }
        (Numbers::I32(sources.into()), archive.numbers("indices")?)
    } else {
        (archive.numbers("row")?, archive.numbers("col")?)
    };
    if sources.len() != scores.len() || targets.len() != scores.len() {
        return Err(EdgesError::SparseForm { name: archive.name }.into());
    }
    let shape: Vec<u64> = archive.numbers("shape")?.to_f64().into_iter().map(|side| side as u64).collect();
    let graph = graph_of_sparse(&archive.name, &shape, [sources, targets, scores], items)?;
    Ok(Graph { name: format!("{}: a SciPy sparse matrix", archive.name), ..graph })
}

fn of_lists(ids: Array, scores: Option<Array>, items: usize) -> Result<Graph<'static>> {
    let name = ids.name.clone();
    let k = ids.shape[ids.shape.len() - 1];
    if scores.as_ref().is_some_and(|scores| scores.shape != ids.shape) {
        return Err(EdgesError::ShapesDiffer { name }.into());
    }
    let scores = scores.map(Array::into_numbers).transpose()?;
    NeighbourLists::new(name, ids.into_numbers()?, scores, k, items).map(NeighbourLists::into_graph)
}
