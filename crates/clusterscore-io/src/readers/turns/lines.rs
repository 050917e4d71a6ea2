//! Files that are read a line at a time, and lists of paths.

use std::path::{Path, PathBuf};

use clusterscore::building::spelling;
use clusterscore::{Label, Result};

use crate::base::source::{Format, Source};
use crate::readers::turns::error::TurnsError;
use crate::scan::chunks::{ChunkReader, ParsedChunk};
use crate::scan::file::TextFile;

/// Passes each line that is not blank or a comment to `read`, with the state of its chunk. The states come back in
/// the order of the file.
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
    let parse = |data: &[u8]| {
        let mut parsed = ParsedChunk::<S> { bytes: data.len(), ..ParsedChunk::default() };
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', data) {
            // Files that were joined end to end may have a byte-order mark on any line.
            let line = spelling::without_pasted_spaces(data[start..end].trim_ascii());
            start = end + 1;
            if !matches!(line, [] | [b';' | b'#', ..]) {
                // Bytes that are not UTF-8 become escapes, so two such names stay apart.
                let result = match std::str::from_utf8(line) {
                    Ok(line) => read(&mut parsed.batch, line),
                    Err(_) => read(&mut parsed.batch, &Label::Text(line).to_string()),
                };
                if let Err(error) = result {
                    return parsed.failed(error);
                }
                parsed.add_row(parsed.lines);
            }
            parsed.lines += 1;
        }
        parsed
    };
    let mut chunks = ChunkReader::new(file, 0)?;
    let mut states = Vec::new();
    while let round = chunks.next(&mut origin, parse)?
        && !round.is_empty()
    {
        states.extend(round);
    }
    Ok(states)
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
