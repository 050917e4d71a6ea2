//! JSON records that each stand for a cluster, with a list of its members.

use std::io::Read;

use clusterscore::building::{Origin, RowUnit};
use clusterscore::{Column, Error, Result, Side};
use serde_json::value::RawValue;

use crate::base::error::unreadable;
use crate::base::options::RowLayout;
use crate::formats::json::error::JsonError;
use crate::formats::json::values::{Object, column, opening, parse_all, string, table_of_clusters};
use crate::guess::names::{label_fit, names_ids};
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

/// Whether the lists under `key` are of things that hardly ever repeat, unlike tags, boxes and embeddings.
fn lists_items(records: &[Object<'_>], key: &str) -> bool {
    let lists: Vec<Vec<&RawValue>> = records.iter().map(|record| list(record, key)).collect();
    let values = || lists.iter().flatten().map(|value| value.get());
    let is_fraction = |value: &str| value.parse::<f64>().is_ok_and(|number| number.fract() != 0.0);
    values().next().is_some()
        && !values().any(is_fraction)
        && 10 * count_distinct(values()) >= 7 * values().count()
}

impl ClusterFields {
    /// The fields, if the records are clusters. Records of items have an id and a label, or a label that repeats.
    pub fn find(records: &[Object<'_>], layout: Option<RowLayout>) -> Option<Self> {
        let records = &records[..records.len().min(PREVIEW)];
        let mut lists = Vec::new();
        let mut scalars = Vec::new();
        for entry in &records.first()?.entries {
            let keys = if opening(entry.value) == b'[' { &mut lists } else { &mut scalars };
            keys.push(string(entry.key).into_owned());
        }
        let is_stated = layout == Some(RowLayout::Clusters);
        if lists.len() > 1 || !is_stated {
            lists.retain(|key| lists_items(records, key));
        }
        let [members] = &lists[..] else { return None };

        let never_repeats = |key: &String| {
            count_distinct(records.iter().map(|record| record.get(key).get())) == records.len()
        };
        let labels: Vec<&String> =
            scalars.iter().filter(|key| label_fit(key, Side::Pred).is_some()).collect();
        let ids = scalars.iter().find(|key| names_ids(key));
        let name = labels.iter().copied().find(|key| never_repeats(key));
        let names_members = names_ids(members.trim_end_matches('s'));
        let are_items = match name {
            Some(_) => ids.is_some() && !names_members,
            None => !labels.is_empty() || (scalars.len() > 1 && !names_members),
        };
        if !is_stated && (layout.is_some() || are_items) {
            return None;
        }
        Some(Self { members: members.clone(), name: name.or(ids.filter(|key| never_repeats(key))).cloned() })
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
