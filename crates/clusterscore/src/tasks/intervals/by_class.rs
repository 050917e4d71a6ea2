//! Resampling classes: another test set holds other classes of the same kind.
//!
//! Classes that share a cluster are not independent, since a wrong merge lowers the precision of both.
//! [`grouping`](super::grouping) finds those to draw together.

use std::ops::Range;

use hashbrown::HashMap;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;

use super::chains::ChainWeights;
use super::grouping::{Grouping, Merged, Spill, Stray, by_cluster, group_classes};
use super::ordered::Portion;
use super::terms::{Chosen, Lens, Terms};
use super::units::{Effects, MOST_UNITS, Units};
use crate::base::parallel;
use crate::base::side::Side;
use crate::evidence::{CellKind, Chances};
use crate::table::Contingency;

/// The share of a host's loss that moves to the class of its stray. In simulations, all of it makes the intervals
/// too wide where neighbours trade strays, and much less makes them too narrow where strays are random.
const CHARGED: f64 = 0.9;
/// Sums are taken in pieces that do not depend on the threads: at most this many, of at least this length.
const MOST_PIECES: usize = 16;
const LEAST_PIECE: usize = 1 << 15;

/// The classes of a table, numbered from 0. Each implicit singleton is a class, but for a sample's unlabelled items.
struct Numbers {
    of_code: Vec<u32>,
    /// By the place of a cell of implicit singletons.
    of_singletons: HashMap<usize, Range<u32>>,
    classes: u32,
}

impl Numbers {
    fn new(table: &Contingency) -> Self {
        let truth = &table.margins.truth;
        let mut classes = 0;
        let mut of_code = vec![0; truth.totals.len()];
        for (number, &size) in of_code.iter_mut().zip(&truth.totals).skip(truth.first_group_code as usize) {
            *number = classes;
            classes += u32::from(size > 0);
        }
        let mut of_singletons = HashMap::new();
        if truth.implicit_singletons() > 0 {
            for (place, cell) in table.cells.iter().enumerate() {
                if truth.is_implicit_singleton(cell.class) && table.is_labelled(cell.class) {
                    of_singletons.insert(place, classes..classes + cell.count as u32);
                    classes += cell.count as u32;
                }
            }
        }
        Self { of_code, of_singletons, classes }
    }

    #[inline]
    fn in_cell(&self, table: &Contingency, place: usize) -> Range<u32> {
        let code = table.cells[place].class;
        if table.margins.truth.is_implicit_singleton(code) {
            return self.of_singletons.get(&place).cloned().unwrap_or_default();
        }
        let number = self.of_code[code as usize];
        number..number + 1
    }
}

/// The unit that each class is drawn in.
pub(super) struct ClassLayout {
    numbers: Numbers,
    unit_of_class: Vec<u32>,
    units: usize,
    /// Those of each run.
    spills: Vec<Spill>,
    pub chains: ChainWeights,
}

impl ClassLayout {
    /// With two tables, the truth may have no implicit singletons, except a sample's unlabelled items.
    pub fn new(tables: &[&Contingency], seed: u64) -> Self {
        let numbers = Numbers::new(tables[0]);
        let classes = numbers.classes as usize;
        let Grouping { group_of_class, spills, chains } = if tables[0].rules.sampled_truth.is_some() {
            // The classes of a sample were drawn one by one.
            Grouping {
                group_of_class: (0..numbers.classes).collect(),
                spills: vec![Spill::default(); tables.len()],
                chains: ChainWeights::default(),
            }
        } else {
            group_classes(tables, classes, |table, place| numbers.in_cell(table, place))
        };
        let groups = group_of_class.iter().max().map_or(0, |&last| last as usize + 1);
        let mut unit_of_group: Vec<u32> = (0..groups).map(|group| (group % MOST_UNITS) as u32).collect();
        unit_of_group.shuffle(&mut Pcg64Mcg::seed_from_u64(seed));
        let unit_of_class = group_of_class.iter().map(|&group| unit_of_group[group as usize]).collect();
        Self { numbers, unit_of_class, units: groups.min(MOST_UNITS), spills, chains }
    }

    /// The units of whole tables.
    pub fn units(&self, lenses: &[Lens<'_>]) -> Units {
        let effects = lenses.iter().zip(&self.spills).map(|(lens, Spill { strays, merged })| {
            let cells = &lens.table.cells;
            let mut of_unit = self.sum_by_unit(cells.len(), |place, of_unit| {
                let portion = Portion { cell: place, items: cells[place].count };
                self.add(lens.table, portion, &lens.of_item(place), of_unit);
            });
            let charges =
                self.sum_by_unit(strays.len(), |index, of_unit| self.charge(lens, &strays[index], of_unit));
            add_each(&mut of_unit, &charges);
            let mut observed = Terms::default();
            for terms in &of_unit {
                observed.add(terms, 1.0);
            }
            self.add_harm_to_others(lens, merged, &mut of_unit);
            Effects { observed, of_unit }
        });
        Units::new(vec![1.0; self.units], effects.collect())
    }

    /// The units of a part of each table, whose classes had these `chances` of being labelled.
    pub fn units_of_part(&self, lenses: &[Lens<'_>], parts: &[Vec<Portion>], chances: Chances) -> Units {
        let mut runs = Vec::new();
        for (lens, part) in lenses.iter().zip(parts) {
            let table = lens.table;
            let mut effects =
                Effects { observed: Terms::default(), of_unit: vec![Terms::default(); self.units] };
            for &portion in part {
                let chance = chances.of(table.margins.truth.size(table.cells[portion.cell].class));
                let terms = lens.of_item(portion.cell);
                effects.observed.add(&terms, portion.items as f64 / chance);
                let effect = Terms::default().plus(&terms, sway(table, chance));
                self.add(table, portion, &effect, &mut effects.of_unit);
            }
            runs.push(effects);
        }
        // A unit that holds none of the part would only add work.
        let is_used: Vec<bool> = runs[0].of_unit.iter().map(|effect| effect.sums.items > 0.0).collect();
        for run in &mut runs {
            let mut is_used = is_used.iter();
            run.of_unit.retain(|_| is_used.next() == Some(&true));
        }
        Units::new(vec![1.0; runs[0].of_unit.len()], runs)
    }

    /// Adds the `terms` of each item of a portion to its unit.
    #[inline]
    fn add(&self, table: &Contingency, portion: Portion, terms: &Terms, of_unit: &mut [Terms]) {
        let classes = self.numbers.in_cell(table, portion.cell);
        let items_of_each = if classes.len() == 1 { portion.items as f64 } else { 1.0 };
        for class in classes.take(portion.items as usize) {
            of_unit[self.unit_of_class[class as usize] as usize].add(terms, items_of_each);
        }
    }

    /// Moves most of what a stray costs its host to the stray's own class.
    fn charge(&self, lens: &Lens<'_>, stray: &Stray, of_unit: &mut [Terms]) {
        let with = stray.host_cell;
        let without = CellKind { cluster_size: with.cluster_size - 1, ..with };
        let loss = lens.of_item_in(with, Chosen::Never).plus(&lens.of_item_in(without, Chosen::Never), -1.0);
        let share = CHARGED * with.count as f64;
        of_unit[self.unit_of_class[stray.host as usize] as usize].add(&loss, -share);
        of_unit[self.unit_of_class[stray.guest as usize] as usize].add(&loss, share);
    }

    /// A class that is drawn apart from the cluster it is merged into also sways what the others there lose to it. In a
    /// cluster of many classes, that doubles its effect on the false pairs.
    fn add_harm_to_others(&self, lens: &Lens<'_>, merged: &[Merged], of_unit: &mut [Terms]) {
        for guests in by_cluster(merged) {
            let mut harm_of_item = Terms::default();
            for place in guests[0].cluster.clone() {
                harm_of_item.add(
                    &lens.loss_as_group_shrinks(place, Side::Pred),
                    lens.table.cells[place].count as f64,
                );
            }
            let size = lens.table.margins.pred.size(lens.table.cells[guests[0].cluster.start].cluster) as f64;
            for Merged { guest, guest_items, .. } in guests {
                let items = *guest_items as f64;
                of_unit[self.unit_of_class[*guest as usize] as usize]
                    .add(&harm_of_item, items * (1.0 - items / size));
            }
        }
    }

    fn sum_by_unit(&self, entries: usize, add: impl Fn(usize, &mut [Terms]) + Sync) -> Vec<Terms> {
        let pieces = parallel::pieces(0..entries, entries.div_ceil(MOST_PIECES).max(LEAST_PIECE));
        let sum_piece = |piece: Range<usize>| {
            let mut of_unit = vec![Terms::default(); self.units];
            for entry in piece {
                add(entry, &mut of_unit);
            }
            of_unit
        };
        let mut of_unit = vec![Terms::default(); self.units];
        for piece in parallel::map(pieces, sum_piece) {
            add_each(&mut of_unit, &piece);
        }
        of_unit
    }
}

/// How far a class that had this `chance` of being labelled sways the sums. An estimate from a sample is about this
/// very data set, so a class that every sample would hold does not sway it at all.
pub(super) fn sway(table: &Contingency, chance: f64) -> f64 {
    if table.rules.sampled_truth.is_some() { (1.0 - chance).sqrt() / chance } else { 1.0 }
}

fn add_each(sums: &mut [Terms], terms: &[Terms]) {
    for (sum, terms) in sums.iter_mut().zip(terms) {
        sum.add(terms, 1.0);
    }
}
