//! Aligned text for a terminal.

use clusterscore::building::words::printable;
use unicode_width::UnicodeWidthStr;

use crate::document::{Block, Cell, Table};
use crate::style::Style;

/// Prose is wrapped at this width. Tables are not.
const LINE_WIDTH: usize = 100;

/// The spaces that fill `text` up to `width`. `format!` would count characters, and some are two columns wide.
fn padding(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(text.width()))
}

fn widest(texts: &[String]) -> usize {
    texts.iter().map(|text| text.width()).max().unwrap_or(0)
}

/// The cells of a column. What follows each value is padded to one width, so that the values line up.
fn cell_texts(table: &Table, column: usize, style: Style) -> Vec<String> {
    let no_mark = if table.cells(column).any(Cell::is_best) { " " } else { "" };
    let mut suffixes = Vec::new();
    for cell in table.cells(column) {
        let mark = if cell.is_best() { "*" } else { no_mark };
        suffixes.push(format!("{mark}{}", cell.uncertainty(style)));
    }
    let suffix_width = widest(&suffixes);
    let mut texts = Vec::new();
    for (cell, suffix) in table.cells(column).zip(&suffixes) {
        texts.push(printable(&cell.text(style)) + suffix + &padding(suffix, suffix_width));
    }
    texts
}

/// The lines of one column, all of one width.
fn column_lines(table: &Table, column: usize, style: Style, header_rule: bool) -> Vec<String> {
    let name = printable(&table.columns[column]);
    let cells = cell_texts(table, column, style);
    let width = widest(&cells).max(name.width() + 2);

    let mut lines = vec![name];
    if header_rule {
        lines.push("-".repeat(width));
    }
    lines.extend(cells);

    let aligns_left = table.is_text(column);
    for line in &mut lines {
        let spaces = padding(line, width);
        if aligns_left {
            line.push_str(&spaces);
        } else {
            line.insert_str(0, &spaces);
        }
    }
    lines
}

/// The layout of tabulate's `simple` format, which scripts around dscore read. Without the rule, it is `plain`.
pub fn table(table: &Table, style: Style, header_rule: bool) -> String {
    let columns: Vec<Vec<String>> =
        (0..table.columns.len()).map(|column| column_lines(table, column, style, header_rule)).collect();
    let mut out = String::new();
    for line in 0..columns.first().map_or(0, Vec::len) {
        let cells: Vec<&str> = columns.iter().map(|column| column[line].as_str()).collect();
        out += cells.join("  ").trim_end();
        out.push('\n');
    }
    out
}

/// The layout of tabulate's `tsv` format.
pub fn table_with_tabs(table: &Table, style: Style) -> String {
    let mut out = table.columns.join("\t") + "\n";
    for row in &table.rows {
        let cells: Vec<String> = row.iter().map(|cell| printable(&cell.text(style))).collect();
        out += &cells.join("\t");
        out.push('\n');
    }
    out
}

fn wrapped(text: &str) -> String {
    let mut out = String::new();
    // The width of the line so far, with the space that would follow it.
    let mut used = 0;
    for word in printable(text).split(' ') {
        if used > 0 && used + word.width() > LINE_WIDTH {
            out.push('\n');
            used = 0;
        } else if used > 0 {
            out.push(' ');
        }
        out.push_str(word);
        used += word.width() + 1;
    }
    out + "\n"
}

pub fn document(blocks: &[Block], notes: &[String], style: Style) -> String {
    let mut out = String::new();
    let mut after_aside = false;
    for block in blocks {
        let text = match block {
            Block::Heading(text) => format!("== {} ==\n", printable(text)),
            Block::Lead(text) | Block::Text(text) => wrapped(text),
            Block::Aside(text) => printable(text) + "\n",
            Block::Table(content) => table(content, style, true),
            Block::Sketch(text) => text.clone(),
            Block::Cards(_) | Block::Figures(_) | Block::Gallery(_) => continue,
        };
        // A blank line separates blocks, but asides in a row stay together.
        let is_aside = matches!(block, Block::Aside(_));
        let continues_asides = is_aside && after_aside;
        if !out.is_empty() && !continues_asides {
            out.push('\n');
        }
        out += &text;
        after_aside = is_aside;
    }
    if !notes.is_empty() {
        out.push('\n');
    }
    for note in notes {
        out += &format!("Note: {}\n", printable(note));
    }
    out
}
