//! The chance that each class had of being labelled, where the truth is a sample.

use super::error::EvidenceError;
use super::sizes::SizeCount;
use super::table_stats::TableStats;
use crate::base::error::Result;
use crate::dataset::{Rules, Sampling};
use crate::labels::MISSING;
use crate::table::Contingency;

impl Contingency {
    /// The items outside a sampled truth. The table holds each as a class of its own.
    pub(crate) fn unsampled_items(&self) -> u64 {
        if self.rules.sampled_truth.is_some() { self.margins.truth.totals[MISSING as usize] } else { 0 }
    }

    /// Whether this is the code of a class, and not that of the items outside a sampled truth.
    #[inline]
    pub(crate) fn is_labelled(&self, class: u32) -> bool {
        class != MISSING || self.rules.sampled_truth.is_none()
    }

    /// The sizes of the classes that are labelled. `stats` are the table's own.
    pub(crate) fn labelled_sizes(&self, stats: &TableStats) -> Vec<SizeCount> {
        let mut sizes = stats.sizes.truth.clone();
        sizes[0].groups -= self.unsampled_items();
        sizes.retain(|entry| entry.groups > 0);
        sizes
    }

    pub(crate) fn chances(&self, stats: &TableStats) -> Result<Chances> {
        if self.rules.sampled_truth.is_none() {
            return Ok(Chances::CERTAIN);
        }
        Chances::new(self.rules, &self.labelled_sizes(stats), self.items)
    }
}

/// Dividing a labelled class's sums by its chance makes them stand for the classes that were not drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Chances {
    Equal(f64),
    /// Some random items were picked from the population, and their classes completed.
    BySize {
        picks: f64,
        population: f64,
    },
}

impl Chances {
    /// Every class is labelled.
    pub const CERTAIN: Self = Self::Equal(1.0);

    /// The chances under which the `labelled` classes stand for the whole population, of which `items` are given.
    pub fn new(rules: Rules, labelled: &[SizeCount], items: u64) -> Result<Self> {
        let population = rules.population.unwrap_or(items);
        if population < items {
            return Err(EvidenceError::SmallPopulation { population, items }.into());
        }
        let population = population as f64;
        let stand_for = |chances: Self| -> f64 {
            labelled.iter().map(|&SizeCount { size, groups }| (size * groups) as f64 / chances.of(size)).sum()
        };
        let share = stand_for(Self::CERTAIN) / population;
        if rules.sampled_truth != Some(Sampling::BySize) || share >= 1.0 {
            return Ok(Self::Equal(share));
        }
        // The more picks there were, the fewer items the classes stand for.
        let mut fewest: f64 = 0.5;
        let mut most = 64.0 * population;
        for _ in 0..64 {
            let picks = (fewest * most).sqrt();
            if stand_for(Self::BySize { picks, population }) > population {
                fewest = picks;
            } else {
                most = picks;
            }
        }
        Ok(Self::BySize { picks: most, population })
    }

    /// The chance of a class of `size` items.
    pub fn of(self, size: u64) -> f64 {
        match self {
            Self::Equal(chance) => chance,
            Self::BySize { picks, population } => {
                let share = (size as f64 / population).min(1.0);
                -(picks * (-share).ln_1p()).exp_m1()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One pick finds a class with the chance size / population, so any one class stands for the whole population.
    #[test]
    fn one_class_means_one_pick() {
        let rules = Rules { sampled_truth: Some(Sampling::BySize), ..Rules::default() };
        let chances = Chances::new(rules, &[SizeCount { size: 30, groups: 1 }], 100).unwrap();
        assert!((chances.of(30) - 0.3).abs() < 1e-12);
    }

    /// Two picks find a class of half the items with the chance 3/4.
    #[test]
    fn a_large_class_has_less_than_a_proportional_chance() {
        let chances = Chances::BySize { picks: 2.0, population: 100.0 };
        assert!((chances.of(50) - 0.75).abs() < 1e-15);
        assert_eq!(chances.of(100), 1.0);
    }
}
