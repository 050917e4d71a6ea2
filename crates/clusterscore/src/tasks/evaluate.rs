//! Scoring against the truth.

use std::hash::Hash;

use super::error::TaskError;
use super::evaluation::{Evaluation, Run};
use super::intervals::{Resampler, Scored, suited_unit};
use super::options::Options;
use super::sampled;
use crate::base::error::Result;
use crate::base::note::Note;
use crate::base::side::Sides;
use crate::base::{job, parallel};
use crate::dataset::{Aligned, Noise, Rules, Sampling};
use crate::evidence::{Covers, Matchings, SizeCount, TableStats};
use crate::labels::NOISE;
use crate::metrics::{Metric, Needs, Parameters, Scope, Score, Scores, Selection};
use crate::table::{Contingency, Tally};

/// The default metrics of `pred` against `truth`: two slices of any hashable labels, in the same order.
///
/// Among integers, -1 means "in no cluster". In an `Option` of an integer or a string, `None` is a missing label.
/// Both hold behind a reference too. Every value of any other type is an ordinary label; to give such a type noise
/// or missing labels, implement [`ToLabel`](crate::ToLabel) and use [`Tally::new`].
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
}

impl Tally {
    /// Applies the rules in `options`, and scores the table.
    pub fn evaluate(self, options: &Options) -> Result<Evaluation> {
        self.into_table(options.rules)?.evaluate(options)
    }
}

impl Contingency {
    /// Scores the table, under the rules that it was made with.
    pub fn evaluate(&self, options: &Options) -> Result<Evaluation> {
        let stats = TableStats::of_table(self);
        let mut evaluation = self.evaluate_plainly(&stats, options)?;
        if let Some(resampler) = self.resampler(&stats, options)? {
            resampler.add_intervals(&mut evaluation);
        }
        Ok(evaluation)
    }

    /// The scores without intervals. `stats` are the table's own.
    pub(super) fn evaluate_plainly(&self, stats: &TableStats, options: &Options) -> Result<Evaluation> {
        let metrics = options.metrics_of(self)?;
        let parameters = &options.parameters;
        let chances = self.chances(stats)?;
        let chance_of_code = |code| chances.of(self.margins.truth.size(code));
        let mut evaluation = match self.rules.sampled_truth {
            Some(sampling) => {
                let scores = sampled::estimate(self, chance_of_code, &metrics, parameters)?;
                self.evaluation_of_sample(stats, sampling, scores)
            }
            None => {
                let scores = score_table(&metrics, &Matchings::new(self, stats), parameters);
                Evaluation::of_table(stats, scores, self.notes.clone())
            }
        };

        let clusters = &self.margins.pred;
        if clusters.rule.drops(NOISE) {
            evaluation.noise = clusters.rule.noise_items();
        } else if clusters.is_implicit_singleton(NOISE) && clusters.totals[NOISE as usize] > 0 {
            let clustered = self.score_clustered(chance_of_code, &metrics, parameters);
            evaluation.set_scored_noise(clusters.totals[NOISE as usize], clustered);
        }
        Ok(evaluation)
    }

    /// The scores of the items that are not noise. They are undefined if too few are left.
    fn score_clustered(
        &self,
        chance_of_code: impl Fn(u32) -> f64,
        metrics: &[&'static Metric],
        parameters: &Parameters,
    ) -> Scores {
        let cells = self.cells.iter().copied().filter(|cell| cell.cluster != NOISE);
        let clustered = self.with_only(cells.collect());
        if clustered.items == 0 {
            return Scores::undefined(metrics);
        }
        if self.rules.sampled_truth.is_some() {
            let estimate = sampled::estimate(&clustered, chance_of_code, metrics, parameters);
            return estimate.unwrap_or_else(|_| Scores::undefined(metrics));
        }
        let stats = TableStats::of_table(&clustered);
        score_table(metrics, &Matchings::new(&clustered, &stats), parameters)
    }

    fn evaluation_of_sample(&self, stats: &TableStats, sampling: Sampling, scores: Scores) -> Evaluation {
        let unlabelled = self.unsampled_items();
        let mut groups = stats.groups();
        groups.truth -= unlabelled;
        let mut singletons = stats.singletons();
        singletons.truth -= unlabelled;
        let mut notes = self.notes.clone();
        notes.push(Note::SampledTruth {
            classes: groups.truth,
            by_size: sampling == Sampling::BySize,
            labelled: self.items - unlabelled,
            items: self.items,
            population: self.rules.population,
        });
        Evaluation::new(self.items, groups, singletons, scores, notes)
    }

    /// `None` unless `options` ask for intervals.
    pub(super) fn resampler<'a>(
        &'a self,
        stats: &'a TableStats,
        options: &'a Options,
    ) -> Result<Option<Resampler<'a>>> {
        let Some(confidence) = options.confidence else { return Ok(None) };
        let unit = confidence.resample.unwrap_or_else(|| suited_unit(self));
        Resampler::new(&[Scored { table: self, stats }], unit, confidence, &options.parameters).map(Some)
    }
}

/// Finding a matching takes one thread a long time, so the metrics that need one are computed side by side.
fn score_table(metrics: &[&'static Metric], table: &Matchings<'_>, parameters: &Parameters) -> Scores {
    let is_slow = |metric: &Metric| metric.needs() == Needs::WholeTable;
    let slow: Vec<_> = metrics.iter().filter(|metric| is_slow(metric)).collect();
    if slow.len() < 2 {
        return Scores::new(metrics, table, parameters);
    }
    let mut slow_values = parallel::map(slow, |metric| metric.value(table, parameters)).into_iter();
    let score = |&metric: &&'static Metric| {
        let known = if is_slow(metric) { slow_values.next() } else { None };
        Score::new(metric, known.unwrap_or_else(|| metric.value(table, parameters)))
    };
    Scores(metrics.iter().map(score).collect())
}

impl Aligned {
    /// Scores prediction `index`, under the rules that the clusterings were aligned with. Overlapping
    /// clusterings get extended BCubed.
    pub fn evaluate(&self, index: usize, options: &Options) -> Result<Evaluation> {
        if let Some(judged) = self.truth.judgements().or(self.preds[index].judgements()) {
            self.evaluate_judged(index, judged, options)
        } else if self.truth.overlaps() || self.preds[index].overlaps() {
            self.evaluate_overlapping(index, options)
        } else if self.lists_all_items {
            self.table(index)?.evaluate(options)
        } else {
            self.evaluate_pairs(index, options)
        }
    }

    /// Gives the metrics that no number of unlisted singletons would change.
    fn evaluate_pairs(&self, index: usize, options: &Options) -> Result<Evaluation> {
        let metrics = Selection::Only(options.metrics.resolve(Scope::Pairs)?);
        let mut evaluation =
            self.table_of_listed(index)?.evaluate(&Options { metrics, ..options.clone() })?;
        evaluation.notes.push(Note::OnlyPairs);
        Ok(evaluation)
    }

    fn evaluate_overlapping(&self, index: usize, options: &Options) -> Result<Evaluation> {
        options.check_settings(self.rules)?;
        if options.confidence.is_some() || self.rules.sampled_truth.is_some() {
            return Err(TaskError::IntervalOfOverlap.into());
        }
        let metrics = options.metrics.resolve(Scope::Overlapping)?;
        let truth = self.truth.memberships()?;
        let pred = self.preds[index].memberships()?;
        let memberships = Sides { truth: &*truth, pred: &*pred };
        let mut notes = self.notes.clone();
        let covers = Covers::new(memberships, self.items(), self.rules, &mut notes)?;
        notes.push(Note::Overlapping);
        let score = |covers: &Covers| Scores::new(&metrics, &covers.bcubed(), &options.parameters);
        let mut evaluation =
            Evaluation::new(covers.items(), covers.groups(), covers.singletons(), score(&covers), notes);
        evaluation.noise = covers.noise;
        if covers.noise > 0 && self.rules.noise != Noise::Drop {
            // This fails only if every item is noise.
            let rules = Rules { noise: Noise::Drop, ..self.rules };
            let clustered = Covers::new(memberships, self.items(), rules, &mut Vec::new()).ok();
            let noise = covers.items() - clustered.as_ref().map_or(0, Covers::items);
            evaluation.set_scored_noise(
                noise,
                clustered.as_ref().map_or_else(|| Scores::undefined(&metrics), score),
            );
        }
        Ok(evaluation)
    }
}

/// Predictions that a reader has prepared for scoring.
pub enum Predictions {
    /// Each one's name and its counts against the truth, where the rows were streamed.
    Counted(Vec<(String, Tally)>),
    /// The clusterings themselves, where they had to be joined.
    Joined(Box<Aligned>),
}

impl Predictions {
    /// Scores each one.
    pub fn evaluate(self, options: &Options) -> Result<Vec<Run>> {
        job::begin("Scoring", 0);
        match self {
            Self::Counted(tallies) => tallies
                .into_iter()
                .map(|(name, tally)| Ok(Run::new(name, tally.evaluate(options)?)))
                .collect(),
            Self::Joined(aligned) => (0..aligned.predictions())
                .map(|index| Ok(Run::new(aligned.name(index), aligned.evaluate(index, options)?)))
                .collect(),
        }
    }
}

impl Evaluation {
    /// The scores of a whole table, with notes on how to read them.
    pub(super) fn of_table(stats: &TableStats, scores: Scores, mut notes: Vec<Note>) -> Self {
        /// Below this many items, chance explains almost any result.
        const FEWEST_FOR_NOTES: u64 = 50;
        if stats.items() >= FEWEST_FOR_NOTES {
            notes.extend(dominant_class(stats));
            if is_no_better_than_chance(stats) {
                notes.push(Note::NoBetterThanChance);
            }
        }
        Self::new(stats.items(), stats.groups(), stats.singletons(), scores, notes)
    }
}

/// A class that holds many of the true pairs, and far more than its share of the items.
fn dominant_class(stats: &TableStats) -> Option<Note> {
    let &SizeCount { size, groups: 1 } = stats.sizes.truth.last()? else { return None };
    let pairs = stats.totals.pairs.joined;
    let own_pairs = size as f64 * (size - 1) as f64 / 2.0;
    let share = own_pairs / (pairs.true_positives + pairs.false_negatives);
    let share_of_items = size as f64 / stats.items() as f64;
    (share > 0.3 && share > 2.5 * share_of_items).then_some(Note::DominantClass { size, share })
}

/// Rows that are paired wrongly look like this.
fn is_no_better_than_chance(stats: &TableStats) -> bool {
    let chance = stats.shuffled_pairs();
    let expected = chance.joined.true_positives;
    // The most right pairs that any clustering with these sizes could have above chance.
    let room = chance.joined.false_positives.min(chance.joined.false_negatives);
    if room < 20.0 || chance.true_negatives == 0.0 {
        return false;
    }
    let tolerance = (3.0 * expected.sqrt()).clamp(0.005 * room, 0.1 * room);
    stats.totals.pairs.joined.true_positives - expected < tolerance
}
