//! One file of labels, with its columns chosen.

use std::sync::Arc;

use clusterscore::building::compound::compound_ids;
use clusterscore::building::{Chunked, IdIndex, Origin, counts_from, job};
use clusterscore::{Clustering, Label, LabelList, Labels, Repeats, Result, Side};

use crate::base::input::Input;
use crate::base::options::ReadOptions;
use crate::guess::index::restarts;
use crate::guess::labels::{LabelColumns, Reading};
use crate::guess::names::is_index;
use crate::readers::labels::error::LabelsError;
use crate::readers::labels::repeats::Seen;
use crate::table::rows::{Batch, Role, RowRange, Table, Wanted, append_ids};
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
    /// The ids so far, if they are checked for repeats as the table streams.
    pub seen: Option<Seen>,
}

/// All that a file holds.
pub struct FileLabels {
    /// One for each label column.
    pub clusterings: Vec<Clustering>,
    pub extra: Option<Labels>,
}

impl Reader {
    pub fn new(table: Box<dyn Table>, columns: LabelColumns, first_row: u64) -> Self {
        let pending = columns.labels.iter().chain(&columns.extra).map(|_| Chunked::default()).collect();
        Self { table, columns, pending, rows_read: first_row, ended: false, seen: None }
    }

    /// Readers of `count` ranges of the rows, if the format allows. This one must outlive them, since it may own a
    /// temporary file.
    pub fn split(&mut self, count: usize) -> Result<Vec<Self>> {
        let ranges = self.table.split(count)?;
        let reader = |range: RowRange| Self {
            seen: self.seen.as_ref().map(|seen| Seen::new(seen.marker.clone())),
            ..Self::new(range.table, self.columns.clone(), range.first_row)
        };
        Ok(ranges.into_iter().map(reader).collect())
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
        !self.columns.ids.is_empty() || self.columns.index.is_some()
    }

    pub fn has_compound_ids(&self) -> bool {
        self.columns.ids.len() > 1
    }

    pub fn ignore_ids(&mut self) {
        self.columns.ids.clear();
        self.columns.index = None;
    }

    /// Where label column `index` comes from. If there are several, its name says which it is.
    pub fn origin(&self, index: usize) -> Origin {
        match self.columns.labels[..] {
            [_] => self.schema().origin.clone(),
            _ => self.schema().origin_of(self.columns.labels[index]),
        }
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
            if !self.columns.ids.is_empty() {
                parts.push(format!("ids in {}", schema.columns_named(&self.columns.ids)));
            }
            parts.push(format!("labels in {}", schema.columns_named(&self.columns.labels)));
        }
        Input::new(format!("{}: {}", schema.origin.name, parts.join(", ")), schema.advice.clone())
    }

    /// Reads a round into `pending`, and returns the parts of the ids of each of its batches.
    pub fn read(&mut self) -> Result<Vec<Batch>> {
        let label_columns = self.columns.labels.iter().chain(&self.columns.extra);
        let mut wanted: Vec<Wanted> =
            label_columns.map(|&column| Wanted { column, role: Role::Label }).collect();
        wanted.extend(self.columns.ids.iter().map(|&column| Wanted { column, role: Role::Id }));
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
            ids.push(batch.split_off(self.pending.len()));
            for (pending, column) in self.pending.iter_mut().zip(batch) {
                pending.push(column);
            }
        }
        if let Some(seen) = &mut self.seen {
            seen.add(&ids).map_err(LabelsError::NoRoomForIds)?;
        }
        Ok(ids)
    }

    /// Reads the whole file.
    pub fn read_all(&mut self, options: &ReadOptions) -> Result<FileLabels> {
        let rows = self.schema().rows;
        let mut columns: Vec<Labels> = self.pending.iter().map(|_| Labels::for_items(rows)).collect();
        let mut ids: Vec<LabelList> =
            self.columns.ids.iter().map(|_| LabelList::with_capacity(rows.min(MOST_RESERVED_IDS))).collect();
        while !self.ended {
            for batch in self.read()? {
                append_ids(&mut ids, &batch, self.schema());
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
            clustering.ordered = !cluster_lists && self.schema().ordered && !options.by_row_number;
            clusterings.push(clustering);
        }
        Ok(FileLabels { clusterings, extra })
    }

    /// The ids of the items, given all the values of the id columns.
    fn final_ids(&mut self, mut parts: Vec<LabelList>, options: &ReadOptions) -> Option<Arc<LabelList>> {
        if let Some(RangeIndex { start, step }) = self.columns.index {
            let id = |row: i64| Label::Int(start.wrapping_add(row.wrapping_mul(step)));
            return Some(Arc::new((0..self.rows_read as i64).map(id).collect()));
        }
        if self.columns.source_if_needed && parts.len() > 1 && !IdIndex::new(&parts[1]).has_repeats() {
            self.columns.ids.remove(0);
            parts.remove(0);
        }
        let values = compound_ids(parts);
        // An index that only counts the rows says nothing about the items.
        let is_asked = !options.id_columns_of(&Side::BOTH).is_empty();
        let may_restart = self.schema().ordered && !options.overlapping && !is_asked;
        let counts_rows = || counts_from(&values).is_some() || (may_restart && restarts(&values));
        if self.schema().name(*self.columns.ids.first()?).is_some_and(is_index) && counts_rows() {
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
