//! A clustering that is given as pairs of items: those that match, or pairs with an answer for each.

use std::sync::Arc;

use super::clustering::Clustering;
use super::error::DatasetError;
use super::items::{MOST_ROWS, missing_id};
use super::links::GivenPairs;
use crate::base::error::Result;
use crate::base::origin::Origin;
use crate::base::union_find::UnionFind;
use crate::labels::compound::in_table;
use crate::labels::{Column, LabelList, Labels, MISSING};

/// Pairs of items, as a file or a program lists them.
///
/// Without answers, every pair matches. The pairs then stand for their connected components, and an item that is in
/// no pair is a singleton.
///
/// ```
/// use clusterscore::{Options, PairList, Rules, align};
///
/// // Record 1 of the left table is not record 1 of the right.
/// let truth = PairList::new("gold", &[1, 2], &[2, 1]).of_tables("left", "right").into_clustering()?;
/// let pred = PairList::new("found", &[1, 2], &[2, 3]).of_tables("left", "right").into_clustering()?;
/// let scores = align(truth, vec![pred], Rules::default())?.evaluate(0, &Options::default())?;
/// assert_eq!(scores["link_recall"], 0.5);
/// # Ok::<(), clusterscore::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct PairList {
    /// The first item of each pair.
    #[doc(hidden)]
    pub sources: LabelList,
    #[doc(hidden)]
    pub targets: LabelList,
    #[doc(hidden)]
    pub answers: Option<Vec<Option<bool>>>,
    /// Whether each id starts with the name of its table, as `left|7` does.
    #[doc(hidden)]
    pub names_tables: bool,
    #[doc(hidden)]
    pub origin: Origin,
}

impl PairList {
    /// The pairs of each of `sources` with the target in the same row.
    pub fn new(name: impl Into<String>, sources: &dyn Column, targets: &dyn Column) -> Self {
        Self {
            sources: sources.to_ids(),
            targets: targets.to_ids(),
            answers: None,
            names_tables: false,
            origin: Origin::in_memory(name.into()),
        }
    }

    /// Says whether each pair is the same, with `None` for unsure. Only these pairs are then scored.
    #[must_use]
    pub fn judged(self, answers: impl IntoIterator<Item = impl Into<Option<bool>>>) -> Self {
        Self { answers: Some(answers.into_iter().map(Into::into).collect()), ..self }
    }

    /// Takes the sources as ids in one table and the targets as ids in another. Each id gains its table's name, as
    /// in `left|7`.
    #[must_use]
    pub fn of_tables(self, first: &str, second: &str) -> Self {
        Self {
            sources: in_table(first, self.sources),
            targets: in_table(second, self.targets),
            names_tables: true,
            ..self
        }
    }

    /// The pairs that are answered as the same, as a list of matches.
    #[doc(hidden)]
    #[must_use]
    pub fn only_matches(mut self) -> Self {
        let Some(answers) = self.answers.take() else { return self };
        let matching = |ids: &LabelList| -> LabelList {
            ids.iter().zip(&answers).filter(|(_, same)| **same == Some(true)).map(|(id, _)| id).collect()
        };
        Self { sources: matching(&self.sources), targets: matching(&self.targets), ..self }
    }

    /// The pairs as a side to [`align`](crate::align).
    pub fn into_clustering(self) -> Result<Clustering> {
        self.check_lengths()?;
        let Self { sources, targets, answers, names_tables, origin } = self;
        let pairs = sources.len();
        // Most ids are in several pairs, so a dictionary of them is far smaller than an index of the rows.
        let mut ends = Labels::for_items(2 * pairs);
        for column in [sources, targets] {
            ends.extend(&column);
        }
        if let Some(end) = ends.codes.iter().position(|&code| code == MISSING) {
            return Err(missing_id(&origin, end % pairs));
        }

        let mut components = UnionFind::new(ends.dictionary.codes());
        let (sources, targets) = ends.codes.split_at(pairs);
        components.join_each(sources, targets);
        let code_of_row: Vec<u32> = ends.first_codes().map(|(_, code)| code).collect();
        let labels = components.numbered_among(code_of_row.iter().copied());
        let mut clustering = Clustering::of_labels(Labels::new(&labels), origin);
        let ids: LabelList = code_of_row.iter().map(|&code| ends.dictionary.label(code)).collect();
        clustering.items.ids = Some(ids.into());
        clustering.ordered = false;
        clustering.pairs = Some(Arc::new(GivenPairs { ends, code_of_row, answers, names_tables }));
        Ok(clustering)
    }

    fn check_lengths(&self) -> Result<()> {
        let pairs = self.sources.len();
        let answers = self.answers.as_ref().map_or(pairs, Vec::len);
        for (name, rows) in [("its list of second items", self.targets.len()), ("its answers", answers)] {
            if rows != pairs {
                return Err(self.origin.lengths_differ(pairs as u64, &Origin::in_memory(name), rows as u64));
            }
        }
        if 2 * pairs >= MOST_ROWS {
            return Err(DatasetError::TooManyRows { name: self.origin.name.to_string() }.into());
        }
        Ok(())
    }
}

impl Clustering {
    /// The connected components of some pairs of matching items. [`PairList`] takes other kinds of pairs.
    ///
    /// ```
    /// use clusterscore::{Clustering, Options, Rules, align};
    ///
    /// let truth = Clustering::from_pairs("links", &[0, 1], &[1, 2])?;
    /// let aligned = align(truth, vec![Clustering::new("run", &[7, 7, 7, 8])], Rules::default())?;
    /// assert_eq!(aligned.evaluate(0, &Options::default())?["ari"], 1.0);
    /// # Ok::<(), clusterscore::Error>(())
    /// ```
    pub fn from_pairs(name: impl Into<String>, sources: &dyn Column, targets: &dyn Column) -> Result<Self> {
        PairList::new(name, sources, targets).into_clustering()
    }

    /// Refuses pairs, which leave out the items that match nothing.
    #[doc(hidden)]
    pub fn require_every_item(&self) -> Result<()> {
        if self.pairs.is_some() { Err(DatasetError::UnlistedItems.into()) } else { Ok(()) }
    }
}
