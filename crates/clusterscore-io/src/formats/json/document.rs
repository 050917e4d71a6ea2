//! One JSON document, which is held whole. Its first entry decides its form.

use std::io::Read;
use std::sync::Arc;

use clusterscore::building::{Origin, RowUnit};
use clusterscore::{Column, Result};
use serde_json::value::RawValue;

use crate::base::error::unreadable;
use crate::base::options::{Hints, RowLayout};
use crate::formats::json::error::JsonError;
use crate::formats::json::records::ClusterFields;
use crate::formats::json::values::{
    Object, column, opening, parse_all, string, table_of_clusters, table_of_records,
};
use crate::guess::json::{holds_columns, names_columns};
use crate::scan::file::TextFile;
use crate::table::memory::MemoryTable;
use crate::table::rows::PREVIEW;
use crate::table::schema::Schema;

const LARGEST_DOCUMENT: u64 = 4 << 30;
const DEEPEST_NESTING: usize = 64;

pub fn read_document(file: TextFile, hints: &Hints<'_>) -> Result<MemoryTable> {
    let TextFile { name, head, stream, .. } = file;
    let depth =
        head.iter().filter(|byte| !byte.is_ascii_whitespace()).take_while(|&&byte| byte == b'[').count();
    if depth > DEEPEST_NESTING {
        return Err(JsonError::TooDeep { name, limit: DEEPEST_NESTING }.into());
    }
    let mut text = Vec::new();
    stream.take(LARGEST_DOCUMENT).read_to_end(&mut text).map_err(|error| unreadable(&name, error))?;
    if text.len() as u64 >= LARGEST_DOCUMENT {
        return Err(JsonError::TooLarge { name, limit: LARGEST_DOCUMENT }.into());
    }
    let origin = Origin::in_file(name.clone(), RowUnit::Entry);
    let malformed = |error| JsonError::Malformed { name, error };
    if text.trim_ascii_start().starts_with(b"[") {
        table_of_list(serde_json::from_slice(&text).map_err(malformed)?, origin, hints)
    } else {
        table_of_object(&serde_json::from_slice(&text).map_err(malformed)?, origin, hints)
    }
}

fn id_and_label() -> Vec<String> {
    vec!["id".into(), "label".into()]
}

/// A list of each cluster's items, of records, or of labels.
fn table_of_list(values: Vec<&RawValue>, origin: Origin, hints: &Hints<'_>) -> Result<MemoryTable> {
    let rows = values.len();
    match values.first().copied().map(opening) {
        Some(b'[') => {
            if hints.layout == Some(RowLayout::Pairs) {
                let pairs: Vec<[&RawValue; 2]> = parse_all(values, "a list of two items", &origin)?;
                let columns = [0, 1].map(|end| column(pairs.iter().map(|pair| pair[end]), &origin));
                let schema =
                    Schema::typed(vec!["source".into(), "target".into()], "a JSON list", origin, rows);
                return Ok(MemoryTable::new(schema, columns.into()));
            }
            let cluster_numbers: Vec<usize> = (0..rows).collect();
            table_of_clusters(&cluster_numbers, &parse_all(values, "a list", &origin)?, origin)
        }
        Some(b'{') => {
            let records = parse_all(values, "an object", &origin)?;
            match ClusterFields::find(&records, hints.layout)
                .filter(|_| !hints.is_table || hints.layout.is_some())
            {
                Some(fields) => fields.table(&records, origin),
                None => Ok(table_of_records(&records, "JSON records", origin, rows)),
            }
        }
        _ => {
            let columns = vec![column(values, &origin)];
            Ok(MemoryTable::new(Schema::typed(Vec::new(), "a JSON list of labels", origin, rows), columns))
        }
    }
}

/// `{cluster: record}`, `{item: record}`, or pandas' `{column: {item: value}}`. `keys` and `inner` are the entries of
/// `outer`.
fn table_of_objects(
    outer: &Object<'_>,
    keys: Arc<dyn Column>,
    inner: &[Object<'_>],
    origin: Origin,
    hints: &Hints<'_>,
) -> Result<MemoryTable> {
    if let Some(fields) = ClusterFields::find(inner, hints.layout) {
        return fields.table(inner, origin);
    }
    let names = |object: &Object<'_>| -> Vec<String> {
        object.entries.iter().take(PREVIEW).map(|entry| string(entry.key).into_owned()).collect()
    };
    let rows = || inner[0].entries.iter().map(|entry| entry.key);
    let has_same_rows =
        |other: &Object<'_>| other.entries.iter().map(|entry| entry.key.get()).eq(rows().map(RawValue::get));
    let (mut table, index) =
        match (names_columns(&names(outer), hints), names_columns(&names(&inner[0]), hints)) {
            (false, true) => (table_of_records(inner, "JSON records by id", origin, inner.len()), Ok(keys)),
            (true, false) if inner.iter().all(has_same_rows) => {
                let values =
                    |object: &Object<'_>| column(object.entries.iter().map(|entry| entry.value), &origin);
                let schema = Schema::typed(names(outer), "JSON columns", origin.clone(), rows().len());
                (
                    MemoryTable::new(schema, inner.iter().take(PREVIEW).map(values).collect()),
                    column(rows(), &origin),
                )
            }
            _ => return Err(JsonError::NestedObjects { name: origin.name.into_owned() }.into()),
        };
    // The keys are the index, which has no name.
    table.schema.names.push(String::new());
    table.schema.columns += 1;
    table.columns.push(index.map(|index| Arc::new(index.to_ids()) as _));
    Ok(table)
}

/// `{item: label}`, `{column: [values]}` or `{cluster: [items]}`.
fn table_of_object(object: &Object<'_>, origin: Origin, hints: &Hints<'_>) -> Result<MemoryTable> {
    let entries = &object.entries;
    let keys = column(entries.iter().map(|entry| entry.key), &origin)?;
    let values = entries.iter().map(|entry| entry.value);
    match entries.first().map(|entry| opening(entry.value)) {
        Some(b'{') => {
            table_of_objects(object, keys, &parse_all(values, "an object", &origin)?, origin, hints)
        }
        Some(b'[') => {
            let lists: Vec<Vec<&RawValue>> = parse_all(values, "a list", &origin)?;
            let names: Vec<String> =
                entries.iter().take(PREVIEW).map(|entry| string(entry.key).into_owned()).collect();
            if !holds_columns(&names, &lists, hints) {
                return table_of_clusters(&keys, &lists, origin);
            }
            let rows = lists[0].len();
            let columns = lists.into_iter().map(|list| column(list, &origin)).collect();
            Ok(MemoryTable::new(Schema::typed(names, "JSON columns", origin, rows), columns))
        }
        _ => {
            let columns = vec![Ok(keys), column(values, &origin)];
            let schema =
                Schema::typed(id_and_label(), "a JSON object from item to label", origin, entries.len());
            Ok(MemoryTable::new(schema, columns))
        }
    }
}
