//! Whether the two ids of each pair are from one table or from two, where only pairs are given.
//!
//! It matters if some number is in both columns: 7 may be one item, or one of each table.

use std::collections::HashSet;

use clusterscore::building::IdIndex;
use clusterscore::{Label, LabelList};

use crate::guess::values::could_be_ids;
use crate::table::rows::PREVIEW;

/// Fewer pairs may fall into any pattern by chance.
const TELLING_PAIRS: usize = 20;

/// The pairs of one file.
#[derive(Clone, Copy)]
pub struct Listed<'a> {
    pub sources: &'a LabelList,
    pub targets: &'a LabelList,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableCount {
    One,
    Two,
}

impl Listed<'_> {
    fn pairs(&self) -> impl Iterator<Item = (Label<'_>, Label<'_>)> {
        self.sources.iter().zip(self.targets.iter())
    }

    fn is_one_to_one(&self) -> bool {
        could_be_ids(self.sources) && could_be_ids(self.targets)
    }

    /// A list within one table usually puts the lesser id first, or else always the greater.
    fn is_in_order(&self) -> bool {
        let always = |test: fn(&i64, &i64) -> bool| {
            self.pairs().all(
                |pair| matches!(pair, (Label::Int(source), Label::Int(target)) if test(&source, &target)),
            )
        };
        always(i64::lt) || always(i64::gt)
    }
}

/// `None` if it is unclear. Less evidence will do for one table if that `is_expected`: if the user called the files
/// pairs, or if they are all judged, so that no chain of pairs is followed.
pub fn count_tables(files: &[Listed<'_>], is_expected: bool) -> Option<TableCount> {
    let is_telling = files.iter().all(|file| file.sources.len() >= TELLING_PAIRS);
    match id_in_both_columns(files) {
        None if is_telling => return Some(TableCount::Two),
        Some(Label::Int(_)) => {}
        _ => return Some(TableCount::One),
    }
    let is_few_and_chained = !is_telling && !files.iter().any(Listed::is_one_to_one);
    let fits_one_table = is_few_and_chained || files.iter().all(Listed::is_in_order);
    let is_one = (is_expected && fits_one_table) || (is_telling && often_closes(files));
    is_one.then_some(TableCount::One)
}

/// An id that is first in some pair and second in another.
fn id_in_both_columns<'a>(files: &[Listed<'a>]) -> Option<Label<'a>> {
    files.iter().find_map(|first| {
        let sources = IdIndex::new(first.sources);
        files.iter().find_map(|second| {
            let row = sources.rows_of(second.targets).iter().position(|&row| row != IdIndex::ABSENT)?;
            Some(second.targets.label(row))
        })
    })
}

/// Whether many pairs are also listed the other way round, or have a third item that is paired with both. Matches
/// between two tables do that only by chance.
fn often_closes(files: &[Listed<'_>]) -> bool {
    let sample: Vec<_> = files[0].pairs().filter(|(source, target)| source != target).take(PREVIEW).collect();
    let ids: LabelList = sample.iter().flat_map(|&(source, target)| [source, target]).collect();
    let index = IdIndex::new(&ids);
    let mut followers = vec![HashSet::new(); ids.len()];
    let mut partners = vec![HashSet::new(); ids.len()];
    for file in files {
        let places = index.rows_of(file.sources).into_iter().zip(index.rows_of(file.targets));
        for ((source, target), (source_place, target_place)) in file.pairs().zip(places) {
            if source_place != IdIndex::ABSENT && source != target {
                followers[source_place as usize].insert(target.to_string());
                partners[source_place as usize].insert(target.to_string());
            }
            if target_place != IdIndex::ABSENT && source != target {
                partners[target_place as usize].insert(source.to_string());
            }
        }
    }
    let closes = |(places, (source, _)): &(&[u32], &(Label<'_>, Label<'_>))| {
        let [source_place, target_place] = [places[0] as usize, places[1] as usize];
        followers[target_place].contains(&source.to_string())
            || !partners[source_place].is_disjoint(&partners[target_place])
    };
    let closed = index.rows_of(&ids).chunks(2).zip(&sample).filter(closes).count();
    // Among many pairs of few items, any two have a third in common.
    let partners_each = partners.iter().map(HashSet::len).sum::<usize>() / ids.len().max(1);
    let is_dense = files[0].sources.len() < partners_each.pow(3);
    4 * closed > sample.len() && (!is_dense || files.iter().all(Listed::is_in_order))
}

#[cfg(test)]
mod tests {
    use super::TableCount::*;
    use super::*;

    fn count(pairs: &[(i64, i64)], is_expected: bool) -> Option<TableCount> {
        let sources = pairs.iter().map(|&(source, _)| Label::Int(source)).collect();
        let targets = pairs.iter().map(|&(_, target)| Label::Int(target)).collect();
        count_tables(&[Listed { sources: &sources, targets: &targets }], is_expected)
    }

    #[test]
    fn one_table_or_two() {
        let many = |pair: fn(i64) -> (i64, i64)| (0..60).map(pair).collect::<Vec<_>>();
        let triangles = many(|row| (row, row / 3 * 3 + (row + 1) % 3));
        // The pairs, and what is made of them unless and if they are expected.
        let examples = [
            ("no id in both columns", vec![(1, 11), (2, 12)], Some(One), Some(One)),
            ("the same, and many", many(|row| (row / 2, 100 + row)), Some(Two), Some(Two)),
            ("a chain in order", vec![(1, 2), (2, 3)], None, Some(One)),
            ("a few around one item", vec![(1, 0), (1, 2), (2, 3)], None, Some(One)),
            ("one to one", vec![(1, 2), (2, 1), (3, 4)], None, None),
            ("many to one", many(|row| (row / 2, (row * 7 + 11) % 61)), None, None),
            ("triangles", triangles, Some(One), Some(One)),
        ];
        for (case, pairs, unexpected, expected) in examples {
            assert_eq!([count(&pairs, false), count(&pairs, true)], [unexpected, expected], "{case}");
        }
    }
}
