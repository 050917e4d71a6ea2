//! Finding the parts of a Parquet table in a folder, and noticing those that are missing.

use std::io;
use std::path::{Path, PathBuf};

use clusterscore::Result;

use crate::base::error::SourceError;
use crate::base::source::name_of;
use crate::formats::parquet::error::ParquetError;
use crate::formats::parquet::lakehouse::{refuse_enclosing_table, refuse_table};
use crate::formats::parquet::numbering::{skipped_part, sort_by_number};
use crate::formats::parquet::part::Part;

const DEEPEST_FOLDER: usize = 16;

/// The parts in a folder and its subfolders, in order. There is at least one.
pub fn find_parts(folder: &Path) -> Result<Vec<Part>> {
    refuse_enclosing_table(folder)?;
    let mut parts = Vec::new();
    add_parts(folder, 0, &mut parts)?;
    if parts.is_empty() {
        return Err(ParquetError::NoParts { folder: name_of(folder) }.into());
    }
    Ok(parts)
}

fn add_parts(folder: &Path, depth: usize, parts: &mut Vec<Part>) -> Result<()> {
    if depth >= DEEPEST_FOLDER {
        return Err(ParquetError::TooDeep { folder: name_of(folder), limit: DEEPEST_FOLDER }.into());
    }
    refuse_table(folder)?;
    let entries = sorted_entries(folder).map_err(|error| SourceError::CannotOpen {
        name: name_of(folder),
        path: folder.into(),
        error,
    })?;
    let mut files = Vec::new();
    for path in entries {
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        // The key of a partition may start with an underscore too.
        let is_partition = file_name.contains('=') && path.is_dir();
        if file_name.starts_with(['.', '_']) && !is_partition {
            check_side_file(folder, &file_name)?;
        } else if path.is_dir() {
            add_parts(&path, depth + 1, parts)?;
        } else if may_be_parquet(&path) {
            files.push(path);
        }
    }
    sort_by_number(&mut files);
    // A subfolder is a partition, which need not have every part.
    if depth == 0
        && let Some(skipped) = skipped_part(&files)
    {
        return Err(missing(folder, &skipped).into());
    }
    parts.extend(files.into_iter().map(Part::at));
    Ok(())
}

fn sorted_entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        paths.push(entry?.path());
    }
    sort_by_number(&mut paths);
    Ok(paths)
}

/// Hive writes parts with no extension.
fn may_be_parquet(path: &Path) -> bool {
    let Some(extension) = path.extension() else { return true };
    ["parquet", "parq", "pq"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

fn missing(folder: &Path, part: &str) -> ParquetError {
    ParquetError::MissingPart { folder: name_of(folder), part: part.into(), path: folder.join(part) }
}

/// Hidden files hold no rows, but some show that the table is incomplete.
fn check_side_file(folder: &Path, file_name: &str) -> Result<()> {
    let require = |part: &str| if folder.join(part).exists() { Ok(()) } else { Err(missing(folder, part)) };
    if file_name == "_temporary" {
        return Err(ParquetError::Unfinished { folder: name_of(folder) }.into());
    }
    // Spark writes a checksum file beside each part.
    if let Some(part) = file_name.strip_prefix('.').and_then(|name| name.strip_suffix(".crc"))
        && part.ends_with(".parquet")
    {
        require(part)?;
    }
    // Dask lists the row groups of all parts in one summary.
    if file_name == "_metadata" {
        let summary = Part::at(folder.join(file_name)).metadata()?;
        for part in
            summary.metadata().row_groups().iter().filter_map(|group| group.columns().first()?.file_path())
        {
            require(part)?;
        }
    }
    Ok(())
}
