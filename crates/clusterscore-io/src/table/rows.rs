//! The one shape that every format is read into.

use std::path::Path;

use clusterscore::building::Origin;
use clusterscore::building::spelling;
use clusterscore::building::spelling::Spelling;

use clusterscore::{Column, Label, LabelList, Result};

use crate::base::options::Hints;
use crate::base::source::{Format, Source};
use crate::formats::{json, npy, parquet, text};

/// Rows looked at to tell what a column holds.
pub const PREVIEW: usize = 500;

/// What a column is read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Label,
    /// Like a label, but `NA` is an id like any other.
    Id,
    Number,
}

/// Some rows of each wanted column.
pub type Batch = Vec<Box<dyn Column>>;

/// What is known of a table before its rows are read.
#[derive(Clone)]
pub struct Schema {
    /// Empty where there is no header.
    pub names: Vec<String>,
    pub columns: usize,
    /// Such as "comma-separated text".
    pub format: String,
    pub origin: Origin,
    /// A guess at the rows, for sizing only.
    pub rows: usize,
    /// Whether numbers are told from text by the format, and not by their spelling.
    pub typed: bool,
    /// Whether it is an id column and a label column made from lists of items.
    pub cluster_lists: bool,
    /// The start and step of a pandas index that the file describes and does not store.
    pub index: Option<[i64; 2]>,
}

impl Schema {
    pub fn spelling(&self) -> Spelling {
        if self.typed { Spelling::Typed } else { Spelling::Printed }
    }

    pub fn typed(names: Vec<String>, format: &str, origin: Origin, rows: usize) -> Self {
        Self {
            columns: names.len().max(1),
            names,
            format: format.into(),
            origin,
            rows,
            typed: true,
            cluster_lists: false,
            index: None,
        }
    }
}

pub trait Table: Send {
    fn schema(&self) -> &Schema;

    /// The first values of a column; none if it cannot hold labels.
    fn preview(&self, column: usize) -> LabelList;

    /// The next rows, or no batches at the end. Every call must want the same columns.
    fn next(&mut self, wanted: &[(usize, Role)]) -> Result<Vec<Batch>>;

    /// Gives up the unread rows as `count` even runs, each with the number of its first row, or keeps them and
    /// gives none if they cannot be read apart.
    fn split(&mut self, _count: usize) -> Result<Vec<(u64, Box<dyn Table>)>> {
        Ok(Vec::new())
    }
}

pub fn open(path: &Path, hints: &Hints<'_>) -> Result<Box<dyn Table>> {
    of_source(Source::open(path)?, hints)
}

pub fn of_source(source: Source, hints: &Hints<'_>) -> Result<Box<dyn Table>> {
    Ok(match source.format {
        Format::Npy => Box::new(npy::array::table(source)?),
        Format::Npz => Box::new(npy::array::archive_table(source)?),
        Format::Parquet => Box::new(parquet::table::ParquetTable::open(source)?),
        Format::Text => {
            let head = crate::scan::chunks::TextFile::read(source)?;
            if json::document::is_json(&head) {
                json::document::open(head, hints)?
            } else {
                text::open(head, hints)?
            }
        }
    })
}

/// A table that is in memory already. A column that could not be read matters only if it is wanted.
pub struct MemoryTable {
    pub schema: Schema,
    pub columns: Vec<Result<std::sync::Arc<dyn Column>>>,
}

impl Table for MemoryTable {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn preview(&self, column: usize) -> LabelList {
        self.columns[column]
            .iter()
            .flat_map(|column| (0..column.len().min(PREVIEW)).map(|row| column.label(row)))
            .collect()
    }

    fn next(&mut self, wanted: &[(usize, Role)]) -> Result<Vec<Batch>> {
        let columns = std::mem::take(&mut self.columns);
        if columns.is_empty() {
            return Ok(Vec::new());
        }
        let batch = wanted
            .iter()
            .map(|&(column, _)| Ok(Box::new(columns[column].clone()?) as _))
            .collect::<Result<Batch>>()?;
        if let Some(odd) = batch.iter().find(|column| column.len() != batch[0].len()) {
            let origin = &self.schema.origin;
            return Err(origin.lengths_differ(
                batch[0].len() as u64,
                &Origin::in_memory("another of its arrays"),
                odd.len() as u64,
            ));
        }
        Ok(vec![batch])
    }
}

/// A cell as a number; NaN if it is missing, and `None` if it is text.
#[inline]
pub fn number(value: Label<'_>) -> Option<f64> {
    match value {
        Label::Int(value) => Some(value as f64),
        Label::Wide(value) => Some(value as f64),
        Label::Float(value) => Some(value),
        Label::Missing => Some(f64::NAN),
        Label::Text(bytes) => spelling::number(bytes),
        Label::Object(_) => None,
    }
}
