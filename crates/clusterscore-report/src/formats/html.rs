//! HTML. The templates escape every value.

use std::io;

use askama::Template;
use clusterscore::building::words;

use crate::document::Block;
use crate::document::figure::Shape;
use crate::{Format, Style, View};

#[derive(Template)]
#[template(path = "page.html")]
struct Page {
    title: String,
    blocks: Vec<Block>,
    notes: Vec<String>,
    style: Style,
}

#[derive(Template)]
#[template(path = "blocks.html")]
struct Fragment {
    blocks: Vec<Block>,
    notes: Vec<String>,
    style: Style,
}

pub fn page(view: &dyn View, style: Style) -> io::Result<String> {
    Ok(Page {
        title: view.title(),
        blocks: view.blocks(Format::Html, style),
        notes: super::notes(view, style),
        style,
    }
    .render()?
        + "\n")
}

/// Only what needs no style sheet.
pub fn fragment(view: &dyn View, style: Style) -> io::Result<String> {
    Ok(Fragment { blocks: view.blocks(Format::Table, style), notes: super::notes(view, style), style }
        .render()?)
}
