//! Which columns hold the two items of a pair or an edge.

use clusterscore::Result;

use crate::base::options::ReadOptions;
use crate::guess::names::{has_word, names_ids, names_source, words};
use crate::table::schema::Schema;

/// The words that tell the first item's column from the second's.
const MARKERS: [(&str, &str); 10] = [
    ("l", "r"),
    ("left", "right"),
    ("ltable", "rtable"),
    ("a", "b"),
    ("1", "2"),
    ("source", "target"),
    ("src", "dst"),
    ("from", "to"),
    ("query", "neighbour"),
    ("query", "neighbor"),
];

const TABLE_WORDS: &[&str] = &["table", "ltable", "rtable"];

/// The parts of the two ids.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ends {
    pub source: Vec<usize>,
    pub target: Vec<usize>,
}

/// Two columns whose names differ only by their markers, as `unique_id_l` and `unique_id_r` do.
struct Twins {
    /// The rest of the name.
    stem: String,
    source: usize,
    target: usize,
}

pub fn is_marker(word: &str) -> bool {
    MARKERS.iter().any(|&(first, second)| word == first || word == second)
}

/// The rest of a name whose first, second or last word is `marker`.
fn stem(name: &str, marker: &str) -> Option<String> {
    let mut words = words(name);
    let digits = &name[name.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
    if !digits.is_empty() {
        words.push(digits.into());
    }
    match &words[..] {
        [rest @ .., last] if last == marker => Some(rest.join(" ")),
        [first, rest @ ..] if first == marker => Some(rest.join(" ")),
        [before, middle, after @ ..] if middle == marker => Some(format!("{before} {}", after.join(" "))),
        _ => None,
    }
}

fn twins(schema: &Schema) -> Vec<Twins> {
    let mut found = Vec::new();
    for (first, second) in MARKERS {
        let stems = |marker| {
            let named = schema.names.iter().enumerate();
            named.filter_map(|(column, name)| Some((column, stem(name, marker)?))).collect::<Vec<_>>()
        };
        let targets = stems(second);
        for (source, stem) in stems(first) {
            if let Some(&(target, _)) = targets.iter().find(|(_, other)| *other == stem) {
                found.push(Twins { stem, source, target });
            }
        }
    }
    found
}

/// Whether a column describes one item of a pair, and another column the other.
pub fn is_twin(schema: &Schema, column: usize) -> bool {
    twins(schema).iter().any(|twins| twins.source == column || twins.target == column)
}

/// Whether the names of the ends speak of tables, as `ltable_id` and `tableB_id` do.
pub fn names_two_tables(schema: &Schema, ends: &Ends) -> bool {
    let names_table = |&column: &usize| schema.name(column).is_some_and(|name| has_word(name, TABLE_WORDS));
    ends.source.iter().chain(&ends.target).all(names_table)
}

impl Ends {
    /// The columns that the user named.
    pub fn asked(schema: &Schema, options: &ReadOptions) -> Result<Option<Self>> {
        if options.source_columns.is_empty() {
            return Ok(None);
        }
        let find = |names: &[String]| names.iter().map(|name| schema.find(name)).collect::<Result<_>>();
        Ok(Some(Self { source: find(&options.source_columns)?, target: find(&options.target_columns)? }))
    }

    /// The twin columns that are named like ids, led by any that name each item's source table.
    pub fn named(schema: &Schema) -> Option<Self> {
        let twins = twins(schema);
        let mut ids: Vec<&Twins> =
            twins.iter().filter(|twins| names_ids(&twins.stem) && !names_source(&twins.stem)).collect();
        if ids.len() > 1 {
            ids.retain(|twins| matches!(twins.stem.as_str(), "id" | "unique id" | "record id"));
        }
        let [id] = ids[..] else { return None };
        let parts = || twins.iter().find(|twins| names_source(&twins.stem)).into_iter().chain([id]);
        Some(Self {
            source: parts().map(|twins| twins.source).collect(),
            target: parts().map(|twins| twins.target).collect(),
        })
    }

    /// The twin columns whose names are only markers, as `source` and `target` are.
    pub fn bare(schema: &Schema) -> Option<Self> {
        let twins = twins(schema).into_iter().find(|twins| twins.stem.is_empty())?;
        Some(Self { source: vec![twins.source], target: vec![twins.target] })
    }

    /// The same, without the columns of the source tables.
    pub fn without_sources(&self) -> Self {
        let last = |columns: &[usize]| columns.last().copied().into_iter().collect();
        Self { source: last(&self.source), target: last(&self.target) }
    }

    pub fn contains(&self, column: usize) -> bool {
        self.source.contains(&column) || self.target.contains(&column)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::guess::examples::example;

    #[test]
    fn named_ends() {
        let examples: [(&str, &[usize], &[usize]); 9] = [
            ("idLeft,idRight", &[0], &[1]),
            ("id2,id1", &[1], &[0]),
            ("ltable_id,rtable_id,label", &[0], &[1]),
            ("tableA_id,tableB_id", &[0], &[1]),
            ("source_id,target_id", &[0], &[1]),
            ("unique_id_l,unique_id_r,source_dataset_l,source_dataset_r,tax_id_l,tax_id_r", &[2, 0], &[3, 1]),
            ("cluster_a,cluster_b", &[], &[]),
            ("record_id,entity_id", &[], &[]),
            ("source,target", &[], &[]),
        ];
        for (header, source, target) in examples {
            let found = Ends::named(&example(header, header).schema);
            let expected = Ends { source: source.into(), target: target.into() };
            assert_eq!(found, Some(expected).filter(|_| !source.is_empty()), "{header}");
        }
    }
}
