//! CSV that a spreadsheet will not run.

use std::io::{self, Write};

use clusterscore::Label;
use clusterscore::building::spelling::{is_missing_word, needs_apostrophe, without_pasted_spaces};
use clusterscore::building::words::{is_unprintable, printable};

use crate::document::{Cell, Number, Table, Unit};
use crate::style::Style;

/// The shortest text that reads back as `value`.
pub fn push_exact(value: f64, out: &mut Vec<u8>) {
    out.extend_from_slice(zmij::Buffer::new().format(value).as_bytes());
}

pub fn push_integer(value: impl itoa::Integer, out: &mut Vec<u8>) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}

/// Spreadsheets in some locales split at semicolons, so those are quoted too. So is what a reader would trim, or
/// take for a comment or a missing value.
fn needs_quotes(text: &str) -> bool {
    text.contains(|character| matches!(character, '"' | ',' | ';') || is_unprintable(character))
        || text.trim() != text
        || without_pasted_spaces(text.as_bytes()) != text.as_bytes()
        || text.starts_with("# ")
        || is_missing_word(text.as_bytes())
}

/// A formula gets a leading apostrophe, which makes a spreadsheet show it as text.
pub fn push_text(text: &str, out: &mut Vec<u8>) {
    let is_formula = needs_apostrophe(text.as_bytes());
    if !is_formula && !needs_quotes(text) {
        out.extend_from_slice(text.as_bytes());
        return;
    }
    // Line breaks are allowed within quotes. Other control characters become escapes.
    let lines: Vec<String> = text.split('\n').map(printable).collect();
    out.push(b'"');
    if is_formula {
        out.push(b'\'');
    }
    out.extend_from_slice(lines.join("\n").replace('"', "\"\"").as_bytes());
    out.push(b'"');
}

pub fn push_label(label: Label<'_>, out: &mut Vec<u8>) {
    match label {
        Label::Int(value) => push_integer(value, out),
        other => push_text(&other.to_string(), out),
    }
}

/// An undefined number is an empty field.
pub fn push_number(number: &Number, style: Style, out: &mut Vec<u8>) {
    let Some(value) = number.value else { return };
    if style.digits.is_some() && matches!(number.unit, Unit::Plain | Unit::Share) {
        out.extend_from_slice(number.rounded(value, style).trim_start_matches('+').as_bytes());
    } else if number.unit == Unit::Share {
        push_exact(number.scaled(value, style), out);
    } else {
        push_exact(value, out);
    }
}

fn push_row(row: &[Cell], style: Style, out: &mut Vec<u8>) {
    for (column, cell) in row.iter().enumerate() {
        if column > 0 {
            out.push(b',');
        }
        match cell {
            Cell::Text(text) => push_text(text, out),
            Cell::Count(count) => push_integer(*count, out),
            Cell::Number(number) => push_number(number, style, out),
            Cell::Blank => {}
        }
    }
    out.push(b'\n');
}

pub fn write_table(table: &Table, style: Style, out: &mut dyn Write) -> io::Result<()> {
    let header: Vec<Cell> = table.columns.iter().cloned().map(Cell::Text).collect();
    let mut text = Vec::new();
    push_row(&header, style, &mut text);
    for row in &table.rows {
        push_row(row, style, &mut text);
    }
    out.write_all(&text)
}
