//! Files of scored edges.

use std::path::Path;

use clusterscore::building::IdIndex;
use clusterscore::sweep::{Edge, Edges, Scoring};
use clusterscore::words::{counted, quoted};
use clusterscore::{Clustering, Column, Label, Result, ensure, invalid, job, parallel};

use crate::NeighbourLists;
use crate::columns::{Spare, has_word, is_index};
use crate::npy::{self, Archive, Array};
use crate::reader::ReadOptions;
use crate::source::{Format, Source};
use crate::table::{self, Batch, Heading, Role, Table, Whole, ids_of, number};
use crate::text::Hints;

const SIMILARITY_WORDS: &[&str] =
    &["similarity", "similarities", "sim", "sims", "probability", "prob", "affinity"];
const DISTANCE_WORDS: &[&str] = &["distance", "distances", "dist", "dists", "dissimilarity"];

/// A graph that was read from a file.
pub struct Graph {
    /// Its edges, between rows of the truth.
    pub edges: Box<dyn Edges + Send>,
    /// What its scores are, if the file tells.
    pub scoring: Option<Scoring>,
    /// How the file was read.
    pub input: String,
}

/// Reads edges between the items of `truth`.
pub fn read_edges(path: &Path, truth: &Clustering, options: &ReadOptions) -> Result<Graph> {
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
                _ if archive.has("indptr") => {
                    return Err(invalid!(
                        "{} holds a sparse matrix. Pass it to `clusterscore.sweep` in Python.",
                        archive.name
                    ));
                }
                _ if archive.shape("data").len() == 3 => archive.read("data")?,
                _ => return of_table(Box::new(npy::archive_lists(archive)?), truth),
            }
        }
        _ => {
            let hints = Hints { is_table: true, delimiter: options.delimiter, ..Hints::default() };
            return of_table(table::of_source(source, &hints)?, truth);
        }
    };
    match array.shape[..] {
        [_, 2, _] => of_lists(array, None, items),
        [rows, 3] => {
            let heading = Heading {
                columns: 3,
                ..Heading::typed(Vec::new(), "a NumPy array", npy::origin(array.name.clone()), rows)
            };
            let values = array.into_numbers()?.to_f64();
            let column = |first: usize| {
                Ok(std::sync::Arc::new(values.iter().skip(first).step_by(3).copied().collect::<Vec<f64>>())
                    as _)
            };
            of_table(Box::new(Whole { heading, columns: (0..3).map(column).collect() }), truth)
        }
        _ => Err(invalid!(
            "{} has the shape {}. Give N x 2 x k neighbour lists, or one row of source, target and score for each edge.",
            array.name,
            array.shape_text()
        )),
    }
}

fn of_lists(ids: Array, scores: Option<Array>, items: usize) -> Result<Graph> {
    let (name, k) = (ids.name.clone(), ids.shape[ids.shape.len() - 1]);
    ensure!(
        scores.as_ref().is_none_or(|scores| scores.shape == ids.shape),
        "{name}: the neighbours and their scores have different shapes."
    );
    let lists = NeighbourLists::new(
        name.clone(),
        ids.into_numbers()?,
        scores.map(Array::into_numbers).transpose()?,
        k,
        items,
    )?;
    Ok(Graph {
        scoring: lists.scoring(),
        input: format!("{name}: {} for each item", counted(k, "neighbour")),
        edges: Box::new(lists),
    })
}

/// The columns of the two items and of the score.
fn choose(table: &dyn Table) -> Result<[usize; 3]> {
    let heading = table.heading();
    let name = |column: usize| heading.names.get(column).map_or("-", String::as_str);
    let mut columns: Vec<usize> =
        Spare::new(table).columns().iter().copied().filter(|&column| !is_index(name(column))).collect();
    let with_word = |columns: &[usize], words: &[&str]| -> Vec<usize> {
        columns.iter().copied().filter(|&column| has_word(name(column), words)).collect()
    };
    let scores = with_word(
        &columns,
        &[SIMILARITY_WORDS, DISTANCE_WORDS, &["score", "scores", "weight", "cosine"]].concat(),
    );
    let score = if let [score] = scores[..] {
        Some(score)
    } else {
        columns.last().copied().filter(|_| columns.len() == 3)
    };
    columns.retain(|&column| Some(column) != score);
    let ends = [
        with_word(&columns, &["source", "src", "from", "query"]),
        with_word(&columns, &["target", "dst", "to", "neighbour", "neighbor"]),
    ]
    .concat();
    match (&ends[..], &columns[..], score) {
        (&[source, target], _, Some(score)) | (_, &[source, target], Some(score)) => {
            Ok([source, target, score])
        }
        _ => Err(invalid!(
            "{}: it is unclear which columns hold the edges. {} Give three, called source, target and score.",
            heading.origin.name,
            heading.listing()
        )),
    }
}

fn of_table(mut table: Box<dyn Table>, truth: &Clustering) -> Result<Graph> {
    let columns = choose(table.as_ref())?;
    // Numbers among edges are row numbers, unless the truth has numbers for ids too.
    let numbered = table.preview(columns[0]).iter().all(|value| number(value).is_some());
    let by_id = |ids: &&clusterscore::LabelList| !numbered || ids.iter().any(|id| number(id).is_some());
    let index = truth.ids.as_deref().filter(by_id).map(IdIndex::new);
    let role = if index.is_some() { Role::Id } else { Role::Label };
    let wanted = [(columns[0], role), (columns[1], role), (columns[2], Role::Number)];
    let mut edges: Vec<Edge> = Vec::with_capacity(table.heading().rows.min(1 << 28));
    while let batches = table.next(&wanted)?
        && !batches.is_empty()
    {
        let starts: Vec<usize> = batches
            .iter()
            .scan(edges.len(), |start, batch| Some(std::mem::replace(start, *start + batch[0].len())))
            .collect();
        let heading = table.heading();
        for part in parallel::map(batches.iter().zip(starts), |(batch, first)| {
            edges_of(batch, first, heading, index.as_ref(), truth.labels.len())
        }) {
            edges.extend(part?);
        }
    }
    let heading = table.heading();
    let has = |words| heading.names.get(columns[2]).is_some_and(|name| has_word(name, words));
    let scoring = [(SIMILARITY_WORDS, Scoring::Similarity), (DISTANCE_WORDS, Scoring::Distance)]
        .into_iter()
        .find(|kind| has(kind.0))
        .map(|kind| kind.1);
    let [source, target, score] = columns.map(|column| heading.title(column));
    let naming = if index.is_some() { "ids" } else { "row numbers" };
    let input = format!(
        "{}: {}, {}, {naming} in columns {source} and {target}, scores in column {score}",
        heading.origin.name,
        heading.format,
        counted(edges.len(), "edge")
    );
    Ok(Graph { edges: Box::new(edges), scoring, input })
}

fn edges_of(
    batch: &Batch,
    first: usize,
    heading: &Heading,
    index: Option<&IdIndex<'_>>,
    items: usize,
) -> Result<Vec<Edge>> {
    let rows = index.map(|index| [0, 1].map(|end| index.rows_of(&ids_of(batch[end].as_ref()))));
    let edge = |row: usize| {
        let item = |end: usize| match (&rows, batch[end].label(row)) {
            (_, Label::Missing) => {
                Err(invalid!("an item is missing. Give every edge a source and a target."))
            }
            (Some(rows), id) if rows[end][row] == IdIndex::ABSENT => Err(invalid!(
                "the id {} is absent from the truth. Remove the edge, or add the item.",
                quoted(id)
            )),
            (Some(rows), _) => Ok(f64::from(rows[end][row])),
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
    let mut edges = Vec::with_capacity(batch[0].len());
    for row in 0..batch[0].len() {
        edges.push(edge(row).map_err(|error| error.at(heading.origin.place(first + row)))?);
    }
    Ok(edges)
}
