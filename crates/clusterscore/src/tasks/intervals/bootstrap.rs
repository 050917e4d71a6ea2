//! Confidence intervals, by resampling groups of classes.
//!
//! Items are not independent, and neither are classes that share a cluster: a wrong merge lowers the
//! precision of both. [`grouping`](super::grouping) finds the classes to draw together.

use std::ops::Range;

use hashbrown::HashMap;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::grouping::group_classes;
use super::normal;
use super::sampled::weigh;
use crate::base::error::Result;
use crate::base::fixed::ratio_or;
use crate::base::note::Note;
use crate::base::parallel;
use crate::evidence::{ClassSums, Classes, WeightedSums, singleton_class_cells};
use crate::metrics::Parameters;
use crate::table::{Cell, Contingency};
use crate::tasks::evaluation::Evaluation;
use crate::tasks::options::Confidence;

/// More groups than this are dealt at random into this many blocks, which have the same sampling variance.
const MOST_BLOCKS: usize = 1024;
/// With fewer classes, intervals come out too narrow.
const FEWEST_CLASSES: usize = 100;
const RESAMPLES_A_TASK: usize = 125;

/// The sums of the same items under each of `N` predictions.
type Runs<const N: usize> = [WeightedSums; N];

fn zero<const N: usize>() -> Runs<N> {
    [WeightedSums::default(); N]
}

fn add<const N: usize>(sums: &mut Runs<N>, terms: &Runs<N>, weight: f64) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        sum.add(term, weight);
    }
}

/// Resampled sums of `N` predictions. Each resample draws the same classes for all of them.
pub(in crate::tasks) struct Bootstrap<const N: usize> {
    blocks: Vec<Runs<N>>,
    total: Runs<N>,
    resamples: Vec<Runs<N>>,
    level: f64,
    classes: usize,
}

impl<const N: usize> Bootstrap<N> {
    /// With more than one table, the truth may have no implicit singletons, except a sample's unlabelled items.
    pub fn new(tables: [&Contingency; N], confidence: &Confidence) -> Result<Self> {
        let (classes, group_of_class) = grouped_classes(tables)?;
        let groups = group_of_class.iter().max().map_or(0, |&last| last as usize + 1);

        let mut random = Pcg64Mcg::seed_from_u64(confidence.seed);
        let mut block_of_group: Vec<usize> = (0..groups).map(|group| group % MOST_BLOCKS).collect();
        block_of_group.shuffle(&mut random);
        let mut blocks = vec![zero(); groups.min(MOST_BLOCKS)];
        for (class, group) in classes.iter().zip(group_of_class) {
            add(&mut blocks[block_of_group[group as usize]], class, 1.0);
        }
        let mut total = zero();
        for block in &blocks {
            add(&mut total, block, 1.0);
        }

        // Each resample has its own seed, so none depends on the number of threads.
        let seeds: Vec<u64> = (0..confidence.resamples).map(|_| random.random()).collect();
        let resample_each =
            |seeds: &[u64]| seeds.iter().map(|&seed| resample(&blocks, seed)).collect::<Vec<_>>();
        let resamples = parallel::map(seeds.chunks(RESAMPLES_A_TASK), resample_each).concat();
        Ok(Self { blocks, total, resamples, level: confidence.level, classes: classes.len() })
    }

    /// The bias-corrected and accelerated interval (Efron 1987) of `value`; `None` with only one class.
    pub fn interval(&self, value: impl Fn(&Runs<N>) -> f64) -> Option<(f64, f64)> {
        let mut values: Vec<f64> =
            self.resamples.iter().map(&value).filter(|value| !value.is_nan()).collect();
        if self.blocks.len() < 2 || values.is_empty() {
            return None;
        }
        values.sort_unstable_by(f64::total_cmp);
        let estimate = value(&self.total);
        let below = values.partition_point(|&other| other < estimate);
        let not_above = values.partition_point(|&other| other <= estimate);
        let bias = normal::quantile((below + not_above + 1) as f64 / (2 * values.len() + 2) as f64);

        let jackknife = self.jackknife(&value);
        let mean = jackknife.iter().sum::<f64>() / jackknife.len() as f64;
        let moment = |power| jackknife.iter().map(|value| (mean - value).powi(power)).sum::<f64>();
        let acceleration = ratio_or(moment(3), 6.0 * moment(2).powf(1.5), 0.0);

        // Where a few large classes hold most of the variance, that variance is itself uncertain. So the width is
        // Student's quantile, to first order, with Satterthwaite's degrees of freedom.
        let inverse_freedom = ratio_or(moment(4), 2.0 * moment(2).powi(2), 0.0);
        let normal_width = normal::half_width(self.level);
        let width = normal_width * (1.0 + (normal_width * normal_width + 1.0) * inverse_freedom / 4.0);

        let end = |z: f64| {
            let share = normal::share_below(bias + (bias + z) / (1.0 - acceleration * (bias + z)).max(1e-3));
            values[((share * values.len() as f64) as usize).min(values.len() - 1)]
        };
        Some(including((end(-width), end(width)), estimate))
    }

    /// `value` with each block left out in turn.
    fn jackknife(&self, value: impl Fn(&Runs<N>) -> f64) -> Vec<f64> {
        let without = |block| {
            let mut rest = self.total;
            add(&mut rest, block, -1.0);
            value(&rest)
        };
        self.blocks.iter().map(without).filter(|value| !value.is_nan()).collect()
    }

    /// A warning, if there are too few classes.
    pub fn note(&self) -> Option<Note> {
        if self.blocks.len() < 2 {
            Some(Note::NothingToResample)
        } else if self.classes < FEWEST_CLASSES {
            Some(Note::FewClasses { classes: self.classes })
        } else {
            None
        }
    }
}

/// The sums of every class, and the group that each is drawn with.
fn grouped_classes<const N: usize>(tables: [&Contingency; N]) -> Result<(Vec<Runs<N>>, Vec<u32>)> {
    let named = Classes::new(&tables);
    let sums = tables.map(|table| named.sums(table));
    let mut classes: Vec<Runs<N>> =
        (0..named.codes.len()).map(|class| sums.each_ref().map(|sums| sums[class].weighted())).collect();

    let mut singletons_of_cell: HashMap<(u32, u32), Range<u32>> = HashMap::new();
    for cell in singleton_class_cells(tables[0])? {
        let first = classes.len() as u32;
        let singleton = [ClassSums::of(1, tables[0].kind(&cell)).weighted(); N];
        classes.extend(std::iter::repeat_n(singleton, cell.count as usize));
        singletons_of_cell.insert((cell.class, cell.cluster), first..classes.len() as u32);
    }

    if let Some(sampling) = tables[0].rules.sampled_truth {
        // The classes of a sample were drawn one by one, so they are resampled one by one.
        for sums in classes.iter_mut().flatten() {
            *sums = weigh(sampling, sums);
        }
        let own_groups = (0..classes.len() as u32).collect();
        return Ok((classes, own_groups));
    }
    let classes_of_cell = |cell: &Cell| match named.index(cell.class) {
        Some(index) => index..index + 1,
        None => singletons_of_cell.get(&(cell.class, cell.cluster)).cloned().unwrap_or_default(),
    };
    let groups = group_classes(tables, &mut classes, classes_of_cell);
    Ok((classes, groups))
}

fn resample<const N: usize>(blocks: &[Runs<N>], seed: u64) -> Runs<N> {
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let mut sums = zero();
    for _ in 0..blocks.len() {
        let drawn = random.random_range(0..blocks.len() as u32);
        add(&mut sums, &blocks[drawn as usize], 1.0);
    }
    sums
}

/// The interval, widened if need be to hold `value`.
pub(in crate::tasks) fn including((low, high): (f64, f64), value: f64) -> (f64, f64) {
    (low.min(value), high.max(value))
}

/// Gives an interval to each score of `evaluation` that can have one.
pub(in crate::tasks) fn add_intervals(
    table: &Contingency,
    confidence: &Confidence,
    parameters: &Parameters,
    evaluation: &mut Evaluation,
) -> Result<()> {
    let bootstrap = Bootstrap::new([table], confidence)?;
    for score in evaluation.scores.iter_mut().filter(|score| score.metric.has_interval()) {
        let interval = bootstrap.interval(|[sums]| score.metric.value(sums, parameters));
        score.interval = interval.zip(score.value).map(|(interval, value)| including(interval, value));
    }
    if !evaluation.iter().any(|score| score.metric.has_interval()) {
        evaluation.notes.push(Note::NoMetricHasInterval);
    }
    evaluation.notes.extend(bootstrap.note());
    evaluation.confidence = Some(confidence.level);
    Ok(())
}
