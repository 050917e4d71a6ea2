//! Opening any file as a table.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clusterscore::building::Origin;
use clusterscore::{Column, Result};

use crate::base::options::Hints;
use crate::base::source::{Format, Source};
use crate::formats::json::document::read_document;
use crate::formats::json::lines::JsonLines;
use crate::formats::npy::archive::Archive;
use crate::formats::npy::array::array_table;
use crate::formats::parquet::table::ParquetTable;
use crate::formats::text::TextTable;
use crate::formats::workbook::table::SheetTable;
use crate::guess::json::is_json;
use crate::scan::file::TextFile;
use crate::table::memory::MemoryTable;
use crate::table::rows::{Lists, Table};
use crate::table::schema::Schema;

/// Where a table is.
pub enum TableSource {
    /// In a file or a folder.
    Path(PathBuf),
    /// In memory. It is read as the Parquet file that it would be saved to.
    Memory(Box<MemoryTable>),
    /// The same, and known to be pairs: two items, and perhaps an answer.
    Pairs(Box<MemoryTable>),
}

impl TableSource {
    /// A table of columns, with `names` or none. One that could not be read matters only if it is wanted.
    /// `lists` has those that hold lists.
    pub fn of_columns(
        origin: Origin,
        names: Vec<String>,
        columns: Vec<Result<Arc<dyn Column>>>,
        lists: BTreeMap<usize, Lists>,
    ) -> Self {
        let rows = columns.iter().flatten().next().map_or(0, |column| column.len());
        let schema = Schema { columns: columns.len(), ..Schema::typed(names, "a table", origin, rows) };
        Self::Memory(Box::new(MemoryTable { schema, columns, lists }))
    }

    /// The same table, whose columns are the two items of each pair and perhaps an answer.
    #[must_use]
    pub fn into_pairs(self) -> Self {
        match self {
            Self::Memory(table) => Self::Pairs(table),
            other => other,
        }
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        match self {
            Self::Path(path) => Some(path),
            Self::Memory(_) | Self::Pairs(_) => None,
        }
    }

    pub(crate) fn open(&self, hints: &Hints<'_>) -> Result<Box<dyn Table>> {
        match self {
            Self::Path(path) => open_table(Source::open(path)?, hints),
            Self::Memory(table) | Self::Pairs(table) => Ok(table.clone()),
        }
    }
}

/// The table in `source`, whatever its format.
pub fn open_table(source: Source, hints: &Hints<'_>) -> Result<Box<dyn Table>> {
    Ok(match source.format {
        Format::Npy => Box::new(array_table(source)?),
        Format::Npz => Box::new(Archive::open(source)?.into_table()?),
        Format::Parquet => Box::new(ParquetTable::open(source)?),
        Format::Workbook => Box::new(SheetTable::open(source, hints)?),
        Format::Text => open_text(TextFile::read(source)?, hints)?,
    })
}

pub fn open_text(file: TextFile, hints: &Hints<'_>) -> Result<Box<dyn Table>> {
    Ok(if !is_json(&file.extension, &file.head) {
        Box::new(TextTable::open(file, hints)?)
    } else if JsonLines::fits(&file) {
        Box::new(JsonLines::open(file)?)
    } else {
        Box::new(read_document(file, hints)?)
    })
}
