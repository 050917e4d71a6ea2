//! The one error type.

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
    /// The [`Job`](crate::Job) was cancelled.
    Cancelled,
}

/// A refusal, whose text gives the place, the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// An error of any kind.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The same error, led by the place where it arose.
    #[must_use]
    pub fn at(self, place: impl std::fmt::Display) -> Self {
        Self { kind: self.kind, message: format!("{place}: {}", self.message) }
    }
}

/// Makes an [`ErrorKind::Invalid`] error from a format string.
#[doc(hidden)]
#[macro_export]
macro_rules! invalid {
    ($($words:tt)*) => { $crate::Error::new($crate::ErrorKind::Invalid, format!($($words)*)) };
}

/// Returns an [`ErrorKind::Invalid`] error unless the condition holds.
#[doc(hidden)]
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $($words:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::invalid!($($words)*));
        }
    };
}
