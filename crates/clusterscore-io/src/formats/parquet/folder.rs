//! Finding the parts of a Parquet table in a folder, and noticing those that are missing.

use std::io;
use std::path::{Path, PathBuf};

use clusterscore::Result;

use crate::base::error::SourceError;
use crate::base::source::name_of;
use crate::formats::parquet::error::ParquetError;
use crate::formats::parquet::part::Part;

const DEEPEST_FOLDER: usize = 16;

/// The parts in a folder and its subfolders, in order. There is at least one.
pub fn find_parts(folder: &Path) -> Result<Vec<Part>> {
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
    let entries = sorted_entries(folder).map_err(|error| SourceError::CannotOpen {
        name: name_of(folder),
        path: folder.into(),
        error,
    })?;
    let mut numbering = Numbering::default();
    for path in entries {
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        if file_name.starts_with(['.', '_']) {
            check_side_file(folder, &file_name)?;
        } else if path.is_dir() {
            add_parts(&path, depth + 1, parts)?;
        } else if may_be_parquet(&path) {
            // A subfolder is a partition, which need not have every part.
            if depth == 0
                && let Some(skipped) = numbering.skipped_before(&file_name)
            {
                return Err(missing(folder, &skipped).into());
            }
            parts.push(Part::at(path));
        }
    }
    Ok(())
}

fn sorted_entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in std::fs::read_dir(folder)? {
        paths.push(entry?.path());
    }
    paths.sort_by_cached_key(|path| natural_key(path));
    Ok(paths)
}

/// A name's text and numbers, so that part 2 sorts before part 10.
fn natural_key(path: &Path) -> Vec<(usize, Vec<u8>)> {
    let runs = path.as_os_str().as_encoded_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { 0 }, run.to_vec())).collect()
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

/// Follows the numbers in names such as `part.3.parquet`. Spark's names go on with a job id, and may skip numbers.
#[derive(Default)]
struct Numbering {
    expected: u64,
}

impl Numbering {
    /// Takes the next part's name. Returns the name of a part that should have come first.
    fn skipped_before(&mut self, file_name: &str) -> Option<String> {
        let stem = file_name.strip_suffix(".parquet")?.trim_end_matches(".snappy");
        let prefix = stem.trim_end_matches(|c: char| c.is_ascii_digit());
        if !["part.", "part-", "part_", "data_"].contains(&prefix) {
            return None;
        }
        let number: u64 = stem[prefix.len()..].parse().ok()?;
        let expected = std::mem::replace(&mut self.expected, number.saturating_add(1));
        // Only writers that use "part_" may count from 1.
        let counts_from_one = prefix == "part_" && expected == 0 && number == 1;
        if number <= expected || counts_from_one {
            return None;
        }
        let digits = if file_name.contains("00") { stem.len() - prefix.len() } else { 1 };
        Some(format!("{prefix}{expected:0digits$}.parquet"))
    }
}
