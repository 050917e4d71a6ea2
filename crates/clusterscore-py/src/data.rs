//! A result as plain Python data, with the keys of the command's JSON.

use ciborium::Value;
use clusterscore::Result;
use clusterscore::wording::Worded;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList};
use serde::Serialize;

use crate::errors::BindingError;
use crate::wording::Keywords;

/// A serialised result. It is made without the interpreter lock, and converted with it.
///
/// CBOR's values serve because, unlike JSON's, they hold infinity, bytes and labels that are numbers.
pub struct Data(Value);

impl Data {
    pub fn of(result: impl Serialize) -> Result<Self> {
        let value = Value::serialized(&Worded { result, wording: &Keywords });
        Ok(Self(value.map_err(BindingError::Unconvertible)?))
    }
}

impl<'py> IntoPyObject<'py> for Data {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        to_python(py, self.0)
    }
}

fn to_python(py: Python<'_>, value: Value) -> PyResult<Bound<'_, PyAny>> {
    match value {
        Value::Null => Ok(py.None().into_bound(py)),
        Value::Bool(value) => value.into_bound_py_any(py),
        Value::Integer(value) => match i64::try_from(value) {
            Ok(small) => small.into_bound_py_any(py),
            Err(_) => i128::from(value).into_bound_py_any(py),
        },
        Value::Float(value) => value.into_bound_py_any(py),
        Value::Text(text) => text.into_bound_py_any(py),
        Value::Bytes(bytes) => Ok(PyBytes::new(py, &bytes).into_any()),
        Value::Array(values) => {
            let values =
                values.into_iter().map(|value| to_python(py, value)).collect::<PyResult<Vec<_>>>()?;
            PyList::new(py, values).map(Bound::into_any)
        }
        Value::Map(entries) => {
            let dict = PyDict::new(py);
            for (key, value) in entries {
                dict.set_item(to_python(py, key)?, to_python(py, value)?)?;
            }
            Ok(dict.into_any())
        }
        other => Err(PyTypeError::new_err(format!("a result holds {other:?}, which has no Python form"))),
    }
}
