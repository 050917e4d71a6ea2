//! Markdown, as GitHub reads it.

use clusterscore::building::words::printable;

use crate::document::{Block, Cell, Table};
use crate::style::Style;

/// Whether `character` would make a list of its line, as in "- a" or "1. a".
fn starts_list(before: &str, character: char, after: &str) -> bool {
    if before.is_empty() {
        return matches!(character, '-' | '+' | '=');
    }
    matches!(character, '.' | ')')
        && after.starts_with(' ')
        && before.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether `character` would make a link of a bare address.
fn starts_link(before: &str, character: char, after: &str) -> bool {
    (character == ':' && after.starts_with("//")) || (character == '.' && before.ends_with("www"))
}

fn escaped(text: &str) -> String {
    let text = printable(text);
    let mut out = String::new();
    for (at, character) in text.char_indices() {
        let before = &text[..at];
        let after = &text[at + character.len_utf8()..];
        let is_markup = "\\`*_[]|~#$!@".contains(character)
            || starts_list(before, character, after)
            || starts_link(before, character, after);
        match character {
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '&' => out.push_str("&amp;"),
            _ if is_markup => out.extend(['\\', character]),
            _ => out.push(character),
        }
    }
    out
}

fn cell(cell: &Cell, style: Style) -> String {
    match cell {
        Cell::Text(text) => escaped(text),
        _ if cell.is_best() => format!("**{}**{}", cell.text(style), cell.uncertainty(style)),
        _ => cell.text(style) + &cell.uncertainty(style),
    }
}

fn line(cells: impl Iterator<Item = String>) -> String {
    let cells: Vec<String> = cells.collect();
    format!("| {} |\n", cells.join(" | "))
}

fn table(table: &Table, style: Style) -> String {
    let alignment = |column| if table.is_text(column) { ":--" } else { "--:" };
    let mut out = line(table.columns.iter().map(|name| escaped(name)));
    out += &line((0..table.columns.len()).map(alignment).map(String::from));
    for row in &table.rows {
        out += &line(row.iter().map(|content| cell(content, style)));
    }
    out
}

pub fn document(blocks: &[Block], notes: &[String], style: Style) -> String {
    let mut paragraphs = Vec::new();
    for block in blocks {
        paragraphs.push(match block {
            Block::Heading(text) => format!("### {}\n", escaped(text)),
            Block::Lead(text) | Block::Text(text) | Block::Aside(text) => escaped(text) + "\n",
            Block::Table(content) => table(content, style),
            Block::Sketch(_) | Block::Cards(_) | Block::Figures(_) | Block::Gallery(_) => continue,
        });
    }
    for note in notes {
        paragraphs.push(format!("Note: {}\n", escaped(note)));
    }
    paragraphs.join("\n")
}
