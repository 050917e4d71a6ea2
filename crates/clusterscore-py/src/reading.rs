//! The keywords that say how to read files and frames.

use clusterscore::{Result, Sides};
use clusterscore_io::Delimiter;
use pyo3::prelude::*;

use crate::errors::raised;

#[pyclass(frozen, module = "clusterscore._native")]
pub struct ReadOptions(pub clusterscore_io::ReadOptions);

#[pymethods]
impl ReadOptions {
    #[new]
    #[pyo3(signature = (
        *, truth_column=None, pred_column=None, id_column=None, truth_id_column=None, pred_id_column=None,
        truth_layout=None, pred_layout=None, source_column=None, target_column=None, score_column=None,
        tables=None, header=None, delimiter=None,
        by_position=false, by_row_number=false, overlapping=false
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        truth_column: Option<Vec<String>>,
        pred_column: Option<Vec<String>>,
        id_column: Option<Vec<String>>,
        truth_id_column: Option<Vec<String>>,
        pred_id_column: Option<Vec<String>>,
        truth_layout: Option<&str>,
        pred_layout: Option<&str>,
        source_column: Option<Vec<String>>,
        target_column: Option<Vec<String>>,
        score_column: Option<Vec<String>>,
        tables: Option<&str>,
        header: Option<&str>,
        delimiter: Option<&str>,
        by_position: bool,
        by_row_number: bool,
        overlapping: bool,
    ) -> PyResult<Self> {
        let parsed = || -> Result<_> {
            Ok(clusterscore_io::ReadOptions {
                truth_column: truth_column.and_then(|mut columns| columns.pop()),
                pred_columns: pred_column.unwrap_or_default(),
                id_columns: id_column.unwrap_or_default(),
                side_id_columns: Sides {
                    truth: truth_id_column.unwrap_or_default(),
                    pred: pred_id_column.unwrap_or_default(),
                },
                layouts: Sides {
                    truth: truth_layout.map(str::parse).transpose()?,
                    pred: pred_layout.map(str::parse).transpose()?,
                },
                source_columns: source_column.unwrap_or_default(),
                target_columns: target_column.unwrap_or_default(),
                score_column: score_column.and_then(|mut columns| columns.pop()),
                tables: tables.map(str::parse).transpose()?,
                header: header.map(str::parse).transpose()?.unwrap_or_default(),
                delimiter: delimiter.map(Delimiter::parse).transpose()?,
                by_position,
                by_row_number,
                overlapping,
                ..Default::default()
            })
        };
        parsed().map(Self).map_err(raised)
    }
}
