//! JSON records that each stand for a cluster, with a list of its members.

use std::io::Read;

use clusterscore::building::{Origin, RowUnit};
use clusterscore::{Column, Error, Result};
use serde_json::value::RawValue;

use crate::base::error::unreadable;
use crate::base::options::RowLayout;
use crate::formats::json::error::JsonError;
use crate::formats::json::values::{Object, column, opening, parse_all, string, table_of_clusters};
use crate::guess::members::{Scalar, are_items, cluster_rows};
use crate::guess::sample::count_distinct;
use crate::scan::file::TextFile;
use crate::table::memory::MemoryTable;
use crate::table::rows::PREVIEW;

/// The fields of a cluster's record.
pub struct ClusterFields {
    members: String,
    name: Option<String>,
}

fn list<'a>(record: &Object<'a>, key: &str) -> Vec<&'a RawValue> {
    serde_json::from_str(record.get(key).get()).unwrap_or_default()
}

/// Whether the lists under `key` are of items.
fn lists_items(records: &[Object<'_>], key: &str) -> bool {
    let values = column(records.iter().flat_map(|record| list(record, key)), &Origin::in_memory("a list"));
    values.is_ok_and(|values| are_items(&values.to_list()))
}

impl ClusterFields {
    /// The fields, if the records are clusters.
    pub fn find(records: &[Object<'_>], layout: Option<RowLayout>) -> Option<Self> {
        let records = &records[..records.len().min(PREVIEW)];
        let mut lists = Vec::new();
        let mut scalars = Vec::new();
        for entry in &records.first()?.entries {
            let keys = if opening(entry.value) == b'[' { &mut lists } else { &mut scalars };
            keys.push(string(entry.key).into_owned());
        }
        if lists.len() > 1 || layout.is_none() {
            lists.retain(|key| lists_items(records, key));
        }
        let [members] = &lists[..] else { return None };

        let never_repeats =
            |key: &str| count_distinct(records.iter().map(|record| record.get(key).get())) == records.len();
        let fields: Vec<Scalar<'_>> =
            scalars.iter().map(|name| Scalar { name, never_repeats: never_repeats(name) }).collect();
        let rows = cluster_rows(members, &fields, layout)?;
        Some(Self { members: members.clone(), name: rows.name.map(|index| scalars[index].clone()) })
    }

    pub fn table(&self, records: &[Object<'_>], origin: Origin) -> Result<MemoryTable> {
        let lists = parse_all(records.iter().map(|record| record.get(&self.members)), "a list", &origin)?;
        let numbers: Vec<usize> = (0..records.len()).collect();
        let names =
            self.name.as_ref().map(|key| column(records.iter().map(|record| record.get(key)), &origin));
        let names = names.transpose()?;
        table_of_clusters(names.as_deref().unwrap_or(&numbers as &dyn Column), &lists, origin)
    }
}

/// Whether the first of some JSON Lines are records of clusters.
pub fn lines_are_clusters(head: &[u8], layout: Option<RowLayout>) -> bool {
    let records: Vec<Object<'_>> =
        serde_json::Deserializer::from_slice(head).into_iter().map_while(Result::ok).collect();
    ClusterFields::find(&records, layout).is_some()
}

/// JSON Lines with a record for each cluster.
pub fn read_cluster_lines(mut file: TextFile) -> Result<MemoryTable> {
    let mut text = Vec::new();
    file.stream.read_to_end(&mut text).map_err(|error| unreadable(&file.name, error))?;
    let records: Result<Vec<Object<'_>>, _> =
        serde_json::Deserializer::from_slice(&text).into_iter().collect();
    let records = records.map_err(|error| JsonError::Malformed { name: file.name.clone(), error })?;
    let origin = Origin::in_file(file.name, RowUnit::Entry);
    let mixed =
        || Error::from(JsonError::MixedEntries { value: "a record".into(), form: "a list of members" });
    let fields =
        ClusterFields::find(&records, Some(RowLayout::Clusters)).ok_or_else(|| mixed().at(&origin.name))?;
    fields.table(&records, origin)
}
