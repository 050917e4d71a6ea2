//! Opening any file as a table.

use clusterscore::Result;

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
use crate::table::rows::Table;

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
