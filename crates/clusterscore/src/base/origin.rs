//! Where rows came from, so that a message can point at them.

use std::borrow::Cow;

use crate::base::words::{grouped, listed};

/// The name of an input, and how its rows are numbered there.
#[derive(Clone, Debug)]
pub struct Origin {
    /// A file name, or a description such as "the truth".
    pub name: Cow<'static, str>,
    unit: &'static str,
    /// (row, its number) wherever the numbering jumps.
    jumps: Vec<(u64, u64)>,
}

impl Origin {
    /// Values in memory, numbered from position 0.
    pub fn in_memory(name: impl Into<Cow<'static, str>>) -> Self {
        Self { name: name.into(), unit: "position", jumps: Vec::new() }
    }

    /// A file whose rows are called `unit`, such as "line", and numbered from 1.
    pub fn in_file(name: String, unit: &'static str) -> Self {
        Self { name: name.into(), unit, jumps: vec![(0, 1)] }
    }

    /// The same input, with another word for its rows.
    #[must_use]
    pub fn with_unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    /// Records that `row` has `number`, and that later rows count on from it.
    pub fn renumber(&mut self, row: u64, number: u64) {
        if self.number(row) != number {
            self.jumps.push((row, number));
        }
    }

    fn number(&self, row: u64) -> u64 {
        let before = &self.jumps[..self.jumps.partition_point(|jump| jump.0 <= row)];
        before.last().map_or(row, |&(first_row, number)| number + row - first_row)
    }

    /// "line 7", or "lines 7, 9, 12, ...".
    pub fn rows(&self, rows: &[u64]) -> String {
        let plural = if rows.len() == 1 { "" } else { "s" };
        let numbers = rows.iter().map(|&row| self.number(row));
        format!("{}{plural} {}", self.unit, listed(numbers, 3))
    }

    /// "labels.txt, line 7".
    pub fn place(&self, row: usize) -> String {
        format!("{}, {}", self.name, self.rows(&[row as u64]))
    }

    /// The refusal of two inputs whose rows do not pair up.
    pub fn lengths_differ(&self, rows: u64, other: &Self, other_rows: u64) -> crate::Error {
        let longer = if rows > other_rows { self } else { other };
        let hint = match rows.abs_diff(other_rows) {
            1 if longer.unit == "line" && rows > other_rows => {
                " If its first line is a header, pass `--header truth`."
            }
            1 if longer.unit == "line" => " If its first line is a header, pass `--header pred`.",
            _ => "",
        };
        let message = format!(
            "lengths differ: {} has {} and {} has {}, so {} has no partner.{hint} Give one label for every \
             item, in the same order on both sides, or give both sides item ids.",
            self.name,
            crate::base::words::counted(rows, "item"),
            other.name,
            grouped(other_rows),
            longer.place(rows.min(other_rows) as usize),
        );
        crate::Error::new(crate::ErrorKind::LengthMismatch, message)
    }
}
