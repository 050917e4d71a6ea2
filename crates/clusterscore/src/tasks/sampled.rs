//! Estimates from a truth that labels only a sample of the classes, each completely.
//!
//! These are the ratio estimators of Binette et al. 2022 (arXiv:2210.01230), with their second-order correction of
//! bias. Each class weighs the inverse of its chance of being drawn. The derivatives are taken numerically, so the
//! metrics' own formulas serve.

use super::error::TaskError;
use crate::base::error::Result;
use crate::evidence::{ClassSums, Classes, WeightedSums, singleton_class_cells};
use crate::metrics::{Metric, Parameters, Score, Scores};
use crate::table::Contingency;

/// A labelled class.
struct Drawn {
    /// Its sums, divided by its chance.
    sums: WeightedSums,
    chance: f64,
}

struct Sample {
    classes: Vec<Drawn>,
    mean: WeightedSums,
}

impl Sample {
    fn new(table: &Contingency, chance_of_code: impl Fn(u32) -> f64) -> Result<Self> {
        let drawn = |code: u32, sums: &ClassSums| {
            let chance = chance_of_code(code);
            Drawn { sums: sums.weighted().map(|sum| sum / chance), chance }
        };
        let named = Classes::new(&[table]);
        let mut classes: Vec<Drawn> =
            named.codes.iter().zip(&named.sums(table)).map(|(&code, sums)| drawn(code, sums)).collect();
        for cell in singleton_class_cells(table)? {
            let sums = ClassSums::of(1, table.kind(&cell));
            classes.extend((0..cell.count).map(|_| drawn(cell.class, &sums)));
        }
        if classes.len() < 2 {
            return Err(TaskError::TooFewSampledClasses { classes: classes.len() }.into());
        }
        let mut mean = WeightedSums::default();
        for class in &classes {
            mean.add(&class.sums, 1.0 / classes.len() as f64);
        }
        Ok(Self { classes, mean })
    }

    fn estimate(&self, metric: &'static Metric, parameters: &Parameters) -> Score {
        let count = self.classes.len() as f64;
        // The metric of the mean sums, moved a little way towards those of one class.
        let towards = |class: &Drawn, step: f64| {
            let mut sums = self.mean.map(|sum| sum * (1.0 - step));
            sums.add(&class.sums, step);
            metric.value(&sums, parameters)
        };
        let step = 0.01 / count;
        let plain = metric.value(&self.mean, parameters);
        let mut variance = 0.0;
        let mut bias = 0.0;
        for class in &self.classes {
            let up = towards(class, step) - plain;
            let down = towards(class, -step) - plain;
            // A class that every sample would hold adds no uncertainty.
            let weight = (1.0 - class.chance) / (count * (count - 1.0));
            variance += weight * ((up - down) / (2.0 * step)).powi(2);
            bias += weight * (up + down) / (2.0 * step * step);
        }
        Score { standard_error: Some(variance.sqrt()), ..Score::new(metric, metric.clamp(plain - bias)) }
    }
}

/// `chance_of_code` gives the chance that each class had of being drawn.
pub(super) fn estimate(
    table: &Contingency,
    chance_of_code: impl Fn(u32) -> f64,
    metrics: &[&'static Metric],
    parameters: &Parameters,
) -> Result<Scores> {
    let sample = Sample::new(table, chance_of_code)?;
    Ok(Scores(metrics.iter().map(|metric| sample.estimate(metric, parameters)).collect()))
}
