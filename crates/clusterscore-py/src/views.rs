//! Results that are rendered only when Python asks.

use clusterscore::{Metric, NOTATION};
use clusterscore_report::views::CatalogueView;
use clusterscore_report::{Format, Style, render};
use pyo3::prelude::*;

use crate::data::Data;
use crate::errors::raised;
use crate::wording::Keywords;

/// The usual style, with notes that name Python's keywords.
pub fn style() -> Style {
    Style { wording: &Keywords, ..Style::default() }
}

#[pyclass(frozen, module = "clusterscore._native")]
pub struct View {
    view: Box<dyn clusterscore_report::View>,
    style: Style,
}

impl View {
    pub fn new(view: impl clusterscore_report::View + 'static) -> Self {
        Self { view: Box::new(view), style: style() }
    }

    pub fn with_digits(mut self, digits: usize) -> Self {
        self.style.digits = Some(digits);
        self
    }

    fn render(&self, py: Python<'_>, format: Option<Format>) -> PyResult<String> {
        Ok(py.detach(|| render(self.view.as_ref(), format, self.style))?)
    }
}

#[pymethods]
impl View {
    /// What the command prints.
    fn text(&self, py: Python<'_>) -> PyResult<String> {
        self.render(py, Some(Format::Table))
    }

    /// HTML tables to embed in a notebook.
    fn fragment(&self, py: Python<'_>) -> PyResult<String> {
        self.render(py, None)
    }

    /// A self-contained page.
    fn page(&self, py: Python<'_>) -> PyResult<String> {
        self.render(py, Some(Format::Html))
    }
}

/// Every metric, the notation of their formulas, and the view.
#[pyfunction]
pub fn catalogue() -> PyResult<(Data, &'static str, View)> {
    let view = View::new(CatalogueView { metrics: Metric::all().to_vec(), in_full: false });
    Ok((Data::of(Metric::all()).map_err(raised)?, NOTATION, view))
}
