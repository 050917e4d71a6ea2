//! The options of a sweep.

use crate::base::choice::MoreOptions;
use crate::base::error::Result;
use crate::dataset::Rules;
use crate::metrics::{Metric, Parameters, Scope, Selection};
use crate::tasks::error::TaskError;
use crate::tasks::options::check_population;

/// What a sweep computes.
#[derive(Clone, Debug)]
pub struct SweepOptions {
    /// Which metrics; those that need matching or AMI are not available.
    pub metrics: Selection,
    /// Beta and the unit of information.
    pub parameters: Parameters,
    /// What becomes of noise and missing labels in the truth, and whether it is a sample.
    /// Items left out still carry edges.
    pub rules: Rules,
    /// Keeps only the pairs that are listed in both directions, at the weaker of their two scores.
    pub mutual: bool,
    /// The edges stand for the merges of a tree. They join clusters and not items, so there are no bridges and no ceiling.
    pub is_tree: bool,
    /// The precision at which to report the best recall.
    pub min_precision: f64,
    /// How many bridges to list.
    pub bridges: usize,
    #[doc(hidden)]
    pub more: MoreOptions,
}

impl Default for SweepOptions {
    fn default() -> Self {
        Self {
            metrics: Selection::Default,
            parameters: Parameters::default(),
            rules: Rules::default(),
            mutual: false,
            is_tree: false,
            min_precision: 0.99,
            bridges: 10,
            more: MoreOptions::default(),
        }
    }
}

impl SweepOptions {
    /// Refuses options that cannot be used, before any input is read.
    pub fn check(&self) -> Result<()> {
        self.checked_metrics(self.scope_of_labels()).map(drop)
    }

    pub(super) fn scope_of_labels(&self) -> Scope {
        if self.rules.sampled_truth.is_some() { Scope::SampledTruth } else { Scope::Sweep }
    }

    pub(super) fn checked_metrics(&self, scope: Scope) -> Result<Vec<&'static Metric>> {
        self.parameters.check()?;
        if !(0.0..=1.0).contains(&self.min_precision) {
            return Err(TaskError::RequiredPrecision(self.min_precision).into());
        }
        check_population(self.rules)?;
        let metrics = self.metrics.resolve(scope)?;
        Ok(metrics.into_iter().map(|metric| metric.under_beta(self.parameters.beta)).collect())
    }
}
