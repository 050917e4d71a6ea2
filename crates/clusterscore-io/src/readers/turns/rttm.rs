//! RTTM files of speaker turns.

use std::path::{Path, PathBuf};

use clusterscore::building::parallel;
use clusterscore::diarization::Turns;
use clusterscore::{Note, Result};

use crate::base::source::name_of;
use crate::readers::turns::error::{RTTM_FORM, TurnsError};
use crate::readers::turns::lines::{fields, read_lines, seconds};

/// The fields up to the speaker's name. The rest are often left out.
const FEWEST_FIELDS: usize = 8;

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
    /// The lines of other types than `SPEAKER`.
    skipped: usize,
}

impl Lines {
    fn add(&mut self, line: &str) -> Result<()> {
        // Files that were joined end to end may have a byte-order mark on any line.
        let ([kind, recording, _, onset, duration, _, _, speaker, next], found) =
            fields(line.trim_start_matches('\u{feff}'));
        if !kind.eq_ignore_ascii_case("SPEAKER") {
            if found < FEWEST_FIELDS && !OTHER_TYPES.contains(&kind) {
                return Err(TurnsError::NotRttm { line: line.into() }.into());
            }
            self.skipped += 1;
            return Ok(());
        }
        if found < FEWEST_FIELDS {
            return Err(TurnsError::TooFewFields { found, form: RTTM_FORM }.into());
        }
        let speaker = whole_name(line, speaker, next);
        self.turns.add(recording, speaker, seconds(onset, "onset")?, seconds(duration, "duration")?)
    }
}

/// The speaker's name. Some tools write spaces in it, as in "Speaker 1", and then it runs up to the closing
/// `<NA> <NA>`. `first_word` must be a slice of `line`.
fn whole_name<'a>(line: &'a str, first_word: &'a str, next_word: &str) -> &'a str {
    if next_word == "<NA>" {
        return first_word;
    }
    let start = first_word.as_ptr() as usize - line.as_ptr() as usize;
    let strip_na = |text: &'a str| text.strip_suffix("<NA>").map(str::trim_ascii_end);
    match strip_na(&line[start..]).and_then(strip_na) {
        Some(name) if !name.is_empty() => name,
        _ => first_word,
    }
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
    let mut turns = Turns::default();
    let mut skipped = 0;
    let mut files_with_skips = Vec::new();
    for (path, chunks) in files.iter().zip(parallel::map(&files, |path| read_lines(path, Lines::add))) {
        let chunks = chunks?;
        if chunks.iter().any(|chunk| chunk.skipped > 0) {
            files_with_skips.push(name_of(path));
        }
        for chunk in chunks {
            turns.append(chunk.turns);
            skipped += chunk.skipped;
        }
    }
    if skipped > 0 {
        turns.notes.push(Note::NotSpeech { lines: skipped, files: files_with_skips });
    }
    Ok(turns)
}
