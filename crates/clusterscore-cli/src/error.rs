//! Why the command refuses, apart from the library's and the readers' own causes.

use std::io;
use std::path::{Path, PathBuf};

use clusterscore::building::Cause;
use clusterscore::building::words::{counted, printable, quoted};
use clusterscore::{ErrorKind, Side};

#[derive(Debug, thiserror::Error)]
pub enum CommandError {
    #[error(
        "{} is also an input or another output, and would be overwritten. Choose another name.",
        shown(path)
    )]
    WouldOverwrite { path: PathBuf },
    #[error("cannot write {}: it is a folder. Give a file name.", shown(path))]
    OutputIsFolder { path: PathBuf },
    #[error("cannot write {}: {kind}. Check that its folder exists, is writable and has room.", shown(path))]
    Unwritable { path: PathBuf, kind: io::ErrorKind },
    #[error(
        "cannot write {}: its ending names a format that is not written here. End it with {endings}.",
        shown(path)
    )]
    WrongEnding { path: PathBuf, endings: &'static str },
    #[error(
        "cannot write {}: the id {} would not read back the same. `.jsonl` and `.parquet` keep any id that is UTF-8, and `.npy` \
         holds the labels in the truth's order.",
        shown(path),
        quoted(id)
    )]
    IdWouldChange { path: PathBuf, id: String },
    #[error("cannot write the results: {0}.")]
    StandardOutput(io::Error),
    #[error(
        "this command takes the truth and {}, and there are {found}. Give each as a file, or with `--pred-column`.",
        counted(wanted, "prediction")
    )]
    PredictionCount { wanted: usize, found: usize },
    #[error("{}", match absent {
        Side::Truth => "this command has no truth. For noise in the labels, use `--noise` and `--noise-label`.",
        Side::Pred => "this command reads no prediction. For noise in the truth, use `--truth-noise` and `--noise-label`.",
    })]
    NoiseOfAbsentSide { absent: Side },
    #[error("a report is a page. Name its file, as in `-o report.html`.")]
    ReportWithoutFile,
    #[error("the threshold is NaN. Give a number.")]
    ThresholdIsNan,
    #[error("none of these metrics has a best threshold. Choose one with `--threshold`.")]
    NoBestThreshold,
}

fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

impl Cause for CommandError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::Unwritable { kind: io::ErrorKind::NotFound, .. } => ErrorKind::NotFound,
            _ => ErrorKind::Invalid,
        }
    }

    fn path(&self) -> Option<&Path> {
        match self {
            Self::Unwritable { path, .. } => Some(path),
            _ => None,
        }
    }
}
