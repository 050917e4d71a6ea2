//! JSON values as labels, and JSON objects as rows.

use std::borrow::Cow;
use std::sync::Arc;

use clusterscore::building::{Origin, RowUnit, spelling};
use clusterscore::{Column, Error, Label, LabelList, Result};
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::formats::json::error::JsonError;
use crate::guess::json::repeated;
use crate::table::memory::MemoryTable;
use crate::table::rows::PREVIEW;
use crate::table::schema::Schema;

/// An object's entries in order, repeats included, with nothing decoded.
#[derive(Default)]
pub struct Object<'a> {
    pub entries: Vec<Entry<'a>>,
}

pub struct Entry<'a> {
    pub key: &'a RawValue,
    pub value: &'a RawValue,
}

impl<'a> Object<'a> {
    /// The first value under `key`, or null.
    pub fn get(&self, key: &str) -> &'a RawValue {
        self.entries.iter().find(|entry| string(entry.key) == key).map_or(RawValue::NULL, |entry| entry.value)
    }
}

impl<'a> Deserialize<'a> for Object<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'a> Visitor<'a> for Object<'a> {
    type Value = Self;

    fn expecting(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = map.next_entry()? {
            self.entries.push(Entry { key, value });
        }
        Ok(self)
    }
}

/// The text of a JSON string. One with a broken escape is kept as it is written.
pub fn string(value: &RawValue) -> Cow<'_, str> {
    let raw = value.get();
    if raw.bytes().any(|byte| byte == b'\\')
        && let Ok(decoded) = serde_json::from_str::<String>(raw)
    {
        return Cow::Owned(decoded);
    }
    Cow::Borrowed(&raw[1..raw.len() - 1])
}

/// Passes a value to `take` as a label. The label may borrow decoded text, so it cannot be returned.
pub fn scalar(value: &RawValue, take: impl FnOnce(Label<'_>)) -> Result<(), JsonError> {
    let raw = value.get();
    match raw.as_bytes()[0] {
        b'"' => take(Label::Text(string(value).as_bytes())),
        b'n' => take(Label::Missing),
        b't' | b'f' => take(Label::Object(raw.as_bytes())),
        b'[' | b'{' => return Err(JsonError::NestedLabel { value: raw.into() }),
        _ => take(match spelling::integer(raw.as_bytes()) {
            Some(integer) => integer,
            // An integer past 64 bits keeps all its digits.
            None if !raw.contains(['.', 'e', 'E']) && raw != "-0" => Label::Object(raw.as_bytes()),
            None => spelling::number(raw.as_bytes()).map_or(Label::Missing, Label::from),
        }),
    }
    Ok(())
}

pub fn column<'a>(
    values: impl IntoIterator<Item = &'a RawValue>,
    origin: &Origin,
) -> Result<Arc<dyn Column>> {
    let mut labels = LabelList::default();
    for (row, value) in values.into_iter().enumerate() {
        scalar(value, |label| labels.push(label))
            .map_err(|cause| Error::from(cause).at(origin.place(row)))?;
    }
    Ok(Arc::new(labels))
}

/// A table with a column for each key of the first records. `rows` may count records that are still unread.
pub fn table_of_records(records: &[Object<'_>], format: &str, origin: Origin, rows: usize) -> MemoryTable {
    const MOST_FIELDS: usize = 4096;
    let mut names: Vec<String> = Vec::new();
    for entry in records.iter().take(PREVIEW).flat_map(|record| &record.entries) {
        let key = string(entry.key);
        if names.len() < MOST_FIELDS && !names.iter().any(|name| *name == key) {
            names.push(key.into_owned());
        }
    }
    if names.is_empty() {
        names.push("label".into());
    }
    let columns =
        names.iter().map(|name| column(records.iter().map(|record| record.get(name)), &origin)).collect();
    MemoryTable::new(Schema::typed(names, format, origin, rows), columns)
}

/// The bracket or other first byte of a value.
pub fn opening(value: &RawValue) -> u8 {
    value.get().as_bytes()[0]
}

/// Parses each entry as a `T`, which messages call `form`.
pub fn parse_all<'a, T: Deserialize<'a>>(
    values: impl IntoIterator<Item = &'a RawValue>,
    form: &'static str,
    origin: &Origin,
) -> Result<Vec<T>> {
    let parse = |(row, value): (usize, &'a RawValue)| {
        serde_json::from_str(value.get()).map_err(|_| {
            Error::from(JsonError::MixedEntries { value: value.get().into(), form }).at(origin.place(row))
        })
    };
    values.into_iter().enumerate().map(parse).collect()
}

/// A row for each item of each cluster.
pub fn table_of_clusters(
    cluster_labels: &dyn Column,
    clusters: &[Vec<&RawValue>],
    origin: Origin,
) -> Result<MemoryTable> {
    let mut labels = LabelList::default();
    for (cluster, items) in clusters.iter().enumerate() {
        if let Some(item) = repeated(items) {
            let cause = JsonError::RepeatedItem { item: item.trim_matches('"').into() };
            return Err(Error::from(cause).at(origin.place(cluster)));
        }
        for _ in items {
            labels.push(cluster_labels.label(cluster));
        }
    }
    let origin = origin.with_unit(RowUnit::ListedItem);
    let ids = column(clusters.iter().flatten().copied(), &origin);
    Ok(MemoryTable::of_members(ids, labels, "JSON lists of each cluster's items", origin))
}
