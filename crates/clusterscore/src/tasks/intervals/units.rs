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
    /// The first so many units share the test set among them. The others only scale some errors.
    sharing: usize,
    pub runs: Vec<Effects>,
}

/// The weight of `count` items or classes that each get an exponential one.
pub(super) fn weight_of(count: f64) -> Gamma<f64> {
    Gamma::new(count, 1.0).expect("counts are positive")
}

impl Units {
    pub fn new(counts: impl IntoIterator<Item = f64>, runs: Vec<Effects>) -> Self {
        let weights: Vec<_> = counts.into_iter().map(|count| (count, weight_of(count))).collect();
        Self { sharing: weights.len(), weights, runs }
    }

    /// Adds a unit that holds no items, with its effect in each run.
    pub fn add_free(&mut self, count: f64, effects: impl Iterator<Item = Terms>) {
        self.weights.push((count, weight_of(count)));
        for (run, effect) in self.runs.iter_mut().zip(effects) {
            run.of_unit.push(effect);
        }
    }

    /// The sums of each run in one resample, which holds as much as the test set does. `drawn` is scratch space.
    pub fn resample(&self, random: &mut Pcg64Mcg, drawn: &mut Vec<f64>) -> Vec<Terms> {
        drawn.clear();
        drawn.extend(self.weights.iter().map(|(_, distribution)| distribution.sample(random)));
        let observed: f64 = self.weights[..self.sharing].iter().map(|(count, _)| count).sum();
        let scale = observed / drawn[..self.sharing].iter().sum::<f64>();
        for (unit, (weight, (count, _))) in drawn.iter_mut().zip(&self.weights).enumerate() {
            *weight = if unit < self.sharing { *weight * scale - count } else { *weight - count };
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
