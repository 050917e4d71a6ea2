//! Parquet as a table, decoded a round at a time.

use std::collections::VecDeque;

use arrow_array::ArrayRef;
use arrow_schema::{DataType, Fields};
use clusterscore::building::words::counted;
use clusterscore::building::{Origin, RowUnit, job, parallel};
use clusterscore::{LabelList, Result};
use parquet::arrow::arrow_reader::ParquetRecordBatchReader;
use tempfile::TempPath;

use crate::base::error::unreadable;
use crate::base::source::{Seekable, Source};
use crate::formats::arrow;
use crate::formats::parquet::error::ParquetError;
use crate::formats::parquet::folder::find_parts;
use crate::formats::parquet::part::{Part, RowGroup, pandas_index};
use crate::table::rows::{Batch, PREVIEW, RowRange, Table, Wanted};
use crate::table::schema::Schema;

const BATCH_ROWS: usize = 1 << 13;
/// Values that each thread decodes in a round.
const ROUND_VALUES: usize = 1 << 19;

/// A row group that is not yet read to its end.
struct Queued {
    group: RowGroup,
    rows_left: usize,
    /// One for each wanted column, made on first use.
    decoders: Vec<Option<ParquetRecordBatchReader>>,
}

/// Some rows of one column of one row group, for one thread to decode.
struct Task<'a> {
    group: &'a RowGroup,
    column: usize,
    rows: usize,
    decoder: &'a mut Option<ParquetRecordBatchReader>,
}

impl Task<'_> {
    fn run<R>(self, batch_rows: usize, convert: impl Fn(usize, ArrayRef) -> Result<R>) -> Result<Vec<R>> {
        let decoder = match self.decoder {
            Some(decoder) => decoder,
            unmade => unmade.insert(self.group.decoder(self.column, batch_rows)?),
        };
        let mut converted = Vec::new();
        for rows in parallel::pieces(0..self.rows, batch_rows) {
            match self.group.decode(decoder)? {
                Some(array) if array.len() == rows.len() => converted.push(convert(self.column, array)?),
                _ => return Err(unreadable(&self.group.part.name, "it holds fewer rows than it declares")),
            }
        }
        Ok(converted)
    }
}

pub struct ParquetTable {
    schema: Schema,
    fields: Fields,
    /// The parts whose row groups are not yet queued.
    parts: VecDeque<Part>,
    queue: VecDeque<Queued>,
    _copy: Option<TempPath>,
}

impl ParquetTable {
    pub fn open(source: Source) -> Result<Self> {
        let name = source.name.clone();
        let Seekable { path, copy } = source.seekable()?;
        let mut format = String::from("Parquet");
        let parts = if path.is_dir() {
            let parts = find_parts(&path)?;
            format = format!("Parquet in {}", counted(parts.len(), "part"));
            parts
        } else {
            vec![Part { path, name: name.clone() }]
        };

        let first = parts[0].metadata()?;
        let fields = first.schema().fields().clone();
        if fields.is_empty() {
            return Err(ParquetError::NoColumns { name }.into());
        }
        let names = fields.iter().map(|field| field.name().clone()).collect();
        let first_rows = first.metadata().file_metadata().num_rows().max(0) as usize;
        let rows = first_rows.saturating_mul(parts.len());
        let mut schema = Schema::typed(names, &format, Origin::in_file(name, RowUnit::Row), rows);
        if parts.len() == 1 {
            schema.index = pandas_index(&first);
        }

        let mut table = Self { schema, fields, parts: parts.into(), queue: VecDeque::new(), _copy: copy };
        table.queue_rows(1)?;
        Ok(table)
    }

    pub fn data_type(&self, column: usize) -> &DataType {
        self.fields[column].data_type()
    }

    fn queued_rows(&self) -> usize {
        self.queue.iter().map(|queued| queued.rows_left).fold(0, usize::saturating_add)
    }

    /// Opens parts until `rows` are queued or no part is left.
    fn queue_rows(&mut self, rows: usize) -> Result<()> {
        if self.parts.is_empty() {
            return Ok(());
        }
        let mut queued_rows = self.queued_rows();
        while queued_rows < rows
            && let Some(part) = self.parts.pop_front()
        {
            for group in part.row_groups(&self.fields)? {
                queued_rows = queued_rows.saturating_add(group.rows);
                self.queue.push_back(Queued { rows_left: group.rows, group, decoders: Vec::new() });
            }
        }
        Ok(())
    }

    /// Decodes a round of batches, and passes each array through `convert` with the number of its column.
    /// `width` is the number of values in a row.
    pub fn next_arrays<R: Send>(
        &mut self,
        columns: &[usize],
        width: usize,
        convert: impl Fn(usize, ArrayRef) -> Result<R> + Sync,
    ) -> Result<Vec<Vec<R>>> {
        let batch_rows = (ROUND_VALUES / width).clamp(1 << 10, BATCH_ROWS);
        // Large rounds spread the cost of waking threads. A lone thread does better with one that fits its cache.
        let mut round_rows = batch_rows;
        if job::threads() > 1 {
            round_rows = round_rows.max(ROUND_VALUES * job::threads().min(16) / width);
        }
        self.queue_rows(round_rows)?;

        let mut tasks = Vec::new();
        for Queued { group, rows_left, decoders } in &mut self.queue {
            let rows = round_rows.next_multiple_of(batch_rows).min(*rows_left);
            if rows == 0 {
                break;
            }
            round_rows = round_rows.saturating_sub(rows);
            *rows_left -= rows;
            decoders.resize_with(columns.len(), || None);
            for (decoder, &column) in decoders.iter_mut().zip(columns) {
                tasks.push(Task { group, column, rows, decoder });
            }
        }
        let results = parallel::map(tasks, |task| task.run(batch_rows, &convert));
        while self.queue.pop_front_if(|queued| queued.rows_left == 0).is_some() {}

        // Each task gave the arrays of one column. A batch takes one from each column of a row group.
        let mut decoded = Vec::new();
        for arrays in results {
            decoded.push(arrays?.into_iter());
        }
        let mut batches = Vec::new();
        for group in decoded.chunks_mut(columns.len()) {
            while let Some(batch) = group.iter_mut().map(Iterator::next).collect() {
                batches.push(batch);
            }
        }
        Ok(batches)
    }

    fn first_values(&self, column: usize) -> Option<LabelList> {
        if self.data_type(column).is_nested() {
            return None;
        }
        let group = &self.queue.front()?.group;
        let mut decoder = group.decoder(column, PREVIEW).ok()?;
        let array = group.decode(&mut decoder).ok()??;
        Some(arrow::column(&array).ok()?.to_list())
    }
}

impl Table for ParquetTable {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn preview(&self, column: usize) -> LabelList {
        // Any error comes again when the column is read.
        self.first_values(column).unwrap_or_default()
    }

    fn split(&mut self, count: usize) -> Result<Vec<RowRange>> {
        self.queue_rows(usize::MAX)?;
        let share = self.queued_rows() / count;
        // A row group cannot be cut, so large ones would make the ranges uneven.
        if count < 2 || self.queue.iter().any(|queued| queued.rows_left > share / 2) {
            return Ok(Vec::new());
        }
        let mut ranges = Vec::new();
        let mut row = 0usize;
        for number in 1..=count {
            let first_row = row as u64;
            let mut queue = VecDeque::new();
            // A row group goes to the range that holds its middle, and the last range takes the rest.
            while let Some(queued) = self.queue.pop_front_if(|queued| {
                number == count || row.saturating_add(queued.rows_left / 2) < number * share
            }) {
                row = row.saturating_add(queued.rows_left);
                queue.push_back(queued);
            }
            let table = Self {
                schema: self.schema.clone(),
                fields: self.fields.clone(),
                parts: VecDeque::new(),
                queue,
                _copy: None,
            };
            ranges.push(RowRange { first_row, table: Box::new(table) });
        }
        Ok(ranges)
    }

    fn next(&mut self, wanted: &[Wanted]) -> Result<Vec<Batch>> {
        let columns: Vec<usize> = wanted.iter().map(|wanted| wanted.column).collect();
        let schema = self.schema.clone();
        self.next_arrays(&columns, columns.len(), |column, array| {
            arrow::column(&array)
                .map_err(|error| error.at(format!("{}, column {}", schema.origin.name, schema.title(column))))
        })
    }
}
