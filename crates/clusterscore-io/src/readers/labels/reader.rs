//! One file of labels, with its columns chosen.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use clusterscore::building::spelling;
use clusterscore::building::words::listed;
use clusterscore::building::{Chunked, counts_from};
use clusterscore::building::{Origin, job};
use clusterscore::{Clustering, Column, Label, LabelList, Labels, Repeats, Result, Side, ensure};

use crate::base::input::Input;
use crate::base::options::ReadOptions;
use crate::base::source::Source;
use crate::guess::names::is_index;
use crate::guess::picker::ColumnPicker;
use crate::guess::values::could_be_labels;
use crate::open::open_table;
use crate::table::rows::{Role, RowRange, Table, Wanted};
use crate::table::schema::{RangeIndex, Schema};

pub struct Reader {
    table: Box<dyn Table>,
    /// The label columns, then any column of counts or metadata.
    columns: Vec<usize>,
    pub labels: usize,
    ids: Option<usize>,
    /// The start and step of ids that are in no column.
    index: Option<RangeIndex>,
    /// The rows of `columns` that were read and not yet used.
    pub pending: Vec<Chunked<'static>>,
    pub rows_read: u64,
    pub ended: bool,
}

impl Reader {
    /// Opens a file that holds `sides`.
    pub fn open(path: &Path, sides: &[Side], options: &ReadOptions) -> Result<Self> {
        let table = open_table(Source::open(path)?, &options.hints(sides))?;
        let schema = table.schema();
        let (mut spare, one_side) = (ColumnPicker::new(table.as_ref()), sides.len() == 1);
        // A plain list has no columns to choose from, so those named are meant for the other files.
        let is_plain = one_side
            && (schema.cluster_lists || spare.free().len() == 1 || (schema.names.is_empty() && schema.typed));
        let is_meant = |asked: &&String| {
            !is_plain && (!one_side || !schema.names.is_empty() || asked.parse::<usize>().is_ok())
        };
        let mut named = |asked: &Option<String>| {
            asked.as_ref().filter(is_meant).map(|asked| spare.named(asked)).transpose()
        };
        let by = options
            .by_column
            .as_ref()
            .filter(|_| sides[0] == Side::Truth)
            .map(|asked| schema.find(asked))
            .transpose()?;
        let counts = options.count_column.as_ref().filter(|asked| !one_side || schema.find(asked).is_ok());
        let (ids, counts) = (named(&options.id_column)?, named(&counts.cloned())?);
        let truth = if sides[0] == Side::Truth { named(&options.truth_column)? } else { None };
        let preds =
            options.pred_columns.iter().filter(|asked| sides.contains(&Side::Pred) && is_meant(asked));
        let mut columns = preds.map(|asked| spare.named(asked)).collect::<Result<Vec<_>>>()?;
        if sides.contains(&Side::Pred) && columns.is_empty() {
            columns.push(spare.labels(Side::Pred, one_side)?);
        }
        if sides[0] == Side::Truth {
            columns.insert(0, truth.map_or_else(|| spare.labels(Side::Truth, one_side), Ok)?);
        }
        let ids = match ids {
            _ if options.by_position && !schema.cluster_lists => None,
            None if counts.is_some() => None,
            None => spare.ids(!one_side && !options.overlapping)?,
            named => named,
        };
        let labels = columns.len();
        columns.extend(counts.or(by));
        let pending = columns.iter().map(|_| Chunked::default()).collect();
        let index =
            schema.index.filter(|_| one_side && ids.is_none() && counts.is_none() && !options.by_position);
        Ok(Self { table, columns, labels, ids, index, pending, rows_read: 0, ended: false })
    }

    pub fn schema(&self) -> &Schema {
        self.table.schema()
    }

    pub fn has_ids(&self) -> bool {
        self.ids.is_some() || self.index.is_some()
    }

    pub fn ignore_ids(&mut self) {
        (self.ids, self.index) = (None, None);
    }

    /// Refuses a prediction's file whose labels are a copy of the truth's, beside a column that could be its own.
    pub fn refuse_copy_of(&self, truth: &Self) -> Result<()> {
        let (schema, column) = (self.schema(), self.columns[0]);
        let is_spare = |&other: &usize| {
            let name = &schema.names[other];
            other != column
                && Some(other) != self.ids
                && !is_index(name)
                && truth.schema().find(name).is_err()
        };
        let Some(spare) = (0..schema.names.len())
            .filter(is_spare)
            .find(|&other| could_be_labels(&self.table.preview(other)))
        else {
            return Ok(());
        };
        let by_id = |reader: &Self| -> HashMap<String, String> {
            let (labels, ids) =
                (reader.table.preview(reader.columns[0]), reader.ids.map(|ids| reader.table.preview(ids)));
            let id =
                |row: usize| ids.as_ref().map_or_else(|| row.to_string(), |ids| ids.label(row).to_string());
            labels.iter().enumerate().map(|(row, label)| (id(row), label.to_string())).collect()
        };
        let (ours, theirs) = (by_id(self), by_id(truth));
        let agreed: Vec<bool> =
            ours.iter().filter_map(|(id, label)| Some(theirs.get(id)? == label)).collect();
        ensure!(
            self.column_name(0) != truth.column_name(0) || agreed.len() < 4 || agreed.contains(&false),
            "{}: it is unclear which column holds the prediction: {} repeats the truth, and {} could be it. Name it with \
             `--pred-column`.",
            schema.origin.name,
            schema.title(column),
            schema.title(spare)
        );
        Ok(())
    }

    /// Readers of `count` runs of the rows, if the format allows. This one must outlive them.
    pub fn split(&mut self, count: usize) -> Result<Vec<Self>> {
        let runs = self.table.split(count)?;
        let reader = |RowRange { first_row: rows_read, table }| {
            let pending = self.columns.iter().map(|_| Chunked::default()).collect();
            Self { table, columns: self.columns.clone(), pending, rows_read, ..*self }
        };
        Ok(runs.into_iter().map(reader).collect())
    }

    /// Where label column `index` came from. With `qualified`, its name says which column it is.
    pub fn origin(&self, index: usize, qualified: bool) -> Origin {
        let (schema, column) = (self.schema(), self.columns[index]);
        let mut origin = schema.origin.clone();
        if qualified {
            let name = schema.names.get(column).map_or_else(
                || (column + 1).to_string(),
                |name| clusterscore::building::words::printable(name),
            );
            origin.name = format!("{}:{name}", origin.name).into();
        }
        origin
    }

    /// The name of the column of label `index`, or its number.
    pub fn column_name(&self, index: usize) -> String {
        let column = self.columns[index];
        self.schema().names.get(column).cloned().unwrap_or_else(|| format!("column {}", column + 1))
    }

    /// How the file is read, for the user to check.
    pub fn description(&self) -> Input {
        let schema = self.schema();
        let mut parts = vec![schema.format.clone()];
        if !schema.cluster_lists && (schema.columns > 1 || !schema.names.is_empty()) {
            parts.extend(schema.names.is_empty().then(|| "no header".into()));
            parts.extend(self.ids.map(|ids| format!("ids in column {}", schema.title(ids))));
            let plural = if self.labels > 1 { "s" } else { "" };
            parts.push(format!(
                "labels in column{plural} {}",
                listed(self.columns[..self.labels].iter().map(|&column| schema.title(column)), 8)
            ));
        }
        Input::new(format!("{}: {}", schema.origin.name, parts.join(", ")), schema.advice.clone())
    }

    /// Reads a round into `pending`, and returns its ids.
    pub fn read(&mut self) -> Result<Vec<Box<dyn Column>>> {
        let wanted: Vec<_> = self
            .columns
            .iter()
            .map(|&column| Wanted { column: column, role: Role::Label })
            .chain(self.ids.map(|ids| Wanted { column: ids, role: Role::Id }))
            .collect();
        let (batches, mut ids) = (self.table.next(&wanted)?, Vec::new());
        self.ended = batches.is_empty();
        ensure!(
            !self.ended || self.rows_read > 0,
            "no items to score: {} is empty. Check that it was written in full.",
            self.schema().origin.name
        );
        for mut batch in batches {
            self.rows_read += batch[0].len() as u64;
            job::advance(batch[0].len() as u64);
            ids.extend(batch.drain(self.columns.len()..));
            self.pending.iter_mut().zip(batch).for_each(|(pending, column)| pending.push(column));
        }
        Ok(ids)
    }

    /// Reads the whole file: a clustering for each label column, and the column of metadata.
    pub fn read_all(&mut self, options: &ReadOptions) -> Result<(Vec<Clustering>, Option<Labels>)> {
        let (rows, typed, cluster_lists) =
            (self.schema().rows, self.schema().typed, self.schema().cluster_lists);
        let mut all: Vec<Labels> = self.columns.iter().map(|_| Labels::for_items(rows)).collect();
        let mut ids = LabelList::with_capacity(if self.has_ids() { rows.min(1 << 26) } else { 0 });
        while !self.ended {
            for part in self.read()? {
                match part.as_list() {
                    Some(list) if !typed => ids.append(list),
                    _ => ids.append(&spelling::ids(part.as_ref())),
                }
            }
            all.iter_mut()
                .zip(&mut self.pending)
                .for_each(|(labels, pending)| labels.extend(&std::mem::take(pending)));
        }
        if let Some(RangeIndex { start, step }) = self.index {
            ids = (0..self.rows_read as i64)
                .map(|row| Label::Int(start.wrapping_add(row.wrapping_mul(step))))
                .collect();
        }
        for labels in &mut all {
            labels.respell(self.schema().spelling());
        }
        // An index that only counts the rows says nothing about the items.
        if self.ids.and_then(|ids| self.schema().names.get(ids)).is_some_and(|name| is_index(name))
            && counts_from(&ids).is_some()
        {
            self.ids = None;
        }
        let (by, ids) = (all.split_off(self.labels).pop(), self.has_ids().then(|| Arc::new(ids)));
        let repeats = if options.overlapping || cluster_lists { Repeats::Overlap } else { Repeats::Refused };
        let clustering = |(index, labels)| {
            let mut clustering = Clustering::of_labels(labels, self.origin(index, self.labels > 1));
            clustering.items.ids = ids.clone();
            clustering.repeats = repeats;
            clustering.ordered = !cluster_lists;
            clustering
        };
        Ok((all.into_iter().enumerate().map(clustering).collect(), by))
    }
}

/// Each label column as (its reader, its place there): the truth, then the predictions.
pub fn label_columns(readers: &[Reader]) -> Vec<(usize, usize)> {
    readers
        .iter()
        .enumerate()
        .flat_map(|(index, reader)| (0..reader.labels).map(move |column| (index, column)))
        .collect()
}
