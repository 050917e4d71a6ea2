//! What a resample gives random weights to.

use rand_distr::{Distribution, Gamma};
use rand_pcg::Pcg64Mcg;

use super::terms::Terms;

/// More units than this are pooled into this many, which have the same sampling variance.
pub(super) const MOST_UNITS: usize = 1024;

/// One run's sums, and how each unit moves them.
#[derive(Clone)]
pub(super) struct Effects {
    pub observed: Terms,
    /// What each unit adds for each 1 of weight.
    pub of_unit: Vec<Terms>,
}

/// Independent parts of a test set.
pub(super) struct Units {
    /// Each unit's weight in the test set itself, and the distribution of its weight in a resample.
    weights: Vec<(f64, Gamma<f64>)>,
    pub runs: Vec<Effects>,
}

/// The weight of `count` items or classes that each get an exponential one.
pub(super) fn weight_of(count: f64) -> Gamma<f64> {
    Gamma::new(count, 1.0).expect("counts are positive")
}

impl Units {
    pub fn new(counts: impl IntoIterator<Item = f64>, runs: Vec<Effects>) -> Self {
        Self { weights: counts.into_iter().map(|count| (count, weight_of(count))).collect(), runs }
    }

    /// The sums of each run in one resample, which holds as much as the test set does. `drawn` is scratch space.
    pub fn resample(&self, random: &mut Pcg64Mcg, drawn: &mut Vec<f64>) -> Vec<Terms> {
        drawn.clear();
        drawn.extend(self.weights.iter().map(|(_, distribution)| distribution.sample(random)));
        let scale = self.weights.iter().map(|(count, _)| count).sum::<f64>() / drawn.iter().sum::<f64>();
        for (weight, (count, _)) in drawn.iter_mut().zip(&self.weights) {
            *weight = *weight * scale - count;
        }
        let resampled = |run: &Effects| {
            let mut sums = run.observed;
            for (effect, &change) in run.of_unit.iter().zip(drawn.iter()) {
                sums.add(effect, change);
            }
            sums
        };
        self.runs.iter().map(resampled).collect()
    }
}
