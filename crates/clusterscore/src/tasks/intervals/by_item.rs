//! Resampling items: another test set holds other items of the same classes.
//!
//! An item's effect is what the sums lose without it, as in the jackknife. All the items of a cell have the same.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::ordered::Portion;
use super::terms::{Chosen, Lens, Terms};
use super::units::{Effects, MOST_UNITS, Units};
use crate::base::side::{Side, Sides};
use crate::evidence::CellKind;

/// A unit of this many items has a weight that is as good as normal.
const POOLED_COUNT: f64 = 1e4;

/// The items that have one class, one cluster under A and one under B.
#[derive(Clone, Copy)]
pub(in crate::tasks) struct JointCell {
    pub class: u32,
    pub clusters: [u32; 2],
    pub count: u64,
}

/// Items that have the same effect in every run.
pub(super) struct Alike {
    /// The place of their cell in each run's table.
    pub places: [usize; 2],
    /// Whether they are among the items that the sums are over. If not, they still fill their class and cluster.
    pub are_counted: bool,
    pub count: u64,
}

/// The effect of any item on the sums over some of the items.
struct Jackknife<'a> {
    lens: &'a Lens<'a>,
    /// How many items of each stored cell the sums are over.
    counted: &'a [u64],
    observed: Terms,
    /// For each class and cluster, what the items that stay in it lose when it shrinks by one.
    of_group: Sides<Vec<Terms>>,
}

impl<'a> Jackknife<'a> {
    fn new(lens: &'a Lens<'a>, counted: &'a [u64]) -> Self {
        let table = lens.table;
        let mut observed = Terms::default();
        let mut of_group = table.margins.each_ref().map(|margin| vec![Terms::default(); margin.totals.len()]);
        for (place, (cell, &items)) in
            table.cells.iter().zip(counted).enumerate().filter(|(_, (_, items))| **items > 0)
        {
            observed.add(&lens.of_item(place), items as f64);
            for side in Side::BOTH {
                of_group[side][cell.code(side) as usize]
                    .add(&lens.loss_as_group_shrinks(place, side), items as f64);
            }
        }
        Self { lens, counted, observed, of_group }
    }

    fn effect(&self, place: usize, is_counted: bool) -> Terms {
        let lens = self.lens;
        let cell = &lens.table.cells[place];
        let kind = lens.table.kind(cell);
        let itself = f64::from(is_counted);
        let in_own_cell = if lens.table.is_scattered(cell) { itself } else { self.counted[place] as f64 };

        let mut effect = Terms::default().plus(&lens.of_item(place), itself);
        for side in Side::BOTH {
            effect.add(&self.of_group[side][cell.code(side) as usize], 1.0);
            effect.add(&lens.loss_as_group_shrinks(place, side), -in_own_cell);
        }
        // In its own cell, the cell, the class and the cluster all shrink.
        if kind.count > 1 {
            let smaller = CellKind {
                count: kind.count - 1,
                class_size: kind.class_size - 1,
                cluster_size: kind.cluster_size - 1,
                ..kind
            };
            let loss = lens.of_item(place).plus(&lens.of_item_in(smaller, Chosen::AsCell(place)), -1.0);
            effect.add(&loss, in_own_cell - itself);
        }
        effect
    }
}

/// The units of one table, for the sums over a `part` of it, or else over all of it.
pub(super) fn units_of_one(lens: &Lens<'_>, part: Option<&[Portion]>, seed: u64) -> Units {
    let cells = &lens.table.cells;
    let mut counted: Vec<u64> =
        cells.iter().map(|cell| if part.is_some() { 0 } else { cell.count }).collect();
    for portion in part.unwrap_or_default() {
        counted[portion.cell] = portion.items;
    }
    let mut alike = Vec::new();
    for (place, (cell, &inside)) in cells.iter().zip(&counted).enumerate() {
        for (are_counted, count) in [(true, inside), (false, cell.count - inside)] {
            if count > 0 {
                alike.push(Alike { places: [place; 2], are_counted, count });
            }
        }
    }
    units(&[Jackknife::new(lens, &counted)], &alike, seed)
}

/// The units of two tables of the same items.
pub(super) fn units_of_two(lenses: &[Lens<'_>], alike: &[Alike], seed: u64) -> Units {
    let counts = |lens: &Lens<'_>| lens.table.cells.iter().map(|cell| cell.count).collect();
    let counted: Vec<Vec<u64>> = lenses.iter().map(counts).collect();
    let runs: Vec<_> =
        lenses.iter().zip(&counted).map(|(lens, counted)| Jackknife::new(lens, counted)).collect();
    units(&runs, alike, seed)
}

fn units(runs: &[Jackknife<'_>], alike: &[Alike], seed: u64) -> Units {
    let is_pooled = alike.len() > MOST_UNITS;
    let effects = runs.iter().enumerate().map(|(run, jackknife)| {
        let of_each = alike.iter().map(|items| jackknife.effect(items.places[run], items.are_counted));
        let of_unit = if is_pooled { pooled(of_each, alike, seed) } else { of_each.collect() };
        Effects { observed: jackknife.observed, of_unit }
    });
    if is_pooled {
        Units::new([POOLED_COUNT; MOST_UNITS], effects.collect())
    } else {
        Units::new(alike.iter().map(|items| items.count as f64), effects.collect())
    }
}

/// Fewer effects with the same variance: deviations from the mean, added up under random signs.
fn pooled(effects: impl Iterator<Item = Terms>, alike: &[Alike], seed: u64) -> Vec<Terms> {
    let items: u64 = alike.iter().map(|items| items.count).sum();
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let mut mean = Terms::default();
    let mut of_unit = vec![Terms::default(); MOST_UNITS];
    let mut weights = [0.0; MOST_UNITS];
    for (index, (effect, Alike { count, .. })) in effects.zip(alike).enumerate() {
        let sign = if random.random() { 1.0 } else { -1.0 };
        let weight = sign * (*count as f64 / POOLED_COUNT).sqrt();
        of_unit[index % MOST_UNITS].add(&effect, weight);
        weights[index % MOST_UNITS] += weight;
        mean.add(&effect, *count as f64 / items as f64);
    }
    for (effect, weight) in of_unit.iter_mut().zip(weights) {
        effect.add(&mean, -weight);
    }
    of_unit
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::dataset::Rules;
    use crate::evidence::{Matchings, TableStats};
    use crate::labels::Label;
    use crate::metrics::{Metric, Parameters};
    use crate::table::Contingency;

    #[test]
    fn an_effect_is_what_the_score_loses_without_the_item() {
        let ids = ["pairwise_f", "ari", "bcubed_f", "nmi", "gk_tau_pred_given_truth", "element_centric"];
        let metrics = ids.map(|id| Metric::find(id).unwrap());
        let parameters = Parameters::default();
        let mut random = Pcg64Mcg::seed_from_u64(1);
        let mut labels = || (0..40).map(|_| random.random_range(-1..4)).collect::<Vec<i64>>();
        let (truth, pred) = (labels(), labels());
        let table = Contingency::new(&truth, &pred, Rules::default()).unwrap();
        let stats = TableStats::of_table(&table);
        let lens = Lens::new(&table, &stats, &metrics, &parameters);
        let counted: Vec<u64> = table.cells.iter().map(|cell| cell.count).collect();
        let jackknife = Jackknife::new(&lens, &counted);

        for (place, (class, cluster, _)) in table.cells().enumerate() {
            let is_in_cell = |&item: &usize| [class, cluster] == [truth[item], pred[item]].map(Label::Int);
            let item = (0..truth.len()).find(is_in_cell).unwrap();
            let without = |labels: &[i64]| [&labels[..item], &labels[item + 1..]].concat();
            let rest = Contingency::new(&without(&truth), &without(&pred), Rules::default()).unwrap();
            let rest_stats = TableStats::of_table(&rest);
            let terms = jackknife.observed.plus(&jackknife.effect(place, true), -1.0);
            for metric in metrics {
                let expected = metric.value(&Matchings::new(&rest, &rest_stats), &parameters);
                let found = lens.reader(&jackknife.observed).value(metric, 0, &terms);
                assert!((found - expected).abs() < 1e-12, "{}: {found} for {expected}", metric.id);
            }
        }
    }
}
