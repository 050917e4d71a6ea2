//! Why JSON cannot be read.

use clusterscore::building::Cause;
use clusterscore::building::words::{grouped, quoted};

#[derive(Debug, thiserror::Error)]
pub enum JsonError {
    #[error(
        "{name} is not valid JSON: {error}. Check that it was written in full, with null for any missing value."
    )]
    Malformed { name: String, error: serde_json::Error },
    #[error(
        "{name}, line 1: lists are nested more than {limit} deep, which is the limit. Give a flat list of labels."
    )]
    TooDeep { name: String, limit: usize },
    #[error(
        "{name} is over {} bytes, which is the limit for JSON. Use JSON Lines or Parquet.",
        grouped(limit)
    )]
    TooLarge { name: String, limit: u64 },
    #[error(
        "labels not one-dimensional: {} is nested. Give one number or string for each item.",
        quoted(value)
    )]
    NestedLabel { value: String },
    #[error("{} is not {form}, as the first entry is. Give every entry the same form.", quoted(value))]
    MixedEntries { value: String, form: &'static str },
    #[error(
        "the item {} is listed twice in one cluster. If these are labels and not items, give one flat list.",
        quoted(item)
    )]
    RepeatedItem { item: String },
    #[error(
        "{name} holds objects within an object, and no key says where the labels are. Give a list of labels, {{item: label}} or {{cluster: [items]}}; from \
         pandas, use orient=\"records\"."
    )]
    NestedObjects { name: String },
    #[error("this is not a JSON object (column {column}). Write one whole object on each line.")]
    LineNotObject { column: usize },
    #[error("this is not UTF-8, as JSON must be.")]
    NotUtf8,
}

impl Cause for JsonError {}
