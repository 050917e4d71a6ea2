//! HTML. The templates escape every value.

use std::io;

use askama::Template;
use clusterscore::building::words;

use crate::document::figure::Shape;
use crate::document::{Block, Table};
use crate::style::Style;

#[derive(Template)]
#[template(path = "page.html")]
struct WholePage<'a> {
    title: &'a str,
    blocks: &'a [Block],
    notes: &'a [String],
    style: Style,
}

#[derive(Template)]
#[template(path = "blocks.html")]
struct Fragment<'a> {
    blocks: &'a [Block],
    notes: &'a [String],
    style: Style,
}

/// The CSS class that aligns each column of a table.
fn column_classes(table: &Table) -> Vec<&'static str> {
    let mut classes = Vec::new();
    for column in 0..table.columns.len() {
        if table.is_text(column) {
            classes.push("text");
        } else if table.cells(column).any(|cell| !cell.uncertainty(Style::default()).is_empty()) {
            // Aligned right, values with an interval and values without would not stand under each other.
            classes.push("left");
        } else {
            classes.push("");
        }
    }
    classes
}

/// A page that needs no other file.
pub fn page(title: &str, blocks: &[Block], notes: &[String], style: Style) -> io::Result<String> {
    Ok(WholePage { title, blocks, notes, style }.render()? + "\n")
}

/// The blocks alone, to embed in another page.
pub fn fragment(blocks: &[Block], notes: &[String], style: Style) -> io::Result<String> {
    Ok(Fragment { blocks, notes, style }.render()?)
}
