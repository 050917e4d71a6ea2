//! One file of labels, with its columns chosen.

use std::path::Path;
use std::sync::Arc;

use clusterscore::building::words::{listed, printable};
use clusterscore::building::{Chunked, Origin, counts_from, job};
use clusterscore::{Clustering, Column, Label, LabelList, Labels, Repeats, Result, Side};

use crate::base::input::Input;
use crate::base::options::ReadOptions;
use crate::base::source::Source;
use crate::guess::index::restarts;
use crate::guess::labels::{LabelColumns, Reading};
use crate::guess::names::is_index;
use crate::open::open_table;
use crate::readers::labels::error::LabelsError;
use crate::table::rows::{Role, Table, Wanted};
use crate::table::schema::{RangeIndex, Schema};

/// The most ids to make room for ahead, since the number of rows is only an estimate.
const MOST_RESERVED_IDS: usize = 1 << 26;

pub struct Reader {
    table: Box<dyn Table>,
    columns: LabelColumns,
    /// The rows that were read and not yet used: of each label column, and then of any extra column.
    pub pending: Vec<Chunked<'static>>,
    /// The number of the next row.
    pub rows_read: u64,
    pub ended: bool,
}

/// All that a file holds.
pub struct FileLabels {
    /// One for each label column.
    pub clusterings: Vec<Clustering>,
    pub extra: Option<Labels>,
}

impl Reader {
    /// Opens a file that holds `sides`.
    pub fn open(path: &Path, sides: &[Side], options: &ReadOptions) -> Result<Self> {
        let table = open_table(Source::open(path)?, &options.hints(sides))?;
        let columns = LabelColumns::choose(table.as_ref(), sides, options)?;
        if sides.len() == 1 && columns.ids.is_none() {
            table.schema().require_order()?;
        }
        Ok(Self::new(table, columns, 0))
    }

    fn new(table: Box<dyn Table>, columns: LabelColumns, first_row: u64) -> Self {
        let pending = columns.labels.iter().chain(&columns.extra).map(|_| Chunked::default()).collect();
        Self { table, columns, pending, rows_read: first_row, ended: false }
    }

    /// Readers of `count` ranges of the rows, if the format allows. This one must outlive them, since it may own a
    /// temporary file.
    pub fn split(&mut self, count: usize) -> Result<Vec<Self>> {
        let ranges = self.table.split(count)?;
        Ok(ranges
            .into_iter()
            .map(|range| Self::new(range.table, self.columns.clone(), range.first_row))
            .collect())
    }

    pub fn schema(&self) -> &Schema {
        self.table.schema()
    }

    pub fn reading(&self) -> Reading<'_> {
        Reading { table: self.table.as_ref(), columns: &self.columns }
    }

    /// The number of label columns.
    pub fn clusterings(&self) -> usize {
        self.columns.labels.len()
    }

    pub fn has_extra_column(&self) -> bool {
        self.columns.extra.is_some()
    }

    pub fn has_ids(&self) -> bool {
        self.columns.ids.is_some() || self.columns.index.is_some()
    }

    pub fn ignore_ids(&mut self) {
        self.columns.ids = None;
        self.columns.index = None;
    }

    /// Where label column `index` comes from. If there are several, its name says which it is.
    pub fn origin(&self, index: usize) -> Origin {
        let mut origin = self.schema().origin.clone();
        if self.clusterings() > 1 {
            let column = self.columns.labels[index];
            let column_name = self.schema().name(column).map_or_else(|| (column + 1).to_string(), printable);
            origin.name = format!("{}:{column_name}", origin.name).into();
        }
        origin
    }

    /// The name of label column `index`, or its number.
    pub fn column_name(&self, index: usize) -> String {
        self.columns.label_name(self.schema(), index)
    }

    /// How the file is read, for the user to check.
    pub fn description(&self) -> Input {
        let schema = self.schema();
        let mut parts = vec![schema.format.clone()];
        if !schema.cluster_lists && (schema.columns > 1 || schema.has_header()) {
            if !schema.has_header() {
                parts.push("no header".into());
            }
            if let Some(ids) = self.columns.ids {
                parts.push(format!("ids in column {}", schema.title(ids)));
            }
            let plural = if self.clusterings() > 1 { "s" } else { "" };
            let titles = listed(self.columns.labels.iter().map(|&column| schema.title(column)), 8);
            parts.push(format!("labels in column{plural} {titles}"));
        }
        Input::new(format!("{}: {}", schema.origin.name, parts.join(", ")), schema.advice.clone())
    }

    /// Reads a round into `pending`, and returns the ids of each of its batches.
    pub fn read(&mut self) -> Result<Vec<Box<dyn Column>>> {
        let label_columns = self.columns.labels.iter().chain(&self.columns.extra);
        let mut wanted: Vec<Wanted> =
            label_columns.map(|&column| Wanted { column, role: Role::Label }).collect();
        if let Some(column) = self.columns.ids {
            wanted.push(Wanted { column, role: Role::Id });
        }
        let batches = self.table.next(&wanted)?;
        self.ended = batches.is_empty();
        if self.ended && self.rows_read == 0 {
            return Err(LabelsError::Empty { name: self.schema().source_name() }.into());
        }
        let mut ids = Vec::new();
        for mut batch in batches {
            let rows = batch[0].len() as u64;
            self.rows_read += rows;
            job::advance(rows);
            ids.extend(batch.drain(self.pending.len()..));
            for (pending, column) in self.pending.iter_mut().zip(batch) {
                pending.push(column);
            }
        }
        Ok(ids)
    }

    /// Reads the whole file.
    pub fn read_all(&mut self, options: &ReadOptions) -> Result<FileLabels> {
        let rows = self.schema().rows;
        let mut columns: Vec<Labels> = self.pending.iter().map(|_| Labels::for_items(rows)).collect();
        let mut ids = LabelList::with_capacity(if self.has_ids() { rows.min(MOST_RESERVED_IDS) } else { 0 });
        while !self.ended {
            for batch_ids in self.read()? {
                match batch_ids.as_list() {
                    // The text scanner has spelled these already.
                    Some(list) if !self.schema().typed => ids.append(list),
                    _ => ids.append(&batch_ids.to_ids()),
                }
            }
            for (labels, pending) in columns.iter_mut().zip(&mut self.pending) {
                labels.extend(&std::mem::take(pending));
            }
        }
        for labels in &mut columns {
            labels.respell(self.schema().spelling());
        }
        let extra = columns.split_off(self.clusterings()).pop();
        let ids = self.final_ids(ids, options);

        let cluster_lists = self.schema().cluster_lists;
        let repeats = if options.overlapping || cluster_lists { Repeats::Overlap } else { Repeats::Refused };
        let mut clusterings = Vec::new();
        for (index, labels) in columns.into_iter().enumerate() {
            let mut clustering = Clustering::of_labels(labels, self.origin(index));
            clustering.items.ids = ids.clone();
            clustering.repeats = repeats;
            clustering.ordered = !cluster_lists && self.schema().ordered;
            clusterings.push(clustering);
        }
        Ok(FileLabels { clusterings, extra })
    }

    /// The ids of the items, given all the values of the id column.
    fn final_ids(&mut self, values: LabelList, options: &ReadOptions) -> Option<Arc<LabelList>> {
        if let Some(RangeIndex { start, step }) = self.columns.index {
            let id = |row: i64| Label::Int(start.wrapping_add(row.wrapping_mul(step)));
            return Some(Arc::new((0..self.rows_read as i64).map(id).collect()));
        }
        // An index that only counts the rows says nothing about the items.
        let may_restart = self.schema().ordered && !options.overlapping && options.id_column.is_none();
        let counts_rows = || counts_from(&values).is_some() || (may_restart && restarts(&values));
        if self.schema().name(self.columns.ids?).is_some_and(is_index) && counts_rows() {
            self.ignore_ids();
            return None;
        }
        Some(Arc::new(values))
    }
}

/// One label column among those of several readers.
#[derive(Clone, Copy)]
pub struct Place {
    pub reader: usize,
    /// Its place among that reader's label columns.
    pub column: usize,
}

/// The place of each prediction. The truth is the first column of the first reader.
pub fn prediction_places(readers: &[Reader]) -> Vec<Place> {
    let mut places = Vec::new();
    for (index, reader) in readers.iter().enumerate() {
        places.extend((0..reader.clusterings()).map(|column| Place { reader: index, column }));
    }
    places.split_off(1)
}
