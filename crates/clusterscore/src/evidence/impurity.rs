//! Three measures of how mixed some groups are, as exact sums.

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
