//! The options of a sweep.

use crate::base::choice::MoreOptions;
use crate::base::error::Result;
use crate::dataset::Rules;
use crate::metrics::{Metric, Parameters, Scope, Selection};
use crate::tasks::error::TaskError;

/// What a sweep computes.
#[derive(Clone, Debug)]
pub struct SweepOptions {
    /// Which metrics; those that need matching or AMI are not available.
    pub metrics: Selection,
    /// Beta and the unit of information.
    pub parameters: Parameters,
    /// What becomes of noise and missing labels in the truth. Items left out still carry edges.
    pub rules: Rules,
    /// Keeps only the pairs that are listed in both directions, at the weaker of their two scores.
    pub mutual: bool,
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
            min_precision: 0.99,
            bridges: 10,
            more: MoreOptions::default(),
        }
    }
}

impl SweepOptions {
    /// Refuses options that cannot be used, before any input is read.
    pub fn check(&self) -> Result<()> {
        self.checked_metrics(Scope::Sweep).map(drop)
    }

    pub(super) fn checked_metrics(&self, scope: Scope) -> Result<Vec<&'static Metric>> {
        self.parameters.check()?;
        if !(0.0..=1.0).contains(&self.min_precision) {
            return Err(TaskError::RequiredPrecision(self.min_precision).into());
        }
        self.metrics.resolve(scope)
    }
}
