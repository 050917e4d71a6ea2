//! What a column's first values say about its role.

use clusterscore::{Label, LabelList};

use crate::guess::sample::count_distinct;
use crate::table::rows::number;

/// Whether a fraction shows that the values are measurements.
pub fn is_measured(values: &LabelList) -> bool {
    values.iter().any(|value| number(value).is_some_and(|number| number.fract() != 0.0))
}

/// How many of the values differ; `None` if there are none, or if they are measurements.
fn distinct(values: &LabelList) -> Option<usize> {
    if values.is_empty() || is_measured(values) {
        return None;
    }
    Some(count_distinct(values.iter().map(|value| value.to_string())))
}

pub fn could_be_ids(values: &LabelList) -> bool {
    distinct(values) == Some(values.len())
}

/// Whether the values repeat more than a slip in a list of ids would explain.
pub fn could_be_labels(values: &LabelList) -> bool {
    distinct(values).is_some_and(|distinct| 4 * distinct <= 3 * values.len())
}

pub fn is_blank(values: &LabelList) -> bool {
    values.iter().all(|value| value == Label::Missing)
}

/// Whether there are values, and none is a number.
pub fn is_text(values: &LabelList) -> bool {
    !is_blank(values) && values.iter().all(|value| value == Label::Missing || number(value).is_none())
}

/// Whether the values are text that starts with letters, and so not badly written numbers.
pub fn is_words(values: &LabelList) -> bool {
    let starts_with_letter =
        |value: Label<'_>| value.to_string().chars().next().is_none_or(char::is_alphabetic);
    is_text(values) && values.iter().all(starts_with_letter)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kinds_of_values() {
        let examples: [(&str, &[&str]); 6] = [
            ("1 2 3 4", &["ids"]),
            ("1 1 2 3", &["labels"]),
            ("1 1 2 3 4", &[]),
            ("0.5 0.5 0.5", &[]),
            ("ann ann bob", &["labels", "text", "words"]),
            ("$1 $2", &["ids", "text"]),
        ];
        for (text, kinds) in examples {
            let values: LabelList = text.split(' ').map(|value| Label::Text(value.as_bytes())).collect();
            assert_eq!(could_be_ids(&values), kinds.contains(&"ids"), "{text}");
            assert_eq!(could_be_labels(&values), kinds.contains(&"labels"), "{text}");
            assert_eq!(is_text(&values), kinds.contains(&"text"), "{text}");
            assert_eq!(is_words(&values), kinds.contains(&"words"), "{text}");
        }
    }
}
