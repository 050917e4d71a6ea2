//! Why turns or regions cannot be read.

use clusterscore::building::Cause;
use clusterscore::building::words::quoted;

pub const RTTM_FORM: &str = "SPEAKER recording channel onset duration <NA> <NA> speaker <NA> <NA>";
pub const UEM_FORM: &str = "recording channel onset offset";

#[derive(Debug, thiserror::Error)]
pub enum TurnsError {
    #[error("{name} is a folder or is not text. Give a text file.")]
    NotText { name: String },
    #[error("{folder} is a folder with no `.rttm` file in it. Check the path.")]
    NoRttmFiles { folder: String },
    #[error("this is JSON, not RTTM. Write each of its segments as a line `{RTTM_FORM}`.")]
    Json,
    #[error("{} is not an RTTM line. Write `{RTTM_FORM}`.", quoted(line))]
    NotRttm { line: String },
    #[error("too few fields: there are {found}. Write `{form}`.")]
    TooFewFields { found: usize, form: &'static str },
    #[error(
        "the fields are shifted, as by a space in the recording id. Write `{form}`, with no space in the id."
    )]
    ShiftedFields { form: &'static str },
    #[error(
        "{file}: the recording {} has turns at the same times in an earlier file. If these are different \
         recordings, give each its own id, the second field. If they are one, join the files into one.",
        quoted(recording)
    )]
    SharedRecording { file: String, recording: String },
    #[error("the {what} {} is not a number. Give it in seconds.", quoted(text))]
    NotSeconds { what: &'static str, text: String },
}

impl Cause for TurnsError {}
