//! The members of each cluster, in text, in a column of lists or in folders, as a table with a row for each membership.

use std::collections::HashSet;
use std::io::Read;
use std::path::Path;

use clusterscore::building::words::quoted;
use clusterscore::building::{Cause, Origin, RowUnit};
use clusterscore::wording::{Advice, Setting};
use clusterscore::{Label, LabelList, Result};
use walkdir::{DirEntry, WalkDir};

use crate::base::error::unreadable;
use crate::base::options::{Hints, RowLayout};
use crate::base::source::name_of;
use crate::formats::text::TextTable;
use crate::guess::members::{
    MemberTable, Scalar, are_items, cluster_rows, filled_lines, separator, split_name, split_prefix,
};
use crate::guess::values::could_be_ids;
use crate::scan::cells::label;
use crate::scan::file::TextFile;
use crate::table::memory::MemoryTable;
use crate::table::rows::{Role, Table, Wanted};

#[derive(Debug, thiserror::Error)]
enum MembersError {
    #[error("{name}: {} is in several folders. Give different items different names.", quoted(item))]
    SharedName { name: String, item: String },
}

impl Cause for MembersError {
    fn advice(&self) -> Vec<Advice> {
        vec![Advice::new("If it is one item in several clusters, pass {}.", Setting::Overlapping)]
    }
}

/// A row for each member of each cluster.
struct Memberships {
    ids: LabelList,
    labels: LabelList,
    origin: Origin,
}

impl Memberships {
    fn new(origin: Origin) -> Self {
        Self { ids: LabelList::default(), labels: LabelList::default(), origin }
    }

    /// Adds a list such as `1 2 3`, `a,b` or `['a', 'b']`.
    fn push_list(&mut self, cluster: Label<'_>, list: &[u8], separator: Option<u8>) {
        let (list, is_bracketed) = match list {
            [b'[', inner @ .., b']'] | [b'{', inner @ .., b'}'] | [b'(', inner @ .., b')'] => (inner, true),
            _ => (list, false),
        };
        for member in list.split(|&byte| Some(byte) == separator).map(<[u8]>::trim_ascii) {
            let member = match member {
                [b'"', inner @ .., b'"'] => inner,
                [b'\'', inner @ .., b'\''] if is_bracketed => inner,
                _ => member,
            };
            if !member.is_empty() {
                self.ids.push(label(member, false, Role::Id));
                self.labels.push(cluster);
            }
        }
    }

    fn into_table(self, format: &str) -> MemoryTable {
        MemoryTable::of_members(Ok(std::sync::Arc::new(self.ids)), self.labels, format, self.origin)
    }
}

/// Text with a line or a row for each cluster.
pub fn read_member_lists(file: TextFile) -> Result<MemoryTable> {
    match MemberTable::find(&file.head) {
        Some(layout) => read_rows(file, &layout),
        None => read_lines(file),
    }
}

fn read_lines(mut file: TextFile) -> Result<MemoryTable> {
    let mut text = Vec::new();
    file.stream.read_to_end(&mut text).map_err(|error| unreadable(&file.name, error))?;
    let mut clusters = Vec::new();
    let has_prefixes = filled_lines(&text).all(|(_, content)| split_prefix(content).is_some());
    let split = if has_prefixes { split_prefix } else { split_name };
    for (number, (line, content)) in (0..).zip(filled_lines(&text)) {
        clusters.push(match split(content) {
            Some((name, members)) => (line, label(name, false, Role::Label), members.trim_ascii()),
            None => (line, Label::Int(number), content),
        });
    }
    let separator = separator(clusters.iter().map(|&(_, _, members)| members));
    let mut memberships = Memberships::new(file.origin());
    for (line, cluster, members) in clusters {
        let first_row = memberships.ids.len();
        memberships.push_list(cluster, members, separator);
        for row in first_row..memberships.ids.len() {
            memberships.origin.renumber(row as u64, line as u64 + 1);
        }
    }
    Ok(memberships.into_table("a line of members for each cluster"))
}

fn read_rows(file: TextFile, layout: &MemberTable) -> Result<MemoryTable> {
    let hints = Hints {
        delimiter: Some(layout.delimiter),
        header: Some(layout.has_header),
        is_table: true,
        ..Hints::default()
    };
    let mut memberships = Memberships::new(file.origin().with_unit(RowUnit::ListedItem));
    let mut table = TextTable::open(file, &hints)?;
    let wanted: Vec<Wanted> =
        layout.members.iter().map(|&column| Wanted { column, role: Role::Id }).collect();
    let mut lists = Vec::new();
    while let batches = table.next(&wanted)?
        && !batches.is_empty()
    {
        for batch in &batches {
            for row in 0..batch[0].len() {
                lists.extend(batch.iter().map(|cells| match cells.label(row) {
                    Label::Text(list) => list.to_vec(),
                    Label::Missing => Vec::new(),
                    one => one.to_string().into_bytes(),
                }));
            }
        }
    }
    let separator = separator(lists.iter().map(Vec::as_slice));
    for (cluster, row) in (0..).zip(lists.chunks(wanted.len())) {
        for list in row {
            memberships.push_list(Label::Int(cluster), list, separator);
        }
    }
    Ok(memberships.into_table("a row of members for each cluster"))
}

/// A table with a row for each cluster and a column of lists of members, as one with a row for each member. Any other
/// table is returned as it is. `asked` is the column of the clusters' names, if the user gave one.
pub fn with_row_for_each_member(
    mut table: Box<dyn Table>,
    layout: Option<RowLayout>,
    asked: Option<&String>,
) -> Result<Box<dyn Table>> {
    let schema = table.schema();
    let (mut lists, columns): (Vec<usize>, Vec<usize>) =
        (0..schema.columns).partition(|&column| table.holds_lists(column));
    if lists.len() > 1 || layout.is_none() {
        lists.retain(|&column| are_items(&table.preview_of_lists(column)));
    }
    let [members] = lists[..] else { return Ok(table) };
    let name_of = |column| schema.name(column).unwrap_or_default();
    let scalar = |&column: &usize| Scalar {
        name: name_of(column),
        never_repeats: could_be_ids(&table.preview(column)),
    };
    let scalars: Vec<Scalar<'_>> = columns.iter().map(scalar).collect();
    let Some(rows) = cluster_rows(name_of(members), &scalars, layout) else { return Ok(table) };
    let name = asked.map(|asked| schema.find(asked)).transpose()?.or(rows.name.map(|index| columns[index]));

    let format =
        format!("{}, with each cluster's members in column {}", schema.format, schema.title(members));
    let mut memberships = Memberships::new(schema.origin.clone().with_unit(RowUnit::ListedItem));
    let mut number = 0;
    for (lists, names) in table.read_lists(members, name)? {
        for (row, &[start, end]) in lists.starts.array_windows().enumerate() {
            let cluster = names.as_ref().map_or(Label::Int(number), |names| names.label(row));
            for member in start..end {
                memberships.ids.push(lists.values.label(member));
                memberships.labels.push(cluster);
            }
            number += 1;
        }
    }
    Ok(Box::new(memberships.into_table(&format)))
}

fn is_hidden(entry: &DirEntry) -> bool {
    let name = entry.file_name().as_encoded_bytes();
    entry.depth() > 0 && (name.starts_with(b".") || name == b"Thumbs.db" || name == b"desktop.ini")
}

/// A folder with a folder of files for each cluster. `None` if it holds Parquet, or no such folders.
pub fn read_member_folders(path: &Path, may_overlap: bool) -> Result<Option<MemoryTable>> {
    let name = name_of(path);
    let mut memberships = Memberships::new(Origin::in_file(name.clone(), RowUnit::ListedItem));
    let mut seen = HashSet::new();
    let mut repeated = None;
    for entry in WalkDir::new(path)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| !is_hidden(entry))
    {
        let entry = entry.map_err(|error| unreadable(&name, std::io::Error::from(error)))?;
        let is_partition = entry.depth() == 1 && entry.file_name().as_encoded_bytes().contains(&b'=');
        if is_partition || entry.path().extension().is_some_and(|extension| extension == "parquet") {
            return Ok(None);
        }
        if entry.depth() < 2 || entry.file_type().is_dir() {
            continue;
        }
        let mut within = entry.path().strip_prefix(path).unwrap_or(entry.path()).components();
        let cluster = within.next().map_or(&[][..], |folder| folder.as_os_str().as_encoded_bytes());
        let item = within.as_path().as_os_str();
        if !seen.insert(item.to_owned()) {
            repeated.get_or_insert_with(|| item.to_string_lossy().into_owned());
        }
        memberships.ids.push(label(item.as_encoded_bytes(), false, Role::Id));
        memberships.labels.push(label(cluster, true, Role::Label));
    }
    match repeated {
        Some(item) if !may_overlap => Err(MembersError::SharedName { name, item }.into()),
        _ if seen.is_empty() => Ok(None),
        _ => Ok(Some(memberships.into_table("a folder of files for each cluster"))),
    }
}
