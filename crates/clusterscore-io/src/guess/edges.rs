//! Which columns of a table of edges hold the two items and the score, and what their values mean.

use clusterscore::sweep::Scoring;
use clusterscore::{LabelList, Result};

use crate::base::options::ReadOptions;
use crate::guess::ends::Ends;
use crate::guess::error::Unclear;
use crate::guess::names::has_word;
use crate::guess::picker::ColumnPicker;
use crate::table::rows::{Table, number};
use crate::table::schema::Schema;

const SIMILARITY_WORDS: &[&str] =
    &["similarity", "similarities", "sim", "sims", "probability", "prob", "affinity"];
const DISTANCE_WORDS: &[&str] = &["distance", "distances", "dist", "dists", "dissimilarity"];
/// Words for a score that may be either a similarity or a distance.
const SCORE_WORDS: &[&str] = &["score", "scores", "weight", "cosine"];
const SOURCE_WORDS: &[&str] = &["source", "src", "from", "query", "left", "l"];
const TARGET_WORDS: &[&str] = &["target", "dst", "to", "neighbour", "neighbor", "right", "r"];

pub struct EdgeColumns {
    pub ends: Ends,
    pub score: usize,
}

impl EdgeColumns {
    /// The score is found first. The ends are the columns named so, or else the only two left.
    pub fn choose(table: &dyn Table, options: &ReadOptions) -> Result<Self> {
        let schema = table.schema();
        let unclear = || Unclear::EdgeColumns { name: schema.source_name(), listing: schema.listing() };
        let ends = Ends::asked(schema, options)?.or_else(|| Ends::named(schema));
        let mut columns = ColumnPicker::new(table).free_data();
        columns.retain(|&column| !ends.as_ref().is_some_and(|ends| ends.contains(column)));
        let score = match (&options.score_column, &columns[..]) {
            (Some(asked), _) => schema.find(asked)?,
            (None, &[only]) => only,
            (None, _) => score_column(schema, &columns, ends.is_none()).ok_or_else(unclear)?,
        };
        if let Some(ends) = ends {
            return Ok(Self { ends, score });
        }
        columns.retain(|&column| column != score);
        let mut ends = end_columns(schema, &columns, SOURCE_WORDS);
        ends.extend(end_columns(schema, &columns, TARGET_WORDS));
        if ends.len() != 2 {
            ends = columns;
        }
        let [source, target] = ends[..] else { return Err(unclear().into()) };
        Ok(Self { ends: Ends { source: vec![source], target: vec![target] }, score })
    }

    /// What the scores are, if their column's name tells.
    pub fn scoring(&self, schema: &Schema) -> Option<Scoring> {
        let name = schema.name(self.score)?;
        if has_word(name, SIMILARITY_WORDS) {
            Some(Scoring::Similarity)
        } else if has_word(name, DISTANCE_WORDS) {
            Some(Scoring::Distance)
        } else {
            None
        }
    }
}

/// Whether edges name items by id. Numbers are row numbers, unless the truth has numbers for ids too.
pub fn ends_are_ids(sources: &LabelList, truth_ids: &LabelList) -> bool {
    let is_number = |value| number(value).is_some();
    !sources.iter().all(is_number) || truth_ids.iter().any(is_number)
}

fn with_word(schema: &Schema, columns: &[usize], words: &[&str]) -> Vec<usize> {
    columns
        .iter()
        .copied()
        .filter(|&column| schema.name(column).is_some_and(|name| has_word(name, words)))
        .collect()
}

/// The only column named like a similarity or a distance, else like any score, else the last of three.
fn score_column(schema: &Schema, columns: &[usize], holds_ends: bool) -> Option<usize> {
    let mut named = with_word(schema, columns, &[SIMILARITY_WORDS, DISTANCE_WORDS].concat());
    if named.is_empty() {
        named = with_word(schema, columns, SCORE_WORDS);
    }
    match (&named[..], columns) {
        (&[score], _) => Some(score),
        (_, &[_, _, score]) if holds_ends => Some(score),
        _ => None,
    }
}

/// The columns named like one end of an edge. Of several, as in `id_l` and `name_l`, only the ids count.
fn end_columns(schema: &Schema, columns: &[usize], words: &[&str]) -> Vec<usize> {
    let named = with_word(schema, columns, words);
    if named.len() > 1 { with_word(schema, &named, &["id"]) } else { named }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::guess::examples::example;

    #[test]
    fn columns_of_edges() {
        let examples = [
            ("", "0,1,5", Some([0, 1, 2])),
            (",a,b,c", "0,0,1,5", Some([1, 2, 3])),
            ("weight,a,b", "5,0,1", Some([1, 2, 0])),
            ("dst,src,distance,score", "0,1,5,5", Some([1, 0, 2])),
            ("match_probability,id_l,id_r,name_l,name_r", "1,0,1,a,b", Some([1, 2, 0])),
            ("a,b,c,score", "0,1,2,5", None),
            ("source,target", "0,1", None),
        ];
        for (header, rows, expected) in examples {
            let found = EdgeColumns::choose(&example(header, rows), &ReadOptions::default()).ok();
            assert_eq!(
                found.map(|found| [found.ends.source[0], found.ends.target[0], found.score]),
                expected,
                "{header}"
            );
        }
    }

    #[test]
    fn meanings_of_scores() {
        let examples = [
            ("a,b,cosine_sim", Some(Scoring::Similarity)),
            ("a,b,dist", Some(Scoring::Distance)),
            ("a,b,score", None),
        ];
        for (header, expected) in examples {
            let table = example(header, "0,1,5");
            assert_eq!(
                EdgeColumns::choose(&table, &ReadOptions::default()).unwrap().scoring(&table.schema),
                expected,
                "{header}"
            );
        }
    }
}
