//! Estimates from a truth that labels only a sample of the classes, each completely.
//!
//! These are the ratio estimators of Binette et al. 2022 (arXiv:2210.01230), with their second-order
//! correction of bias. The derivatives are taken numerically, so the metrics' own formulas serve.

use super::normal;
use crate::base::error::Result;
use crate::base::note::Note;
use crate::dataset::Sampling;
use crate::evidence::{ClassSums, Classes, TableStats, WeightedSums, singleton_class_cells};
use crate::labels::MISSING;
use crate::metrics::{Metric, Score, Scores};
use crate::table::Contingency;
use crate::tasks::error::TaskError;
use crate::tasks::evaluation::Evaluation;
use crate::tasks::options::Options;

/// A class's sums, divided by its chance of being drawn.
pub(super) fn weigh(sampling: Sampling, class: &WeightedSums) -> WeightedSums {
    if sampling == Sampling::Uniform || class.items == 0.0 {
        *class
    } else {
        class.map(|sum| sum / class.items)
    }
}

/// The weighed sums of the labelled classes.
struct Sample {
    classes: Vec<WeightedSums>,
    mean: WeightedSums,
}

impl Sample {
    fn new(table: &Contingency, sampling: Sampling) -> Result<Self> {
        let mut sums = Classes::new(&[table]).sums(table);
        for cell in singleton_class_cells(table)? {
            sums.extend(std::iter::repeat_n(ClassSums::of(1, table.kind(&cell)), cell.count as usize));
        }
        if sums.len() < 2 {
            return Err(TaskError::TooFewSampledClasses { classes: sums.len() }.into());
        }
        let classes: Vec<WeightedSums> = sums.iter().map(|sums| weigh(sampling, &sums.weighted())).collect();
        let mut mean = WeightedSums::default();
        for class in &classes {
            mean.add(class, 1.0 / classes.len() as f64);
        }
        Ok(Self { classes, mean })
    }

    fn estimate(&self, metric: &'static Metric, options: &Options) -> Score {
        let count = self.classes.len() as f64;
        // The metric of the mean sums, moved a little way towards those of one class.
        let towards = |class: &WeightedSums, step: f64| {
            let mut sums = self.mean.map(|sum| sum * (1.0 - step));
            sums.add(class, step);
            metric.value(&sums, &options.parameters)
        };
        let step = 0.01 / count;
        let plain = metric.value(&self.mean, &options.parameters);
        let mut variance = 0.0;
        let mut bias = 0.0;
        for class in &self.classes {
            let up = towards(class, step) - plain;
            let down = towards(class, -step) - plain;
            variance += ((up - down) / (2.0 * step)).powi(2) / (count * (count - 1.0));
            bias += (up + down) / (2.0 * step * step) / (count * (count - 1.0));
        }
        let value = metric.clamp(plain - bias);
        let error = variance.sqrt();
        let interval = options.confidence.map(|confidence| {
            let margin = normal::half_width(confidence.level) * error;
            (metric.clamp(value - margin), metric.clamp(value + margin))
        });
        Score { metric, value: Some(value), interval, standard_error: Some(error) }
    }
}

pub(in crate::tasks) fn estimate_from_sample(
    table: &Contingency,
    stats: &TableStats,
    sampling: Sampling,
    metrics: &[&'static Metric],
    options: &Options,
) -> Result<Evaluation> {
    let sample = Sample::new(table, sampling)?;
    let scores = Scores(metrics.iter().map(|metric| sample.estimate(metric, options)).collect());

    // The table holds each unlabelled item as a class of its own.
    let unlabelled = table.margins.truth.totals[MISSING as usize];
    let mut groups = stats.groups();
    groups.truth -= unlabelled;
    let mut singletons = stats.singletons();
    singletons.truth -= unlabelled;

    let mut notes = table.notes.clone();
    notes.push(Note::SampledTruth {
        classes: groups.truth,
        by_size: sampling == Sampling::BySize,
        labelled: table.items - unlabelled,
        items: table.items,
    });
    let mut evaluation = Evaluation::new(table.items, groups, singletons, scores, notes);
    evaluation.confidence = options.confidence.map(|confidence| confidence.level);
    Ok(evaluation)
}
