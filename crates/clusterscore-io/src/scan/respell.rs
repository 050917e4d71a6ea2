//! Rare spellings, which are mended after a chunk is scanned so that the hot loops need not look for them.

use clusterscore::building::spelling::{decimal_comma_number, id, number, without_pasted_spaces};
use clusterscore::{Label, LabelList};
use memchr::memmem;

const NO_BREAK_SPACE: &str = "\u{a0}";

/// The number that text such as `1,324` is where commas are decimal marks, and any other value as it is.
pub fn with_decimal_comma(value: Label<'_>) -> Label<'_> {
    match value {
        Label::Text(text) if number(text).is_none() => decimal_comma_number(text).map_or(value, Label::Float),
        other => other,
    }
}

pub fn has_no_break_space(text: &[u8]) -> bool {
    memmem::find(text, NO_BREAK_SPACE.as_bytes()).is_some()
}

/// The labels with no-break spaces trimmed from their ends, even inside quotes, and made plain elsewhere.
pub fn with_plain_spaces(labels: &LabelList) -> LabelList {
    let mut plain = LabelList::with_capacity(labels.len());
    for label in labels.iter() {
        if let Label::Text(bytes) = label
            && let Ok(text) = str::from_utf8(bytes)
            && text.contains(NO_BREAK_SPACE)
        {
            let trimmed = String::from_utf8_lossy(without_pasted_spaces(bytes));
            plain.push(id(Label::Text(trimmed.replace(NO_BREAK_SPACE, " ").as_bytes())));
        } else {
            plain.push(label);
        }
    }
    plain
}
