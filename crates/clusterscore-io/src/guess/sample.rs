//! The first records of a text file, which the rules about its layout look at.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::hash::Hash;

use clusterscore::Label;
use clusterscore::building::spelling;

use crate::base::options::Delimiter;
use crate::scan::cells;
use crate::scan::records::{Field, Sink, split};
use crate::table::rows::{PREVIEW, Role};

/// A record that is not blank.
#[derive(Clone)]
pub struct Record {
    /// The line that it starts on, from 0.
    pub line: usize,
    pub cells: Vec<Vec<u8>>,
    /// Whether every cell was in quotes.
    pub all_quoted: bool,
}

impl Record {
    pub fn width(&self) -> usize {
        self.cells.len()
    }

    pub fn filled_cells(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    /// The line after it. Quoted cells may span several lines.
    pub fn next_line(&self) -> usize {
        self.line + 1 + self.cells.iter().flatten().filter(|&&byte| byte == b'\n').count()
    }

    /// Its cells as column names.
    pub fn to_names(&self) -> Vec<String> {
        self.cells
            .iter()
            .map(|cell| Label::Text(spelling::without_pasted_spaces(cell.trim_ascii())).to_string())
            .collect()
    }
}

impl Sink for Vec<Record> {
    fn record(&mut self, data: &[u8], fields: &[Field], line: u64) -> bool {
        if !fields.iter().all(Field::is_empty) {
            let cells = fields.iter().map(|field| field.text(data).into_owned()).collect();
            let all_quoted = fields.iter().all(|field| field.quoted);
            self.push(Record { line: line as usize, cells, all_quoted });
        }
        self.len() < PREVIEW
    }
}

/// The first records of `text`. With `comments`, lines that start as comments do are left out.
pub fn sample(text: &[u8], delimiter: Delimiter, comments: bool) -> Vec<Record> {
    let mut records = Vec::new();
    if text.ends_with(b"\n") {
        split(text, delimiter, comments, &mut records);
    }
    records
}

/// The cells of a column, from the records that reach it.
pub fn cells_in(records: &[Record], column: usize) -> impl Iterator<Item = &[u8]> {
    records.iter().filter_map(move |record| record.cells.get(column).map(Vec::as_slice))
}

pub fn has_digit(text: &[u8]) -> bool {
    text.iter().any(u8::is_ascii_digit)
}

pub fn is_missing(cell: &[u8]) -> bool {
    cells::label(cell, false, Role::Label) == Label::Missing
}

/// Whether a cell is a number. `1,324` is one, whichever it means.
pub fn is_number(cell: &[u8]) -> bool {
    let cell = spelling::without_pasted_spaces(cell);
    spelling::number(cell).or_else(|| spelling::decimal_comma_number(cell)).is_some()
}

/// Whether a cell fits in a column of numbers: it is one, or it is missing.
pub fn is_numeric(cell: &[u8]) -> bool {
    is_number(cell) || is_missing(cell)
}

/// Whether a column has numbers, and nothing else but gaps.
pub fn holds_numbers(records: &[Record], column: usize) -> bool {
    cells_in(records, column).any(is_number) && cells_in(records, column).all(is_numeric)
}

pub fn count_distinct<T: Hash + Eq>(values: impl Iterator<Item = T>) -> usize {
    values.collect::<HashSet<T>>().len()
}

/// A number of fields, and how many records have it.
pub struct Width {
    pub fields: usize,
    pub records: usize,
}

/// The commonest width. A tie goes to the narrowest that has more than one field.
pub fn usual_width(records: &[Record]) -> Width {
    let mut widths: Vec<usize> = records.iter().map(Record::width).collect();
    widths.sort_unstable();
    let tallies = widths.chunk_by(|a, b| a == b).map(|run| Width { fields: run[0], records: run.len() });
    let commonest = tallies.max_by_key(|width| (width.records, width.fields > 1, Reverse(width.fields)));
    commonest.unwrap_or(Width { fields: 1, records: 0 })
}

/// Whether all records have the same width.
pub fn is_regular(records: &[Record]) -> bool {
    usual_width(records).records == records.len()
}

/// Whether no two records are equal.
pub fn all_differ(records: &[Record]) -> bool {
    count_distinct(records.iter().map(|record| &record.cells)) == records.len()
}
