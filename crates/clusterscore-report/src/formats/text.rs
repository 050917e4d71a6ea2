//! Aligned text for a terminal.

use clusterscore::building::words::printable;
use unicode_width::UnicodeWidthStr;

use crate::Style;
use crate::document::{Block, Table};

const LINE: usize = 100;

fn padded(text: &str, width: usize, left: bool) -> String {
    let padding = " ".repeat(width.saturating_sub(text.width()));
    if left { format!("{text}{padding}") } else { format!("{padding}{text}") }
}

/// The layout of tabulate's `simple` format, which scripts around dscore read.
pub fn table(table: &Table, style: Style, rule: bool) -> String {
    let mut lines = vec![Vec::new(); table.rows.len() + 2];
    for (column, name) in table.columns.iter().enumerate() {
        let (name, left) = (printable(name), table.is_text(column));
        let cells = || table.rows.iter().map(|row| &row[column]);
        let marked = cells().any(|cell| cell.is_best());
        let marks = cells().map(|cell| {
            if cell.is_best() {
                "*"
            } else if marked {
                " "
            } else {
                ""
            }
        });
        let tails: Vec<String> =
            marks.zip(cells()).map(|(mark, cell)| format!("{mark}{}", cell.doubt(style))).collect();
        let tail = tails.iter().map(|tail| tail.width()).max().unwrap_or(0);
        let texts: Vec<String> = cells()
            .zip(&tails)
            .map(|(cell, end)| printable(&cell.text(style)) + &padded(end, tail, true))
            .collect();
        let width = texts.iter().map(|text| text.width()).fold(name.width() + 2, usize::max);
        let entries = [name, "-".repeat(width)].into_iter().chain(texts);
        lines.iter_mut().zip(entries).for_each(|(line, text)| line.push(padded(&text, width, left)));
    }
    if !rule {
        lines.remove(1);
    }
    lines.iter().map(|line| line.join("  ").trim_end().to_owned() + "\n").collect()
}

fn wrapped(text: &str) -> String {
    let (mut out, mut used) = (String::new(), 0);
    for word in printable(text).split(' ') {
        let is_full = used + word.width() > LINE;
        out.extend((used > 0).then_some(if is_full { '\n' } else { ' ' }));
        used = if is_full { 0 } else { used } + word.width() + 1;
        out.push_str(word);
    }
    out + "\n"
}

pub fn document(blocks: &[Block], notes: &[String], style: Style) -> String {
    let (mut out, mut in_asides) = (String::new(), false);
    for block in blocks {
        let text = match block {
            Block::Heading(text) => format!("== {} ==\n", printable(text)),
            Block::Lead(text) | Block::Text(text) => wrapped(text),
            Block::Aside(text) => printable(text) + "\n",
            Block::Table(content) => table(content, style, true),
            Block::Sketch(text) => text.clone(),
            Block::Cards(_) | Block::Figures(_) | Block::Gallery(_) => continue,
        };
        let follows_aside = std::mem::replace(&mut in_asides, matches!(block, Block::Aside(_))) && in_asides;
        out.extend((!out.is_empty() && !follows_aside).then_some('\n'));
        out.push_str(&text);
    }
    out.extend((!notes.is_empty()).then_some('\n'));
    out.extend(notes.iter().map(|note| format!("Note: {}\n", printable(note))));
    out
}
