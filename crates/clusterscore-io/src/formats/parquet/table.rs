//! Parquet as a table, decoded a round at a time.

use std::collections::VecDeque;
use std::sync::Arc;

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
use crate::formats::parquet::partitions::{PartitionColumn, partition_columns};
use crate::table::rows::{Batch, ListBatch, Lists, PREVIEW, RowRange, Table, Wanted};
use crate::table::schema::{Schema, same_name};

const BATCH_ROWS: usize = 1 << 13;
/// Values that each thread decodes in a round.
const ROUND_VALUES: usize = 1 << 19;
/// The most row groups to open for a preview.
const PREVIEW_GROUPS: usize = 32;

/// A row group that is not yet read to its end.
struct Queued {
    group: RowGroup,
    /// The number of its part.
    part: usize,
    rows_left: usize,
    /// One for each wanted column, made on first use.
    decoders: Vec<Option<ParquetRecordBatchReader>>,
}

/// The columns that the parts store, and then those that the names of their folders hold.
#[derive(Clone)]
struct Columns {
    stored: Fields,
    partitions: Arc<[PartitionColumn]>,
}

impl Columns {
    fn partition(&self, column: usize) -> Option<&PartitionColumn> {
        self.partitions.get(column.checked_sub(self.stored.len())?)
    }
}

/// Some rows of one column of one row group, for one thread to decode.
struct Task<'a> {
    group: &'a RowGroup,
    part: usize,
    partition: Option<&'a PartitionColumn>,
    column: usize,
    rows: usize,
    decoder: &'a mut Option<ParquetRecordBatchReader>,
}

impl Task<'_> {
    fn run<R>(self, batch_rows: usize, convert: impl Fn(usize, ArrayRef) -> Result<R>) -> Result<Vec<R>> {
        if let Some(partition) = self.partition {
            let batches = parallel::pieces(0..self.rows, batch_rows);
            return batches
                .map(|rows| convert(self.column, partition.repeated(self.part, rows.len())))
                .collect();
        }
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
    columns: Columns,
    /// The parts whose row groups are not yet queued, with their numbers.
    parts: VecDeque<(usize, Part)>,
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
            vec![Part { path: path.clone(), name: name.clone() }]
        };

        let first = parts[0].metadata()?;
        let fields = first.schema().fields().clone();
        if fields.is_empty() {
            return Err(ParquetError::NoColumns { name }.into());
        }
        let mut names: Vec<String> = fields.iter().map(|field| field.name().clone()).collect();
        let mut partitions = partition_columns(&path, &parts)?;
        // polars stores the keys in the parts as well.
        partitions.retain(|partition| !names.iter().any(|name| same_name(name, &partition.key)));
        names.extend(partitions.iter().map(|partition| partition.key.clone()));

        let first_rows = first.metadata().file_metadata().num_rows().max(0) as usize;
        let rows = first_rows.saturating_mul(parts.len());
        let mut schema = Schema::typed(names, &format, Origin::in_file(name, RowUnit::Row), rows);
        schema.ordered = parts.iter().all(|part| part.path.parent() == parts[0].path.parent());
        if parts.len() == 1 {
            schema.index = pandas_index(&first);
        }

        let mut table = Self {
            schema,
            columns: Columns { stored: fields, partitions: partitions.into() },
            parts: parts.into_iter().enumerate().collect(),
            queue: VecDeque::new(),
            _copy: copy,
        };
        table.queue_rows(PREVIEW)?;
        Ok(table)
    }

    /// Only the columns that the parts store. A key such as `shard=3` is never a coordinate.
    pub fn without_partition_columns(mut self) -> Self {
        self.schema.columns = self.columns.stored.len();
        self.schema.names.truncate(self.schema.columns);
        self
    }

    /// The type of a column that the parts store.
    pub fn data_type(&self, column: usize) -> &DataType {
        self.columns.stored[column].data_type()
    }

    fn refuse_spark_vectors(&self, column: usize) -> Result<(), ParquetError> {
        let Some(field) = self.columns.stored.get(column) else { return Ok(()) };
        if let DataType::Struct(members) = field.data_type()
            && members.iter().map(|member| member.name()).eq(["type", "size", "indices", "values"])
        {
            let column = self.schema.title(column);
            return Err(ParquetError::SparkVectors { name: self.schema.source_name(), column });
        }
        Ok(())
    }

    /// The columns in which pandas stored its index.
    pub fn index_columns(&self) -> Vec<usize> {
        let names = self.queue.front().map(|queued| queued.group.index_names()).unwrap_or_default();
        names.iter().filter_map(|name| self.schema.names.iter().position(|column| column == name)).collect()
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
            && let Some((number, part)) = self.parts.pop_front()
        {
            for group in part.row_groups(&self.columns.stored)? {
                queued_rows = queued_rows.saturating_add(group.rows);
                self.queue.push_back(Queued {
                    rows_left: group.rows,
                    group,
                    part: number,
                    decoders: Vec::new(),
                });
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
        columns.iter().try_for_each(|&column| self.refuse_spark_vectors(column))?;
        let batch_rows = (ROUND_VALUES / width).clamp(1 << 10, BATCH_ROWS);
        // Large rounds spread the cost of waking threads. A lone thread does better with one that fits its cache.
        let mut round_rows = batch_rows;
        if job::threads() > 1 {
            round_rows = round_rows.max(ROUND_VALUES * job::threads().min(16) / width);
        }
        self.queue_rows(round_rows)?;

        let mut tasks = Vec::new();
        for Queued { group, part, rows_left, decoders } in &mut self.queue {
            let rows = round_rows.next_multiple_of(batch_rows).min(*rows_left);
            if rows == 0 {
                break;
            }
            round_rows = round_rows.saturating_sub(rows);
            *rows_left -= rows;
            decoders.resize_with(columns.len(), || None);
            for (decoder, &column) in decoders.iter_mut().zip(columns) {
                let partition = self.columns.partition(column);
                tasks.push(Task { group, part: *part, partition, column, rows, decoder });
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

    /// The values come from several row groups, since a partition may have only a few rows.
    fn first_values(&self, column: usize) -> Option<LabelList> {
        let partition = self.columns.partition(column);
        if partition.is_none() && self.data_type(column).is_nested() {
            return None;
        }
        let mut values = LabelList::default();
        for Queued { group, part, .. } in self.queue.iter().take(PREVIEW_GROUPS) {
            let rows = group.rows.min(PREVIEW - values.len());
            if rows == 0 {
                break;
            }
            let task = Task { group, part: *part, partition, column, rows, decoder: &mut None };
            for batch in task.run(rows, |_, array| arrow::column(&array)).ok()? {
                values.append(&batch.to_list());
            }
        }
        Some(values)
    }
}

/// `array` has a type of lists.
fn lists_of(array: &ArrayRef) -> Result<Lists> {
    let (values, starts) = arrow::lists(array).unwrap_or_else(|| (Arc::clone(array), vec![0]));
    Ok(Lists { values: arrow::column(&values)?.into(), starts })
}

impl Table for ParquetTable {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn preview(&self, column: usize) -> LabelList {
        // Any error comes again when the column is read.
        self.first_values(column).unwrap_or_default()
    }

    fn holds_lists(&self, column: usize) -> bool {
        let stored = self.columns.stored.get(column);
        stored.is_some_and(|field| {
            matches!(
                field.data_type(),
                DataType::List(_) | DataType::LargeList(_) | DataType::FixedSizeList(..)
            )
        })
    }

    fn preview_of_lists(&self, column: usize) -> LabelList {
        /// A row may hold a whole embedding.
        const ROWS: usize = 64;
        let Some(Queued { group, part, .. }) = self.queue.front() else { return LabelList::default() };
        let rows = group.rows.min(ROWS);
        let task = Task { group, part: *part, partition: None, column, rows, decoder: &mut None };
        let first = task.run(rows, |_, array| lists_of(&array)).ok().and_then(|mut batches| batches.pop());
        first.map(|lists| lists.preview()).unwrap_or_default()
    }

    fn read_lists(&mut self, column: usize, other: Option<usize>) -> Result<Vec<ListBatch>> {
        let columns: Vec<usize> = [column].into_iter().chain(other).collect();
        let mut all = Vec::new();
        while let batches = self.next_arrays(&columns, columns.len(), |_, array| Ok(array))?
            && !batches.is_empty()
        {
            for arrays in batches {
                let other = arrays.get(1).map(|array| arrow::column(array).map(Arc::from)).transpose()?;
                all.push((lists_of(&arrays[0]).map_err(|error| error.at(&self.schema.origin.name))?, other));
            }
        }
        Ok(all)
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
                columns: self.columns.clone(),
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
