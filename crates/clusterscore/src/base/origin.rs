//! Where rows came from, so that a message can point at them.

use std::borrow::Cow;

use super::advice::{Advice, Setting};
use super::error::{Cause, Error, ErrorKind};
use super::words::{counted, grouped, listed};

/// What an input's rows are called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowUnit {
    /// Of a sequence in memory.
    Position,
    /// Of an array or a typed table.
    Row,
    /// Of a text file.
    Line,
    /// Of a JSON list or object.
    Entry,
    /// Of the lists of each cluster's items, end to end.
    ListedItem,
}

impl RowUnit {
    fn noun(self, rows: usize) -> &'static str {
        let (singular, plural) = match self {
            Self::Position => ("position", "positions"),
            Self::Row => ("row", "rows"),
            Self::Line => ("line", "lines"),
            Self::Entry => ("entry", "entries"),
            Self::ListedItem => ("listed item", "listed items"),
        };
        if rows == 1 { singular } else { plural }
    }
}

/// A row whose number does not follow that of the row before, as after a comment in a text file.
#[derive(Clone, Copy, Debug)]
struct Jump {
    row: u64,
    number: u64,
}

/// The name of an input, and how its rows are numbered there.
#[derive(Clone, Debug)]
pub struct Origin {
    /// A file name, or a description such as "the truth".
    pub name: Cow<'static, str>,
    unit: RowUnit,
    jumps: Vec<Jump>,
}

impl Origin {
    /// Values in memory, numbered from position 0.
    pub fn in_memory(name: impl Into<Cow<'static, str>>) -> Self {
        Self { name: name.into(), unit: RowUnit::Position, jumps: Vec::new() }
    }

    /// A file whose rows are numbered from 1.
    pub fn in_file(name: String, unit: RowUnit) -> Self {
        Self { name: name.into(), unit, jumps: vec![Jump { row: 0, number: 1 }] }
    }

    /// The same input, with another word for its rows.
    #[must_use]
    pub fn with_unit(self, unit: RowUnit) -> Self {
        Self { unit, ..self }
    }

    pub(crate) fn is_text_file(&self) -> bool {
        self.unit == RowUnit::Line
    }

    /// Records that `row` has `number`, and that later rows count on from it.
    pub fn renumber(&mut self, row: u64, number: u64) {
        if self.number(row) != number {
            self.jumps.push(Jump { row, number });
        }
    }

    fn number(&self, row: u64) -> u64 {
        let passed = self.jumps.partition_point(|jump| jump.row <= row);
        match self.jumps[..passed].last() {
            Some(jump) => jump.number + (row - jump.row),
            None => row,
        }
    }

    /// "line 7", or "lines 7, 9, 12, ...".
    pub fn rows(&self, rows: &[u64]) -> String {
        let numbers = rows.iter().map(|&row| self.number(row));
        format!("{} {}", self.unit.noun(rows.len()), listed(numbers, 3))
    }

    /// "labels.txt, line 7".
    pub fn place(&self, row: usize) -> String {
        format!("{}, {}", self.name, self.rows(&[row as u64]))
    }

    /// The refusal of two inputs whose rows do not pair up. This one is the truth, if either is.
    pub fn lengths_differ(&self, rows: u64, other: &Self, other_rows: u64) -> Error {
        let (longer, longer_side) = if rows > other_rows { (self, "truth") } else { (other, "pred") };
        let may_be_header = rows.abs_diff(other_rows) == 1 && longer.is_text_file();
        let cause = LengthsDiffer {
            name: self.name.to_string(),
            rows,
            other_name: other.name.to_string(),
            other_rows,
            first_unpaired: longer.place(rows.min(other_rows) as usize),
            possible_header: may_be_header.then_some(longer_side),
        };
        cause.into()
    }
}

#[derive(Debug, thiserror::Error)]
#[error(
    "lengths differ: {name} has {} and {other_name} has {}, so {first_unpaired} has no partner. Give one label for \
     every item, in the same order on both sides, or give both sides item ids.",
    counted(rows, "item"),
    grouped(other_rows)
)]
struct LengthsDiffer {
    name: String,
    rows: u64,
    other_name: String,
    other_rows: u64,
    first_unpaired: String,
    /// The side whose one extra line may be a header.
    possible_header: Option<&'static str>,
}

impl Cause for LengthsDiffer {
    fn kind(&self) -> ErrorKind {
        ErrorKind::LengthMismatch
    }

    fn advice(&self) -> Vec<Advice> {
        let Some(side) = self.possible_header else { return Vec::new() };
        vec![Advice::new("If the longer file's first line is a header, pass {}.", Setting::Header.to(side))]
    }
}
