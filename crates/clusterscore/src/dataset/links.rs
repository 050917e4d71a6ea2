//! The pairs that a clustering was given as, among the items of a dataset.

use super::error::DatasetError;
use crate::base::error::Result;
use crate::base::origin::Origin;
use crate::base::parallel;
use crate::labels::{Column, Label, Labels};

/// Two different items of a dataset, in either order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pair(u64);

impl Pair {
    /// `None` for an item with itself, which is no pair.
    fn new(first: u32, second: u32) -> Option<Self> {
        (first != second).then(|| Self(u64::from(first.min(second)) << 32 | u64::from(first.max(second))))
    }

    pub fn items(self) -> [usize; 2] {
        [(self.0 >> 32) as usize, self.0 as u32 as usize]
    }
}

/// The distinct pairs that a prediction lists as matches.
#[derive(Clone, Debug)]
pub(crate) struct Links {
    pub pairs: Vec<Pair>,
    pub names_tables: bool,
}

/// Distinct pairs in order, each with whether it is the same.
#[derive(Clone, Debug)]
pub(crate) struct Judgements {
    pub answers: Vec<(Pair, bool)>,
    /// The rows that have no answer.
    pub unsure: u64,
}

/// The pairs behind a clustering, whose rows are their distinct items.
#[derive(Debug)]
pub(crate) struct GivenPairs {
    /// The first item of every pair, and then the second item of every pair.
    pub ends: Labels,
    pub code_of_row: Vec<u32>,
    pub answers: Option<Vec<Option<bool>>>,
    pub names_tables: bool,
}

impl GivenPairs {
    pub(super) fn is_judged(&self) -> bool {
        self.answers.is_some()
    }

    /// Each pair as items of the dataset, given the item of each of the clustering's rows.
    fn placed(&self, item_of_row: impl Fn(usize) -> u32) -> impl Iterator<Item = Option<Pair>> {
        let mut item_of_code = vec![0; self.ends.dictionary.codes()];
        for (row, &code) in self.code_of_row.iter().enumerate() {
            item_of_code[code as usize] = item_of_row(row);
        }
        let (sources, targets) = self.ends.codes.split_at(self.ends.len() / 2);
        let item = move |code: u32| item_of_code[code as usize];
        sources.iter().zip(targets).map(move |(&source, &target)| Pair::new(item(source), item(target)))
    }

    pub(super) fn links(&self, item_of_row: impl Fn(usize) -> u32) -> Links {
        let mut pairs: Vec<Pair> = self.placed(item_of_row).flatten().collect();
        parallel::sort(&mut pairs);
        pairs.dedup();
        Links { pairs, names_tables: self.names_tables }
    }

    /// `None` if the pairs have no answers. A pair that is listed again must have the same answer.
    pub(super) fn judgements(
        &self,
        item_of_row: impl Fn(usize) -> u32,
        origin: &Origin,
    ) -> Result<Option<Judgements>> {
        let Some(given) = &self.answers else { return Ok(None) };
        let answered =
            |(row, (pair, &same)): (usize, (Option<Pair>, &Option<bool>))| Some((pair?, row, same?));
        let mut rows: Vec<_> = self.placed(item_of_row).zip(given).enumerate().filter_map(answered).collect();
        parallel::sort(&mut rows);
        for &[(pair, row, same), (next_pair, next_row, next_same)] in rows.array_windows() {
            if pair == next_pair && same != next_same {
                let first_seen = origin.rows(&[row as u64]);
                return Err(DatasetError::AnswersDiffer { place: origin.place(next_row), first_seen }.into());
            }
        }
        let mut answers: Vec<(Pair, bool)> = rows.into_iter().map(|(pair, _, same)| (pair, same)).collect();
        answers.dedup();
        let unsure = given.iter().filter(|answer| answer.is_none()).count() as u64;
        Ok(Some(Judgements { answers, unsure }))
    }
}

/// Labels of components, with a new number for each item that has none.
pub(super) fn with_singletons(components: &Labels) -> Labels {
    let numbers = (0..components.len()).map(|item| match components.label(item) {
        Label::Int(number) => Some(number),
        _ => None,
    });
    let mut last = numbers.clone().flatten().max().unwrap_or(-1);
    let mut fresh = || {
        last += 1;
        last
    };
    Labels::new(&numbers.map(|number| number.unwrap_or_else(&mut fresh)).collect::<Vec<i64>>())
}
