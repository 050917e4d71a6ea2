//! CSV that a spreadsheet will not run.

use std::io::{self, Write};

use clusterscore::building::words::{is_unprintable, printable};

use super::push_exact;
use crate::Style;
use crate::document::{Cell, Table, Unit};

/// Text that starts as a formula does gets a leading apostrophe, unless it is a plain number.
pub fn push_text(text: &str, out: &mut Vec<u8>) {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) && !text.parse::<f64>().is_ok_and(f64::is_finite);
    if !is_formula
        && !text.contains(|c| matches!(c, '"' | ',' | ';') || is_unprintable(c))
        && text.trim() == text
    {
        return out.extend_from_slice(text.as_bytes());
    }
    let lines: Vec<String> = text.split('\n').map(printable).collect();
    out.extend(
        format!("\"{}{}\"", if is_formula { "'" } else { "" }, lines.join("\n").replace('"', "\"\"")).bytes(),
    );
}

pub fn push_cell(cell: &Cell, style: Style, out: &mut Vec<u8>) {
    match cell {
        Cell::Text(text) => push_text(text, out),
        Cell::Count(count) => drop(write!(out, "{count}")),
        Cell::Number(number) => match number.value {
            Some(value) if style.digits.is_some() && matches!(number.unit, Unit::Plain | Unit::Share) => {
                out.extend(number.digits(value, style).trim_start_matches('+').bytes());
            }
            Some(value) => push_exact(
                if style.percent && number.unit == Unit::Share { 100.0 * value } else { value },
                out,
            ),
            None => {}
        },
        Cell::Blank => {}
    }
}

pub fn push_row(row: &[Cell], style: Style, out: &mut Vec<u8>) {
    for (index, cell) in row.iter().enumerate() {
        out.extend((index > 0).then_some(b','));
        push_cell(cell, style, out);
    }
    out.push(b'\n');
}

pub fn table(table: &Table, style: Style, out: &mut dyn Write) -> io::Result<()> {
    let mut bytes = Vec::new();
    push_row(
        &table.columns.iter().map(|name| name.as_str().into()).collect::<Vec<Cell>>(),
        style,
        &mut bytes,
    );
    table.rows.iter().for_each(|row| push_row(row, style, &mut bytes));
    out.write_all(&bytes)
}

/// Writes `rows` rows, which `push` formats on all threads.
pub fn stream(rows: usize, out: &mut dyn Write, push: impl Fn(usize, &mut Vec<u8>) + Sync) -> io::Result<()> {
    use clusterscore::building::parallel::{map, pieces};
    pieces(0..rows, 1 << 16).try_for_each(|round| {
        let parts = map(pieces(round, 1 << 11), |rows| {
            let mut bytes = Vec::new();
            rows.for_each(|row| push(row, &mut bytes));
            bytes
        });
        parts.iter().try_for_each(|bytes| out.write_all(bytes))
    })
}
