//! Confidence intervals, by resampling groups of classes.
//!
//! Items are not independent, and neither are classes that share a cluster: a wrong merge lowers the
//! precision of both. [`grouping`](super::grouping) finds the classes to draw together.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use crate::dataset::Sampling;
use crate::evidence::class_sums::{Classes, Credit, Vector, add_scaled, loose_class_cells, statistics};
use crate::table::Contingency;
use crate::{Evaluation, Parameters, Result, ensure, parallel};

/// More groups than this are dealt at random into this many blocks, which have the same sampling variance.
const MOST_BLOCKS: usize = 1024;
/// With fewer classes, intervals come out too narrow.
const FEWEST_CLASSES: usize = 100;

/// How to compute confidence intervals.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Confidence {
    /// The level, such as 0.95.
    pub level: f64,
    /// The number of resamples.
    pub resamples: usize,
    /// The same seed gives the same interval.
    pub seed: u64,
}

impl Default for Confidence {
    fn default() -> Self {
        Self { level: 0.95, resamples: 1000, seed: 0 }
    }
}

impl Confidence {
    pub(crate) fn check(&self) -> Result<()> {
        let Self { level, resamples, .. } = *self;
        ensure!(
            level > 0.0 && level < 1.0,
            "the confidence level is {level}. Give a share between 0 and 1, such as 0.95."
        );
        ensure!(
            (20..=1_000_000).contains(&resamples),
            "the number of resamples is {resamples}. Give 20 to 1,000,000."
        );
        Ok(())
    }

    /// The number of standard errors on each side of a normal estimate.
    pub(crate) fn width(&self) -> f64 {
        normal_quantile(0.5 + self.level / 2.0)
    }
}

fn normal_share_below(z: f64) -> f64 {
    libm::erfc(-z / std::f64::consts::SQRT_2) / 2.0
}

fn normal_quantile(share: f64) -> f64 {
    let narrow = |z: f64, step: f64| if normal_share_below(z) < share { z + step } else { z - step };
    (0..50).map(|halvings| 4.0 / 2f64.powi(halvings)).fold(0.0, narrow)
}

/// Resampled sums of `N` predictions, each resample drawing the same classes for all.
pub(crate) struct Bootstrap<const N: usize> {
    blocks: Vec<[Vector; N]>,
    total: [Vector; N],
    resamples: Vec<[Vector; N]>,
    confidence: Confidence,
    classes: usize,
}

fn add<const N: usize>(sum: &mut [Vector; N], term: &[Vector; N], scale: f64) {
    sum.iter_mut().zip(term).for_each(|(sum, term)| add_scaled(sum, term, scale));
}

impl<const N: usize> Bootstrap<N> {
    /// With more than one table, no item of the truth may be loose, except a sample's unlabelled ones.
    pub fn new(
        tables: [&Contingency; N],
        sampling: Option<Sampling>,
        confidence: &Confidence,
    ) -> Result<Self> {
        let classes = Classes::new(&tables);
        let credits = tables.map(|table| classes.credits(table));
        let mut units: Vec<[Vector; N]> =
            (0..classes.codes.len()).map(|class| credits.each_ref().map(|c| c[class].vector())).collect();
        let mut loose_units = hashbrown::HashMap::new();
        for cell in loose_class_cells(tables[0], sampling.is_some())? {
            let first = units.len() as u32;
            units.extend((0..cell.count).map(|_| [Credit::of(1, tables[0].kind(&cell)).vector(); N]));
            loose_units.insert((cell.class, cell.cluster), first..units.len() as u32);
        }
        let (group_of, groups) = if let Some(sampling) = sampling {
            units.iter_mut().flatten().for_each(|unit| *unit = sampling.weigh(unit));
            ((0..units.len() as u32).collect(), units.len())
        } else {
            super::grouping::group(tables, &mut units, |cell| {
                match classes.index_of_code[cell.class as usize] {
                    u32::MAX => loose_units.get(&(cell.class, cell.cluster)).cloned().unwrap_or_default(),
                    index => index..index + 1,
                }
            })
        };
        let mut random = Pcg64Mcg::seed_from_u64(confidence.seed);
        let mut block_of: Vec<usize> = (0..groups).map(|group| group % MOST_BLOCKS).collect();
        block_of.shuffle(&mut random);
        let (mut blocks, mut total) =
            (vec![[Vector::default(); N]; groups.min(MOST_BLOCKS)], [Vector::default(); N]);
        units
            .iter()
            .zip(group_of)
            .for_each(|(unit, group)| add(&mut blocks[block_of[group as usize]], unit, 1.0));
        blocks.iter().for_each(|block| add(&mut total, block, 1.0));

        let seeds: Vec<u64> = (0..confidence.resamples).map(|_| random.random()).collect();
        let resample = |&seed: &u64| {
            let (mut random, mut sum) = (Pcg64Mcg::seed_from_u64(seed), [Vector::default(); N]);
            (0..blocks.len()).for_each(|_| {
                add(&mut sum, &blocks[random.random_range(0..blocks.len() as u32) as usize], 1.0)
            });
            sum
        };
        let resamples =
            parallel::map(seeds.chunks(125), |seeds| seeds.iter().map(resample).collect::<Vec<_>>()).concat();
        Ok(Self { blocks, total, resamples, confidence: *confidence, classes: units.len() })
    }

    /// The bias-corrected and accelerated interval (Efron 1987) of `value`; `None` with only one class.
    pub fn interval(&self, value: impl Fn(&[Vector; N]) -> f64) -> Option<(f64, f64)> {
        let mut values: Vec<f64> =
            self.resamples.iter().map(&value).filter(|value| !value.is_nan()).collect();
        if self.blocks.len() < 2 || values.is_empty() {
            return None;
        }
        values.sort_unstable_by(f64::total_cmp);
        let estimate = value(&self.total);
        let rank = values.partition_point(|&v| v < estimate) + values.partition_point(|&v| v <= estimate);
        let bias = normal_quantile((rank + 1) as f64 / (2 * values.len() + 2) as f64);
        let without = |block| {
            let mut rest = self.total;
            add(&mut rest, block, -1.0);
            value(&rest)
        };
        let jackknife: Vec<f64> = self.blocks.iter().map(without).filter(|value| !value.is_nan()).collect();
        let mean = jackknife.iter().sum::<f64>() / jackknife.len() as f64;
        let moment = |power| jackknife.iter().map(|value| (mean - value).powi(power)).sum::<f64>();
        let acceleration = crate::evidence::totals::ratio_or(moment(3), 6.0 * moment(2).powf(1.5), 0.0);
        let end = |z: f64| {
            let share = normal_share_below(bias + (bias + z) / (1.0 - acceleration * (bias + z)).max(1e-3));
            values[((share * values.len() as f64) as usize).min(values.len() - 1)]
        };
        // Where a few large classes hold most of the variance, it is itself uncertain. So this is Student's
        // quantile, to first order, with Satterthwaite's degrees of freedom.
        let inverse_freedom = crate::evidence::totals::ratio_or(moment(4), 2.0 * moment(2).powi(2), 0.0);
        let width = self.confidence.width();
        let width = width * (1.0 + (width * width + 1.0) * inverse_freedom / 4.0);
        Some((end(-width).min(estimate), end(width).max(estimate)))
    }

    pub fn add_notes(&self, notes: &mut Vec<crate::Note>) {
        if self.blocks.len() < 2 {
            notes.push(crate::Note::NothingToResample);
        } else if self.classes < FEWEST_CLASSES {
            notes.push(crate::Note::FewClasses { classes: self.classes });
        }
    }
}

pub(crate) fn add_intervals(
    table: &Contingency,
    confidence: &Confidence,
    parameters: &Parameters,
    evaluation: &mut Evaluation,
) -> Result<()> {
    let bootstrap = Bootstrap::new([table], None, confidence)?;
    for score in evaluation.scores.0.iter_mut().filter(|score| score.metric.has_interval()) {
        let interval = bootstrap.interval(|[sums]| score.metric.value(&statistics(sums), parameters));
        score.interval =
            interval.zip(score.value).map(|((low, high), value)| (low.min(value), high.max(value)));
    }
    if !evaluation.iter().any(|score| score.metric.has_interval()) {
        evaluation.notes.push(crate::Note::NoMetricHasInterval);
    }
    evaluation.confidence = Some(confidence.level);
    bootstrap.add_notes(&mut evaluation.notes);
    Ok(())
}
