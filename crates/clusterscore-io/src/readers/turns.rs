//! RTTM turns, UEM regions and lists of paths.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use clusterscore::building::parallel;
use clusterscore::building::spelling;
use clusterscore::building::words::quoted;
use clusterscore::diarization::{Regions, Turns};
use clusterscore::{Error, Label, Result, ensure, invalid};

use crate::base::source::{Format, Source, name_of};
use crate::scan::chunks::{ChunkReader, ParsedChunk};
use crate::scan::file::TextFile;

/// The line types that the RTTM format defines besides `SPEAKER`.
const OTHER_TYPES: [&str; 13] = [
    "SPKR-INFO",
    "SEGMENT",
    "NOSCORE",
    "NO_RT_METADATA",
    "LEXEME",
    "NON-LEX",
    "NON-SPEECH",
    "FILLER",
    "EDIT",
    "IP",
    "CB",
    "A/P",
    "SU",
];

/// Reads each line that is not blank or a comment into one state for each chunk, in no fixed order.
fn read_lines<S: Default + Send>(
    path: &Path,
    read: impl Fn(&mut S, &str) -> Result<()> + Sync,
) -> Result<(String, Vec<S>)> {
    let source = Source::open(path)?;
    ensure!(source.format == Format::Text, "{} is a folder or is not text. Give a text file.", source.name);
    let head = TextFile::read(source)?;
    let (mut origin, states) = (head.origin(), Mutex::new(Vec::new()));
    let parse = |data: &[u8]| {
        let (mut state, mut parsed, mut start) =
            (S::default(), ParsedChunk { bytes: data.len(), ..ParsedChunk::default() }, 0);
        for end in memchr::memchr_iter(b'\n', data) {
            let line = data[std::mem::replace(&mut start, end + 1)..end].trim_ascii();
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
    ChunkReader::new(head, 0)?.next(&mut origin, parse)?;
    Ok((origin.name.into_owned(), states.into_inner().unwrap_or_else(PoisonError::into_inner)))
}

/// The first `N` fields of a line, and how many of them it has.
fn fields<const N: usize>(line: &str) -> ([&str; N], usize) {
    let mut fields = [""; N];
    let count =
        fields.iter_mut().zip(line.split_ascii_whitespace()).map(|(slot, field)| *slot = field).count();
    (fields, count)
}

fn seconds(field: &str, what: &str) -> Result<f64> {
    spelling::number(field.as_bytes())
        .ok_or_else(|| invalid!("the {what} {} is not a number. Give it in seconds.", quoted(field)))
}

fn too_few(found: usize, form: &str) -> Error {
    invalid!("too few fields: there are {found}. Write `{form}`.")
}

/// The RTTM files in a folder; any other path as it is.
fn rttm_files(path: &Path) -> Result<Vec<PathBuf>> {
    let Ok(entries) = path.read_dir() else { return Ok(vec![path.into()]) };
    let is_rttm = |path: &PathBuf| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("rttm"));
    let mut files: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).filter(is_rttm).collect();
    ensure!(!files.is_empty(), "{} is a folder with no `.rttm` file in it. Check the path.", name_of(path));
    files.sort();
    Ok(files)
}

/// The speaker's name, which some tools write with spaces in it, as in "Speaker 1".
fn whole_name<'a>(line: &'a str, first_word: &'a str, next_word: &str) -> &'a str {
    let from_name = &line[first_word.as_ptr() as usize - line.as_ptr() as usize..];
    let without_tail = |text: &'a str| text.strip_suffix("<NA>").map(str::trim_ascii_end);
    let name = (next_word != "<NA>").then(|| without_tail(without_tail(from_name)?)).flatten();
    name.filter(|name| !name.is_empty()).unwrap_or(first_word)
}

/// Reads the `SPEAKER` lines of RTTM files, or of folders of them.
pub fn read_rttm(paths: &[PathBuf]) -> Result<Turns> {
    const FORM: &str = "SPEAKER recording channel onset duration <NA> <NA> speaker <NA> <NA>";
    let read = |(turns, others): &mut (Turns, usize), line: &str| {
        let ([kind, recording, _, onset, duration, _, _, speaker, next], count) =
            fields(line.trim_start_matches('\u{feff}'));
        if !kind.eq_ignore_ascii_case("SPEAKER") {
            ensure!(
                count >= 8 || OTHER_TYPES.contains(&kind),
                "{} is not an RTTM line. Write `{FORM}`.",
                quoted(line)
            );
            *others += 1;
            return Ok(());
        }
        if count < 8 {
            return Err(too_few(count, FORM));
        }
        turns.add(
            recording,
            whole_name(line, speaker, next),
            seconds(onset, "onset")?,
            seconds(duration, "duration")?,
        )
    };
    let (mut all, mut others, mut names) = (Turns::default(), 0, Vec::new());
    let paths = paths.iter().map(|path| rttm_files(path)).collect::<Result<Vec<_>>>()?.concat();
    for file in parallel::map(&paths, |path| read_lines(path, read)) {
        let (name, parts) = file?;
        names.extend(parts.iter().any(|part| part.1 > 0).then_some(name));
        for (turns, skipped) in parts {
            all.append(turns);
            others += skipped;
        }
    }
    if others > 0 {
        all.notes.push(clusterscore::Note::NotSpeech { lines: others, files: names });
    }
    Ok(all)
}

/// Reads the regions of UEM files.
pub fn read_uem(paths: &[PathBuf]) -> Result<Regions> {
    let read = |spans: &mut Vec<(String, f64, f64)>, line: &str| {
        let ([recording, _, onset, offset], count) = fields(line);
        if count < 4 {
            return Err(too_few(count, "recording channel onset offset"));
        }
        let (onset, offset) = (seconds(onset, "onset")?, seconds(offset, "offset")?);
        spans.push((recording.into(), onset, offset));
        Regions::default().add(recording, onset, offset)
    };
    let mut regions = Regions::default();
    for path in paths {
        for (recording, onset, offset) in read_lines(path, read)?.1.into_iter().flatten() {
            regions.add(&recording, onset, offset)?;
        }
    }
    Ok(regions)
}

/// Reads a file that lists one path on each line.
pub fn read_path_list(path: &Path) -> Result<Vec<PathBuf>> {
    let read = |paths: &mut Vec<PathBuf>, line: &str| {
        paths.push(line.into());
        Ok(())
    };
    Ok(read_lines(path, read)?.1.concat())
}
