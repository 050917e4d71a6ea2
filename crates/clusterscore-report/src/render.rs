//! Writing a view in the chosen format.

use std::io::{self, Write};

use crate::formats::{html, latex, markdown, text};
use crate::style::{Format, Style};
use crate::view::View;

/// Writes `view`. CSV has no place for notes, so the caller shows those.
pub fn write(view: &dyn View, format: Format, style: Style, out: &mut dyn Write) -> io::Result<()> {
    let blocks = || view.blocks(format, style);
    let text = match format {
        Format::Json => return view.write_json(style, out),
        Format::Csv => return view.write_csv(style, out),
        Format::Table => text::document(&blocks(), &notes(view, style), style),
        Format::Markdown => markdown::document(&blocks(), &notes(view, style), style),
        Format::Latex => latex::document(&blocks(), &notes(view, style), style),
        Format::Html => html::page(&view.title(), &blocks(), &notes(view, style), style)?,
    };
    out.write_all(text.as_bytes())
}

/// The notes of a view, in words.
pub fn notes(view: &dyn View, style: Style) -> Vec<String> {
    view.notes().iter().map(|note| note.worded(style.wording)).collect()
}

/// As [`write()`], into a string. With no format, it gives HTML tables to embed in a notebook.
pub fn render(view: &dyn View, format: Option<Format>, style: Style) -> io::Result<String> {
    let Some(format) = format else {
        // A notebook has no style sheet for the figures, so it gets the blocks that a terminal would.
        return html::fragment(&view.blocks(Format::Table, style), &notes(view, style), style);
    };
    let mut bytes = Vec::new();
    write(view, format, style, &mut bytes)?;
    String::from_utf8(bytes).map_err(io::Error::other)
}
