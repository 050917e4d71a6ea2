//! Which columns of two files hold the ids that join them. Values that both files hold are the best evidence.
//!
//! Every pair of columns is a possible key. Those that the first rows contradict are struck out. If the keys that
//! are left pair the rows in different ways, the files are refused.

use std::collections::{HashMap, HashSet};

use clusterscore::building::compound::compound_ids;
use clusterscore::building::counts_from;
use clusterscore::{LabelList, Result, Sides};

use crate::guess::error::Unclear;
use crate::guess::names::{is_index, names_ids, names_kind, names_labels, names_source};
use crate::guess::picker::ColumnPicker;
use crate::guess::values::is_measured;
use crate::table::rows::{PREVIEW, Table};
use crate::table::schema::same_name;

/// A wider table is a table of measurements, whose ids come early.
const MOST_COLUMNS: usize = 64;

/// One file, and what was made of it alone.
pub struct Alone<'a> {
    pub table: &'a dyn Table,
    /// The columns that the user gave another role.
    pub reserved: Vec<usize>,
    pub ids: Vec<usize>,
    pub labels: Vec<usize>,
}

/// The id columns of the two files.
pub type Key = Sides<Vec<usize>>;

/// A column that may hold ids, or part of them.
struct Candidate<'a> {
    column: usize,
    name: Option<&'a str>,
    values: LabelList,
}

impl<'a> Alone<'a> {
    fn candidates(&self) -> Vec<Candidate<'a>> {
        let table = self.table;
        let mut candidates = Vec::new();
        let picker = ColumnPicker::new(table);
        if picker.free().len() < 2 || table.schema().cluster_lists {
            return candidates;
        }
        for &column in picker.free().iter().take(MOST_COLUMNS) {
            let name = table.schema().name(column);
            let values = table.preview(column);
            // A name such as `person_id` may be the item as well as its class.
            let is_surely_labels = name.is_some_and(|name| names_labels(name) && !names_kind(name));
            let is_row_number = name.is_some_and(is_index) && counts_from(&values).is_some();
            let is_unfit = values.is_empty() || is_measured(&values);
            if !(self.reserved.contains(&column) || is_surely_labels || is_row_number || is_unfit) {
                candidates.push(Candidate { column, name, values });
            }
        }
        candidates
    }
}

/// The same part of an id in both files.
#[derive(Clone, Copy)]
struct Part<'a> {
    truth: &'a Candidate<'a>,
    pred: &'a Candidate<'a>,
}

impl Part<'_> {
    fn has_one_name(self) -> bool {
        matches!((self.truth.name, self.pred.name), (Some(ours), Some(theirs)) if same_name(ours, theirs))
    }

    fn is_named(self, test: impl Fn(&str) -> bool) -> bool {
        self.has_one_name() && self.truth.name.is_some_and(test)
    }
}

/// A key that the first rows allow.
struct Possible {
    key: Key,
    /// For each of the truth's first rows, its partner among the prediction's.
    partners: Vec<Option<usize>>,
}

fn texts(parts: impl Iterator<Item = LabelList>) -> Vec<String> {
    compound_ids(parts.collect()).iter().map(|id| id.to_string()).collect()
}

impl Possible {
    /// `None` if an id repeats, or if the files do not share the ids.
    fn check(parts: &[Part<'_>]) -> Option<Self> {
        let ours = texts(parts.iter().map(|part| part.truth.values.clone()));
        let theirs = texts(parts.iter().map(|part| part.pred.values.clone()));
        let rows: HashMap<&String, usize> = theirs.iter().zip(0..).collect();
        if rows.len() < theirs.len() || ours.iter().collect::<HashSet<_>>().len() < ours.len() {
            return None;
        }
        let partners: Vec<_> = ours.iter().map(|id| rows.get(id).copied()).collect();
        let share_values = 2 * partners.iter().flatten().count() > ours.len().min(theirs.len());
        // The first rows of two long files in different orders have nothing in common, so names must serve.
        let is_long = ours.len().max(theirs.len()) >= PREVIEW - 1;
        if !(share_values || (is_long && parts.iter().all(|part| part.has_one_name()))) {
            return None;
        }
        let key = Sides {
            truth: parts.iter().map(|part| part.truth.column).collect(),
            pred: parts.iter().map(|part| part.pred.column).collect(),
        };
        Some(Self { key, partners })
    }

    fn contradicts(&self, other: &Self) -> bool {
        let differ = |(ours, theirs): (&Option<usize>, &Option<usize>)| {
            ours.is_some() && theirs.is_some() && ours != theirs
        };
        self.partners.iter().zip(&other.partners).any(differ)
    }
}

/// The keys of one column. A column that looked like labels needs the same name in both files, or none.
fn single_keys(parts: &[Part<'_>], files: &Sides<Alone<'_>>) -> Vec<Possible> {
    let looked_like_labels =
        |key: &Key| files.truth.labels.contains(&key.truth[0]) || files.pred.labels.contains(&key.pred[0]);
    let mut keys = Vec::new();
    for &part in parts {
        let is_alike = part.has_one_name() || (part.truth.name.is_none() && part.pred.name.is_none());
        keys.extend(Possible::check(&[part]).filter(|found| is_alike || !looked_like_labels(&found.key)));
    }
    // What was made of each file alone stands, unless it only counts the rows and another key contradicts it.
    let is_own = |found: &Possible| found.key.truth == files.truth.ids && found.key.pred == files.pred.ids;
    if let Some(own) = keys.iter().find(|found| is_own(found)) {
        let counts_rows = |file: &Alone<'_>, column| counts_from(&file.table.preview(column)).is_some();
        let may_be_row_numbers =
            counts_rows(&files.truth, own.key.truth[0]) && counts_rows(&files.pred, own.key.pred[0]);
        keys.retain(|found| may_be_row_numbers || is_own(found));
        keys.retain(|found| !looked_like_labels(&found.key));
        keys.sort_by_key(|found| !is_own(found));
    }
    keys
}

/// The keys of a column that is named like ids, within each value of another column that both files have.
fn compound_keys(parts: &[Part<'_>]) -> Vec<Possible> {
    let mut keys = Vec::new();
    for &id in parts.iter().filter(|part| part.is_named(names_ids)) {
        for &group in parts.iter().filter(|part| part.has_one_name()) {
            if group.truth.column != id.truth.column {
                keys.extend(Possible::check(&[group, id]));
            }
        }
    }
    keys
}

/// The ids that the two files share, if they share any.
pub fn shared_key(files: &Sides<Alone<'_>>) -> Result<Option<Key>> {
    let ours = files.truth.candidates();
    let theirs = files.pred.candidates();
    let parts: Vec<Part<'_>> =
        ours.iter().flat_map(|truth| theirs.iter().map(move |pred| Part { truth, pred })).collect();

    // The first rows may all come from one source, so they cannot show that its column is needed.
    let mut keys = Vec::new();
    if let Some(&source) = parts.iter().find(|part| part.is_named(names_source)) {
        let ids = parts.iter().filter(|part| part.is_named(|name| names_ids(name) && !names_source(name)));
        keys.extend(ids.filter_map(|&id| Possible::check(&[source, id])));
    }
    if keys.is_empty() {
        keys = single_keys(&parts, files);
    }
    if keys.is_empty() {
        keys = compound_keys(&parts);
    }

    let mut keys = keys.into_iter();
    let Some(first) = keys.next() else { return Ok(None) };
    match keys.find(|other| other.contradicts(&first)) {
        None => Ok(Some(first.key)),
        Some(other) => Err(rivals(files, [first.key, other.key]).into()),
    }
}

fn rivals(files: &Sides<Alone<'_>>, keys: [Key; 2]) -> Unclear {
    let names = |file: &Alone<'_>, columns: &[usize]| -> Vec<String> {
        columns.iter().map(|&column| file.table.schema().selector(column)).collect()
    };
    Unclear::Key {
        truth: files.truth.table.schema().source_name(),
        pred: files.pred.table.schema().source_name(),
        keys: keys
            .iter()
            .map(|key| Sides { truth: names(&files.truth, &key.truth), pred: names(&files.pred, &key.pred) })
            .collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::guess::examples::example;

    #[test]
    fn keys() {
        // Each file's header and rows, then the id columns of each, "none" or "refused".
        let examples = [
            ("person_id,firm", "1,a 2,a", "cluster,person_id", "0,2 0,1", "[0] [1]"),
            ("key,barcode,truth", "s1,K1,0 s2,K2,0", "spot,cluster", "K2,0 K1,0", "[1] [0]"),
            ("", "a,a a,b c,c", "", "a,a a,b a,c", "[1] [1]"),
            ("db,id,truth", "l,1,0 r,1,0 r,2,0", "cluster,id,db", "0,1,r 0,1,l 0,2,r", "[0, 1] [2, 1]"),
            (
                "source_dataset,id,truth",
                "l,1,0 l,2,0",
                "source_dataset,id,pred",
                "l,2,0 l,1,0",
                "[0, 1] [0, 1]",
            ),
            (",path,truth", "0,a,0 1,b,0", ",path,pred", "0,b,0 1,a,0", "[1] [1]"),
            ("id,path,truth", "0,a,0 1,b,0", "id,path,pred", "1,b,0 0,a,0", "[0] [0]"),
            ("id,path,truth", "0,a,0 1,b,0", "id,path,pred", "0,b,0 1,a,0", "refused"),
            ("id,truth", "a,0 b,1", "id,pred", "c,0 d,1", "none"),
            ("x,truth", "0.5,0 1.5,1", "x,pred", "0.5,0 1.5,1", "none"),
            ("run", "0 1", "run", "1 0", "none"),
        ];
        for (truth_header, truth_rows, pred_header, pred_rows, expected) in examples {
            let truth = example(truth_header, truth_rows);
            let pred = example(pred_header, pred_rows);
            let alone = |table| Alone { table, reserved: Vec::new(), ids: Vec::new(), labels: Vec::new() };
            let found = match shared_key(&Sides { truth: alone(&truth), pred: alone(&pred) }) {
                Ok(Some(key)) => format!("{:?} {:?}", key.truth, key.pred),
                Ok(None) => "none".into(),
                Err(_) => "refused".into(),
            };
            assert_eq!(found, expected, "{truth_header} and {pred_header}");
        }
    }
}
