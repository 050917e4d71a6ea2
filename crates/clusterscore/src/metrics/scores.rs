//! The values of some metrics.

use std::ops::Index;

use serde::{Serialize, Serializer};

use super::formula::{Evidence, Parameters};
use super::metric::Metric;
use crate::base::note::Note;
use crate::base::serial::{MapOf, Real};

/// One metric's result.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// The metric.
    pub metric: &'static Metric,
    /// Its value; `None` if it is undefined, with the reason in the notes.
    pub value: Option<f64>,
    /// The low and the high end of the confidence interval, if one was asked for and the metric has one.
    pub interval: Option<(f64, f64)>,
    /// The standard error, if the value is estimated from a sample.
    pub standard_error: Option<f64>,
}

impl Score {
    /// A value alone. NaN stands for undefined.
    #[doc(hidden)]
    pub fn new(metric: &'static Metric, value: f64) -> Self {
        Self {
            metric,
            value: Some(value).filter(|value| !value.is_nan()),
            interval: None,
            standard_error: None,
        }
    }
}

/// Results by metric id. `scores["ari"]` is the value, and panics if there is none.
///
/// It serialises as a map from id to value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scores(pub Vec<Score>);

impl Scores {
    pub(crate) fn new(
        metrics: &[&'static Metric],
        evidence: &impl Evidence,
        parameters: &Parameters,
    ) -> Self {
        Self(
            metrics
                .iter()
                .map(|metric| {
                    Score::new(metric.under_beta(parameters.beta), metric.value(evidence, parameters))
                })
                .collect(),
        )
    }

    /// No value for any of `metrics`.
    pub(crate) fn undefined(metrics: &[&'static Metric]) -> Self {
        Self(metrics.iter().map(|metric| Score::new(metric, f64::NAN)).collect())
    }

    /// The whole result of a metric, if it was computed.
    pub fn score(&self, id: &str) -> Option<&Score> {
        self.iter().find(|score| score.metric.id == id)
    }

    /// The value of a metric, if it was computed and is defined.
    pub fn get(&self, id: &str) -> Option<f64> {
        self.score(id)?.value
    }

    /// The results, in the order asked for.
    pub fn iter(&self) -> std::slice::Iter<'_, Score> {
        self.0.iter()
    }

    pub(crate) fn iter_mut(&mut self) -> std::slice::IterMut<'_, Score> {
        self.0.iter_mut()
    }

    pub(crate) fn note_undefined(&self, notes: &mut Vec<Note>) {
        for score in self.iter().filter(|score| score.value.is_none()) {
            notes.push(Note::Undefined { metric: score.metric.id, reason: score.metric.undefined });
        }
    }

    /// The intervals that there are, by metric id.
    pub(crate) fn intervals(&self) -> impl Serialize {
        let entry =
            |score: &Score| score.interval.map(|(low, high)| (score.metric.id, [Real(low), Real(high)]));
        MapOf(self.iter().filter_map(entry))
    }

    /// The standard errors that there are, by metric id.
    pub(crate) fn standard_errors(&self) -> impl Serialize {
        MapOf(self.iter().filter_map(|score| Some((score.metric.id, Real(score.standard_error?)))))
    }
}

impl Index<&str> for Scores {
    type Output = f64;

    fn index(&self, id: &str) -> &f64 {
        let value = self.score(id).and_then(|score| score.value.as_ref());
        value.unwrap_or_else(|| panic!("{id} was not computed, or is undefined"))
    }
}

impl Serialize for Scores {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.iter().map(|score| (score.metric.id, score.value.map(Real))))
    }
}
