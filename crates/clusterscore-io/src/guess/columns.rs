//! Which column holds the labels, and which the item ids.

use std::collections::HashSet;

use clusterscore::{Label, LabelList, Result, Side, invalid};

use crate::table::rows::Table;
use crate::table::schema::same_name;

const TRUTH_WORDS: &[&str] =
    &["truth", "true", "gt", "gold", "reference", "ref", "actual", "groundtruth", "class"];
const PRED_WORDS: &[&str] =
    &["pred", "preds", "prediction", "predictions", "predicted", "cluster", "clusters", "clustering"];
const LABEL_WORDS: &[&str] =
    &["label", "labels", "classes", "community", "assignment", "membership", "category", "identity", "group"];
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
];
const OTHER_WORDS: &[&str] = &["source", "score", "similarity", "distance", "weight", "count"];

/// The lower-case words of a name such as `trueLabel` or `cluster_id`.
pub fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut after_lower) = (String::new(), false);
    for character in name.chars() {
        spaced.extend((after_lower && character.is_uppercase()).then_some(' '));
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

/// Whether `name` can only be that of a label column.
pub fn names_labels(name: &str) -> bool {
    let plainly = [TRUTH_WORDS, PRED_WORDS, LABEL_WORDS].iter().any(|list| has_word(name, list))
        && !name.eq_ignore_ascii_case("true");
    plainly || (has_word(name, KIND_WORDS) && has_word(name, &["id", "name"]))
}

/// How well `name` fits the labels of `side`; 0 if it does not.
fn label_fit(name: &str, side: Side) -> u32 {
    let (own, other) =
        if side == Side::Truth { (TRUTH_WORDS, PRED_WORDS) } else { (PRED_WORDS, TRUTH_WORDS) };
    let ranks = [(own, 8), (other, 4), (LABEL_WORDS, 6), (KIND_WORDS, 2)];
    let Some((_, rank)) = ranks.into_iter().find(|entry| has_word(name, entry.0)) else { return 0 };
    // `cluster` beats `cluster_size`.
    rank + u32::from(known_words(name).len() == words(name).len() && !has_word(name, OTHER_WORDS))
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

/// Whether a column of points is, by its name alone, the item ids.
pub fn names_point_ids(name: &str) -> bool {
    !names_labels(name)
        && !name.contains(char::is_numeric)
        && words(name).last().is_some_and(|word| names_ids(word))
}

/// Whether a column of points may, by its name, be a coordinate: not ids, labels or an index.
pub fn names_coordinate(name: &str) -> bool {
    let is_label = names_labels(name) && known_words(name) == words(name) && !name.contains(char::is_numeric);
    !(is_label || is_index(name) || names_point_ids(name))
}

/// The columns of a table that have no job yet.
pub struct ColumnPicker<'a> {
    table: &'a dyn Table,
    columns: Vec<usize>,
}

fn only<T>(mut found: impl Iterator<Item = T>) -> Option<T> {
    found.next().filter(|_| found.next().is_none())
}

/// How many of the values differ; `None` if they are measures, and so neither ids nor labels.
fn distinct(values: &LabelList) -> Option<usize> {
    let is_measure = |value| crate::table::rows::number(value).is_some_and(|number| number.fract() != 0.0);
    let all: HashSet<String> = values.iter().map(|value| value.to_string()).collect();
    (!all.is_empty() && !values.iter().any(is_measure)).then_some(all.len())
}

fn could_be_ids(values: &LabelList) -> bool {
    distinct(values) == Some(values.iter().len())
}

/// Whether the values repeat more than a slip in a list of ids would explain.
pub fn could_be_labels(values: &LabelList) -> bool {
    distinct(values).is_some_and(|distinct| 4 * distinct <= 3 * values.iter().len())
}

impl<'a> ColumnPicker<'a> {
    pub fn new(table: &'a dyn Table) -> Self {
        let schema = table.schema();
        // A delimiter at the end of each line makes an empty column.
        let is_real = |&column: &usize| {
            let unnamed = schema.names.get(column).is_none_or(String::is_empty);
            column == 0 || !unnamed || table.preview(column).iter().any(|value| value != Label::Missing)
        };
        Self { table, columns: (0..schema.columns).filter(is_real).collect() }
    }

    pub fn columns(&self) -> &[usize] {
        &self.columns
    }

    fn name(&self, column: usize) -> Option<&'a str> {
        self.table.schema().names.get(column).map(String::as_str)
    }

    fn take(&mut self, column: usize) -> usize {
        self.columns.retain(|&other| other != column);
        column
    }

    pub fn named(&mut self, asked: &str) -> Result<usize> {
        Ok(self.take(self.table.schema().find(asked)?))
    }

    fn unclear(&self, what: &str, remedy: &str) -> clusterscore::Error {
        let schema = self.table.schema();
        invalid!(
            "{}: it is unclear which column holds {what}. {} {remedy}",
            schema.origin.name,
            schema.listing()
        )
    }

    fn without_index(&self) -> Vec<usize> {
        self.columns.iter().copied().filter(|&column| !self.name(column).is_some_and(is_index)).collect()
    }

    /// The labels of `side`. Where the table holds only one side, two plain columns are ids and labels.
    pub fn labels(&mut self, side: Side, one_side: bool) -> Result<usize> {
        let columns = Some(self.without_index())
            .filter(|columns| !columns.is_empty())
            .unwrap_or_else(|| self.columns.clone());
        let fit = |column: usize| self.name(column).map_or(0, |name| label_fit(name, side));
        let best = columns.iter().map(|&column| fit(column)).max().unwrap_or(0);
        let not_ids: Vec<usize> =
            columns.iter().copied().filter(|&column| !self.name(column).is_some_and(names_ids)).collect();
        let found = match (&columns[..], &not_ids[..]) {
            (&[column], _) if one_side || best > 0 => Some(column),
            _ if best > 0 => only(columns.iter().copied().filter(|&column| fit(column) == best)),
            (_, &[column]) if one_side => Some(column),
            (&[first, second], _) if one_side => {
                let ids_last =
                    could_be_labels(&self.table.preview(first)) && could_be_ids(&self.table.preview(second));
                Some(if ids_last { first } else { second })
            }
            _ => None,
        };
        let flag = if side == Side::Truth { "--truth-column" } else { "--pred-column" };
        let remedy = format!("Name it with `{flag}`, and the item ids with `--id-column`.");
        found.map(|column| self.take(column)).ok_or_else(|| self.unclear(side.name(), &remedy))
    }

    /// The item ids, once every other job is given out. With `sure`, a column must be named like ids.
    pub fn ids(&mut self, sure: bool) -> Result<Option<usize>> {
        let columns = self.without_index();
        let index = self.columns.iter().copied().find(|column| !columns.contains(column));
        let distinct = |column: &usize| could_be_ids(&self.table.preview(*column));
        let with_name = |test: &dyn Fn(&str) -> bool| {
            columns.iter().copied().filter(|&column| self.name(column).is_some_and(test)).collect::<Vec<_>>()
        };
        let (plainly, named) = (with_name(&|name| same_name(name, "id")), with_name(&|name| names_ids(name)));
        let found = match (&plainly[..], &named[..], &columns[..]) {
            (&[column], ..) => Some(column),
            (_, &[column], others)
                if distinct(&column)
                    || (!sure && others.len() == 1)
                    || has_word(self.name(column).unwrap_or(""), &["id"]) =>
            {
                Some(column)
            }
            _ if sure => None,
            // Ids come before labels. Another label column, or a measure beside the labels, is not one.
            (_, _, &[column])
                if distinct(&column)
                    && self
                        .name(column)
                        .is_none_or(|name| !names_labels(name) || has_word(name, KIND_WORDS)) =>
            {
                Some(column)
            }
            (_, _, &[0]) if self.name(0).is_none_or(|name| label_fit(name, Side::Truth) < 4) => Some(0),
            _ => {
                let likely: Vec<usize> = columns
                    .iter()
                    .copied()
                    .filter(|&column| !self.name(column).is_some_and(names_labels))
                    .filter(distinct)
                    .collect();
                match only(likely.iter().filter(|column| named.contains(column))) {
                    Some(&column) => Some(column),
                    None if likely.is_empty() => None,
                    None => {
                        let remedy =
                            "Name it with `--id-column`, or pair the rows in order with `--by-position`.";
                        return Err(self.unclear("the item ids", remedy));
                    }
                }
            }
        };
        Ok(found.or(index.filter(|_| !sure)).map(|column| self.take(column)))
    }
}
