//! Several columns, end to end.

use super::column::Column;
use super::dictionary::Dictionary;
use super::label::Label;

struct Part<'a> {
    column: Box<dyn Column + 'a>,
    /// The row after its last, counted from the start of the first part.
    end: usize,
}

/// Several columns, end to end.
#[derive(Default)]
pub struct Chunked<'a> {
    parts: Vec<Part<'a>>,
    /// Rows at the start of the first part that were discarded.
    skipped: usize,
}

impl<'a> Chunked<'a> {
    /// Appends a column.
    pub fn push(&mut self, column: Box<dyn Column + 'a>) {
        if !column.is_empty() {
            let end = self.skipped + self.len() + column.len();
            self.parts.push(Part { column, end });
        }
    }

    /// Appends the columns of `other`, none of whose rows was discarded.
    pub fn append(&mut self, other: Self) {
        for part in other.parts {
            self.push(part.column);
        }
    }

    /// Drops the first `rows` rows.
    pub fn discard(&mut self, rows: usize) {
        self.skipped += rows;
        let spent_parts = self.parts.partition_point(|part| part.end <= self.skipped);
        let spent_rows = self.parts.drain(..spent_parts).next_back().map_or(0, |part| part.end);
        self.skipped -= spent_rows;
        for part in &mut self.parts {
            part.end -= spent_rows;
        }
    }

    /// The column that holds `row`, and the row's place in it.
    fn find(&self, row: usize) -> (&dyn Column, usize) {
        let row = row + self.skipped;
        let part = &self.parts[self.parts.partition_point(|part| part.end <= row)];
        (part.column.as_ref(), row + part.column.len() - part.end)
    }
}

impl Column for Chunked<'_> {
    fn len(&self) -> usize {
        self.parts.last().map_or(0, |part| part.end - self.skipped)
    }

    fn label(&self, row: usize) -> Label<'_> {
        let (column, row) = self.find(row);
        column.label(row)
    }

    fn encode(&self, mut start: usize, dictionary: &mut Dictionary, mut codes: &mut [u32]) {
        while !codes.is_empty() {
            let (column, row) = self.find(start);
            let (now, later) = codes.split_at_mut(codes.len().min(column.len() - row));
            column.encode(row, dictionary, now);
            start += now.len();
            codes = later;
        }
    }
}
