//! The part of the pairwise and BCubed sums that belongs to some of the items.

use std::ops::AddAssign;

use super::impurity::Impurity;
use super::sizes::CellKind;

/// BCubed precision and recall.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BCubed {
    pub precision: f64,
    pub recall: f64,
}

impl BCubed {
    /// From the mean over the items of one minus each. Sums of those are exactly 0 for a perfect clustering.
    #[inline]
    pub fn of_losses(precision_loss: f64, recall_loss: f64) -> Self {
        Self { precision: 1.0 - precision_loss, recall: 1.0 - recall_loss }
    }
}

/// The pairs of items that at least one side puts together.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct JoinedPairs {
    /// Together on both sides.
    pub true_positives: f64,
    /// Together only in the prediction.
    pub false_positives: f64,
    /// Together only in the truth.
    pub false_negatives: f64,
}

/// Exact sums over some items, such as those of one class. Each item is judged against the whole clustering, so
/// the sums of all classes add up to those of the whole table.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ClassSums {
    pub items: u64,
    /// Ordered pairs that are together on both sides.
    pub right_pairs: u128,
    /// The cost of other classes in the items' clusters.
    pub merged: Impurity,
    /// The cost of other clusters in the items' classes.
    pub split: Impurity,
}

impl ClassSums {
    /// The sums of `items` items that lie in cells of this kind.
    #[inline]
    pub fn of(items: u64, kind: CellKind) -> Self {
        Self {
            items,
            right_pairs: u128::from(items) * u128::from(kind.count - 1),
            merged: Impurity::without_entropy(items, kind.count, kind.cluster_size),
            split: Impurity::without_entropy(items, kind.count, kind.class_size),
        }
    }

    /// The same sums, each with weight 1.
    pub fn weighted(&self) -> WeightedSums {
        WeightedSums {
            items: self.items as f64,
            pairs: JoinedPairs {
                true_positives: unordered(self.right_pairs),
                false_positives: unordered(self.merged.ordered_pairs),
                false_negatives: unordered(self.split.ordered_pairs),
            },
            precision_loss: self.merged.gini.value(),
            recall_loss: self.split.gini.value(),
        }
    }

    pub fn is_perfect(&self) -> bool {
        self.merged.ordered_pairs == 0 && self.split.ordered_pairs == 0
    }
}

fn unordered(ordered_pairs: u128) -> f64 {
    // Converting 64 bits is one instruction, and converting 128 is a call.
    #[cold]
    #[inline(never)]
    fn wide(pairs: u128) -> f64 {
        pairs as f64
    }
    i64::try_from(ordered_pairs).map_or_else(|_| wide(ordered_pairs), |pairs| pairs as f64) / 2.0
}

impl AddAssign for ClassSums {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.items += other.items;
        self.right_pairs += other.right_pairs;
        self.merged += other.merged;
        self.split += other.split;
    }
}

/// [`ClassSums`] as floats, so that a class can be given any weight.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WeightedSums {
    pub items: f64,
    pub pairs: JoinedPairs,
    /// The sum over the items of one minus their BCubed precision.
    pub precision_loss: f64,
    /// The same for recall.
    pub recall_loss: f64,
}

impl WeightedSums {
    /// Combines each sum with the same sum of `other`.
    #[inline(always)]
    pub fn combined(&self, other: &Self, combine: impl Fn(f64, f64) -> f64) -> Self {
        Self {
            items: combine(self.items, other.items),
            pairs: JoinedPairs {
                true_positives: combine(self.pairs.true_positives, other.pairs.true_positives),
                false_positives: combine(self.pairs.false_positives, other.pairs.false_positives),
                false_negatives: combine(self.pairs.false_negatives, other.pairs.false_negatives),
            },
            precision_loss: combine(self.precision_loss, other.precision_loss),
            recall_loss: combine(self.recall_loss, other.recall_loss),
        }
    }

    #[inline]
    pub fn map(&self, change: impl Fn(f64) -> f64) -> Self {
        self.combined(self, |sum, _| change(sum))
    }

    #[inline]
    pub fn add(&mut self, term: &Self, weight: f64) {
        *self = self.combined(term, |sum, term| sum + weight * term);
    }

    pub fn bcubed(&self) -> BCubed {
        BCubed::of_losses(self.precision_loss / self.items, self.recall_loss / self.items)
    }
}
