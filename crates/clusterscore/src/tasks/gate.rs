//! Checks that a pipeline can stop on.

use super::compare::{Comparison, Difference};
use super::error::TaskError;
use crate::base::error::Result;
use crate::base::words::percent;
use crate::metrics::{Better, Metric, Scores, Selection};

/// A value that a metric must not be worse than.
///
/// ```
/// let scores = clusterscore::evaluate(&[0, 0, 1, 1], &[0, 0, 0, 1])?;
/// assert!(clusterscore::Limit::at_least("pairwise_f", 0.4)?.failure(&scores).is_none());
/// assert!(clusterscore::Limit::at_least("pairwise_f", 0.5)?.failure(&scores).is_some());
/// # Ok::<(), clusterscore::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    metric: &'static Metric,
    /// Which side of the value passes.
    passes: Better,
    value: f64,
}

impl Limit {
    /// A floor for the metric with this id.
    pub fn at_least(id: &str, value: f64) -> Result<Self> {
        Self::new(id, Better::Higher, value)
    }

    /// A ceiling for the metric with this id.
    pub fn at_most(id: &str, value: f64) -> Result<Self> {
        Self::new(id, Better::Lower, value)
    }

    /// Some `floors` and then some `ceilings`, each of which is a metric's id and a value.
    pub fn all(floors: &[(String, f64)], ceilings: &[(String, f64)]) -> Result<Vec<Self>> {
        let floors = floors.iter().map(|(id, value)| Self::at_least(id, *value));
        let ceilings = ceilings.iter().map(|(id, value)| Self::at_most(id, *value));
        floors.chain(ceilings).collect()
    }

    fn new(id: &str, passes: Better, value: f64) -> Result<Self> {
        let metric = Metric::find(id)?;
        if ![passes, Better::Neither].contains(&metric.better) {
            return Err(TaskError::LimitOnWrongSide { id: metric.id, better: metric.better }.into());
        }
        let (least, greatest) = metric.range;
        if !(least..=greatest).contains(&value) {
            return Err(TaskError::LimitOutOfRange { id: metric.id, value, least, greatest }.into());
        }
        Ok(Self { metric, passes, value })
    }

    /// The metric that it limits.
    pub fn metric(&self) -> &'static Metric {
        self.metric
    }

    /// Why `scores` fail, if they do. A value that is undefined or was not computed fails.
    pub fn failure(&self, scores: &Scores) -> Option<String> {
        let Self { metric: Metric { id, .. }, passes, value: limit } = *self;
        match (scores.get(id), passes) {
            (None, _) => Some(format!("{id} is undefined.")),
            (Some(value), Better::Higher) if value < limit => {
                Some(format!("{id} is {value}, which is under {limit}."))
            }
            (Some(value), Better::Lower) if value > limit => {
                Some(format!("{id} is {value}, which is over {limit}."))
            }
            _ => None,
        }
    }
}

impl Comparison {
    /// Refuses a margin that [`regressions`](Self::regressions) cannot use, before any input is read.
    pub fn check_margin(margin: f64, metrics: &Selection) -> Result<()> {
        // No share can lose more than 1, so a larger margin was meant in percent.
        let most = if metrics.metrics().iter().all(|metric| metric.is_share()) { 1.0 } else { f64::INFINITY };
        if (0.0..most).contains(&margin) { Ok(()) } else { Err(TaskError::Margin(margin).into()) }
    }

    /// A sentence for each deciding metric by which B is clearly worse than A by more than `margin`, or which is
    /// undefined.
    pub fn regressions(&self, margin: f64) -> Vec<String> {
        let regression = |difference: &Difference| {
            let metric = difference.metric;
            let Some((low, high)) = difference.interval else {
                return Some(format!("{} is undefined.", metric.id));
            };
            let least_loss = if metric.better == Better::Lower { low } else { -high };
            let beyond =
                if margin > 0.0 { format!(", beyond the margin of {margin}") } else { String::new() };
            (least_loss > margin).then(|| {
                format!(
                    "{} is worse than {} in {} by at least {least_loss:.4}{beyond}, with {}% confidence.",
                    self.b.name,
                    self.a.name,
                    metric.id,
                    percent(self.confidence)
                )
            })
        };
        self.deciding.iter().filter_map(regression).collect()
    }
}
