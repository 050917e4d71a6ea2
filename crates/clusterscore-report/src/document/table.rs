//! Rows of cells under named columns.

use clusterscore::Metric;

use super::cell::Cell;
use crate::style::Style;

/// Every row has a cell for each column.
pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    pub fn new<S: Into<String>>(
        columns: impl IntoIterator<Item = S>,
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) -> Self {
        Self { columns: columns.into_iter().map(Into::into).collect(), rows: rows.into_iter().collect() }
    }

    /// The cells of one column, from the top.
    pub fn cells(&self, column: usize) -> impl Iterator<Item = &Cell> {
        self.rows.iter().map(move |row| &row[column])
    }

    /// Whether a column holds only text, and so is aligned left.
    pub fn is_text(&self, column: usize) -> bool {
        self.cells(column).all(|cell| matches!(cell, Cell::Text(_)))
    }

    /// Swaps rows and columns. The first column gives the new column names, and `corner` names the new first.
    pub fn transposed(&self, corner: &str) -> Self {
        let mut columns = vec![corner.to_owned()];
        columns.extend(self.cells(0).map(|name| name.text(Style::default())));
        let mut rows = Vec::new();
        for (column, name) in self.columns.iter().enumerate().skip(1) {
            let mut row = vec![Cell::Text(name.clone())];
            row.extend(self.cells(column).cloned());
            rows.push(row);
        }
        Self { columns, rows }
    }

    /// Marks the best values of a column. If they all tie, none is marked.
    pub fn mark_best(&mut self, column: usize, metric: &Metric) {
        let values: Vec<f64> = self.cells(column).filter_map(Cell::value).collect();
        let better_of = |best, next| if metric.prefers(next, best) { next } else { best };
        let Some(best) = values.iter().copied().reduce(better_of) else { return };
        if !values.iter().any(|&other| metric.prefers(best, other)) {
            return;
        }
        for row in &mut self.rows {
            if let Cell::Number(number) = &mut row[column] {
                number.best = number.value == Some(best);
            }
        }
    }
}
