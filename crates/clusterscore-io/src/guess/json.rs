//! Whether text is JSON, and what the keys of an object of lists mean.

use serde_json::value::RawValue;

use crate::base::options::Hints;
use crate::guess::names::{is_plain_name, names_labels, was_asked};

/// Whether a file with this extension and these first lines is JSON or JSON Lines.
pub fn is_json(extension: &str, head: &[u8]) -> bool {
    let text = head.trim_ascii_start();
    // A `.json` file that starts with a comment should get the errors of JSON, and not be read as labels.
    let opens_value = |line: &[u8]| matches!(line, [b'[' | b'{', ..]);
    if extension.contains("json") && text.split(|&byte| byte == b'\n').any(opens_value) {
        return true;
    }
    let Some((first, rest)) = text.split_first() else { return false };
    match (first, rest.trim_ascii_start().first()) {
        (b'{', Some(b'"')) => true,
        (b'[', Some(b'"' | b'[' | b'{' | b'-' | b'0'..=b'9')) => is_one_value(text),
        _ => false,
    }
}

/// Whether text is one JSON value or the start of one. Lines such as `[1]` and `[2]` are labels.
fn is_one_value(text: &[u8]) -> bool {
    let mut values = serde_json::Deserializer::from_slice(text).into_iter::<&RawValue>();
    match values.next() {
        Some(Ok(_)) => values.next().is_none(),
        Some(Err(error)) => error.is_eof(),
        None => false,
    }
}

/// An item that is listed twice, as it is written.
pub fn repeated<'a>(items: &[&'a RawValue]) -> Option<&'a str> {
    let mut texts: Vec<&str> = items.iter().map(|item| item.get()).collect();
    texts.sort_unstable();
    texts.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| pair[0])
}

/// Whether an object of `lists` under `keys` is the columns of a table, and not each cluster's items.
pub fn holds_columns(keys: &[String], lists: &[Vec<&RawValue>], hints: &Hints<'_>) -> bool {
    const MOST_COLUMNS: usize = 15;
    if lists.len() > MOST_COLUMNS || lists.iter().any(|list| list.len() != lists[0].len()) {
        return false;
    }
    // One cluster would not list an item twice.
    names_columns(keys, hints) || matches!(lists, [only] if repeated(only).is_some())
}

/// Whether some of an object's keys are the names of columns.
pub fn names_columns(keys: &[String], hints: &Hints<'_>) -> bool {
    keys.iter().any(|key| is_label_key(key) || was_asked(key, hints))
}

/// Whether a key such as `labels` or `y_true` names a column. `cluster_1` names a cluster.
fn is_label_key(key: &str) -> bool {
    let name = key.trim_start_matches("y_");
    is_plain_name(name) && (names_labels(name) || name == "true")
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn json_or_labels() {
        let examples = [
            ("txt", "[1, 2]\n", true),
            ("txt", "[1, 2,\n", true),
            ("txt", "{\"a\": 1}\n{\"a\": 2}\n", true),
            ("txt", "[1]\n[2]\n", false),
            ("txt", "[noise]\n", false),
            ("txt", "// labels\n[1]\n", false),
            ("json", "// labels\n[1]\n", true),
            ("json", "1\n2\n", false),
        ];
        for (extension, text, expected) in examples {
            assert_eq!(is_json(extension, text.as_bytes()), expected, "{extension}: {text:?}");
        }
    }

    #[test]
    fn columns_or_clusters() {
        let examples = [
            (r#"{"y_true": [0, 1], "y_pred": [2, 3]}"#, true),
            (r#"{"id": [0, 1], "label": [2, 3]}"#, true),
            (r#"{"speakers": [0, 0]}"#, true),
            (r#"{"speakers": [0, 1]}"#, false),
            (r#"{"cluster_1": [0, 1], "cluster_2": [2, 3]}"#, false),
            (r#"{"label": [0, 1], "other": [2]}"#, false),
        ];
        for (text, expected) in examples {
            let object: BTreeMap<String, Vec<&RawValue>> = serde_json::from_str(text).unwrap();
            let (keys, lists): (Vec<_>, Vec<_>) = object.into_iter().unzip();
            assert_eq!(holds_columns(&keys, &lists, &Hints::default()), expected, "{text}");
        }
    }
}
