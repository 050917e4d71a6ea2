//! Whether a file lists the members of each cluster, and how.

use clusterscore::building::spelling;
use clusterscore::{LabelList, Side};

use crate::base::options::{Delimiter, RowLayout};
use crate::guess::names::{is_plain_name, label_fit, names_ids, words};
use crate::guess::sample::{Record, cells_in, count_distinct, has_digit, is_regular, sample};
use crate::guess::values::is_measured;
use crate::table::rows::PREVIEW;

/// What may part the members within one cell, in order of preference.
const SEPARATORS: &[u8] = b",;\t |";

/// The lines that are not blank or comments.
pub fn filled_lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let lines = text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).enumerate();
    lines.filter(|(_, line)| !matches!(line, [] | [b'#', ..]))
}

/// Whether the lines hold codes that hardly ever repeat, and that make no table of labels: either the lines differ in
/// length, or not one code repeats.
pub fn looks_like_member_lists(head: &[u8]) -> bool {
    let mut lines: Vec<&[u8]> = filled_lines(head).take(PREVIEW).map(|(_, line)| line).collect();
    let has_header = lines.first().is_some_and(|header| !has_digit(header));
    if has_header {
        lines.remove(0);
    }
    let rows: Vec<Vec<&[u8]>> = lines
        .iter()
        .map(|line| line.split(|byte| SEPARATORS.contains(byte)).filter(|code| !code.is_empty()).collect())
        .collect();
    // The first code may be the cluster's name.
    let members = || rows.iter().flat_map(|row| row.iter().skip(1));
    if !rows.iter().any(|row| row.len() > 2) || !members().all(|code| has_digit(code)) {
        return false;
    }
    let distinct = count_distinct(members());
    if count_distinct(rows.iter().map(Vec::len)) == 1 {
        let is_fraction = |code: &&[u8]| spelling::number(code).is_some_and(|number| number.fract() != 0.0);
        return !has_header && rows.len() > 1 && distinct == members().count() && !members().any(is_fraction);
    }
    let is_plain_table = Delimiter::SPLITTING.into_iter().any(|delimiter| {
        let records = sample(head, delimiter, true);
        is_regular(&records) && records.first().is_some_and(|record| record.width() > 2)
    });
    10 * distinct >= 7 * members().count() && (!is_plain_table || MemberTable::find(head).is_some())
}

/// Splits Kaldi's `ann ann-1 ann-2` into the cluster's name and its members, whose ids start with that name.
pub fn split_prefix(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let (name, members) = line.split_at(line.iter().position(u8::is_ascii_whitespace)?);
    let extends_name =
        |member: &[u8]| matches!(member.strip_prefix(name), Some([next, ..]) if next.is_ascii_punctuation());
    members.trim_ascii().split(u8::is_ascii_whitespace).all(extends_name).then_some((name, members))
}

/// A field or column with one value for each row, beside one that holds lists.
pub struct Scalar<'a> {
    pub name: &'a str,
    pub never_repeats: bool,
}

/// Rows that are clusters.
pub struct ClusterRows {
    /// The scalar that names each cluster, if one does.
    pub name: Option<usize>,
}

/// Whether the values of some lists are items, which hardly ever repeat, unlike tags, boxes and embeddings.
pub fn are_items(values: &LabelList) -> bool {
    let distinct = count_distinct(values.iter().map(|value| value.to_string()));
    !values.is_empty() && !is_measured(values) && 10 * distinct >= 7 * values.len()
}

/// Whether rows with a list called `members` are clusters. Rows of items have an id and a label, or a label that
/// repeats.
pub fn cluster_rows(members: &str, scalars: &[Scalar<'_>], layout: Option<RowLayout>) -> Option<ClusterRows> {
    let is_label = |scalar: &Scalar<'_>| label_fit(scalar.name, Side::Pred).is_some();
    let label = scalars.iter().position(|scalar| is_label(scalar) && scalar.never_repeats);
    let id = scalars.iter().position(|scalar| names_ids(scalar.name));
    let names_members = names_ids(members.trim_end_matches('s')) || names_ids(members);
    let are_items = match label {
        Some(_) => id.is_some() && !names_members,
        None => scalars.iter().any(is_label) || (scalars.len() > 1 && !names_members),
    };
    let are_clusters = layout.map_or(!are_items, |layout| layout == RowLayout::Clusters);
    are_clusters.then(|| ClusterRows { name: label.or(id.filter(|&id| scalars[id].never_repeats)) })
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn member_lists_and_other_text() {
        let examples = [
            ("1 2 3 4\n5 6\n7\n", true),
            ("0\t1,2,5\n1\t3,4\n", true),
            ("cluster,members\n0,\"a1 a2 a3\"\n1,a4\n", true),
            ("1 2 3\n4 5 6\n", true),
            ("a1 5 0.5\na2 6 0.25\n", false),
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
