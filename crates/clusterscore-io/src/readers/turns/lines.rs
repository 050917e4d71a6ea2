//! Files that are read a line at a time, and lists of paths.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use clusterscore::building::spelling;
use clusterscore::{Label, Result};

use crate::base::source::{Format, Source};
use crate::readers::turns::error::TurnsError;
use crate::scan::chunks::{ChunkReader, ParsedChunk};
use crate::scan::file::TextFile;

/// Passes each line that is not blank or a comment to `read`, with the state of its chunk. The states come back in
/// no fixed order.
pub fn read_lines<S: Default + Send>(
    path: &Path,
    read: impl Fn(&mut S, &str) -> Result<()> + Sync,
) -> Result<Vec<S>> {
    let source = Source::open(path)?;
    if source.format != Format::Text {
        return Err(TurnsError::NotText { name: source.name }.into());
    }
    let file = TextFile::read(source)?;
    let mut origin = file.origin();
    let states = Mutex::new(Vec::new());
    let parse = |data: &[u8]| {
        let mut state = S::default();
        let mut parsed = ParsedChunk { bytes: data.len(), ..ParsedChunk::default() };
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', data) {
            let line = data[start..end].trim_ascii();
            start = end + 1;
            if !matches!(line, [] | [b';' | b'#', ..]) {
                // Bytes that are not UTF-8 become escapes, so two such names stay apart.
                let result = match std::str::from_utf8(line) {
                    Ok(line) => read(&mut state, line),
                    Err(_) => read(&mut state, &Label::Text(line).to_string()),
                };
                if let Err(error) = result {
                    return parsed.failed(error);
                }
            }
            parsed.lines += 1;
        }
        states.lock().unwrap_or_else(PoisonError::into_inner).push(state);
        parsed
    };
    // No chunk yields rows, so one call reads to the end.
    ChunkReader::new(file, 0)?.next(&mut origin, parse)?;
    Ok(states.into_inner().unwrap_or_else(PoisonError::into_inner))
}

/// The first `N` fields of a line, padded with empty ones, and how many of them it has.
pub fn fields<const N: usize>(line: &str) -> ([&str; N], usize) {
    let mut fields = [""; N];
    let mut count = 0;
    for (slot, field) in fields.iter_mut().zip(line.split_ascii_whitespace()) {
        *slot = field;
        count += 1;
    }
    (fields, count)
}

/// A field as a time, which messages call `what`.
pub fn seconds(field: &str, what: &'static str) -> Result<f64> {
    spelling::number(field.as_bytes())
        .ok_or_else(|| TurnsError::NotSeconds { what, text: field.into() }.into())
}

/// Reads a file that lists one path on each line.
pub fn read_path_list(path: &Path) -> Result<Vec<PathBuf>> {
    let read = |paths: &mut Vec<PathBuf>, line: &str| {
        paths.push(line.into());
        Ok(())
    };
    Ok(read_lines(path, read)?.concat())
}
