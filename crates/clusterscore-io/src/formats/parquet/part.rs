//! One Parquet file, and its row groups.

use std::fs::File;
use std::path::PathBuf;

use arrow_array::ArrayRef;
use arrow_schema::{DataType, Field, Fields};
use clusterscore::Result;
use clusterscore::building::words::{listed, printable};
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder,
};
use parquet::arrow::{ArrowStringType, ProjectionMask};

use crate::base::guard::guarded;
use crate::base::source::name_of;
use crate::formats::parquet::error::ParquetError;
use crate::table::schema::RangeIndex;

#[derive(Clone)]
pub struct Part {
    pub path: PathBuf,
    pub name: String,
}

impl Part {
    pub fn at(path: PathBuf) -> Self {
        Self { name: name_of(&path), path }
    }

    fn file(&self) -> Result<File, ParquetError> {
        File::open(&self.path).map_err(|error| ParquetError::CannotOpenPart {
            name: self.name.clone(),
            path: self.path.clone(),
            error,
        })
    }

    pub fn metadata(&self) -> Result<ArrowReaderMetadata> {
        let options = ArrowReaderOptions::new()
            .with_skip_arrow_metadata(true)
            .with_arrow_string_type(Some(ArrowStringType::Utf8View));
        let file = self.file()?;
        guarded(&self.name, || ArrowReaderMetadata::load(&file, options))
    }

    /// Its row groups that have rows. Its columns must be like the `expected` ones.
    pub fn row_groups(&self, expected: &Fields) -> Result<Vec<RowGroup>> {
        let metadata = self.metadata()?;
        let found = metadata.schema().fields();
        if found.len() != expected.len() || !found.iter().zip(expected).all(|(a, b)| same_column(a, b)) {
            let part = self.name.clone();
            return Err(ParquetError::SchemasDiffer {
                part,
                found: describe(found),
                expected: describe(expected),
            }
            .into());
        }
        let mut groups = Vec::new();
        for (index, group) in metadata.metadata().row_groups().iter().enumerate() {
            if group.num_rows() > 0 {
                let rows = group.num_rows() as usize;
                groups.push(RowGroup { part: self.clone(), metadata: metadata.clone(), index, rows });
            }
        }
        Ok(groups)
    }
}

/// Integers of any width are the same labels, and a part with only nulls has no type.
fn same_column(first: &Field, second: &Field) -> bool {
    let same_kind = |a: &DataType, b: &DataType| {
        a == b || (a.is_integer() && b.is_integer()) || a.is_null() || b.is_null()
    };
    first.name() == second.name() && same_kind(first.data_type(), second.data_type())
}

fn describe(fields: &Fields) -> String {
    // Text is decoded as views, whatever type it was written with.
    let texts = fields
        .iter()
        .map(|field| format!("{} {}", field.name(), field.data_type()).replace("Utf8View", "String"));
    listed(texts.map(|text| printable(&text)), 12)
}

pub struct RowGroup {
    pub part: Part,
    pub rows: usize,
    metadata: ArrowReaderMetadata,
    index: usize,
}

impl RowGroup {
    /// A decoder of one column, which yields `batch_rows` at a time.
    pub fn decoder(&self, column: usize, batch_rows: usize) -> Result<ParquetRecordBatchReader> {
        let builder =
            ParquetRecordBatchReaderBuilder::new_with_metadata(self.part.file()?, self.metadata.clone());
        let only = ProjectionMask::roots(self.metadata.parquet_schema(), [column]);
        guarded(&self.part.name, || {
            builder
                .with_row_groups(vec![self.index])
                .with_projection(only)
                .with_batch_size(batch_rows)
                .build()
        })
    }

    /// The names of the columns in which pandas stored its index.
    pub fn index_names(&self) -> Vec<String> {
        let levels = pandas_index_levels(&self.metadata).unwrap_or_default();
        levels.iter().filter_map(|level| level.as_str().map(String::from)).collect()
    }

    /// The next array from one of its decoders.
    pub fn decode(&self, decoder: &mut ParquetRecordBatchReader) -> Result<Option<ArrayRef>> {
        let batch = guarded(&self.part.name, || decoder.next().transpose())?;
        Ok(batch.map(|batch| batch.column(0).clone()))
    }
}

/// Each level of a pandas index: the name of its column, or the description of a range.
fn pandas_index_levels(metadata: &ArrowReaderMetadata) -> Option<Vec<serde_json::Value>> {
    let entries = metadata.metadata().file_metadata().key_value_metadata()?;
    let text = entries.iter().find(|entry| entry.key == "pandas")?.value.as_ref()?;
    serde_json::from_str::<serde_json::Value>(text).ok()?["index_columns"].as_array().cloned()
}

/// pandas stores a range index only as its start and step. One that just counts the rows says nothing.
pub fn pandas_index(metadata: &ArrowReaderMetadata) -> Option<RangeIndex> {
    let file = metadata.metadata().file_metadata();
    let range = pandas_index_levels(metadata)?.into_iter().next()?;
    let start = range["start"].as_i64()?;
    let stop = range["stop"].as_i64()?;
    let step = range["step"].as_i64()?;
    // Other tools keep this metadata when they drop rows, so the range must still fit the rows.
    let end = start.checked_add(step.checked_mul(file.num_rows())?)?;
    let fits = end.abs_diff(stop) < step.unsigned_abs();
    let counts_rows = start == 0 && step == 1;
    if fits && !counts_rows { Some(RangeIndex { start, step }) } else { None }
}
