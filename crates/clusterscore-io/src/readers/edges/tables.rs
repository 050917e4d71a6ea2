//! Edges in a table, with a row for each.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use clusterscore::building::compound::{compound_ids, is_compound_id};
use clusterscore::building::words::counted;
use clusterscore::building::{Dictionary, Graph, IdIndex, parallel, spelling};
use clusterscore::sweep::Edge;
use clusterscore::{Clustering, Column, Label, LabelList, Result};

use crate::base::options::ReadOptions;
use crate::guess::edges::{EdgeColumns, ends_are_ids};
use crate::guess::ends::Ends;
use crate::readers::edges::error::EdgesError;
use crate::table::rows::{Batch, PREVIEW, Role, Table, Wanted, number};
use crate::table::schema::Schema;

/// The places of the columns in a batch.
const SOURCE: usize = 0;
const TARGET: usize = 1;
const SCORE: usize = 2;

const TASK_ROWS: usize = 1 << 14;
/// Bounds the edges that are held twice, before they are appended.
const TASKS_AT_ONCE: usize = 64;

/// Ids as those of edges are spelled. A truth in memory may still have the text "7" for the id 7.
fn spelled(ids: &LabelList) -> Cow<'_, LabelList> {
    if ids.iter().all(|id| spelling::id(id) == id) { Cow::Borrowed(ids) } else { Cow::Owned(ids.to_ids()) }
}

/// The first ids of one end.
fn preview_of(table: &dyn Table, columns: &[usize]) -> LabelList {
    compound_ids(columns.iter().map(|&column| table.preview(column)).collect())
}

/// The ends, without the columns of their source tables unless the truth's ids have those too.
fn ends_like_truth(ends: Ends, truth: &Clustering, options: &ReadOptions) -> Ends {
    let is_compound = |ids: &LabelList| ids.iter().take(PREVIEW).all(is_compound_id);
    if ends.source.len() == 1 || !options.source_columns.is_empty() || truth.ids().is_some_and(is_compound) {
        return ends;
    }
    ends.without_sources()
}

/// A batch of the two ends and the score, from one in which the ends may have several parts.
fn with_whole_ends(mut batch: Batch, ends: &Ends) -> Batch {
    if batch.len() == 3 {
        return batch;
    }
    let mut whole: Batch = Vec::new();
    for parts in [ends.source.len(), ends.target.len()] {
        whole.push(Box::new(compound_ids(batch.drain(..parts).map(|part| part.to_ids()).collect())));
    }
    whole.extend(batch);
    whole
}

pub fn of_table(table: Box<dyn Table>, truth: &Clustering, options: &ReadOptions) -> Result<Graph<'static>> {
    let mut columns = EdgeColumns::choose(table.as_ref(), options)?;
    columns.ends = ends_like_truth(columns.ends, truth, options);
    of_columns(table, &columns, truth, options.edges_add_items)
}

/// The items that only the edges name. They are numbered after those of the truth.
#[derive(Default)]
struct Added {
    ids: LabelList,
    dictionary: Dictionary,
    number_of_code: HashMap<u32, usize>,
    /// The ends of edges that name them.
    ends: usize,
}

impl Added {
    fn number(&mut self, id: Label<'_>) -> usize {
        self.ends += 1;
        *self.number_of_code.entry(self.dictionary.code(id)).or_insert_with(|| {
            self.ids.push(id);
            self.ids.len() - 1
        })
    }
}

/// With `may_add_items`, the edges may name ids that the truth lacks.
pub fn of_columns(
    mut table: Box<dyn Table>,
    columns: &EdgeColumns,
    truth: &Clustering,
    may_add_items: bool,
) -> Result<Graph<'static>> {
    let ends = &columns.ends;
    let sources = preview_of(table.as_ref(), &ends.source);
    let truth_ids = truth.ids().filter(|ids| ends_are_ids(&sources, ids)).map(spelled);
    let index = truth_ids.as_deref().map(IdIndex::new);
    let role = if index.is_some() { Role::Id } else { Role::Label };
    let mut wanted: Vec<Wanted> =
        ends.source.iter().chain(&ends.target).map(|&column| Wanted { column, role }).collect();
    wanted.push(Wanted { column: columns.score, role: Role::Number });
    let mut edges: Vec<Edge> = Vec::with_capacity(table.schema().rows.min(1 << 28));
    let mut added = Added::default();
    while let batches = table.next(&wanted)?
        && !batches.is_empty()
    {
        let batches: Vec<Batch> = batches.into_iter().map(|batch| with_whole_ends(batch, ends)).collect();
        let mut tasks = Vec::new();
        let mut first_row = edges.len();
        for batch in &batches {
            tasks.extend(parallel::pieces(0..batch[0].len(), TASK_ROWS).map(|rows| Task {
                batch,
                rows,
                first_row,
            }));
            first_row += batch[0].len();
        }
        let schema = table.schema();
        for tasks in tasks.chunks(TASKS_AT_ONCE) {
            let read = |task: &Task<'_>| task.edges(schema, index.as_ref(), truth.len(), may_add_items);
            for (task, part) in tasks.iter().zip(parallel::map(tasks, read)) {
                let Part { edges: mut part, absent } = part?;
                for (row, end) in absent {
                    let item = truth.len() + added.number(spelling::id(task.batch[end].label(row)));
                    let edge = &mut part[row - task.rows.start];
                    *(if end == SOURCE { &mut edge.source } else { &mut edge.target }) = item as u32;
                }
                edges.extend(part);
            }
        }
    }
    let schema = table.schema();
    if added.ends > 0 && added.ends == 2 * edges.len() {
        return Err(EdgesError::NoCommonId {
            name: schema.origin.name.to_string(),
            truth: truth.name().into(),
        }
        .into());
    }
    let titles = |columns: &[usize]| {
        columns.iter().map(|&column| schema.title(column)).collect::<Vec<_>>().join(" + ")
    };
    let source = titles(&ends.source);
    let target = titles(&ends.target);
    let score = schema.title(columns.score);
    let naming = if index.is_some() { "ids" } else { "row numbers" };
    let name = format!(
        "{}: {}, {}, {naming} in columns {source} and {target}, scores in column {score}",
        schema.origin.name,
        schema.format,
        counted(edges.len(), "edge")
    );
    Ok(Graph { edges: Box::new(edges), scoring: columns.scoring(schema), name, added_ids: added.ids })
}

/// Some rows of a batch, for one thread to turn into edges.
struct Task<'a> {
    batch: &'a Batch,
    rows: Range<usize>,
    /// Where the batch starts in the table.
    first_row: usize,
}

/// The edges of a task.
struct Part {
    edges: Vec<Edge>,
    /// The row and the end of each id that the truth lacks. Those ends are yet to be numbered.
    absent: Vec<(usize, usize)>,
}

impl Task<'_> {
    fn edges(
        &self,
        schema: &Schema,
        index: Option<&IdIndex<'_>>,
        items: usize,
        may_add_items: bool,
    ) -> Result<Part> {
        let mut absent = Vec::new();
        let ids = |end: usize| -> LabelList {
            self.rows.clone().map(|row| spelling::id(self.batch[end].label(row))).collect()
        };
        let truth_rows = index.map(|index| [SOURCE, TARGET].map(|end| index.rows_of(&ids(end))));
        let mut item = |end: usize, row: usize| match (&truth_rows, self.batch[end].label(row)) {
            (_, Label::Missing) => Err(EdgesError::MissingEnd),
            (Some(truth_rows), id) => match truth_rows[end][row - self.rows.start] {
                IdIndex::ABSENT if may_add_items => {
                    absent.push((row, end));
                    Ok(0.0)
                }
                IdIndex::ABSENT => Err(EdgesError::UnknownId { id: id.to_string() }),
                item => Ok(f64::from(item)),
            },
            (None, id) => number(id).ok_or_else(|| EdgesError::NotARowNumber { id: id.to_string() }),
        };
        let mut edge = |row: usize| {
            let score = self.batch[SCORE].label(row);
            let score = number(score).ok_or_else(|| EdgesError::NotAScore { score: score.to_string() })?;
            Edge::checked(item(SOURCE, row)?, item(TARGET, row)?, score, items)
        };
        let mut edges = Vec::with_capacity(self.rows.len());
        for row in self.rows.clone() {
            edges.push(edge(row).map_err(|error| error.at(schema.origin.place(self.first_row + row)))?);
        }
        Ok(Part { edges, absent })
    }
}
