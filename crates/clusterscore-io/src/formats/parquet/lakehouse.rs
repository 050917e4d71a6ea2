//! Tables whose log says which Parquet files count. Their folders also hold rows that were deleted or replaced.

use std::path::Path;

use crate::base::source::name_of;
use crate::formats::parquet::error::ParquetError;

/// A format of tables that only its own engine can read.
struct TableFormat {
    name: &'static str,
    /// Code that saves the current rows as plain Parquet.
    export: &'static str,
}

const DELTA: TableFormat = TableFormat {
    name: "a Delta Lake table",
    export: "deltalake.DeltaTable(path).to_pandas().to_parquet(\"out.parquet\")",
};

const ICEBERG: TableFormat = TableFormat {
    name: "an Iceberg table",
    export: "catalog.load_table(name).scan().to_pandas().to_parquet(\"out.parquet\")",
};

const HUDI: TableFormat = TableFormat {
    name: "a Hudi table",
    export: "spark.read.format(\"hudi\").load(path).write.parquet(\"out\")",
};

fn table_format(folder: &Path) -> Option<TableFormat> {
    if folder.join("_delta_log").is_dir() {
        Some(DELTA)
    } else if folder.join(".hoodie").is_dir() {
        Some(HUDI)
    } else if has_iceberg_metadata(folder) {
        Some(ICEBERG)
    } else {
        None
    }
}

fn has_iceberg_metadata(folder: &Path) -> bool {
    let Ok(entries) = folder.join("metadata").read_dir() else { return false };
    entries.flatten().any(|entry| entry.file_name().to_string_lossy().contains(".metadata.json"))
}

/// Refuses a folder that is such a table.
pub fn refuse_table(folder: &Path) -> Result<(), ParquetError> {
    match table_format(folder) {
        Some(TableFormat { name, export }) => {
            Err(ParquetError::NeedsEngine { folder: name_of(folder), format: name, export })
        }
        None => Ok(()),
    }
}

/// Refuses a partition of such a table, or Iceberg's `data` folder.
pub fn refuse_enclosing_table(folder: &Path) -> Result<(), ParquetError> {
    let Ok(folder) = folder.canonicalize() else { return Ok(()) };
    let may_be_inside = |path: &&Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name == "data" || name.contains('=')
    };
    folder.ancestors().take_while(may_be_inside).filter_map(Path::parent).try_for_each(refuse_table)
}
