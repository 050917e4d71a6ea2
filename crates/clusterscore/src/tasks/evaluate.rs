//! Scoring: options in, named results out.

use std::hash::Hash;
use std::ops::Index;

use super::explain::baselines as context;
use super::intervals::bootstrap::{self as interval, Confidence};
use super::intervals::sampled;
use crate::dataset::Aligned;
use crate::dataset::Rules;
use crate::evidence::covers::extended_bcubed;
use crate::evidence::table_stats::Profile;
use crate::evidence::totals::Statistics;
use crate::metrics::add_matching_statistics;
use crate::metrics::catalogue::{Basis, Family, Metric, Parameters, Selection};
use crate::table::{Contingency, Tally};
use crate::{Result, ensure};

/// What to compute, and how.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Which metrics.
    pub metrics: Selection,
    /// Beta, theta and the unit of information.
    pub parameters: Parameters,
    /// What becomes of noise and missing labels.
    pub rules: Rules,
    /// Asks for confidence intervals.
    pub confidence: Option<Confidence>,
}

/// One metric's result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    /// The metric.
    pub metric: &'static Metric,
    /// Its value; `None` if it is undefined, with the reason in the notes.
    pub value: Option<f64>,
    /// The confidence interval, if one was asked for and the metric has one.
    pub interval: Option<(f64, f64)>,
    /// The standard error, if the value is estimated from a sample.
    pub standard_error: Option<f64>,
}

/// Results by metric id. `scores["ari"]` is the value, and panics if there is none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scores(pub Vec<Score>);

impl Scores {
    pub(crate) fn new(metrics: &[&'static Metric], statistics: &Statistics, parameters: &Parameters) -> Self {
        let score = |&metric: &&'static Metric| {
            let value = Some(metric.value(statistics, parameters)).filter(|value| !value.is_nan());
            Score { metric, value, interval: None, standard_error: None }
        };
        Self(metrics.iter().map(score).collect())
    }

    /// The whole result of a metric, if it was computed.
    pub fn score(&self, id: &str) -> Option<&Score> {
        self.0.iter().find(|score| score.metric.id == id)
    }

    /// The value of a metric, if it was computed and is defined.
    pub fn get(&self, id: &str) -> Option<f64> {
        self.score(id)?.value
    }

    /// The results, in the order asked for.
    pub fn iter(&self) -> std::slice::Iter<'_, Score> {
        self.0.iter()
    }

    pub(crate) fn note_undefined(&self, notes: &mut Vec<crate::Note>) {
        let undefined = self.iter().filter(|score| score.value.is_none()).map(|score| score.metric);
        notes.extend(
            undefined.map(|metric| crate::Note::Undefined { metric: metric.id, reason: metric.undefined }),
        );
    }
}

impl Index<&str> for Scores {
    type Output = f64;

    fn index(&self, id: &str) -> &f64 {
        let value = self.score(id).and_then(|score| score.value.as_ref());
        value.unwrap_or_else(|| panic!("{id} was not computed, or is undefined"))
    }
}

/// The scores of one clustering against the truth. It derefs to its [`Scores`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Evaluation {
    /// The items scored.
    pub items: u64,
    /// The classes in the truth.
    pub truth_clusters: u64,
    /// The clusters in the prediction.
    pub pred_clusters: u64,
    /// The classes of one item.
    pub truth_singletons: u64,
    /// The clusters of one item.
    pub pred_singletons: u64,
    /// The metrics' values.
    pub scores: Scores,
    /// The level of the intervals, such as 0.95.
    pub confidence: Option<f64>,
    /// What a reader should know about the input and the values.
    pub notes: Vec<crate::Note>,
}

impl std::ops::Deref for Evaluation {
    type Target = Scores;

    fn deref(&self) -> &Scores {
        &self.scores
    }
}

impl Evaluation {
    pub(crate) fn new(
        items: u64,
        groups: [u64; 2],
        singletons: [u64; 2],
        scores: Scores,
        mut notes: Vec<crate::Note>,
    ) -> Self {
        scores.note_undefined(&mut notes);
        let ([truth_clusters, pred_clusters], [truth_singletons, pred_singletons]) = (groups, singletons);
        Self {
            items,
            truth_clusters,
            pred_clusters,
            truth_singletons,
            pred_singletons,
            scores,
            confidence: None,
            notes,
        }
    }
}

/// The default metrics of `pred` against `truth`: two slices of any hashable labels, in the same order.
/// Among integers, -1 means "in no cluster".
///
/// ```
/// let scores = clusterscore::evaluate(&["a", "a", "b", "b", "c", "c"], &[0, 0, 1, 1, 1, 2])?;
/// assert_eq!(scores["ari"], 4.0 / 9.0);
/// assert_eq!(scores.pred_clusters, 3);
/// # Ok::<(), clusterscore::Error>(())
/// ```
pub fn evaluate<T: Hash + Eq, P: Hash + Eq>(truth: &[T], pred: &[P]) -> Result<Evaluation> {
    Options::default().evaluate(truth, pred)
}

impl Options {
    /// As [`evaluate`], with these options.
    ///
    /// ```
    /// let options = clusterscore::Options { metrics: "accuracy,vi".parse()?, ..Default::default() };
    /// assert_eq!(options.evaluate(&[0, 0, 1, 1], &[7, 7, 7, 8])?["accuracy"], 0.75);
    /// # Ok::<(), clusterscore::Error>(())
    /// ```
    pub fn evaluate<T: Hash + Eq, P: Hash + Eq>(&self, truth: &[T], pred: &[P]) -> Result<Evaluation> {
        Contingency::new(truth, pred, self.rules)?.evaluate(self)
    }

    /// Refuses options that cannot be used, before any input is read.
    pub fn check(&self) -> Result<()> {
        self.label_metrics().map(drop)
    }

    pub(crate) fn label_metrics(&self) -> Result<Vec<&'static Metric>> {
        self.parameters.check()?;
        self.confidence.as_ref().map_or(Ok(()), Confidence::check)?;
        if self.rules.sampled_truth.is_some() {
            return self.metrics.resolve(Metric::has_interval, "cannot be estimated from a sampled truth");
        }
        self.metrics.resolve(|metric| metric.family != Family::Internal, "")
    }
}

impl Contingency {
    /// Scores the table. Its rules were fixed when it was made, so those in `options` are not read again.
    pub fn evaluate(&self, options: &Options) -> Result<Evaluation> {
        self.evaluate_profile(&self.profile(), options)
    }

    pub(crate) fn evaluate_profile(&self, profile: &Profile, options: &Options) -> Result<Evaluation> {
        let metrics = options.label_metrics()?;
        if let Some(sampling) = options.rules.sampled_truth {
            return sampled::estimate(self, sampling, &metrics, options);
        }
        let mut statistics = profile.statistics(&metrics);
        add_matching_statistics(self, &metrics, &options.parameters, &mut statistics);
        let mut evaluation =
            profile.evaluation(&metrics, &statistics, &options.parameters, self.notes.clone());
        if let Some(confidence) = &options.confidence {
            interval::add_intervals(self, confidence, &options.parameters, &mut evaluation)?;
        }
        Ok(evaluation)
    }
}

impl Tally {
    /// Applies the rules in `options`, and scores the table.
    pub fn evaluate(self, options: &Options) -> Result<Evaluation> {
        self.into_table(options.rules)?.evaluate(options)
    }
}

impl Profile {
    pub(crate) fn evaluation(
        &self,
        metrics: &[&'static Metric],
        statistics: &Statistics,
        parameters: &Parameters,
        mut notes: Vec<crate::Note>,
    ) -> Evaluation {
        context::add_notes(self, statistics, &mut notes);
        Evaluation::new(
            self.sums.items,
            self.groups(),
            self.singletons(),
            Scores::new(metrics, statistics, parameters),
            notes,
        )
    }
}

impl Aligned {
    /// Scores prediction `index`, under the rules that the clusterings were aligned with. Overlapping
    /// clusterings get extended BCubed.
    pub fn evaluate(&self, index: usize, options: &Options) -> Result<Evaluation> {
        let sides = [&self.truth, &self.preds[index]];
        if sides.iter().all(|side| !side.overlaps()) {
            return self.table(index)?.evaluate(options);
        }
        options.parameters.check()?;
        let why = "needs a partition, and here some items are in several clusters";
        ensure!(
            options.confidence.is_none() && self.rules.sampled_truth.is_none(),
            "an interval or a sampled truth {why}."
        );
        let metrics = options.metrics.resolve(|metric| metric.basis == Basis::BCubed, why)?;
        let memberships = sides.map(|side| side.memberships());
        let overlap = extended_bcubed([&memberships[0], &memberships[1]], self.items.len, self.rules)?;
        let mut notes = [self.notes.clone(), overlap.notes].concat();
        notes.push(crate::Note::Overlapping);
        let scores = Scores::new(&metrics, &overlap.statistics, &options.parameters);
        Ok(Evaluation::new(
            overlap.statistics.items as u64,
            overlap.groups,
            overlap.singletons,
            scores,
            notes,
        ))
    }
}
