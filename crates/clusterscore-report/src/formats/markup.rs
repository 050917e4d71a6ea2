//! Markdown and LaTeX.

use clusterscore::building::words::printable;

use crate::Style;
use crate::document::{Block, Cell, Table};

fn markdown_text(text: &str) -> String {
    let (text, mut out) = (printable(text), String::new());
    for (at, character) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
        let starts_list = (at == 0 && "-+=".contains(character))
            || (".)".contains(character)
                && at > 0
                && after.starts_with(' ')
                && before.bytes().all(|byte| byte.is_ascii_digit()));
        let starts_link =
            (character == ':' && after.starts_with("//")) || (character == '.' && before.ends_with("www"));
        match character {
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '&' => out.push_str("&amp;"),
            _ if "\\`*_[]|~#$!@".contains(character) || starts_list || starts_link => {
                out.extend(['\\', character])
            }
            _ => out.push(character),
        }
    }
    out
}

fn markdown_table(table: &Table, style: Style) -> String {
    let cell = |cell: &Cell| match cell {
        Cell::Text(text) => markdown_text(text),
        _ if cell.is_best() => format!("**{}**{}", cell.text(style), cell.doubt(style)),
        _ => cell.text(style) + &cell.doubt(style),
    };
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let rule =
        (0..table.columns.len()).map(|column| if table.is_text(column) { ":--" } else { "--:" }.into());
    let head = [table.columns.iter().map(|name| markdown_text(name)).collect(), rule.collect()];
    head.into_iter().chain(table.rows.iter().map(|row| row.iter().map(cell).collect())).map(line).collect()
}

pub fn markdown(blocks: &[Block], notes: &[String], style: Style) -> String {
    let part = |block: &Block| match block {
        Block::Heading(text) => Some(format!("### {}\n", markdown_text(text))),
        Block::Lead(text) | Block::Text(text) | Block::Aside(text) => Some(markdown_text(text) + "\n"),
        Block::Table(table) => Some(markdown_table(table, style)),
        _ => None,
    };
    let notes = notes.iter().map(|note| format!("Note: {}\n", markdown_text(note)));
    blocks.iter().filter_map(part).chain(notes).collect::<Vec<_>>().join("\n")
}

fn latex_text(text: &str) -> String {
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
            // The row before would take these for arguments of its line break, and two hyphens make a dash.
            '[' | '*' if out.is_empty() => out.extend(['{', character, '}']),
            '-' if out.ends_with('-') => out.push_str("{}-"),
            _ => out.push(character),
        }
    }
    out
}

fn latex_table(table: &Table, style: Style) -> String {
    let cell = |cell: &Cell| {
        let (text, doubt) = (latex_text(&cell.text(style)), latex_text(&cell.doubt(style)));
        if cell.is_best() { format!("\\textbf{{{text}}}{doubt}") } else { text + &doubt }
    };
    let line = |cells: Vec<String>| format!("{} \\\\\n", cells.join(" & "));
    let alignment: String =
        (0..table.columns.len()).map(|column| if table.is_text(column) { 'l' } else { 'r' }).collect();
    let head = line(table.columns.iter().map(|name| latex_text(name)).collect());
    let body: String = table.rows.iter().map(|row| line(row.iter().map(cell).collect())).collect();
    format!("\\begin{{tabular}}{{{alignment}}}\n\\hline\n{head}\\hline\n{body}\\hline\n\\end{{tabular}}\n")
}

/// Only the tables are typeset; the words around them are comments.
pub fn latex(blocks: &[Block], notes: &[String], style: Style) -> String {
    let part = |block: &Block| match block {
        Block::Heading(text) | Block::Lead(text) | Block::Text(text) | Block::Aside(text) => {
            Some(format!("% {}\n", latex_text(text)))
        }
        Block::Table(table) => Some(latex_table(table, style) + "\n"),
        _ => None,
    };
    blocks
        .iter()
        .filter_map(part)
        .chain(notes.iter().map(|note| format!("% Note: {}\n", latex_text(note))))
        .collect()
}
