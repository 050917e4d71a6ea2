//! The few sums that every formula reads.
//!
//! Scoring, the bootstrap, what-if scores, the sweep and diarization differ only in how they obtain these.

use std::ops::{AddAssign, SubAssign};

use crate::base::fixed::Fixed;

/// How mixed the parts of some groups are, summed over the items, by three measures.
///
/// Summed over the cells within their clusters, these are the false pairs, the BCubed precision lost and
/// H(T|P). Summed over the classes within the whole, they are the pairs apart, the Gini impurity and H(T).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Impurity {
    /// Ordered pairs of items in different parts of one group.
    pub ordered_pairs: u128,
    pub gini: Fixed,
    pub entropy: Fixed,
}

impl Impurity {
    /// The share of `part` items in a group of `whole`. Every term is 0 or above 1/2, and none cancels.
    #[inline]
    pub fn of(part: u64, whole: u64) -> Self {
        if part == whole || part == 0 {
            return Self::default();
        }
        let entropy = Fixed::new(part as f64 * ((whole - part) as f64 / part as f64).ln_1p());
        Self { entropy, ..Self::without_entropy(part, part, whole) }
    }

    /// The share of `items` of the `part`, without the costly logarithm.
    #[inline]
    pub fn without_entropy(items: u64, part: u64, whole: u64) -> Self {
        let rest = whole - part;
        let gini =
            if rest == 0 { Fixed::default() } else { Fixed::new(items as f64 * rest as f64 / whole as f64) };
        Self { ordered_pairs: u128::from(items) * u128::from(rest), gini, entropy: Fixed::default() }
    }

    #[inline]
    pub fn times(self, times: u64) -> Self {
        let ordered_pairs = self.ordered_pairs * u128::from(times);
        Self { ordered_pairs, gini: self.gini * times, entropy: self.entropy * times }
    }
}

impl AddAssign for Impurity {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.ordered_pairs = self.ordered_pairs.wrapping_add(other.ordered_pairs);
        self.gini += other.gini;
        self.entropy += other.entropy;
    }
}

impl SubAssign for Impurity {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        self.ordered_pairs = self.ordered_pairs.wrapping_sub(other.ordered_pairs);
        self.gini -= other.gini;
        self.entropy -= other.entropy;
    }
}

/// Unordered pairs of items, by which sides put them together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

/// The exact sums of a table. Arrays hold the truth's value, then the prediction's.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sums {
    pub items: u64,
    /// Each side's groups within the whole.
    pub alone: [Impurity; 2],
    /// Each side's groups within the other side's groups.
    pub given_other: [Impurity; 2],
}

impl Sums {
    pub fn pair_counts(&self) -> PairCounts {
        let all = u128::from(self.items) * u128::from(self.items.saturating_sub(1)) / 2;
        let [false_positives, false_negatives] = self.given_other.map(|side| side.ordered_pairs / 2);
        let apart_in_truth = self.alone[0].ordered_pairs / 2;
        PairCounts {
            true_positives: all - apart_in_truth - false_negatives,
            false_positives,
            false_negatives,
            true_negatives: apart_in_truth - false_positives,
        }
    }

    pub fn statistics(&self) -> Statistics {
        let items = self.items as f64;
        let pairs = self.pair_counts();
        let mean = |sides: &[Impurity; 2], pick: fn(&Impurity) -> Fixed| {
            sides.each_ref().map(|s| pick(s).value() / items)
        };
        Statistics {
            items,
            pairs: Pairs {
                tp: pairs.true_positives as f64,
                fp: pairs.false_positives as f64,
                fn_: pairs.false_negatives as f64,
                tn: pairs.true_negatives as f64,
            },
            gini: mean(&self.alone, |side| side.gini),
            gini_given_other: mean(&self.given_other, |side| side.gini),
            entropy: mean(&self.alone, |side| side.entropy),
            entropy_given_other: mean(&self.given_other, |side| side.entropy),
            ..Statistics::default()
        }
    }
}

/// Pair counts as formulas read them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pairs {
    pub tp: f64,
    pub fp: f64,
    pub fn_: f64,
    pub tn: f64,
}

/// What formulas read. A producer fills in the parts that the chosen metrics' bases name. Arrays hold the
/// truth's value, then the prediction's.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Statistics {
    pub items: f64,
    pub pairs: Pairs,
    pub gini: [f64; 2],
    /// One minus BCubed precision, and one minus BCubed recall.
    pub gini_given_other: [f64; 2],
    pub entropy: [f64; 2],
    pub entropy_given_other: [f64; 2],
    /// The mean of `entropy_given_other` over all shuffles of the items.
    pub expected_entropy_given_other: [f64; 2],
    /// The numbers of classes and clusters.
    pub groups: [f64; 2],
    pub cells: f64,
    /// Cells that hold more than theta of both their class and their cluster.
    pub identities: f64,
    /// Items in the largest cell of their class; of their cluster.
    pub in_majority: [f64; 2],
    pub matched_items: f64,
    /// The largest sum of cell count / class size over a matching.
    pub matched_shares: f64,
    pub shape: crate::metrics::internal::Shape,
}

/// `top / bottom`, or `otherwise` where a convention settles 0/0.
#[inline]
pub(crate) fn ratio_or(top: f64, bottom: f64, otherwise: f64) -> f64 {
    if bottom == 0.0 { otherwise } else { top / bottom }
}

/// The harmonic mean in which `second` has `weight` times the weight of `first`.
pub(crate) fn harmonic_mean(first: f64, second: f64, weight: f64) -> f64 {
    if first == second {
        return first;
    }
    ratio_or((1.0 + weight) * first * second, weight * first + second, 0.0)
}
