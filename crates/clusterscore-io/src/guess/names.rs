//! What a column's name says about its role.

use clusterscore::Side;

use crate::base::options::Hints;
use crate::table::schema::same_name;

const TRUTH_WORDS: &[&str] =
    &["truth", "true", "gt", "gold", "reference", "ref", "actual", "groundtruth", "class"];
const PRED_WORDS: &[&str] =
    &["pred", "preds", "prediction", "predictions", "predicted", "cluster", "clusters", "clustering"];
const LABEL_WORDS: &[&str] = &[
    "label",
    "labels",
    "classes",
    "community",
    "assignment",
    "membership",
    "category",
    "identity",
    "group",
    "binid",
];
/// Words for what a class is, which may name an item too.
const KIND_WORDS: &[&str] =
    &["person", "speaker", "entity", "topic", "subject", "target", "species", "author"];
const ID_WORDS: &[&str] = &[
    "id",
    "ids",
    "item",
    "items",
    "file",
    "filename",
    "files",
    "path",
    "paths",
    "filepath",
    "image",
    "img",
    "key",
    "index",
    "idx",
    "record",
    "mention",
    "doc",
    "document",
    "node",
    "uuid",
    "name",
    "names",
    "sample",
    "row",
    "face",
    "photo",
    "utt",
    "utterance",
    "member",
    "sequenceid",
];
const OTHER_WORDS: &[&str] = &["source", "score", "similarity", "distance", "weight", "count"];

/// The lower-case words of a name such as `trueLabel` or `cluster_id`.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower = false;
    for character in name.chars() {
        if after_lower && character.is_uppercase() {
            spaced.push(' ');
        }
        spaced.extend(character.to_lowercase());
        after_lower = character.is_lowercase();
    }
    spaced.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(String::from).collect()
}

pub fn has_word(name: &str, list: &[&str]) -> bool {
    words(name).iter().any(|word| list.contains(&word.as_str()))
}

/// The words of `name` that headers often use.
pub fn known_words(name: &str) -> Vec<String> {
    let lists = [TRUTH_WORDS, PRED_WORDS, LABEL_WORDS, KIND_WORDS, ID_WORDS, OTHER_WORDS];
    words(name).into_iter().filter(|word| lists.iter().any(|list| list.contains(&word.as_str()))).collect()
}

fn has_only_known_words(name: &str) -> bool {
    known_words(name) == words(name)
}

/// Whether the user asked for a column by this name, and not by its number.
pub fn was_asked(name: &str, hints: &Hints<'_>) -> bool {
    hints.names.iter().any(|asked| same_name(asked, name) && !is_column_number(asked))
}

pub fn is_column_number(asked: &str) -> bool {
    asked.parse::<usize>().is_ok()
}

/// Whether `name` says what a class is, as `person` and `topic` do.
pub fn names_kind(name: &str) -> bool {
    has_word(name, KIND_WORDS)
}

/// Whether `name` can only be that of a label column.
pub fn names_labels(name: &str) -> bool {
    let has_label_word = [TRUTH_WORDS, PRED_WORDS, LABEL_WORDS].iter().any(|list| has_word(name, list));
    let is_boolean = name.eq_ignore_ascii_case("true");
    (has_label_word && !is_boolean) || (names_kind(name) && has_word(name, &["id", "name"]))
}

/// Whether `name` has no digit and no unusual word, as in `true_label` and unlike `cluster_3`.
pub fn is_plain_name(name: &str) -> bool {
    !name.contains(char::is_numeric) && has_only_known_words(name)
}

/// The kind of word that makes a name fit the labels of a side, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LabelWord {
    Kind,
    OtherSide,
    EitherSide,
    OwnSide,
}

/// How well a name fits the labels of a side. A greater fit is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LabelFit {
    pub word: LabelWord,
    /// Breaks a tie, so that `cluster` beats `cluster_size`.
    is_bare: bool,
}

/// How well `name` fits the labels of `side`, if it does at all.
pub fn label_fit(name: &str, side: Side) -> Option<LabelFit> {
    let own_words = if side == Side::Truth { TRUTH_WORDS } else { PRED_WORDS };
    let word = if has_word(name, own_words) {
        LabelWord::OwnSide
    } else if has_word(name, TRUTH_WORDS) || has_word(name, PRED_WORDS) {
        LabelWord::OtherSide
    } else if has_word(name, LABEL_WORDS) {
        LabelWord::EitherSide
    } else if names_kind(name) {
        LabelWord::Kind
    } else {
        return None;
    };
    Some(LabelFit { word, is_bare: has_only_known_words(name) && !has_word(name, OTHER_WORDS) })
}

/// Whether pandas or R wrote this column for its row index.
pub fn is_index(name: &str) -> bool {
    name.is_empty()
        || name == "Unnamed: 0"
        || name.starts_with("__index_level_")
        || name == "__null_dask_index__"
}

pub fn names_ids(name: &str) -> bool {
    has_word(name, ID_WORDS) && !names_labels(name)
}

/// Whether a column says which table a record came from, as Splink's `source_dataset` and dedupe's `source file` do.
pub fn names_source(name: &str) -> bool {
    has_word(name, &["source"]) && has_word(name, &["dataset", "file", "table"])
}

/// Whether a column of points is, by its name alone, the item ids.
pub fn names_point_ids(name: &str) -> bool {
    !names_labels(name)
        && !name.contains(char::is_numeric)
        && words(name).last().is_some_and(|word| names_ids(word))
}

/// Whether a column of points may, by its name, be a coordinate: not ids, labels or an index.
pub fn names_coordinate(name: &str) -> bool {
    let is_label = names_labels(name) && is_plain_name(name);
    !(is_label || is_index(name) || names_point_ids(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn roles() {
        let examples: [(&str, &[&str]); 12] = [
            ("trueLabel", &["labels"]),
            ("cluster_id", &["labels"]),
            ("person_id", &["labels"]),
            ("cluster_3", &["labels", "coordinate"]),
            ("person", &["coordinate"]),
            ("TRUE", &["coordinate"]),
            ("record_id", &["ids", "point ids"]),
            ("image_width", &["ids", "coordinate"]),
            ("img_1", &["ids", "coordinate"]),
            ("width", &["coordinate"]),
            ("Unnamed: 0", &["index"]),
            ("", &["index"]),
        ];
        for (name, roles) in examples {
            assert_eq!(names_labels(name), roles.contains(&"labels"), "{name}");
            assert_eq!(names_ids(name), roles.contains(&"ids"), "{name}");
            assert_eq!(names_point_ids(name), roles.contains(&"point ids"), "{name}");
            assert_eq!(names_coordinate(name), roles.contains(&"coordinate"), "{name}");
            assert_eq!(is_index(name), roles.contains(&"index"), "{name}");
        }
    }

    #[test]
    fn fits_from_worst_to_best() {
        let examples = [
            (Side::Pred, ["width", "person", "true_label", "label", "cluster_size", "cluster"]),
            (Side::Truth, ["id", "topic", "pred", "group", "gold_score", "gold"]),
        ];
        for (side, names) in examples {
            assert!(names.map(|name| label_fit(name, side)).is_sorted_by(|a, b| a < b), "{names:?}");
        }
    }
}
