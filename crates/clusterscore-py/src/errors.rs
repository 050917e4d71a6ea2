//! The library's errors as Python's exceptions.

use clusterscore::building::Cause;
use clusterscore::internal::Space;
use clusterscore::{Error, ErrorKind};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::import_exception;
use pyo3::prelude::*;

use crate::wording::Keywords;

import_exception!(clusterscore._errors, MissingFileError);
import_exception!(clusterscore._errors, ZeroVectorError);

pub fn raised(error: Error) -> PyErr {
    const NO_SUCH_FILE: i32 = 2;
    let message = error.worded(&Keywords);
    match error.kind() {
        ErrorKind::WrongType => PyTypeError::new_err(message),
        ErrorKind::NotFound => {
            let path = error.path().map(|path| path.as_os_str().to_owned());
            MissingFileError::new_err((NO_SUCH_FILE, message, path))
        }
        _ if Space::is_zero_vector_error(&error) => ZeroVectorError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}

/// Why a value cannot pass between Python and the library.
#[derive(Debug, thiserror::Error)]
pub enum BindingError {
    #[error("the array must hold integers or floats.")]
    NotNumbers,
    #[error("the Arrow data cannot be read: {0}.")]
    BrokenArrow(String),
    #[error("{0}")]
    UnreadableColumn(String),
    #[error("the result cannot be converted: {0}.")]
    Unconvertible(ciborium::value::Error),
}

impl Cause for BindingError {}
