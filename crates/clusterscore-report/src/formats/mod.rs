//! Writing a view in each format.

pub(crate) mod csv;
mod html;
pub(crate) mod json;
mod markup;
pub(crate) mod text;

use std::io::{self, Write};

pub(crate) use html::fragment;

use crate::{Format, Style, View};

/// Writes `view`. CSV has no place for notes, so the caller shows those.
pub fn write(view: &dyn View, format: Format, style: Style, out: &mut dyn Write) -> io::Result<()> {
    let text = match format {
        Format::Json => return view.write_json(style, out),
        Format::Csv => return view.write_csv(style, out),
        Format::Table => text::document(&view.blocks(format, style), &notes(view, style), style),
        Format::Markdown => markup::markdown(&view.blocks(format, style), &notes(view, style), style),
        Format::Latex => markup::latex(&view.blocks(format, style), &notes(view, style), style),
        Format::Html => html::page(view, style)?,
    };
    out.write_all(text.as_bytes())
}

/// The notes of a view, in words.
pub fn notes(view: &dyn View, style: Style) -> Vec<String> {
    view.notes().iter().map(|note| note.worded(style.wording)).collect()
}

/// As [`write()`], into a string. With no format, it gives HTML tables to embed in a notebook.
pub fn render(view: &dyn View, format: Option<Format>, style: Style) -> io::Result<String> {
    let Some(format) = format else { return fragment(view, style) };
    let mut bytes = Vec::new();
    write(view, format, style, &mut bytes)?;
    String::from_utf8(bytes).map_err(io::Error::other)
}

/// The shortest text that reads back as `value`.
pub(crate) fn push_exact(value: f64, out: &mut Vec<u8>) {
    out.extend_from_slice(zmij::Buffer::new().format(value).as_bytes());
}
