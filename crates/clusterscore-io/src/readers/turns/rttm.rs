//! RTTM files of speaker turns.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clusterscore::building::{parallel, spelling};
use clusterscore::diarization::Turns;
use clusterscore::{Note, Result};

use crate::base::source::name_of;
use crate::readers::turns::error::{RTTM_FORM, TurnsError};
use crate::readers::turns::lines::{fields, read_lines, seconds};
use crate::readers::turns::speaker::{Speaker, speaker};

/// The fields up to the speaker's name. The rest are often left out.
const FEWEST_FIELDS: usize = 8;
const MOST_FIELDS: usize = 10;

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

/// What some lines of a file hold.
#[derive(Default)]
struct Lines {
    turns: Turns,
    /// The turns of doubtful speakers, if their numbers are part of their names.
    if_names: Turns,
    /// The same turns, if those numbers are confidences.
    if_confidences: Turns,
    has_confidences: bool,
    /// The lines of other types than `SPEAKER`.
    skipped: usize,
}

impl Lines {
    fn add(&mut self, line: &str) -> Result<()> {
        let ([kind, recording, _, onset, duration, orthography, _, first_word, next_word], found) =
            fields(line);
        if !kind.eq_ignore_ascii_case("SPEAKER") {
            check_other_type(kind, line)?;
            self.skipped += 1;
            return Ok(());
        }
        if found < FEWEST_FIELDS {
            return Err(TurnsError::TooFewFields { found, form: RTTM_FORM }.into());
        }
        // Each space in the id moves the times one field on, and then `<NA>` or a time stands for the speaker.
        if is_number(orthography)
            && (first_word == "<NA>" || line.split_ascii_whitespace().count() > MOST_FIELDS)
        {
            return Err(TurnsError::ShiftedFields { form: RTTM_FORM }.into());
        }
        let onset = seconds(onset, "onset")?;
        let duration = seconds(duration, "duration")?;
        if next_word == "<NA>" {
            return self.turns.add(recording, first_word, onset, duration);
        }
        let tail = &line[first_word.as_ptr().addr() - line.as_ptr().addr()..];
        match speaker(tail) {
            Speaker::Named(name) => self.turns.add(recording, name, onset, duration),
            Speaker::WithConfidence(name) => {
                self.has_confidences = true;
                self.turns.add(recording, name, onset, duration)
            }
            Speaker::Doubtful { whole, first_word } => {
                self.if_names.add(recording, whole, onset, duration)?;
                self.if_confidences.add(recording, first_word, onset, duration)
            }
        }
    }
}

fn is_number(field: &str) -> bool {
    field != "<NA>" && spelling::number(field.as_bytes()).is_some()
}

/// Refuses a `line` whose `kind` RTTM does not define.
fn check_other_type(kind: &str, line: &str) -> Result<(), TurnsError> {
    if OTHER_TYPES.iter().any(|other| other.eq_ignore_ascii_case(kind)) {
        Ok(())
    } else if line.starts_with(['{', '[']) {
        Err(TurnsError::Json)
    } else {
        Err(TurnsError::NotRttm { line: line.into() })
    }
}

/// The turns of one file. Whole numbers after a name are confidences only if other lines have fractions there.
fn turns_of(chunks: Vec<Lines>) -> Turns {
    let has_confidences = chunks.iter().any(|chunk| chunk.has_confidences);
    let mut turns = Turns::default();
    for chunk in chunks {
        turns.append(chunk.turns);
        turns.append(if has_confidences { chunk.if_confidences } else { chunk.if_names });
    }
    turns
}

/// The RTTM files in a folder; any other path as it is.
fn rttm_files(path: &Path) -> Result<Vec<PathBuf>> {
    let Ok(entries) = path.read_dir() else { return Ok(vec![path.into()]) };
    let is_rttm = |path: &PathBuf| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("rttm"));
    let mut files: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).filter(is_rttm).collect();
    if files.is_empty() {
        return Err(TurnsError::NoRttmFiles { folder: name_of(path) }.into());
    }
    files.sort();
    Ok(files)
}

/// Reads the `SPEAKER` lines of RTTM files, or of folders of them.
pub fn read_rttm(paths: &[PathBuf]) -> Result<Turns> {
    let mut files = Vec::new();
    for path in paths {
        files.extend(rttm_files(path)?);
    }
    // A file may be named both by itself and through its folder.
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));

    let mut turns = Turns::default();
    let mut skipped = 0;
    let mut files_with_skips = Vec::new();
    for (path, chunks) in files.iter().zip(parallel::map(&files, |path| read_lines(path, Lines::add))) {
        let chunks = chunks?;
        if chunks.iter().any(|chunk| chunk.skipped > 0) {
            files_with_skips.push(name_of(path));
        }
        skipped += chunks.iter().map(|chunk| chunk.skipped).sum::<usize>();
        let of_file = turns_of(chunks);
        if let Some(recording) = turns.overlaid_by(&of_file) {
            return Err(
                TurnsError::SharedRecording { file: name_of(path), recording: recording.into() }.into()
            );
        }
        turns.append(of_file);
    }
    if skipped > 0 {
        turns.notes.push(Note::NotSpeech { lines: skipped, files: files_with_skips });
    }
    Ok(turns)
}
