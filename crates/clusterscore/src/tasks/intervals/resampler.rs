//! Resampling one run, or two runs on the same draws.

use std::cell::OnceCell;

use super::by_class::ClassLayout;
use super::by_item::{self, Alike, JointCell};
use super::drawing::{Drawing, PhantomSource};
use super::draws::{Draws, tail_of_all, tail_of_one};
use super::ordered::{Ordered, Part, Portion};
use super::phantom::Sizes;
use super::terms::{Lens, MOST_TOTALS};
use super::units::Units;
use crate::base::error::Result;
use crate::base::parallel;
use crate::base::side::Sides;
use crate::evidence::{Chances, TableStats, check_singleton_classes};
use crate::metrics::{Metric, Parameters, Scores, Total};
use crate::table::Contingency;
use crate::tasks::options::{Confidence, Resample};

/// A few large classes, such as topics or cell types, recur in every test set. Many small ones do not.
pub(in crate::tasks) fn suited_unit(table: &Contingency) -> Resample {
    const MOST_CLASSES: usize = 100;
    /// Of three classes in four. A few may be rare.
    const LEAST_SIZE: u64 = 10;
    let truth = &table.margins.truth;
    let in_use = truth.totals[truth.first_group_code as usize..].iter().copied().filter(|&size| size > 0);
    let mut sizes: Vec<u64> = in_use.take(MOST_CLASSES + 1).collect();
    sizes.sort_unstable();
    let classes = sizes.len();
    let items: u64 = sizes.iter().sum();
    let are_few_and_large = (1..=MOST_CLASSES).contains(&classes)
        && sizes[classes / 4] >= LEAST_SIZE
        && items >= (classes * classes) as u64
        && items >= truth.implicit_singletons();
    let is_one_class = classes == 1 && items == table.items;
    if table.rules.sampled_truth.is_none() && (are_few_and_large || is_one_class) {
        Resample::Items
    } else {
        Resample::Classes
    }
}

/// A run's table, and its sums.
#[derive(Clone, Copy)]
pub(in crate::tasks) struct Scored<'a> {
    pub table: &'a Contingency,
    pub stats: &'a TableStats,
}

/// Resamples one run's scores, or the differences between two runs.
pub(in crate::tasks) struct Resampler<'a> {
    tables: Vec<Ordered>,
    stats: Vec<&'a TableStats>,
    /// With two runs whose items are resampled, the items that have the same cells.
    alike: Vec<Alike>,
    layout: OnceCell<ClassLayout>,
    chances: Chances,
    unit: Resample,
    confidence: Confidence,
    parameters: &'a Parameters,
}

/// Metrics that are resampled in one go.
struct Batch {
    unit: Resample,
    metrics: Vec<&'static Metric>,
    /// The place of each among all the metrics.
    places: Vec<usize>,
}

impl Batch {
    fn totals(&self) -> usize {
        self.metrics.iter().filter(|metric| metric.total().is_some()).count()
    }
}

impl<'a> Resampler<'a> {
    /// With two `runs` whose classes are resampled, the truth may have no implicit singletons, except a sample's
    /// unlabelled items.
    pub fn new(
        runs: &[Scored<'a>],
        unit: Resample,
        confidence: Confidence,
        parameters: &'a Parameters,
    ) -> Result<Self> {
        let Scored { table, stats } = runs[0];
        check_singleton_classes(table)?;
        Ok(Self {
            tables: parallel::map(runs, |run| Ordered::new(run.table)),
            stats: runs.iter().map(|run| run.stats).collect(),
            alike: Vec::new(),
            layout: OnceCell::new(),
            chances: table.chances(stats)?,
            unit,
            confidence,
            parameters,
        })
    }

    /// Two runs whose items are resampled need to know which cells those share.
    pub fn pair_items(&mut self, cells: &[JointCell]) {
        let alike = |cell: &JointCell| Alike {
            places: [0, 1].map(|run| self.tables[run].place(cell.class, cell.clusters[run])),
            are_counted: true,
            count: cell.count,
        };
        self.alike = cells.iter().map(alike).collect();
        self.alike.sort_unstable_by_key(|items| items.places);
    }

    pub fn unit(&self) -> Resample {
        self.unit
    }

    /// A test of whole cells is a step, of which one item's effect says nothing.
    pub fn unit_of(&self, metric: &Metric) -> Resample {
        if matches!(metric.total(), Some(Total::CellsWhere(_))) { Resample::Classes } else { self.unit }
    }

    pub fn level(&self) -> f64 {
        self.confidence.level
    }

    /// Gives an interval to each of one run's `scores` that can have one. They are those of the items in `part`, if
    /// there is one.
    pub fn add_to_scores(&self, scores: &mut Scores, part: Option<&Part<'_>>) {
        let mut scores: Vec<_> = scores.iter_mut().filter(|score| score.metric.has_interval()).collect();
        let metrics: Vec<_> = scores.iter().map(|score| score.metric).collect();
        let tail = tail_of_one(self.confidence.resamples, self.level());
        for (score, draws) in scores.iter_mut().zip(self.draws(&metrics, part)) {
            let interval = score.value.map(|value| draws.interval(value, tail));
            score.interval = interval.map(|(low, high)| (score.metric.clamp(low), score.metric.clamp(high)));
        }
    }

    /// The interval of each metric's difference between two runs. Those that are `deciding` all hold together, and the
    /// others are as cautious as they are.
    pub fn intervals_of_differences(
        &self,
        differences: &[(&'static Metric, f64)],
        deciding: &[&'static Metric],
    ) -> Vec<(f64, f64)> {
        let metrics: Vec<_> = differences.iter().map(|&(metric, _)| metric).collect();
        let all = self.draws(&metrics, None);
        let of_deciding = all.iter().zip(&metrics).filter(|(_, metric)| deciding.contains(metric));
        let tail = tail_of_all(of_deciding.map(|(draws, _)| draws), self.confidence.resamples, self.level());
        all.iter().zip(differences).map(|(draws, &(_, value))| draws.interval(value, tail)).collect()
    }

    fn draws(&self, metrics: &[&'static Metric], part: Option<&Part<'_>>) -> Vec<Draws> {
        let part = part.or(self.is_sampled().then_some(&Part::ClassSizes(1..u64::MAX)));
        let parts: Option<Vec<Vec<Portion>>> =
            part.map(|part| self.tables.iter().map(|table| table.portions(part)).collect());
        let mut all = vec![Draws::default(); metrics.len()];
        for batch in self.batches(metrics) {
            for (&place, draws) in batch.places.iter().zip(self.draw_batch(&batch, parts.as_deref())) {
                all[place] = draws;
            }
        }
        all
    }

    fn is_sampled(&self) -> bool {
        self.tables[0].table.rules.sampled_truth.is_some()
    }

    fn batches(&self, metrics: &[&'static Metric]) -> Vec<Batch> {
        let mut batches: Vec<Batch> = Vec::new();
        for (place, &metric) in metrics.iter().enumerate() {
            let unit = self.unit_of(metric);
            let has_room = |batch: &&mut Batch| {
                batch.unit == unit && (metric.total().is_none() || batch.totals() < MOST_TOTALS)
            };
            match batches.iter_mut().find(has_room) {
                Some(batch) => {
                    batch.metrics.push(metric);
                    batch.places.push(place);
                }
                None => batches.push(Batch { unit, metrics: vec![metric], places: vec![place] }),
            }
        }
        batches
    }

    fn units(&self, unit: Resample, lenses: &[Lens<'_>], parts: Option<&[Vec<Portion>]>) -> Units {
        let seed = self.confidence.seed;
        let layout = || {
            let tables: Vec<_> = self.tables.iter().map(|ordered| &ordered.table).collect();
            self.layout.get_or_init(|| ClassLayout::new(&tables, seed))
        };
        match (unit, lenses, parts) {
            (Resample::Classes, ..) => {
                let mut units = match parts {
                    Some(parts) => layout().units_of_part(lenses, parts, self.chances),
                    None => layout().units(lenses),
                };
                layout().chains.add_to(&mut units, lenses, parts);
                units
            }
            (Resample::Items, [only], _) => {
                by_item::units_of_one(only, parts.map(|parts| &parts[0][..]), seed)
            }
            (Resample::Items, ..) => by_item::units_of_two(lenses, &self.alike, seed),
        }
    }

    fn phantom_source(&self, run: usize, part: Option<&[Portion]>) -> PhantomSource {
        let Some(part) = part else {
            let sizes = self.stats[run].sizes.each_ref().map(|groups| Sizes::of_groups(groups));
            return PhantomSource { sizes, share_of_class: 1.0 };
        };
        let table = &self.tables[run].table;
        let truth = &table.margins.truth;
        let mut seen = vec![false; truth.totals.len()];
        let mut in_classes = 0;
        for portion in part {
            let class = table.cells[portion.cell].class;
            if truth.is_implicit_singleton(class) {
                in_classes += portion.items;
            } else if !std::mem::replace(&mut seen[class as usize], true) {
                in_classes += truth.size(class);
            }
        }
        let in_part: u64 = part.iter().map(|portion| portion.items).sum();
        // A sample's phantom is one of the classes that were not drawn.
        let undrawn = |size| if self.is_sampled() { 1.0 / self.chances.of(size) - 1.0 } else { 1.0 };
        let sizes = Sides {
            truth: Sizes::of_classes(table, part, undrawn),
            pred: Sizes::of_groups(&self.stats[run].sizes.pred),
        };
        PhantomSource { sizes, share_of_class: in_part as f64 / in_classes as f64 }
    }

    fn draw_batch(&self, batch: &Batch, parts: Option<&[Vec<Portion>]>) -> Vec<Draws> {
        let runs = self.tables.iter().zip(&self.stats);
        let lenses: Vec<Lens<'_>> = runs
            .map(|(ordered, stats)| Lens::new(&ordered.table, stats, &batch.metrics, self.parameters))
            .collect();
        let units = self.units(batch.unit, &lenses, parts);
        let source = |run| self.phantom_source(run, parts.map(|parts: &[Vec<Portion>]| &parts[run][..]));
        let drawing = Drawing {
            metrics: &batch.metrics,
            unit: batch.unit,
            readers: lenses.iter().zip(&units.runs).map(|(lens, run)| lens.reader(&run.observed)).collect(),
            sources: (0..lenses.len()).map(source).collect(),
            lenses: &lenses,
            units: &units,
            chances: self.chances,
        };
        drawing.draw(&self.confidence)
    }
}
