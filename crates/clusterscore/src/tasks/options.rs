//! The options of scoring against the truth.

use super::error::TaskError;
use crate::base::choice::MoreOptions;
use crate::base::error::Result;
use crate::choice;
use crate::dataset::Rules;
use crate::metrics::{Metric, Parameters, Scope, Selection};
use crate::table::Contingency;

/// What to compute, and how. End a literal with `..Default::default()`.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Which metrics.
    pub metrics: Selection,
    /// Beta, theta and the unit of information.
    pub parameters: Parameters,
    /// What becomes of noise and missing labels in slices or a [`Tally`](crate::Tally).
    ///
    /// An [`Aligned`](crate::Aligned) dataset or a [`Contingency`](crate::Contingency) table holds the rules that it
    /// was made with, and those apply. Asking for different ones here is an error.
    pub rules: Rules,
    /// Asks for confidence intervals.
    pub confidence: Option<Confidence>,
    #[doc(hidden)]
    pub more: MoreOptions,
}

impl Options {
    /// Refuses options that cannot be used, before any input is read.
    pub fn check(&self) -> Result<()> {
        // The prediction may turn out to be pairs.
        self.metrics_in(Scope::Links, self.rules).map(drop)
    }

    /// The metrics to compute of a table.
    pub(super) fn metrics_of(&self, table: &Contingency) -> Result<Vec<&'static Metric>> {
        self.metrics_in(if table.links.is_some() { Scope::Links } else { Scope::Labels }, table.rules)
    }

    /// The metrics to compute of data that holds `rules`. A sampled truth narrows any `scope`.
    pub(super) fn metrics_in(&self, scope: Scope, rules: Rules) -> Result<Vec<&'static Metric>> {
        self.check_settings(rules)?;
        let metrics =
            self.metrics.resolve(if rules.sampled_truth.is_some() { Scope::SampledTruth } else { scope })?;
        Ok(metrics.into_iter().map(|metric| metric.under_beta(self.parameters.beta)).collect())
    }

    /// Checks all but the choice of metrics, for data that holds `rules`.
    pub(super) fn check_settings(&self, rules: Rules) -> Result<()> {
        // Data keeps the rules that it was prepared with, so options that ask for others cannot be obeyed.
        if self.rules != rules && self.rules != Rules::default() {
            return Err(TaskError::RulesGivenTwice.into());
        }
        self.parameters.check()?;
        check_population(rules)?;
        let Some(confidence) = &self.confidence else { return Ok(()) };
        if confidence.resample == Some(Resample::Items) && rules.sampled_truth.is_some() {
            return Err(TaskError::ResamplingItemsOfSample.into());
        }
        confidence.check()
    }
}

/// Refuses a population that no sample goes with.
pub(super) fn check_population(rules: Rules) -> Result<()> {
    if rules.population.is_some() && rules.sampled_truth.is_none() {
        return Err(TaskError::PopulationWithoutSample.into());
    }
    Ok(())
}

choice! {
    /// What another test set of the same kind would hold, and so what intervals draw again.
    #[non_exhaustive]
    Resample, "unit of resampling" {
        /// Other classes, as with faces or records.
        Classes = "classes",
        /// Other items of the same classes, as with topics or cell types.
        Items = "items",
    }
}

/// How to compute confidence intervals.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Confidence {
    /// The level, such as 0.95.
    pub level: f64,
    /// The number of resamples.
    pub resamples: usize,
    /// The same seed gives the same interval.
    pub seed: u64,
    /// What is resampled. By default that is the items of a few large classes, and otherwise the classes.
    pub resample: Option<Resample>,
    #[doc(hidden)]
    pub more: MoreOptions,
}

impl Default for Confidence {
    fn default() -> Self {
        Self { level: 0.95, resamples: 1000, seed: 0, resample: None, more: MoreOptions::default() }
    }
}

impl Confidence {
    fn check(&self) -> Result<()> {
        let is_share = self.level > 0.0 && self.level < 1.0;
        if !is_share {
            return Err(TaskError::ConfidenceLevel(self.level).into());
        }
        if !(20..=1_000_000).contains(&self.resamples) {
            return Err(TaskError::Resamples(self.resamples).into());
        }
        Ok(())
    }
}
