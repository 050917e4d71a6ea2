//! The layout of a text file. The rules run in this order: preamble, delimiter, titles, header, column names.

use clusterscore::Result;

use crate::base::options::{Delimiter, Hints};
use crate::guess::decimals::has_decimal_commas;
use crate::guess::delimiter::find_delimiter;
use crate::guess::header::column_names;
use crate::guess::preamble::{
    CAMI_HEADER_MARK, cami_header, excel_delimiter, is_plain_comment, is_tag, length_before_tags,
    preamble_length,
};
use crate::guess::sample::{Record, cells_in, holds_numbers, is_numeric, sample, usual_width};
use crate::guess::titles::{Start, find_start};
use crate::scan::error::TextError;
use crate::table::rows::PREVIEW;

/// How to read a text file.
pub struct Layout {
    pub delimiter: Delimiter,
    /// Whether any line that starts with "# " is a comment. In a table, one that fits the columns may be a row.
    pub comments: bool,
    /// Whether the preamble has such a line.
    pub opens_with_comment: bool,
    /// Whether a comma in a number is always the decimal mark.
    pub decimal_commas: bool,
    /// The columns whose first rows hold nothing but numbers.
    pub number_columns: Vec<usize>,
    /// The ways to write the header, unless there is none or it could be a row of numbers.
    pub header_lines: Vec<Vec<u8>>,
    /// Empty where there is no header.
    pub names: Vec<String>,
    pub columns: usize,
    /// The bytes of the preamble, the titles and the header.
    pub skipped_bytes: usize,
    /// A low estimate of the bytes in a line, for sizing only.
    pub line_length: usize,
    /// The first rows of data.
    pub sample: Vec<Record>,
}

impl Layout {
    /// The layout of the file `name`, which starts with `head`.
    pub fn detect(name: &str, head: &[u8], hints: &Hints<'_>) -> Result<Self> {
        let lines: Vec<&[u8]> = head.split_inclusive(|&byte| byte == b'\n').take(2 * PREVIEW).collect();
        let offset_of = |line: usize| lines.iter().take(line).map(|line| line.len()).sum::<usize>();
        let mut preamble = &lines[..preamble_length(&lines)];
        let text = &head[offset_of(preamble.len())..offset_of(lines.len())];

        let is_cami = cami_header(&lines).is_some();
        let hints = &Hints { header: hints.header.or(is_cami.then_some(true)), ..hints.clone() };

        let declared = preamble.iter().find_map(|line| excel_delimiter(line));
        let mut delimiter = match (hints.delimiter, declared) {
            (Some(delimiter), _) => delimiter,
            (None, Some(character)) => declared_delimiter(name, character)?,
            (None, None) => find_delimiter(name, text, hints)?,
        };
        let mut records = sample(text, delimiter, true);
        if delimiter == Delimiter::Space && usual_width(&records).fields == 1 {
            delimiter = Delimiter::None;
        }

        drop_tags_among_numbers(&mut records);
        let start = find_start(&records, hints);
        let table = &records[start.titles..];
        let width = usual_width(table).fields;
        let mut names = Vec::new();
        let mut header_lines = Vec::new();
        if start.has_header {
            let header = &table[0];
            names = names_in_header(header, &table[1..], width);
            if is_cami && let Some(first) = names.first_mut() {
                *first = first.trim_start_matches(CAMI_HEADER_MARK).into();
            }
            if !header.cells.iter().all(|cell| is_numeric(cell)) {
                header_lines = header_spellings(lines[preamble.len() + header.line], header, delimiter);
            }
        } else if let Some(comment) = last_comment(preamble, delimiter) {
            if comment.width() == width && column_names(&comment, &records, hints).next().is_some() {
                // NumPy writes its header as a comment.
                names = comment.to_names();
            } else if width == 1 && ends_with_text_label(preamble, &records) {
                preamble = &preamble[..length_before_tags(preamble)];
            }
        }

        let skipped_bytes = offset_of(preamble.len() + first_data_line(&records, &start));
        records.drain(..start.titles + usize::from(start.has_header));
        let columns = if names.is_empty() { width } else { names.len() };
        let opens_with_comment = preamble.iter().any(|line| is_plain_comment(line));
        Ok(Self {
            delimiter,
            comments: columns == 1 && (opens_with_comment || cells_in(&records, 0).all(is_numeric)),
            opens_with_comment,
            decimal_commas: has_decimal_commas(&records),
            number_columns: (0..columns).filter(|&column| holds_numbers(&records, column)).collect(),
            header_lines,
            names,
            columns,
            skipped_bytes,
            line_length: (3 * text.len() / (4 * lines.len().max(1))).max(2),
            sample: records,
        })
    }

    /// Whether the first row is a lone 0, which may be the header that pandas gives an unnamed column.
    pub fn may_start_with_pandas_header(&self) -> bool {
        self.names.is_empty() && self.sample.first().is_some_and(|record| record.cells[..] == [b"0"])
    }
}

/// Between rows that start with numbers, a line such as `#part two` is a comment.
fn drop_tags_among_numbers(records: &mut Vec<Record>) {
    let width = usual_width(records).fields;
    let is_comment = |record: &Record| is_tag(&record.cells[0]) && (width == 1 || record.width() != width);
    if !records.iter().any(is_comment) {
        return;
    }
    let rows: Vec<Record> = records.iter().filter(|record| !is_comment(record)).cloned().collect();
    // The first row may be a header.
    if 2 * rows.len() > records.len() && holds_numbers(&rows[1..], 0) {
        *records = rows;
    }
}

/// The ways in which a header may be written again: as it is, and with every name or none in quotes.
fn header_spellings(line: &[u8], header: &Record, delimiter: Delimiter) -> Vec<Vec<u8>> {
    let separator = delimiter.bytes()[0];
    let in_quotes: Vec<Vec<u8>> =
        header.cells.iter().map(|cell| [b"\"", &cell[..], b"\""].concat()).collect();
    let mut spellings =
        vec![line.trim_ascii_end().to_vec(), header.cells.join(&separator), in_quotes.join(&separator)];
    spellings.sort();
    spellings.dedup();
    spellings
}

/// The delimiter that Excel's `sep=` line declares to be `character`.
fn declared_delimiter(name: &str, character: char) -> Result<Delimiter, TextError> {
    let delimiter = character.to_string();
    Delimiter::parse(&delimiter).map_err(|_| TextError::UnknownDelimiter { name: name.into(), delimiter })
}

/// The names in a header, fitted to the `width` of the rows below it.
fn names_in_header(header: &Record, below: &[Record], width: usize) -> Vec<String> {
    let mut names = header.to_names();
    if names.len() + 1 == width && below.iter().all(|record| record.width() == width) {
        if cells_in(below, width - 1).all(<[u8]>::is_empty) {
            // Each row ends with a delimiter.
            names.push(String::new());
        } else {
            // R writes no header cell above its row names.
            names.insert(0, String::new());
        }
    }
    while names.len() > width && names.last().is_some_and(String::is_empty) {
        names.pop();
    }
    names
}

/// The last line of the preamble as a record, if it is a comment that could be a header, unlike `# Cluster: 1`.
fn last_comment(preamble: &[&[u8]], delimiter: Delimiter) -> Option<Record> {
    let line = preamble.last().filter(|line| line.starts_with(b"#"))?;
    let marks = line.iter().take_while(|&&byte| byte == b'#').count();
    let comment = sample(&line[marks..], delimiter, false).pop()?;
    let is_caption = comment.width() > 1 && comment.cells.iter().any(|cell| cell.ends_with(b":"));
    (!is_caption).then_some(comment)
}

/// A line such as `#tag` just above a list of text labels is one of them.
fn ends_with_text_label(preamble: &[&[u8]], list: &[Record]) -> bool {
    preamble.last().is_some_and(|line| !is_plain_comment(line)) && !cells_in(list, 0).all(is_numeric)
}

/// The line on which the data starts, counted from the end of the preamble.
fn first_data_line(records: &[Record], start: &Start) -> usize {
    match records.get(start.titles) {
        Some(header) if start.has_header => header.next_line(),
        Some(first_row) if start.titles > 0 => first_row.line,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn layouts() {
        // What is skipped, the data, and the column names.
        let examples: [(&str, &str, &[&str]); 10] = [
            ("## Cluster: a\n", "7 1\n8 2\n", &[]),
            ("@Version:0.9\n@@SEQUENCEID\tBINID\n", "a\tx\nb\ty\n", &["SEQUENCEID", "BINID"]),
            ("", "1\n2\n", &[]),
            ("# seed 1\nA title here\n\nid,label\n", "a,1\nb,2\n", &["id", "label"]),
            ("id,\"the\nlabel\"\n", "a,1\nb,2\n", &["id", "the\nlabel"]),
            ("# id label\n", "7 1\n8 2\n", &["id", "label"]),
            ("id,label\n", "1,a,1\n2,b,2\n", &["", "id", "label"]),
            ("id,label\n", "a,1,\nb,2,\n", &["id", "label", ""]),
            ("id,label,\n", "a,1\nb,2\n", &["id", "label"]),
            ("# tags\n", "#red\nblue\nblue\n", &[]),
        ];
        for (skipped, data, names) in examples {
            let text = format!("{skipped}{data}");
            let layout = Layout::detect("file", text.as_bytes(), &Hints::default()).unwrap();
            assert_eq!(&text[layout.skipped_bytes..], data, "{text:?}");
            assert_eq!(layout.names, names, "{text:?}");
        }
    }
}
