//! The truth of a sweep. One that is pairs is read together with the edges, which list the other items.

use std::sync::Arc;

use clusterscore::building::{Graph, IdIndex};
use clusterscore::{Clustering, Column, Label, LabelList, PairList, Result, Side};

use crate::base::input::Input;
use crate::base::options::ReadOptions;
use crate::guess::edges::EdgeColumns;
use crate::guess::ends::Ends;
use crate::guess::pairs::{PairColumns, Rows};
use crate::open::TableSource;
use crate::readers::edges::error::EdgesError;
use crate::readers::edges::file::open_edge_table;
use crate::readers::edges::tables::of_columns;
use crate::readers::labels::dataset::{read_one, refuse_idle_pair_options};
use crate::readers::labels::files::{File, Given, open_all};
use crate::readers::labels::pairs::PairFile;
use crate::readers::labels::tables::{OtherIds, settle_tables};
use crate::table::memory::MemoryTable;
use crate::table::rows::Table;
use crate::table::schema::Schema;

/// The truth of a sweep, and its graph if that had to be read with it.
pub struct SweepTruth {
    /// The truth.
    pub truth: Clustering,
    /// The edges, if the truth is pairs.
    pub graph: Option<Graph<'static>>,
}

/// Reads the truth of a sweep over `edges`, or over a graph that is no file or table.
pub fn read_sweep_truth(
    source: &TableSource,
    edges: Option<&TableSource>,
    options: &ReadOptions,
    inputs: &mut Vec<Input>,
) -> Result<SweepTruth> {
    let file = open_all(&[Given { source, sides: &[Side::Truth] }], options)?.remove(0);
    if edges.is_none() {
        refuse_idle_pair_options(std::slice::from_ref(&file), options)?;
    }
    match (file, edges) {
        (File::Pairs(pairs), Some(edges)) => {
            with_edges(pairs, open_edge_table(edges, options)?, options, inputs)
        }
        (file, _) => Ok(SweepTruth { truth: read_one(file, options, inputs)?.remove(0), graph: None }),
    }
}

fn with_edges(
    truth: PairFile,
    table: Box<dyn Table>,
    options: &ReadOptions,
    inputs: &mut Vec<Input>,
) -> Result<SweepTruth> {
    let EdgeColumns { ends, score } = EdgeColumns::choose(table.as_ref(), options)?;
    let columns = PairColumns { ends, rows: vec![Rows::AllMatch], is_stated: true };
    let (mut edges, scores) = PairFile { table, columns }.read_with_scores(score)?;
    let mut truth = truth.read()?;
    settle_tables(&mut [&mut truth, &mut edges], &OtherIds::None, options)?;
    inputs.push(truth.description());

    let schema = edges.schema.clone();
    let ends = &edges.columns.ends;
    let last_parts = [ends.source[ends.source.len() - 1], ends.target[ends.target.len() - 1]];
    let edges = edges.into_lists().remove(0);
    let truth = with_items_of(truth.into_lists().remove(0), &edges)?.into_clustering()?;

    let [source, target] = last_parts;
    let table = three_columns(schema, [(source, edges.sources), (target, edges.targets), (score, scores)]);
    let columns = EdgeColumns { ends: Ends { source: vec![source], target: vec![target] }, score };
    let graph = of_columns(Box::new(table), &columns, &truth, false)?;
    inputs.push(Input::new(graph.name.clone(), Vec::new()));
    Ok(SweepTruth { truth, graph: Some(graph) })
}

/// The same pairs, and each item of `edges` paired with itself, which lists it and joins it to nothing.
fn with_items_of(mut truth: PairList, edges: &PairList) -> Result<PairList> {
    let shares_ids = |ours: &LabelList| {
        let index = IdIndex::new(ours);
        [&edges.sources, &edges.targets]
            .into_iter()
            .flat_map(|ids| index.rows_of(ids))
            .any(|row| row != IdIndex::ABSENT)
    };
    if !shares_ids(&truth.sources) && !shares_ids(&truth.targets) {
        let name = edges.origin.name.to_string();
        return Err(EdgesError::NoCommonId { name, truth: truth.origin.name.into() }.into());
    }
    if truth.answers.is_none() {
        for id in edges.sources.iter().chain(edges.targets.iter()).filter(|&id| id != Label::Missing) {
            truth.sources.push(id);
            truth.targets.push(id);
        }
    }
    Ok(truth)
}

/// The table of `schema` with only these columns filled.
fn three_columns(schema: Schema, filled: [(usize, LabelList); 3]) -> MemoryTable {
    let blank: Arc<dyn Column> = Arc::new(LabelList::default());
    let mut columns = vec![Ok(blank); schema.columns];
    for (column, values) in filled {
        columns[column] = Ok(Arc::new(values));
    }
    MemoryTable::new(schema, columns)
}
