//! What parts the fields of a text file, if anything does.
//!
//! The delimiters that split at least half the records are ranked. The first that makes a table wins.

use std::cmp::Reverse;

use clusterscore::Label;

use crate::base::options::{Delimiter, Hints};
use crate::guess::error::Unclear;
use crate::guess::header::{column_names, is_header};
use crate::guess::sample::{
    Record, all_differ, cells_in, count_distinct, is_numeric, is_regular, sample, usual_width,
};
use crate::guess::titles::{MOST_TITLES, find_start, is_r_header};

/// A delimiter, and the records that it would give.
struct Candidate {
    delimiter: Delimiter,
    records: Vec<Record>,
}

/// The lowest rank is tried first. The fields are compared in order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// Spaces occur inside values, so they come last unless they give a header.
    is_doubtful_space: bool,
    /// The share of records that have the usual width, in tenths. All shares up to 6 are equally poor.
    regularity: Reverse<usize>,
    preference: Option<usize>,
}

/// Commas may be decimal marks in a table of semicolons, so semicolons win a tie.
const PREFERENCE: [Delimiter; 5] =
    [Delimiter::Tab, Delimiter::Semicolon, Delimiter::Comma, Delimiter::Pipe, Delimiter::Space];

impl Candidate {
    fn splits_most_records(&self) -> bool {
        let split = self.records.iter().filter(|record| record.width() > 1).count();
        2 * split >= self.records.len().max(1)
    }

    fn rank(&self, hints: &Hints<'_>) -> Rank {
        let width = usual_width(&self.records);
        let (top, below) = self.records.split_at(self.records.len().min(MOST_TITLES));
        let has_header =
            || top.iter().any(|record| record.width() == width.fields && is_header(record, below, hints));
        let regularity = if width.fields == 1 { 0 } else { 10 * width.records / self.records.len() };
        Rank {
            is_doubtful_space: self.delimiter == Delimiter::Space && !has_header(),
            regularity: Reverse(regularity.max(6)),
            preference: PREFERENCE.iter().position(|&delimiter| delimiter == self.delimiter),
        }
    }

    /// Tabs are never part of a label, nor are the commas of a `.csv` file.
    fn is_declared(&self, hints: &Hints<'_>) -> bool {
        self.delimiter == Delimiter::Tab || (self.delimiter == Delimiter::Comma && hints.is_csv)
    }

    /// Labels such as "Ann Lee" and "Lee, Ann" split too, so the columns need some evidence.
    fn looks_like_table(&self, hints: &Hints<'_>) -> bool {
        let records = &self.records[find_start(&self.records, hints).titles..];
        has_table_header(records, hints) || is_all_numbers(&records[1..]) || has_ids_and_labels(records)
    }

    /// Lines that split evenly and never repeat could be either rows or labels.
    fn is_ambiguous(&self) -> bool {
        self.records.len() > 2 && is_regular(&self.records) && all_differ(&self.records)
    }
}

fn has_table_header(records: &[Record], hints: &Hints<'_>) -> bool {
    let first = &records[0];
    let names = column_names(first, &records[1..], hints).count();
    first.width() > 1 && (names > 1 || first.cells[0].is_empty() || (names == 1 && is_regular(records)))
}

fn is_all_numbers(records: &[Record]) -> bool {
    !records.is_empty() && records.iter().flat_map(|record| &record.cells).all(|cell| is_numeric(cell))
}

/// The first column nearly never repeats, and either it looks like codes or the last one looks like labels.
fn has_ids_and_labels(records: &[Record]) -> bool {
    let forgiven_repeats = usize::from(records.len() > 4);
    let mostly_distinct = 10 * (count_distinct(cells_in(records, 0)) + forgiven_repeats) >= 9 * records.len();
    let is_code = |id: &[u8]| id.iter().any(|byte| byte.is_ascii_digit() || b"./_".contains(byte));
    let starts_with_codes = cells_in(records, 0).skip(1).all(is_code);
    let width = usual_width(records).fields;
    let last = if is_r_header(&records[0], width) { width - 1 } else { records[0].width() - 1 };
    let ends_with_labels = cells_in(&records[1..], last).all(is_numeric)
        || count_distinct(cells_in(records, last)) < records.len();
    mostly_distinct && all_differ(records) && (starts_with_codes || ends_with_labels)
}

/// The delimiter of `text`, which is the start of the file `name` after its preamble.
pub fn find_delimiter(name: &str, text: &[u8], hints: &Hints<'_>) -> Result<Delimiter, Unclear> {
    let mut candidates = Vec::new();
    for delimiter in Delimiter::SPLITTING {
        if text.contains(&delimiter.bytes()[0]) {
            candidates.push(Candidate { delimiter, records: sample(text, delimiter, true) });
        }
    }
    candidates.retain(Candidate::splits_most_records);
    candidates.sort_by_cached_key(|candidate| candidate.rank(hints));
    for candidate in &candidates {
        if hints.is_table || candidate.is_declared(hints) || candidate.looks_like_table(hints) {
            return Ok(candidate.delimiter);
        }
    }
    if let Some(best) = candidates.first()
        && best.is_ambiguous()
    {
        let first_line = text.trim_ascii_start().split(|&byte| byte == b'\n').next().unwrap_or_default();
        let line = Label::Text(first_line.trim_ascii()).to_string();
        return Err(Unclear::Delimiter { name: name.into(), line, candidate: best.delimiter });
    }
    Ok(Delimiter::None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn delimiters() {
        let examples = [
            ("plain labels", "ann\nbob\n", Some(Delimiter::None)),
            ("tabs need no evidence", "ann\tlee\nann\tlee\n", Some(Delimiter::Tab)),
            ("a header", "id|label\nann|x\nbob|y\n", Some(Delimiter::Pipe)),
            ("numbers", "1 1\n1 1\n", Some(Delimiter::Space)),
            ("codes, then labels", "a.jpg ann\nb.jpg bob\n", Some(Delimiter::Space)),
            ("R's vector", "\"x\"\n\"Ohio\" \"a\"\n\"Utah\" \"a\"\n", Some(Delimiter::Space)),
            ("decimal commas", "1;0,5\n2;1,5\n", Some(Delimiter::Semicolon)),
            ("spaces inside values", "a1,Ann Lee\na2,Bob Ray\n", Some(Delimiter::Comma)),
            ("a word above phrases", "sport\nworld news\nlocal news\n", Some(Delimiter::None)),
            ("names that repeat", "Lee, Ann\nRay, Bob\nLee, Ann\n", Some(Delimiter::None)),
            ("names that never repeat", "Ann Lee\nBob Ray\nCy Fox\n", None),
        ];
        for (case, text, expected) in examples {
            assert_eq!(find_delimiter("file", text.as_bytes(), &Hints::default()).ok(), expected, "{case}");
        }
    }

    #[test]
    fn a_hint_is_evidence_enough() {
        for hints in
            [Hints { is_csv: true, ..Hints::default() }, Hints { is_table: true, ..Hints::default() }]
        {
            let found = find_delimiter("file", b"Lee, Ann\nRay, Bob\nLee, Ann\n", &hints);
            assert_eq!(found.ok(), Some(Delimiter::Comma));
        }
    }
}
