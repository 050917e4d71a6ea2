//! Opening any file as a table.

use clusterscore::Result;

use crate::base::options::Hints;
use crate::base::source::{Format, Source};
use crate::formats::parquet::table::ParquetTable;
use crate::formats::text::TextTable;
use crate::formats::{json, npy};
use crate::scan::file::TextFile;
use crate::table::rows::Table;

/// The table in `source`, whatever its format.
pub fn open_table(source: Source, hints: &Hints<'_>) -> Result<Box<dyn Table>> {
    Ok(match source.format {
        Format::Npy => Box::new(npy::array::table(source)?),
        Format::Npz => Box::new(npy::array::archive_table(source)?),
        Format::Parquet => Box::new(ParquetTable::open(source)?),
        Format::Text => {
            let file = TextFile::read(source)?;
            if json::document::is_json(&file) {
                json::document::open(file, hints)?
            } else {
                Box::new(TextTable::open(file, hints)?)
            }
        }
    })
}
