//! Finding the parts of a Parquet table in a folder, and noticing those that are missing.

use std::path::{Path, PathBuf};

use clusterscore::building::words::printable;
use clusterscore::{Result, ensure, invalid};

use crate::base::source::name_of;
use crate::formats::parquet::table::Part;

/// A name's text and numbers, so that part 2 sorts before part 10.
fn natural_key(path: &Path) -> Vec<(usize, Vec<u8>)> {
    let runs = path.as_os_str().as_encoded_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { 0 }, run.to_vec())).collect()
}

/// The number in a name such as `part.3.parquet`. Spark's names go on with a job id, and may skip empty parts.
fn part_number(path: &Path) -> Option<(&str, u64)> {
    let name = path.file_name()?.to_str()?;
    let stem = name.strip_suffix(".parquet")?.trim_end_matches(".snappy");
    let prefix = stem.trim_end_matches(|c: char| c.is_ascii_digit());
    ["part.", "part-", "part_", "data_"]
        .contains(&prefix)
        .then_some((prefix, stem[prefix.len()..].parse().ok()?))
}

pub fn find_parts(folder: &Path, depth: usize, parts: &mut Vec<PathBuf>) -> Result<()> {
    let name = name_of(folder);
    ensure!(depth < 16, "{name} is more than 16 folders deep, which is the limit.");
    let entries = std::fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>, _>>());
    let mut entries = entries.map_err(|error| invalid!("cannot open {name}: {error}. Check the path."))?;
    entries.sort_by_cached_key(|path| natural_key(path));
    let missing = |part: String| {
        invalid!("{name}: the part {} is missing. Restore it, or write the table again.", printable(&part))
    };
    let mut last = None;
    for path in &entries {
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        if let Some(part) = file_name
            .strip_prefix('.')
            .and_then(|name| name.strip_suffix(".crc"))
            .filter(|part| part.ends_with(".parquet"))
        {
            folder.join(part).exists().then_some(()).ok_or_else(|| missing(part.into()))?;
        } else if file_name == "_metadata" {
            let summary = Part { path: path.clone(), name: name_of(path) }.metadata()?;
            let mut listed = summary
                .metadata()
                .row_groups()
                .iter()
                .filter_map(|group| group.columns().first()?.file_path());
            listed
                .find(|part| !folder.join(part).exists())
                .map_or(Ok(()), |part| Err(missing(part.into())))?;
        } else if file_name.starts_with(['.', '_']) {
            ensure!(
                file_name != "_temporary",
                "{name} is still being written: it holds _temporary. Wait for the job, or run it again."
            );
        } else if path.is_dir() {
            find_parts(path, depth + 1, parts)?;
        } else if path.extension().is_none_or(|ending| {
            ["parquet", "parq", "pq"].iter().any(|known| ending.eq_ignore_ascii_case(known))
        }) {
            if let Some((prefix, number)) = part_number(path).filter(|_| depth == 0) {
                let expected = last.replace(number).map_or(0, |last| last + 1);
                // Some writers count from 1; those that use these prefixes count from 0.
                if number > expected && (expected > 0 || number > 1 || prefix != "part_") {
                    let digits = if file_name.contains("00") {
                        file_name.matches(char::is_numeric).count()
                    } else {
                        1
                    };
                    return Err(missing(format!("{prefix}{expected:0digits$}.parquet")));
                }
            }
            parts.push(path.clone());
        }
    }
    Ok(())
}
