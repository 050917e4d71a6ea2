//! The resamples themselves.

use rand::{RngExt, SeedableRng};
use rand_distr::Distribution;
use rand_pcg::Pcg64Mcg;

use super::by_class::sway;
use super::draws::{Draws, Shift};
use super::phantom::{Phantom, Sizes, Weighing};
use super::terms::{Lens, Reader, Terms};
use super::units::{Units, weight_of};
use crate::base::parallel;
use crate::base::side::Sides;
use crate::evidence::Chances;
use crate::metrics::{Family, Metric};
use crate::tasks::options::{Confidence, Resample};

const RESAMPLES_A_TASK: usize = 125;
/// The mean weight of a phantom class. In simulations, less misses the errors of rare large classes, and more makes
/// intervals too wide where sizes are mild.
const PHANTOM_CLASS: f64 = 0.3;
/// The same where it is right, for one run. A right class is no rare event, and one large class can raise a score.
const PHANTOM_RIGHT_CLASS: f64 = 1.0;
/// The mean weight of a phantom item. With 1, a share of right items gets the interval of Clopper and Pearson, and a
/// verdict on a few differing items is the sign test's.
const PHANTOM_ITEM: f64 = 1.0;

/// What one run's phantoms are drawn from.
pub(super) struct PhantomSource {
    pub sizes: Sides<Sizes>,
    /// The share of a class that is among the items that the sums are over.
    pub share_of_class: f64,
}

/// All that the resamples of some metrics need. Each list has an entry for each run.
pub(super) struct Drawing<'a> {
    pub metrics: &'a [&'static Metric],
    pub unit: Resample,
    pub units: &'a Units,
    pub chances: Chances,
    pub lenses: &'a [Lens<'a>],
    pub readers: Vec<Reader<'a>>,
    pub sources: Vec<PhantomSource>,
}

/// The random numbers behind one resample's phantoms.
struct PhantomDraw {
    /// Of its size.
    quantile: f64,
    /// Of the size of the cluster that an item strays into.
    host_quantile: f64,
    class_weight: f64,
    /// What a right class weighs besides.
    right_weight: f64,
    item_weight: f64,
}

impl Drawing<'_> {
    /// The draws of each metric: of one run's score, or of the second run's minus the first's.
    pub fn draw(&self, confidence: &Confidence) -> Vec<Draws> {
        let observed: Vec<Terms> = self.units.runs.iter().map(|run| run.observed).collect();
        let centres = self.ends(&observed, &vec![Default::default(); observed.len()]);

        // Each resample has its own seed, so none depends on the number of threads.
        let mut random = Pcg64Mcg::seed_from_u64(confidence.seed);
        let seeds: Vec<u64> = (0..confidence.resamples).map(|_| random.random()).collect();
        let resample_each = |scratch: &mut Vec<f64>, seeds: &[u64]| -> Vec<_> {
            seeds.iter().map(|&seed| self.resample(seed, scratch)).collect()
        };
        let tasks = parallel::map_with(seeds.chunks(RESAMPLES_A_TASK), Vec::new, resample_each);

        let mut all = vec![Draws::default(); self.metrics.len()];
        for resample in tasks.iter().flatten() {
            for ((Draws(shifts), ends), [centre, _]) in all.iter_mut().zip(resample).zip(&centres) {
                // Where a metric comes to 0/0, it does not move.
                let [first, second] =
                    ends.map(|end| Some(end - centre).filter(|shift| shift.is_finite()).unwrap_or(0.0));
                shifts.push(Shift { low: first.min(second), high: first.max(second) });
            }
        }
        all
    }

    fn resample(&self, seed: u64, scratch: &mut Vec<f64>) -> Vec<[f64; 2]> {
        let mut random = Pcg64Mcg::seed_from_u64(seed);
        let draw = PhantomDraw {
            quantile: random.random(),
            class_weight: weight_of(PHANTOM_CLASS).sample(&mut random),
            right_weight: weight_of(PHANTOM_RIGHT_CLASS - PHANTOM_CLASS).sample(&mut random),
            item_weight: weight_of(PHANTOM_ITEM).sample(&mut random),
            host_quantile: random.random(),
        };
        let phantoms_of = |run| Weighing::BOTH.map(|weighing| self.phantom(run, weighing, &draw));
        let phantoms: Vec<_> = (0..self.lenses.len()).map(phantoms_of).collect();
        self.ends(&self.units.resample(&mut random, scratch), &phantoms)
    }

    fn phantom(&self, run: usize, weighing: Weighing, draw: &PhantomDraw) -> Phantom {
        let lens = &self.lenses[run];
        let source = &self.sources[run];
        let sizes_by = |weighing| source.sizes.each_ref().map(|sizes| sizes.at(draw.quantile, weighing));
        let sway_of = |sizes: Sides<u64>| sway(lens.table, self.chances.of(sizes.truth));

        let mut phantom = Phantom::default();
        if self.unit == Resample::Classes {
            // The pairs in large clusters are mostly true ones, so they do not make a stranger more likely to join.
            let sizes = Sides { truth: sizes_by(weighing).truth, pred: sizes_by(Weighing::Items).pred };
            let class = Phantom::class(lens, sizes);
            let scale = source.share_of_class * sway_of(sizes);
            phantom.add(&class, draw.class_weight * scale);
            if self.lenses.len() == 1 {
                phantom.right.add(&class.right, draw.right_weight * scale);
            }
        }
        // Two runs may differ in only a few items, and a sample may hold none of a few strays.
        let is_sampled = lens.table.rules.sampled_truth.is_some();
        if self.unit == Resample::Items || self.lenses.len() == 2 || is_sampled {
            let truth = sizes_by(Weighing::Items).truth;
            let sizes = Sides { truth, pred: source.sizes.pred.at(draw.host_quantile, Weighing::Items) };
            phantom.add(&Phantom::item(lens, sizes), draw.item_weight * sway_of(sizes));
        }
        phantom
    }

    /// Each metric with the phantom wrong and with it right. With two runs, it is wrong in one and right in the other.
    fn ends(&self, sums: &[Terms], phantoms: &[[Phantom; 2]]) -> Vec<[f64; 2]> {
        let mut all = Vec::with_capacity(self.metrics.len());
        let mut slot = 0;
        for metric in self.metrics {
            let weighing = if metric.family == Family::Pairs { Weighing::Pairs } else { Weighing::Items };
            let ends_of = |run: usize| {
                let Phantom { wrong, right } = &phantoms[run][weighing as usize];
                [wrong, right]
                    .map(|phantom| self.readers[run].value(metric, slot, &sums[run].plus(phantom, 1.0)))
            };
            let [wrong, right] = ends_of(0);
            all.push(if sums.len() == 1 {
                [wrong, right]
            } else {
                let [second_wrong, second_right] = ends_of(1);
                [second_wrong - right, second_right - wrong]
            });
            slot += usize::from(metric.total().is_some());
        }
        all
    }
}
