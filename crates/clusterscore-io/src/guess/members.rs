//! Whether text lists the members of each cluster, and how.

use crate::base::options::Delimiter;
use crate::guess::names::{is_plain_name, words};
use crate::guess::sample::{Record, cells_in, count_distinct, is_regular, sample};
use crate::table::rows::PREVIEW;

/// What may part the members within one cell, in order of preference.
const SEPARATORS: &[u8] = b",;\t |";

/// The lines that are not blank or comments.
pub fn filled_lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let lines = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).enumerate();
    lines.filter(|(_, line)| !matches!(line, [] | [b'#', ..]))
}

/// Whether the lines hold different numbers of codes, which hardly ever repeat. No table of labels looks so.
pub fn looks_like_member_lists(head: &[u8]) -> bool {
    let mut lines: Vec<&[u8]> = filled_lines(head).take(PREVIEW).map(|(_, line)| line).collect();
    if lines.first().is_some_and(|header| !has_digit(header)) {
        lines.remove(0);
    }
    let rows: Vec<Vec<&[u8]>> = lines
        .iter()
        .map(|line| line.split(|byte| SEPARATORS.contains(byte)).filter(|code| !code.is_empty()).collect())
        .collect();
    // The first code may be the cluster's name.
    let members = || rows.iter().flat_map(|row| row.iter().skip(1));
    let is_plain_table = Delimiter::SPLITTING.into_iter().any(|delimiter| {
        let records = sample(head, delimiter, true);
        is_regular(&records) && records.first().is_some_and(|record| record.width() > 2)
    });
    count_distinct(rows.iter().map(Vec::len)) > 1
        && rows.iter().any(|row| row.len() > 2)
        && members().all(|code| has_digit(code))
        && 10 * count_distinct(members()) >= 7 * members().count()
        && (!is_plain_table || MemberTable::find(head).is_some())
}

/// Splits `OG7: a b c` into the cluster's name and its members.
pub fn split_name(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let end = line.iter().position(u8::is_ascii_whitespace).unwrap_or(line.len());
    Some((line[..end].strip_suffix(b":")?, &line[end..]))
}

/// The first separator that any of the lists has.
pub fn separator<'a>(lists: impl Iterator<Item = &'a [u8]> + Clone) -> Option<u8> {
    SEPARATORS.iter().copied().find(|separator| lists.clone().any(|list| list.contains(separator)))
}

/// A table with a row for each cluster, and its members in one cell.
#[derive(Debug, PartialEq, Eq)]
pub struct MemberTable {
    pub delimiter: Delimiter,
    pub has_header: bool,
    /// The columns of the members. OrthoFinder writes one for each species.
    pub members: Vec<usize>,
}

impl MemberTable {
    /// A regular table in which one column has lists, or some do and the first does not.
    pub fn find(head: &[u8]) -> Option<Self> {
        if filled_lines(head).all(|(_, line)| split_name(line).is_some() && !line.contains(&b'\t')) {
            return None;
        }
        [Delimiter::Tab, Delimiter::Comma, Delimiter::Semicolon, Delimiter::Pipe].into_iter().find_map(
            |delimiter| {
                let records = sample(head, delimiter, true);
                let width = records.first()?.width();
                if width < 2 || !is_regular(&records) {
                    return None;
                }
                let has_header = is_header(&records);
                let rows = &records[usize::from(has_header)..];
                let has_lists = |&column: &usize| {
                    cells_in(rows, column)
                        .any(|cell| cell.trim_ascii().iter().any(|byte| SEPARATORS.contains(byte)))
                };
                let members = match (0..width).filter(has_lists).collect::<Vec<_>>()[..] {
                    [column] => vec![column],
                    [first, ..] if first > 0 => (1..width).collect(),
                    _ => return None,
                };
                Some(Self { delimiter, has_header, members })
            },
        )
    }
}

/// Whether the first record has a usual name, or a word above the clusters' numbers.
fn is_header(records: &[Record]) -> bool {
    let has_usual_name =
        records[0].to_names().iter().any(|name| is_plain_name(name) && !words(name).is_empty());
    let is_word = !has_digit(&records[0].cells[0]);
    has_usual_name || (is_word && records.len() > 1 && cells_in(&records[1..], 0).all(has_digit))
}

fn has_digit(text: &[u8]) -> bool {
    text.iter().any(u8::is_ascii_digit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn member_lists_and_other_text() {
        let examples = [
            ("1 2 3 4\n5 6\n7\n", true),
            ("0\t1,2,5\n1\t3,4\n", true),
            ("cluster,members\n0,\"a1 a2 a3\"\n1,a4\n", true),
            ("1 0\n2 0\n3 1\n", false),
            ("a1,5,7\na2,,8\na3,6,9\n", false),
            ("Ann Lee\nBob de Wit\nCy\n", false),
            ("1\t1\n2\t1 2\n3\t2\n4\t1\n5\t2\n", false),
        ];
        for (text, expected) in examples {
            assert_eq!(looks_like_member_lists(text.as_bytes()), expected, "{text}");
        }
    }
}
