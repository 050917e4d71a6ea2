//! Reading a table's rows, a round at a time.
//!
//! A round is as much as all threads can parse at once. It comes as batches, one for each task.

use std::sync::Arc;

use clusterscore::building::spelling;
use clusterscore::{Column, Label, LabelList, Result};

use crate::table::schema::Schema;

/// Rows looked at to tell what a column holds.
pub const PREVIEW: usize = 500;

/// What a column is read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Label,
    /// Like a label, but `NA` is an id like any other.
    Id,
    Number,
}

/// Some rows of each wanted column.
pub type Batch = Vec<Box<dyn Column>>;

/// A column to read.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub column: usize,
    pub role: Role,
}

/// Consecutive rows of a table that one thread can read by itself.
pub struct RowRange {
    pub first_row: u64,
    pub table: Box<dyn Table>,
}

/// Some rows of a column of lists.
#[derive(Clone)]
pub struct Lists {
    /// The values of all the lists, end to end.
    pub values: Arc<dyn Column>,
    /// Where each list starts, and then where the last one ends.
    pub starts: Vec<usize>,
}

impl Lists {
    /// The first values.
    pub(crate) fn preview(&self) -> LabelList {
        let all = self.starts[0]..self.starts[self.starts.len() - 1];
        all.take(PREVIEW).map(|at| self.values.label(at)).collect()
    }
}

/// Some lists, and the same rows of another column.
pub type ListBatch = (Lists, Option<Arc<dyn Column>>);

/// Columns of values in any format.
pub trait Table: Send {
    fn schema(&self) -> &Schema;

    /// The first values of a column; none if it cannot hold labels.
    fn preview(&self, column: usize) -> LabelList;

    /// The next round, or no batches at the end. Every call must want the same columns.
    fn next(&mut self, wanted: &[Wanted]) -> Result<Vec<Batch>>;

    fn holds_lists(&self, _column: usize) -> bool {
        false
    }

    /// The first values within the lists of a column.
    fn preview_of_lists(&self, _column: usize) -> LabelList {
        LabelList::default()
    }

    /// All of a column that holds lists, and of another column if one is wanted.
    fn read_lists(&mut self, _column: usize, _other: Option<usize>) -> Result<Vec<ListBatch>> {
        Ok(Vec::new())
    }

    /// Hands over the unread rows as `count` even ranges. A table that cannot do so keeps them and returns none.
    fn split(&mut self, _count: usize) -> Result<Vec<RowRange>> {
        Ok(Vec::new())
    }
}

/// Appends each column of a batch to its list of ids.
pub fn append_ids(lists: &mut [LabelList], batch: &[Box<dyn Column>], schema: &Schema) {
    for (ids, column) in lists.iter_mut().zip(batch) {
        match column.as_list() {
            // The text scanner has spelled these already.
            Some(list) if !schema.typed => ids.append(list),
            _ => ids.append(&column.to_ids()),
        }
    }
}

/// A cell as a number; NaN if it is missing, and `None` if it is text.
#[inline]
pub fn number(value: Label<'_>) -> Option<f64> {
    match value {
        Label::Int(value) => Some(value as f64),
        Label::Wide(value) => Some(value as f64),
        Label::Float(value) => Some(value),
        Label::Missing => Some(f64::NAN),
        Label::Text(bytes) => spelling::number(bytes),
        Label::Object(_) => None,
    }
}
