//! The one error type. Each layer lists its own causes in an enum that implements [`Cause`].

use std::any::Any;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::advice::{Advice, LibraryWording, Wording, with_advice};

/// What went wrong, for callers that react to the cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// There is nothing to score.
    NoItems,
    /// Inputs that are paired by position have different lengths.
    LengthMismatch,
    /// Some items have no label, and no rule says what to do with them.
    MissingLabels,
    /// An input or an option has a value that cannot be used.
    Invalid,
    /// An input has a type that cannot be used.
    WrongType,
    /// A file or a folder does not exist.
    NotFound,
    /// The [`Job`](crate::Job) was cancelled.
    Cancelled,
}

/// A reason to refuse, with its facts. `Display` gives the cause, and any remedy that needs no option.
pub trait Cause: std::error::Error + Any + Send + Sync {
    /// Its kind.
    fn kind(&self) -> ErrorKind {
        ErrorKind::Invalid
    }

    /// The options or tasks that would help.
    fn advice(&self) -> Vec<Advice> {
        Vec::new()
    }

    /// The file that could not be opened.
    fn path(&self) -> Option<&Path> {
        None
    }
}

/// A refusal: where it arose, its cause, and what would help.
#[derive(Clone, Debug)]
pub struct Error {
    /// Such as "labels.txt, line 7: ", or empty.
    place: String,
    cause: Arc<dyn Cause>,
}

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl<C: Cause> From<C> for Error {
    fn from(cause: C) -> Self {
        Self { place: String::new(), cause: Arc::new(cause) }
    }
}

impl Error {
    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.cause.kind()
    }

    /// The options or tasks that would help.
    pub fn advice(&self) -> Vec<Advice> {
        self.cause.advice()
    }

    /// The file that could not be opened.
    pub fn path(&self) -> Option<&Path> {
        self.cause.path()
    }

    /// The message, with options named as a front end names them.
    pub fn worded(&self, wording: &dyn Wording) -> String {
        with_advice(format!("{}{}", self.place, self.cause), &self.advice(), wording)
    }

    /// The same error, led by the place where it arose.
    #[must_use]
    pub fn at(self, place: impl fmt::Display) -> Self {
        Self { place: format!("{place}: {}", self.place), cause: self.cause }
    }

    /// The cause with its facts, if it is of type `C`.
    #[doc(hidden)]
    pub fn cause<C: Cause>(&self) -> Option<&C> {
        let cause: &dyn Any = self.cause.as_ref();
        cause.downcast_ref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.worded(&LibraryWording))
    }
}

impl std::error::Error for Error {}

impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        self.kind() == other.kind() && self.to_string() == other.to_string()
    }
}

impl Eq for Error {}
