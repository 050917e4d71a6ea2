//! The few sums over a whole table from which most metrics follow.

use super::class_sums::{BCubed, JoinedPairs};
use super::impurity::Impurity;
use crate::base::fixed::Fixed;
use crate::base::side::Sides;

/// Unordered pairs of items, by which sides put them together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct PairCounts {
    /// Together on both sides.
    pub true_positives: u128,
    /// Together in the prediction, apart in the truth.
    pub false_positives: u128,
    /// Together in the truth, apart in the prediction.
    pub false_negatives: u128,
    /// Apart on both sides.
    pub true_negatives: u128,
}

/// The exact sums of a table.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TableSums {
    pub items: u64,
    /// Each side's groups within the whole.
    pub alone: Sides<Impurity>,
    /// The classes within each cluster, and the clusters within each class.
    pub given_other: Sides<Impurity>,
}

impl TableSums {
    pub fn pair_counts(&self) -> PairCounts {
        let all = u128::from(self.items) * u128::from(self.items.saturating_sub(1)) / 2;
        let false_positives = self.given_other.truth.ordered_pairs / 2;
        let false_negatives = self.given_other.pred.ordered_pairs / 2;
        let apart_in_truth = self.alone.truth.ordered_pairs / 2;
        PairCounts {
            true_positives: all - apart_in_truth - false_negatives,
            false_positives,
            false_negatives,
            true_negatives: apart_in_truth - false_positives,
        }
    }

    pub fn totals(&self) -> Totals {
        let counts = self.pair_counts();
        let joined = JoinedPairs {
            true_positives: counts.true_positives as f64,
            false_positives: counts.false_positives as f64,
            false_negatives: counts.false_negatives as f64,
        };
        let mean = |sum: Fixed| sum.value() / self.items as f64;
        Totals {
            pairs: AllPairs { joined, true_negatives: counts.true_negatives as f64 },
            ginis: Ginis {
                alone: self.alone.map(|sums| mean(sums.gini)),
                given_other: self.given_other.map(|sums| mean(sums.gini)),
            },
            entropies: Entropies {
                alone: self.alone.map(|sums| mean(sums.entropy)),
                given_other: self.given_other.map(|sums| mean(sums.entropy)),
            },
        }
    }
}

/// [`TableSums`] as formulas read them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Totals {
    pub pairs: AllPairs,
    pub ginis: Ginis,
    pub entropies: Entropies,
}

impl Totals {
    /// The chance that two items of one cluster differ in class is the BCubed precision lost, and likewise for recall.
    #[inline]
    pub fn bcubed(&self) -> BCubed {
        BCubed::of_losses(self.ginis.given_other.truth, self.ginis.given_other.pred)
    }
}

/// Every pair of items.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AllPairs {
    pub joined: JoinedPairs,
    /// Apart on both sides.
    pub true_negatives: f64,
}

/// Gini impurities: the chance that two items, drawn with replacement, have different labels on one side.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ginis {
    /// For any two items.
    pub alone: Sides<f64>,
    /// For two that have the same label on the other side.
    pub given_other: Sides<f64>,
}

/// Entropies, in nats.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entropies {
    /// H(T) and H(P).
    pub alone: Sides<f64>,
    /// H(T|P) and H(P|T).
    pub given_other: Sides<f64>,
}

/// Entropies, beside those that shuffled labels would have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ChanceEntropies {
    pub observed: Entropies,
    /// The means of H(T|P) and H(P|T) over all shuffles of the items.
    pub expected_given_other: Sides<f64>,
}
