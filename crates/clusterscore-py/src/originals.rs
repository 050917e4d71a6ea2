//! Finding where a label of a result stands in its input, so that Python can give back the value that went in.

use clusterscore::building::{Dictionary, spelling};
use clusterscore::{Label, Labels};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::columns::{column, simple};

/// The first row of each label in a column.
#[pyclass(module = "clusterscore._native")]
#[derive(Default)]
pub struct FirstRows {
    dictionary: Dictionary,
    row_of_code: Vec<Option<usize>>,
}

impl FirstRows {
    fn entry(&mut self, label: Label<'_>) -> &mut Option<usize> {
        let code = self.dictionary.code(label) as usize;
        if code >= self.row_of_code.len() {
            self.row_of_code.resize(code + 1, None);
        }
        &mut self.row_of_code[code]
    }
}

#[pymethods]
impl FirstRows {
    #[new]
    fn new(values: &Bound<'_, PyAny>, reader: &Bound<'_, PyAny>) -> PyResult<Self> {
        let column = column(values, "the labels", reader)?;
        Ok(values.py().detach(|| {
            let labels = Labels::new(column.as_ref());
            let first_rows = labels.first_rows();
            let mut found = Self::default();
            for &(label, row) in &first_rows {
                found.entry(label).get_or_insert(row);
            }
            // Text that was read as the id 7, or as noise, is found under that number too.
            for &(label, row) in &first_rows {
                found.entry(spelling::id(spelling::as_noise(label))).get_or_insert(row);
            }
            found
        }))
    }

    fn find(&mut self, label: &Bound<'_, PyAny>) -> Option<usize> {
        let bytes = || label.cast::<PyBytes>().ok().map(|bytes| Label::Text(bytes.as_bytes()));
        *self.entry(simple(label).or_else(bytes)?)
    }
}
