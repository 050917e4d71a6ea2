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
mod chains;
mod drawing;
mod draws;
mod grouping;
mod ordered;
mod phantom;
mod resampler;
mod terms;
mod units;

pub(super) use by_item::JointCell;
pub(super) use ordered::Part;
pub(super) use resampler::{Resampler, Scored, suited_unit};

use super::evaluation::Evaluation;
use crate::base::note::Note;
use crate::metrics::{Better, Scores};

impl Resampler<'_> {
    /// Gives an interval to each score of `evaluation` that can have one.
    pub(super) fn add_intervals(&self, evaluation: &mut Evaluation) {
        self.add_to_scores(&mut evaluation.scores, None);
        evaluation.notes.extend(self.notes(&evaluation.scores));
        evaluation.confidence = Some(self.level());
        evaluation.resampled = Some(self.unit());
    }

    /// Which of `scores` get no interval, or another kind than the rest.
    pub(super) fn notes(&self, scores: &Scores) -> Vec<Note> {
        let (with, without): (Vec<_>, Vec<_>) =
            scores.iter().map(|score| score.metric).partition(|metric| metric.has_interval());
        // A metric that only describes a clustering needs no excuse, unless there is no other.
        let lacking = without.iter().filter(|metric| metric.better != Better::Neither || with.is_empty());
        let metrics: Vec<&str> = lacking.map(|metric| metric.id).collect();
        let mut notes = Vec::from_iter((!metrics.is_empty()).then_some(Note::NoInterval { metrics }));
        let by_classes = with.iter().filter(|metric| self.unit_of(metric) != self.unit());
        notes.extend(by_classes.map(|metric| Note::ClassesResampled { metric: metric.id }));
        notes
    }
}
