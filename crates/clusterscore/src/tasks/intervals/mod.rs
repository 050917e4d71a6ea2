//! How sure a score is.
//!
//! Every label metric is a function of a few sums over the items, which [`terms`] defines. So a table is cut into
//! independent units, either [`by_class`] or [`by_item`], and each unit's effect on those sums is found once. A
//! resample then gives each unit a random weight, as in the Bayesian bootstrap (Rubin 1981). No item is ever
//! duplicated, which would shift the metrics that count pairs or adjust for chance.
//!
//! No resample can hold a kind of error that the test set happens to lack. A [`phantom`] stands for those.

mod by_class;
mod by_item;
mod drawing;
mod draws;
mod grouping;
mod ordered;
mod phantom;
mod resampler;
mod terms;
mod units;

pub(super) use by_item::JointCell;
pub(super) use resampler::{Resampler, Scored, suited_unit};

use super::evaluation::Evaluation;
use crate::base::note::Note;
use crate::metrics::{Better, Scores};

impl Resampler<'_> {
    /// Gives an interval to each score of `evaluation` that can have one.
    pub(super) fn add_intervals(&self, evaluation: &mut Evaluation) {
        self.add_to_scores(&mut evaluation.scores, None);
        evaluation.notes.extend(note_on_metrics_without_interval(&evaluation.scores));
        evaluation.confidence = Some(self.level());
        evaluation.resampled = Some(self.unit());
    }
}

/// A metric that only describes a clustering needs no excuse, unless there is no other.
pub(super) fn note_on_metrics_without_interval(scores: &Scores) -> Option<Note> {
    let any_has_one = scores.iter().any(|score| score.metric.has_interval());
    let lacking = scores.iter().map(|score| score.metric).filter(|metric| !metric.has_interval());
    let metrics: Vec<&str> = lacking
        .filter(|metric| metric.better != Better::Neither || !any_has_one)
        .map(|metric| metric.id)
        .collect();
    (!metrics.is_empty()).then_some(Note::NoInterval { metrics })
}
