//! Why the bytes of a path cannot be had.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use clusterscore::building::Cause;
use clusterscore::building::words::printable;
use clusterscore::{Error, ErrorKind};

use crate::base::foreign::ForeignFormat;

#[derive(Debug, thiserror::Error)]
pub enum SourceError {
    #[error("cannot open {name}: {error}. Check the path.")]
    CannotOpen { name: String, path: PathBuf, error: io::Error },
    #[error(
        "{name} cannot be read: {}. It may be truncated or damaged; write or copy it again.",
        printable(reason)
    )]
    Unreadable { name: String, reason: String },
    #[error(
        "{name} holds pickled Python objects, which are never loaded because they can run code. If you trust it, load \
         it in Python and pass it to `clusterscore.evaluate`, or save it with \
         `numpy.save(path, numpy.array(list(values)))`."
    )]
    Pickled { name: String },
    #[error("{name} is {}, which cannot be read. {}", format.name, format.remedy)]
    Unsupported { name: String, format: ForeignFormat },
    #[error("cannot make a temporary file: {error}.")]
    NoTemporaryFile { error: io::Error },
}

impl Cause for SourceError {
    fn kind(&self) -> ErrorKind {
        match self {
            Self::CannotOpen { error, .. } => kind_of(error),
            _ => ErrorKind::Invalid,
        }
    }

    fn path(&self) -> Option<&Path> {
        match self {
            Self::CannotOpen { path, .. } => Some(path),
            _ => None,
        }
    }
}

/// The kind of a failure to open a path.
pub fn kind_of(error: &io::Error) -> ErrorKind {
    match error.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => ErrorKind::NotFound,
        _ => ErrorKind::Invalid,
    }
}

/// The refusal of a file that the system or a decoder failed to read.
pub fn unreadable(name: &str, reason: impl Display) -> Error {
    SourceError::Unreadable { name: name.into(), reason: reason.to_string() }.into()
}
