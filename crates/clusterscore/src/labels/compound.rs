//! Ids that are made of several columns.

use std::io::Write;

use super::label::Label;
use super::list::LabelList;
use crate::base::parallel;

const SEPARATOR: u8 = b'|';
const ESCAPE: u8 = b'\\';
const LEAST_SHARE: usize = 1 << 15;

/// One id for each row of `parts`, such as `left|7`. A row with a missing part has a missing id.
pub fn compound_ids(mut parts: Vec<LabelList>) -> LabelList {
    if parts.len() <= 1 {
        return parts.pop().unwrap_or_default();
    }
    let shares = parallel::map(parallel::shares(parts[0].len(), LEAST_SHARE), |rows| {
        let mut ids = LabelList::with_capacity(rows.len());
        let mut text = Vec::new();
        for row in rows {
            text.clear();
            if parts.iter().all(|part| push_part(part.label(row), &mut text)) {
                ids.push(Label::Text(&text[1..]));
            } else {
                ids.push(Label::Missing);
            }
        }
        ids
    });
    let mut ids = LabelList::with_capacity(parts[0].len());
    for share in &shares {
        ids.append(share);
    }
    ids
}

/// The ids as those of the table `name`, such as `left|7`.
pub(crate) fn in_table(name: &str, ids: LabelList) -> LabelList {
    let table = std::iter::repeat_n(Label::Text(name.as_bytes()), ids.len()).collect();
    compound_ids(vec![table, ids])
}

/// The first part of an id, which names the item's table. `None` if the id has only one part.
pub fn table_of(id: Label<'_>) -> Option<Label<'_>> {
    let Label::Text(text) = id else { return None };
    let mut end = 0;
    while *text.get(end)? != SEPARATOR {
        end += if text[end] == ESCAPE { 2 } else { 1 };
    }
    Some(Label::Text(&text[..end]))
}

/// Whether an id may have been made of several parts.
pub fn is_compound_id(id: Label<'_>) -> bool {
    matches!(id, Label::Text(text) if text.contains(&SEPARATOR))
}

/// Appends a separator and a part, unless it is missing. Escapes keep `a|b`, `c` apart from `a`, `b|c`.
fn push_part(part: Label<'_>, text: &mut Vec<u8>) -> bool {
    text.push(SEPARATOR);
    match part {
        Label::Missing => return false,
        Label::Text(bytes) | Label::Object(bytes) => {
            for &byte in bytes {
                if byte == SEPARATOR || byte == ESCAPE {
                    text.push(ESCAPE);
                }
                text.push(byte);
            }
        }
        number => drop(write!(text, "{number}")),
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::labels::Column;

    #[test]
    fn different_parts_never_make_one_id() {
        let first = [Some("a|b"), Some("a"), Some("a\\"), None].to_list();
        let second = ["c", "b|c", "b|c", "c"].to_list();
        let ids = compound_ids(vec![first, second]);
        let expected = [Some(r"a\|b|c"), Some(r"a|b\|c"), Some(r"a\\|b\|c"), None].to_list();
        assert!(ids.iter().eq(expected.iter()));
        let tables = [Some(r"a\|b"), Some("a"), Some(r"a\\"), None];
        assert!(
            ids.iter().map(table_of).eq(tables.map(|table| table.map(|name| Label::Text(name.as_bytes()))))
        );
    }
}
