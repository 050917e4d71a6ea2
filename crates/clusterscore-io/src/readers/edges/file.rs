//! Files of scored edges.

use std::path::Path;
use std::sync::Arc;

use clusterscore::building::spelling;
use clusterscore::building::words::{counted, quoted};
use clusterscore::building::{Graph, IdIndex};
use clusterscore::building::{job, parallel};
use clusterscore::sweep::{Edge, Scoring};
use clusterscore::{Clustering, Column, Label, Result, ensure, invalid};

use crate::base::input::Input;
use crate::base::options::{Hints, ReadOptions};
use crate::base::source::{Format, Source};
use crate::formats::npy::array as npy;
use crate::formats::npy::array::{Archive, Array, Numbers};
use crate::guess::names::{has_word, is_index};
use crate::guess::picker::ColumnPicker;
use crate::open::open_table;
use crate::readers::edges::arrays::{EdgeArrays, NeighbourLists};
use crate::table::memory::MemoryTable;
use crate::table::rows::{Batch, Role, Table, Wanted, number};
use crate::table::schema::Schema;

const SIMILARITY_WORDS: &[&str] =
    &["similarity", "similarities", "sim", "sims", "probability", "prob", "affinity"];
const DISTANCE_WORDS: &[&str] = &["distance", "distances", "dist", "dists", "dissimilarity"];

/// The graph of a table in memory. `names` may be empty if the columns are source, target and score.
pub fn graph_of_columns(
    names: Vec<String>,
    columns: Vec<Arc<dyn Column>>,
    truth: &Clustering,
) -> Result<Graph<'static>> {
    let origin = npy::origin("the edges".into());
    let rows = columns.first().map_or(0, |column| column.len());
    let schema = Schema { columns: columns.len(), ..Schema::typed(names, "a table", origin, rows) };
    let mut truth = truth.clone();
    truth.items.ids = truth.ids().map(|ids| spelling::ids(ids).into());
    let table = MemoryTable { schema, columns: columns.into_iter().map(Ok).collect() };
    of_table(Box::new(table), &truth)
}

/// The graph of three arrays of one length: rows of the truth, rows again, and scores.
pub fn graph_of_arrays(arrays: [Numbers<'_>; 3]) -> Graph<'_> {
    Graph { edges: Box::new(EdgeArrays(arrays)), scoring: None, name: "the graph".into() }
}

/// Reads edges between the items of `truth`.
pub fn read_edges(
    path: &Path,
    truth: &Clustering,
    options: &ReadOptions,
    inputs: &mut Vec<Input>,
) -> Result<Graph<'static>> {
    let graph = of_file(path, truth, options)?;
    inputs.push(Input::new(graph.name.clone(), Vec::new()));
    Ok(graph)
}

fn of_file(path: &Path, truth: &Clustering, options: &ReadOptions) -> Result<Graph<'static>> {
    job::begin("Reading edges", 0);
    let (mut source, items) = (Source::open(path)?, truth.labels.len());
    let array = match source.format {
        Format::Npy => Array::read(&mut source.stream, &source.name, source.size)?,
        Format::Npz => {
            let mut archive = Archive::open(source)?;
            let ids = archive
                .first_of(&["idx", "I", "indices", "neighbours", "neighbors", "nbrs"])
                .filter(|key| archive.shape(key).len() == 2);
            let scores =
                archive.first_of(&["dist", "D", "distances", "dists", "scores", "sims", "similarities"]);
            match (ids.zip(scores), archive.keys[0].clone()) {
                (Some((ids, scores)), _) => {
                    return of_lists(archive.read(ids)?, Some(archive.read(scores)?), items);
                }
                (None, key) if archive.keys.len() == 1 => archive.read(&key)?,
                _ if archive.has("format") && archive.has("shape") => return of_sparse(archive),
                _ if archive.shape("data").len() == 3 => archive.read("data")?,
                (None, key) if archive.shape(&key).len() > 1 => {
                    return Err(invalid!(
                        "{}: it is unclear which arrays hold the graph. Its arrays are {}; call the neighbours \"idx\" \
                         and their scores \"dist\".",
                        archive.name,
                        archive.listing()
                    ));
                }
                _ => return of_table(Box::new(npy::archive_lists(archive)?), truth),
            }
        }
        _ => {
            let hints = Hints { is_table: true, delimiter: options.delimiter, ..Hints::default() };
            return of_table(open_table(source, &hints)?, truth);
        }
    };
    match array.shape[..] {
        [_, 2, _] => of_lists(array, None, items),
        [rows, 3] => {
            let schema = Schema {
                columns: 3,
                ..Schema::typed(Vec::new(), "a NumPy array", npy::origin(array.name.clone()), rows)
            };
            let values = array.into_numbers()?.to_f64();
            let column = |first: usize| {
                Ok(Arc::new(values.iter().skip(first).step_by(3).copied().collect::<Vec<f64>>()) as _)
            };
            of_table(Box::new(MemoryTable { schema, columns: (0..3).map(column).collect() }), truth)
        }
        _ => Err(invalid!(
            "{} has the shape {}. Give N x 2 x k neighbour lists, or one row of source, target and score for each edge.",
            array.name,
            array.shape_text()
        )),
    }
}

/// What `scipy.sparse.save_npz` writes. The direction of an edge matters to nothing, so CSC is read as CSR.
fn of_sparse(mut archive: Archive) -> Result<Graph<'static>> {
    let (name, is_compressed) = (archive.name.clone(), archive.has("indptr"));
    let mut numbers = |key| archive.read(key)?.into_numbers();
    let scores = numbers("data")?;
    let [sources, targets] = if is_compressed {
        let mut sources = Vec::new();
        for (row, end) in (0..).zip(numbers("indptr")?.to_f64().into_iter().skip(1)) {
            sources.resize(scores.len().min(end as usize), row);
        }
        [Numbers::I32(sources.into()), numbers("indices")?]
    } else {
        [numbers("row")?, numbers("col")?]
    };
    ensure!(
        sources.len() == scores.len() && targets.len() == scores.len(),
        "{name} holds a sparse matrix in a form that cannot be read. Save `matrix.tocsr()`."
    );
    Ok(Graph {
        name: format!("{name}: a SciPy sparse matrix"),
        ..graph_of_arrays([sources, targets, scores])
    })
}

fn of_lists(ids: Array, scores: Option<Array>, items: usize) -> Result<Graph<'static>> {
    let (name, k) = (ids.name.clone(), ids.shape[ids.shape.len() - 1]);
    ensure!(
        scores.as_ref().is_none_or(|scores| scores.shape == ids.shape),
        "{name}: the neighbours and their scores have different shapes."
    );
    let scores = scores.map(Array::into_numbers).transpose()?;
    NeighbourLists::new(name, ids.into_numbers()?, scores, k, items).map(NeighbourLists::into_graph)
}

/// The columns of the two items and of the score.
fn choose(table: &dyn Table) -> Result<[usize; 3]> {
    let schema = table.schema();
    let name = |column: usize| schema.names.get(column).map_or("-", String::as_str);
    let mut columns: Vec<usize> =
        ColumnPicker::new(table).free().iter().copied().filter(|&column| !is_index(name(column))).collect();
    let with_word = |columns: &[usize], words: &[&str]| -> Vec<usize> {
        columns.iter().copied().filter(|&column| has_word(name(column), words)).collect()
    };
    let plain = with_word(&columns, &[SIMILARITY_WORDS, DISTANCE_WORDS].concat());
    let score = match (&plain[..], &with_word(&columns, &["score", "scores", "weight", "cosine"])[..]) {
        (&[score], _) | ([], &[score]) => Some(score),
        _ => columns.last().copied().filter(|_| columns.len() == 3),
    };
    columns.retain(|&column| Some(column) != score);
    let end = |words: &[&str]| {
        let found = with_word(&columns, words);
        if found.len() > 1 { with_word(&found, &["id"]) } else { found }
    };
    let ends = [
        end(&["source", "src", "from", "query", "left", "l"]),
        end(&["target", "dst", "to", "neighbour", "neighbor", "right", "r"]),
    ]
    .concat();
    match (&ends[..], &columns[..], score) {
        (&[source, target], _, Some(score)) | (_, &[source, target], Some(score)) => {
            Ok([source, target, score])
        }
        _ => Err(invalid!(
            "{}: it is unclear which columns hold the edges. {} Give three, called source, target and score.",
            schema.origin.name,
            schema.listing()
        )),
    }
}

fn of_table(mut table: Box<dyn Table>, truth: &Clustering) -> Result<Graph<'static>> {
    let columns = choose(table.as_ref())?;
    // Numbers among edges are row numbers, unless the truth has numbers for ids too.
    let numbered = table.preview(columns[0]).iter().all(|value| number(value).is_some());
    let by_id = |ids: &&clusterscore::LabelList| !numbered || ids.iter().any(|id| number(id).is_some());
    let index = truth.ids().filter(by_id).map(IdIndex::new);
    let role = if index.is_some() { Role::Id } else { Role::Label };
    let wanted = [
        Wanted { column: columns[0], role: role },
        Wanted { column: columns[1], role: role },
        Wanted { column: columns[2], role: Role::Number },
    ];
    let mut edges: Vec<Edge> = Vec::with_capacity(table.schema().rows.min(1 << 28));
    while let batches = table.next(&wanted)?
        && !batches.is_empty()
    {
        let (mut tasks, mut first) = (Vec::new(), edges.len());
        for batch in &batches {
            tasks.extend(parallel::pieces(0..batch[0].len(), 1 << 14).map(|rows| (batch, rows, first)));
            first += batch[0].len();
        }
        let schema = table.schema();
        for round in tasks.chunks(64) {
            for part in parallel::map(round, |(batch, rows, first)| {
                edges_of(batch, rows.clone(), *first, schema, index.as_ref(), truth.len())
            }) {
                edges.extend(part?);
            }
        }
    }
    let schema = table.schema();
    let has = |words| schema.names.get(columns[2]).is_some_and(|name| has_word(name, words));
    let scoring = [(SIMILARITY_WORDS, Scoring::Similarity), (DISTANCE_WORDS, Scoring::Distance)]
        .into_iter()
        .find(|kind| has(kind.0))
        .map(|kind| kind.1);
    let [source, target, score] = columns.map(|column| schema.title(column));
    let naming = if index.is_some() { "ids" } else { "row numbers" };
    let input = format!(
        "{}: {}, {}, {naming} in columns {source} and {target}, scores in column {score}",
        schema.origin.name,
        schema.format,
        counted(edges.len(), "edge")
    );
    Ok(Graph { edges: Box::new(edges), scoring, name: input })
}

fn edges_of(
    batch: &Batch,
    range: std::ops::Range<usize>,
    first: usize,
    schema: &Schema,
    index: Option<&IdIndex<'_>>,
    items: usize,
) -> Result<Vec<Edge>> {
    let ids = |end: usize| {
        spelling::ids(&range.clone().map(|row| batch[end].label(row)).collect::<clusterscore::LabelList>())
    };
    let rows = index.map(|index| [0, 1].map(|end| index.rows_of(&ids(end))));
    let edge = |row: usize| {
        let item = |end: usize| match (&rows, batch[end].label(row)) {
            (_, Label::Missing) => {
                Err(invalid!("an item is missing. Give every edge a source and a target."))
            }
            (Some(rows), id) if rows[end][row - range.start] == IdIndex::ABSENT => Err(invalid!(
                "the id {} is absent from the truth. Remove the edge, or add the item.",
                quoted(id)
            )),
            (Some(rows), _) => Ok(f64::from(rows[end][row - range.start])),
            (None, id) => number(id).ok_or_else(|| {
                invalid!(
                    "{} is not a row number, and the truth has no ids. Give the truth a column of ids.",
                    quoted(id)
                )
            }),
        };
        let score = number(batch[2].label(row))
            .ok_or_else(|| invalid!("the score {} is not a number.", quoted(batch[2].label(row))))?;
        Edge::checked(item(0)?, item(1)?, score, items)
    };
    let mut edges = Vec::with_capacity(range.len());
    for row in range.clone() {
        edges.push(edge(row).map_err(|error| error.at(schema.origin.place(first + row)))?);
    }
    Ok(edges)
}
