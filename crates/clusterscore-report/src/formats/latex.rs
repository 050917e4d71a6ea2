//! LaTeX tables that need no package.

use clusterscore::building::words::printable;

use crate::document::{Block, Cell, Table};
use crate::style::Style;

fn escaped(text: &str) -> String {
    let mut out = String::new();
    for character in printable(text).chars() {
        match character {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => out.extend(['\\', character]),
            '\\' => out.push_str("\\textbackslash{}"),
            '~' => out.push_str("\\textasciitilde{}"),
            '^' => out.push_str("\\textasciicircum{}"),
            '<' => out.push_str("\\textless{}"),
            '>' => out.push_str("\\textgreater{}"),
            '|' => out.push_str("\\textbar{}"),
            '`' => out.push_str("\\textasciigrave{}"),
            '…' => out.push_str("\\ldots{}"),
            '±' => out.push_str("$\\pm$"),
            'β' => out.push_str("$\\beta$"),
            'θ' => out.push_str("$\\theta$"),
            'Σ' => out.push_str("$\\Sigma$"),
            // At the start of a row, these would be read as arguments of the line break before it.
            '[' | '*' if out.is_empty() => out.extend(['{', character, '}']),
            // Two hyphens would become a dash.
            '-' if out.ends_with('-') => out.push_str("{}-"),
            _ => out.push(character),
        }
    }
    out
}

fn cell(cell: &Cell, style: Style) -> String {
    let text = escaped(&cell.text(style));
    let uncertainty = escaped(&cell.uncertainty(style));
    if cell.is_best() { format!("\\textbf{{{text}}}{uncertainty}") } else { text + &uncertainty }
}

fn line(cells: impl Iterator<Item = String>) -> String {
    let cells: Vec<String> = cells.collect();
    format!("{} \\\\\n", cells.join(" & "))
}

fn table(table: &Table, style: Style) -> String {
    let alignment: String =
        (0..table.columns.len()).map(|column| if table.is_text(column) { 'l' } else { 'r' }).collect();
    let mut out = format!("\\begin{{tabular}}{{{alignment}}}\n\\hline\n");
    out += &line(table.columns.iter().map(|name| escaped(name)));
    out += "\\hline\n";
    for row in &table.rows {
        out += &line(row.iter().map(|content| cell(content, style)));
    }
    out + "\\hline\n\\end{tabular}\n"
}

/// Only the tables are typeset; the words around them are comments.
pub fn document(blocks: &[Block], notes: &[String], style: Style) -> String {
    let mut out = String::new();
    for block in blocks {
        match block {
            Block::Heading(text) | Block::Lead(text) | Block::Text(text) | Block::Aside(text) => {
                out += &format!("% {}\n", escaped(text));
            }
            Block::Table(content) => {
                out += &table(content, style);
                out.push('\n');
            }
            Block::Sketch(_) | Block::Cards(_) | Block::Figures(_) | Block::Gallery(_) => {}
        }
    }
    for note in notes {
        out += &format!("% Note: {}\n", escaped(note));
    }
    out
}
