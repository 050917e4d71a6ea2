//! Formulas, and the evidence that each can be applied to.

use super::error::MetricError;
use crate::base::choice::MoreOptions;
use crate::base::error::Result;
use crate::base::fixed::ratio_or;
use crate::base::side::Side;
use crate::evidence::{
    AllPairs, BCubed, CellHistogram, CellKind, ChanceEntropies, Counts, Distances, Entropies, Gain, Ginis,
    JoinedPairs, Matchings, Moments, PointEvidence, Shuffled, Silhouettes, TableStats, Totals, WeightedSums,
};

/// The settings that formulas read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parameters {
    /// Above 1 favours recall (and completeness).
    pub beta: f64,
    /// The share that identity F asks a cell to exceed.
    pub theta: f64,
    /// Gives information in bits, not nats.
    pub bits: bool,
    #[doc(hidden)]
    pub more: MoreOptions,
}

impl Default for Parameters {
    fn default() -> Self {
        Self { beta: 1.0, theta: 0.5, bits: false, more: MoreOptions::default() }
    }
}

impl Parameters {
    pub(crate) fn check(&self) -> Result<()> {
        if !(0.0..=1e100).contains(&self.beta) {
            return Err(MetricError::Beta(self.beta).into());
        }
        if !(0.5..1.0).contains(&self.theta) {
            return Err(MetricError::Theta(self.theta).into());
        }
        Ok(())
    }
}

/// How a metric is computed, by the type of evidence that it reads. It gives NaN where the metric is undefined.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Formula {
    BCubed(fn(&BCubed, &Parameters) -> f64),
    JoinedPairs(fn(&JoinedPairs, &Parameters) -> f64),
    AllPairs(fn(&AllPairs, &Parameters) -> f64),
    Ginis(fn(&Ginis, &Parameters) -> f64),
    Entropies(fn(&Entropies, &Parameters) -> f64),
    ChanceEntropies(fn(&ChanceEntropies, &Parameters) -> f64),
    /// A sum over the cells, and what turns it into the score.
    Total(Total, fn(f64, &Counts) -> f64),
    /// The pairs that a prediction lists, against those of the truth.
    ListedPairs(fn(&JoinedPairs, &Parameters) -> f64),
    /// The same, among all pairs.
    Blocking(fn(&AllPairs, &Parameters) -> f64),
    Silhouettes(fn(&Silhouettes) -> f64),
    Distances(fn(&Distances<'_>) -> f64),
    Moments(fn(&Moments<'_>) -> f64),
}

/// A sum over the cells of a table. A formula names it, and does not compute it, so that it can be resampled.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Total {
    /// A term for each cell that is not empty.
    Cells(fn(&CellKind, &Parameters) -> f64),
    /// The number of cells that pass a test.
    CellsWhere(fn(&CellKind, &Parameters) -> bool),
    /// The items in the largest cell of their class, or of their cluster.
    InMajority(Side),
    /// The most that a one-to-one matching of clusters to classes can hold.
    Matched(Gain),
}

/// How much a formula needs to know. Among the kinds for labels, each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Needs {
    /// Overlapping clusterings have this much.
    BCubed,
    /// This much can be sliced, and estimated from a sampled truth.
    ClassSums,
    /// This much can be followed through a sweep.
    Totals,
    /// The trivial and the shuffled baselines have this much.
    GroupSizes,
    /// Spark and Dask can send this much without collecting the table.
    CellHistogram,
    WholeTable,
    /// A prediction that is pairs.
    Links,
    /// The same, and every item, even those that match nothing.
    LinksAndItems,
    /// Points, or just the distances between them.
    Distances,
    Coordinates,
}

impl Formula {
    pub fn needs(self) -> Needs {
        match self {
            Self::BCubed(_) => Needs::BCubed,
            Self::JoinedPairs(_) => Needs::ClassSums,
            Self::AllPairs(_) | Self::Ginis(_) | Self::Entropies(_) => Needs::Totals,
            Self::ChanceEntropies(_) => Needs::GroupSizes,
            Self::Total(Total::Matched(_), _) => Needs::WholeTable,
            Self::Total(..) => Needs::CellHistogram,
            Self::ListedPairs(_) => Needs::Links,
            Self::Blocking(_) => Needs::LinksAndItems,
            Self::Silhouettes(_) | Self::Distances(_) => Needs::Distances,
            Self::Moments(_) => Needs::Coordinates,
        }
    }
}

/// Something that formulas can be applied to.
pub(crate) trait Evidence {
    /// The formula's value, or `None` if it needs more than this holds.
    fn apply(&self, formula: Formula, parameters: &Parameters) -> Option<f64>;
}

impl Evidence for BCubed {
    fn apply(&self, formula: Formula, parameters: &Parameters) -> Option<f64> {
        match formula {
            Formula::BCubed(compute) => Some(compute(self, parameters)),
            _ => None,
        }
    }
}

impl Evidence for JoinedPairs {
    fn apply(&self, formula: Formula, parameters: &Parameters) -> Option<f64> {
        match formula {
            Formula::JoinedPairs(compute) => Some(compute(self, parameters)),
            _ => None,
        }
    }
}

impl Evidence for WeightedSums {
    fn apply(&self, formula: Formula, parameters: &Parameters) -> Option<f64> {
        self.pairs.apply(formula, parameters).or_else(|| self.bcubed().apply(formula, parameters))
    }
}

impl Evidence for Totals {
    #[inline]
    fn apply(&self, formula: Formula, parameters: &Parameters) -> Option<f64> {
        match formula {
            Formula::JoinedPairs(compute) => Some(compute(&self.pairs.joined, parameters)),
            Formula::AllPairs(compute) => Some(compute(&self.pairs, parameters)),
            Formula::Ginis(compute) => Some(compute(&self.ginis, parameters)),
            Formula::Entropies(compute) => Some(compute(&self.entropies, parameters)),
            _ => self.bcubed().apply(formula, parameters),
        }
    }
}

impl Evidence for TableStats {
    fn apply(&self, formula: Formula, parameters: &Parameters) -> Option<f64> {
        match formula {
            Formula::ChanceEntropies(compute) => Some(compute(&self.chance_entropies(), parameters)),
            _ => self.totals.apply(formula, parameters),
        }
    }
}

impl Evidence for Shuffled {
    fn apply(&self, formula: Formula, parameters: &Parameters) -> Option<f64> {
        match formula {
            Formula::ChanceEntropies(compute) => Some(compute(&self.chance_entropies(), parameters)),
            _ => self.totals.apply(formula, parameters),
        }
    }
}

impl Evidence for CellHistogram<'_> {
    fn apply(&self, formula: Formula, parameters: &Parameters) -> Option<f64> {
        let Formula::Total(total, finish) = formula else { return self.stats.apply(formula, parameters) };
        let total = match total {
            Total::Cells(term) => self.sum(|cell| term(cell, parameters)),
            Total::CellsWhere(test) => self.sum(|cell| f64::from(test(cell, parameters))),
            Total::InMajority(side) => self.in_majority(side),
            Total::Matched(_) => return None,
        };
        Some(finish(total, &self.counts()))
    }
}

impl Evidence for Matchings<'_> {
    fn apply(&self, formula: Formula, parameters: &Parameters) -> Option<f64> {
        match formula {
            Formula::Total(Total::Matched(gain), finish) => {
                Some(finish(self.best_total(gain), &self.cells.counts()))
            }
            Formula::ListedPairs(compute) => Some(compute(&self.links()?.joined, parameters)),
            Formula::Blocking(compute) => Some(compute(&self.links()?, parameters)),
            _ => self.cells.apply(formula, parameters),
        }
    }
}

impl Evidence for PointEvidence<'_> {
    fn apply(&self, formula: Formula, _: &Parameters) -> Option<f64> {
        match formula {
            Formula::Silhouettes(compute) => Some(compute(self.silhouettes())),
            Formula::Distances(compute) => Some(compute(&self.distances())),
            Formula::Moments(compute) => Some(compute(&self.moments()?)),
            _ => None,
        }
    }
}

/// The harmonic mean in which `second` has `weight` times the weight of `first`.
pub(super) fn harmonic_mean(first: f64, second: f64, weight: f64) -> f64 {
    if first == second {
        return first;
    }
    ratio_or((1.0 + weight) * first * second, weight * first + second, 0.0)
}
