//! Parquet: one file, or a folder of parts.

use std::collections::VecDeque;
use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use ::parquet::arrow::ArrowStringType;
use ::parquet::arrow::ProjectionMask;
use ::parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder,
};
use arrow_array::ArrayRef;
use arrow_schema::{DataType, SchemaRef};
use clusterscore::building::words::printable;
use clusterscore::building::{Origin, job, parallel};
use clusterscore::{LabelList, Result, ensure, invalid};

use crate::base::error::unreadable;
use crate::base::source::{Seekable, Source, name_of};
use crate::formats::parquet::folder;
use crate::table::rows::{Batch, PREVIEW, RowRange, Table, Wanted};
use crate::table::schema::{RangeIndex, Schema};

const BATCH_ROWS: usize = 1 << 13;
/// Values that each thread decodes in a round.
const ROUND_VALUES: usize = 1 << 19;

#[derive(Clone)]
pub struct Part {
    pub path: PathBuf,
    pub name: String,
}

thread_local! {
    static DECODING: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// The decoder can panic on a damaged file, and that must be an error like any other.
fn guarded<T, E: std::fmt::Display>(name: &str, decode: impl FnOnce() -> Result<T, E>) -> Result<T> {
    DECODING.set(true);
    let outcome = catch_unwind(AssertUnwindSafe(decode));
    DECODING.set(false);
    match outcome {
        Ok(result) => result.map_err(|error| unreadable(name, error)),
        Err(_) => Err(unreadable(name, "its Parquet data is corrupt")),
    }
}

/// Keeps the Parquet decoder's panics, which are reported as errors, off standard error. Call it once.
pub fn silence_decoder_panics() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !DECODING.get() {
            usual(panic);
        }
    }));
}

impl Part {
    fn file(&self) -> Result<File> {
        File::open(&self.path).map_err(|error| {
            invalid!("cannot open {}: {error}. Restore the part, or write the table again.", self.name)
        })
    }

    pub fn metadata(&self) -> Result<ArrowReaderMetadata> {
        let options = ArrowReaderOptions::new()
            .with_skip_arrow_metadata(true)
            .with_arrow_string_type(Some(ArrowStringType::Utf8View));
        let file = self.file()?;
        guarded(&self.name, || ArrowReaderMetadata::load(&file, options))
    }

    fn column(
        &self,
        metadata: &ArrowReaderMetadata,
        group: usize,
        column: usize,
        batch: usize,
    ) -> Result<ParquetRecordBatchReader> {
        let builder = ParquetRecordBatchReaderBuilder::new_with_metadata(self.file()?, metadata.clone());
        let only = ProjectionMask::roots(metadata.parquet_schema(), [column]);
        guarded(&self.name, || {
            builder.with_row_groups(vec![group]).with_projection(only).with_batch_size(batch).build()
        })
    }
}

/// A row group that is not yet read to its end.
struct RowGroup {
    part: Part,
    metadata: ArrowReaderMetadata,
    index: usize,
    rows_left: usize,
    readers: Vec<Option<ParquetRecordBatchReader>>,
}

pub struct ParquetTable {
    schema: Schema,
    arrow_types: SchemaRef,
    parts: VecDeque<Part>,
    groups: VecDeque<RowGroup>,
    _copy: Option<tempfile::TempPath>,
}

/// Integers of any width are the same labels, and a part with only nulls has no type.
fn same_kind(first: &DataType, second: &DataType) -> bool {
    first == second || (first.is_integer() && second.is_integer()) || first.is_null() || second.is_null()
}

/// pandas stores a range index only as its start and step. One that just counts the rows says nothing.
fn pandas_index(metadata: &ArrowReaderMetadata) -> Option<RangeIndex> {
    let file = metadata.metadata().file_metadata();
    let text = file.key_value_metadata()?.iter().find(|entry| entry.key == "pandas")?.value.as_ref()?;
    let range = &serde_json::from_str::<serde_json::Value>(text).ok()?["index_columns"][0];
    let [start, stop, step] = [range["start"].as_i64()?, range["stop"].as_i64()?, range["step"].as_i64()?];
    let fits = start.checked_add(step.checked_mul(file.num_rows())?)?.abs_diff(stop) < step.unsigned_abs();
    (fits && [start, step] != [0, 1]).then_some(RangeIndex { start, step })
}

impl ParquetTable {
    pub fn open(source: Source) -> Result<Self> {
        let name = source.name.clone();
        let Seekable { path, copy: _copy } = source.seekable()?;
        let mut paths = Vec::new();
        if path.is_dir() {
            folder::find_parts(&path, 0, &mut paths)?;
            ensure!(
                !paths.is_empty(),
                "{name} is a folder with no Parquet parts in it. Give a file, or a folder of `.parquet` files."
            );
        }
        let mut parts: VecDeque<Part> =
            paths.into_iter().map(|path| Part { name: name_of(&path), path }).collect();
        let format = if parts.is_empty() {
            "Parquet".into()
        } else {
            format!("Parquet in {}", clusterscore::building::words::counted(parts.len(), "part"))
        };
        parts.extend(parts.is_empty().then(|| Part { path, name: name.clone() }));
        let first = parts[0].metadata()?;
        let arrow_types = first.schema().clone();
        let names = arrow_types.fields().iter().map(|field| field.name().clone()).collect();
        ensure!(!arrow_types.fields().is_empty(), "no items to score: {name} has no columns.");
        let rows = (first.metadata().file_metadata().num_rows().max(0) as usize).saturating_mul(parts.len());
        let index = pandas_index(&first).filter(|_| parts.len() == 1);
        let schema = Schema {
            index,
            ..Schema::typed(names, &format, Origin::in_file(name, clusterscore::building::RowUnit::Row), rows)
        };
        let mut table = Self { schema, arrow_types, parts, groups: VecDeque::new(), _copy };
        table.queue_groups(1)?;
        Ok(table)
    }

    pub fn data_type(&self, column: usize) -> &DataType {
        self.arrow_types.field(column).data_type()
    }

    /// Opens parts until `rows` are waiting or none is left.
    fn queue_groups(&mut self, rows: usize) -> Result<()> {
        if self.parts.is_empty() {
            return Ok(());
        }
        let mut waiting = self.groups.iter().fold(0usize, |sum, group| sum.saturating_add(group.rows_left));
        while waiting < rows
            && let Some(part) = self.parts.pop_front()
        {
            let metadata = part.metadata()?;
            let (ours, theirs) = (self.arrow_types.fields(), metadata.schema().fields());
            let same = ours.len() == theirs.len()
                && ours
                    .iter()
                    .zip(theirs)
                    .all(|(a, b)| a.name() == b.name() && same_kind(a.data_type(), b.data_type()));
            let describe = |fields: &arrow_schema::Fields| {
                clusterscore::building::words::listed(
                    fields.iter().map(|field| {
                        printable(
                            &format!("{} {}", field.name(), field.data_type()).replace("Utf8View", "String"),
                        )
                    }),
                    12,
                )
            };
            ensure!(
                same,
                "{} has a different schema ({}) from the first part ({}). Write all parts alike.",
                part.name,
                describe(theirs),
                describe(ours)
            );
            for (index, group) in
                metadata.metadata().row_groups().iter().enumerate().filter(|entry| entry.1.num_rows() > 0)
            {
                let (part, metadata) = (part.clone(), metadata.clone());
                waiting = waiting.saturating_add(group.num_rows() as usize);
                self.groups.push_back(RowGroup {
                    part,
                    metadata,
                    index,
                    rows_left: group.num_rows() as usize,
                    readers: Vec::new(),
                });
            }
        }
        Ok(())
    }

    /// Decodes a round, with a task for each column of each row group, and passes each array through `convert`.
    /// `width` is the number of values in a row.
    pub fn next_arrays<R: Send>(
        &mut self,
        columns: &[usize],
        width: usize,
        convert: impl Fn(usize, ArrayRef) -> Result<R> + Sync,
    ) -> Result<Vec<Vec<R>>> {
        let batch = (ROUND_VALUES / width).clamp(1 << 10, BATCH_ROWS);
        // One thread has no others to wake, so it takes rounds that stay in its cache.
        let mut budget = if job::threads() == 1 {
            batch
        } else {
            (ROUND_VALUES * job::threads().min(16) / width).max(batch)
        };
        self.queue_groups(budget)?;
        let mut tasks = Vec::new();
        for RowGroup { part, metadata, index, rows_left, readers } in &mut self.groups {
            let rows = budget.next_multiple_of(batch).min(*rows_left);
            if rows == 0 {
                break;
            }
            (budget, *rows_left) = (budget.saturating_sub(rows), *rows_left - rows);
            readers.resize_with(columns.len(), || None);
            let (part, metadata, index) = (&*part, &*metadata, *index);
            tasks.extend(
                readers
                    .iter_mut()
                    .zip(columns)
                    .map(|(reader, &column)| (part, metadata, index, rows, reader, column)),
            );
        }
        let decoded = parallel::map(tasks, |(part, metadata, index, rows, reader, column)| {
            let reader = match reader {
                Some(reader) => reader,
                None => reader.insert(part.column(metadata, index, column, batch)?),
            };
            let next = |wanted: std::ops::Range<usize>| {
                let read = guarded(&part.name, || reader.next().transpose())?
                    .filter(|read| read.num_rows() == wanted.len());
                convert(
                    column,
                    read.ok_or_else(|| unreadable(&part.name, "it holds fewer rows than it declares"))?
                        .column(0)
                        .clone(),
                )
            };
            parallel::pieces(0..rows, batch).map(next).collect::<Result<Vec<R>>>()
        });
        while self.groups.pop_front_if(|group| group.rows_left == 0).is_some() {}
        let mut decoded: Vec<_> =
            decoded.into_iter().map(|arrays| Ok(arrays?.into_iter())).collect::<Result<_>>()?;
        let batches = decoded
            .chunks_mut(columns.len())
            .flat_map(|group| std::iter::from_fn(|| group.iter_mut().map(Iterator::next).collect()));
        Ok(batches.collect())
    }
}

impl Table for ParquetTable {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn preview(&self, column: usize) -> LabelList {
        let first = || {
            let group = self.groups.front().filter(|_| !self.data_type(column).is_nested())?;
            let mut reader = group.part.column(&group.metadata, group.index, column, PREVIEW).ok()?;
            crate::formats::arrow::column(guarded("", || reader.next().transpose()).ok()??.column(0)).ok()
        };
        first().map_or_else(LabelList::default, |column| column.to_list())
    }

    fn split(&mut self, count: usize) -> Result<Vec<RowRange>> {
        self.queue_groups(usize::MAX)?;
        let rows = |groups: &VecDeque<RowGroup>| {
            groups.iter().fold(0u64, |sum, group| sum.saturating_add(group.rows_left as u64))
        };
        let (share, mut first, mut runs) = (rows(&self.groups) / count as u64, 0u64, Vec::new());
        if count < 2 || self.groups.iter().any(|group| group.rows_left as u64 > share / 2) {
            return Ok(runs);
        }
        for run in 1..=count as u64 {
            let (start, mut groups) = (first, VecDeque::new());
            while let Some(group) = self.groups.pop_front_if(|group| {
                run == count as u64 || first.saturating_add(group.rows_left as u64 / 2) < run * share
            }) {
                first = first.saturating_add(group.rows_left as u64);
                groups.push_back(group);
            }
            let (schema, arrow_types) = (self.schema.clone(), self.arrow_types.clone());
            runs.push(RowRange {
                first_row: start,
                table: Box::new(Self { schema, arrow_types, parts: VecDeque::new(), groups, _copy: None }),
            });
        }
        Ok(runs)
    }

    fn next(&mut self, wanted: &[Wanted]) -> Result<Vec<Batch>> {
        let (columns, schema): (Vec<usize>, _) =
            (wanted.iter().map(|wanted| wanted.column).collect(), self.schema.clone());
        self.next_arrays(&columns, columns.len(), |column, array| {
            crate::formats::arrow::column(&array)
                .map_err(|error| error.at(format!("{}, column {}", schema.origin.name, schema.title(column))))
        })
    }
}
