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
    #[error("{} is not an RTTM line. Write `{RTTM_FORM}`.", quoted(line))]
    NotRttm { line: String },
    #[error("too few fields: there are {found}. Write `{form}`.")]
    TooFewFields { found: usize, form: &'static str },
    #[error("the {what} {} is not a number. Give it in seconds.", quoted(text))]
    NotSeconds { what: &'static str, text: String },
}

impl Cause for TurnsError {}
