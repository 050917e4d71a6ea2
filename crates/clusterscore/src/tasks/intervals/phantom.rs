//! One more class or item, which stands for the errors that the test set happens not to hold.
//!
//! It is wholly wrong for one end of an interval and wholly right for the other. That matters where a few large classes
//! hold most of the pairs, or where errors are rare. Elsewhere it changes little.

use hashbrown::HashMap;

use super::ordered::Portion;
use super::terms::{Chosen, Lens, Terms};
use crate::base::side::Sides;
use crate::evidence::{CellKind, SizeCount};
use crate::table::Contingency;

/// What a metric averages over, and so what a phantom's size is drawn in proportion to.
#[derive(Clone, Copy)]
pub(super) enum Weighing {
    Items,
    Pairs,
}

impl Weighing {
    pub const BOTH: [Self; 2] = [Self::Items, Self::Pairs];
}

/// The items that are in groups of one size.
#[derive(Clone, Copy)]
struct Mass {
    size: u64,
    items: f64,
}

/// The sizes of one side's groups, to draw from.
pub(super) struct Sizes {
    sizes: Vec<u64>,
    /// For each [`Weighing`], the weight of each size and all smaller ones.
    cumulative: [Vec<f64>; 2],
}

impl Sizes {
    pub fn of_groups(groups: &[SizeCount]) -> Self {
        Self::new(
            groups
                .iter()
                .map(|&SizeCount { size, groups }| Mass { size, items: (size * groups) as f64 })
                .collect(),
        )
    }

    /// The classes that hold a part of a table, where `weight` is that of an item in a class of some size.
    pub fn of_classes(table: &Contingency, part: &[Portion], weight: impl Fn(u64) -> f64) -> Self {
        let mut items_of_size: HashMap<u64, u64> = HashMap::new();
        for portion in part {
            *items_of_size.entry(table.margins.truth.size(table.cells[portion.cell].class)).or_default() +=
                portion.items;
        }
        let mass = |(size, items)| Mass { size, items: items as f64 * weight(size) };
        Self::new(items_of_size.into_iter().map(mass).collect())
    }

    fn new(mut masses: Vec<Mass>) -> Self {
        masses.sort_unstable_by_key(|mass| mass.size);
        let cumulative = Weighing::BOTH.map(|weighing| {
            let weights = masses.iter().map(|mass| match weighing {
                Weighing::Items => mass.items,
                Weighing::Pairs => mass.items * (mass.size - 1) as f64,
            });
            let running_sum = |sum: &mut f64, weight| {
                *sum += weight;
                Some(*sum)
            };
            weights.scan(0.0, running_sum).collect()
        });
        Self { sizes: masses.iter().map(|mass| mass.size).collect(), cumulative }
    }

    /// The size at a `quantile`. A group of one could not be wrong, so it is at least 2.
    pub fn at(&self, quantile: f64, weighing: Weighing) -> u64 {
        let cumulative = &self.cumulative[weighing as usize];
        let wanted = quantile * cumulative.last().unwrap_or(&0.0);
        let size = self.sizes.get(cumulative.partition_point(|&weight| weight < wanted));
        size.map_or(2, |&size| size.max(2))
    }
}

/// What a phantom adds to the sums.
#[derive(Clone, Copy, Default)]
pub(super) struct Phantom {
    pub wrong: Terms,
    pub right: Terms,
}

fn cell(count: u64, class_size: u64, cluster_size: u64) -> CellKind {
    CellKind { count, class_size, cluster_size, cells: 1 }
}

impl Phantom {
    /// A class of `sizes.truth` items. When it is wrong, it is in small pieces, each among strangers in a cluster of
    /// `sizes.pred`.
    pub fn class(lens: &Lens<'_>, sizes: Sides<u64>) -> Self {
        let size = sizes.truth;
        let piece = size.min(sizes.pred).isqrt();
        let all_items = |cell, chosen| Terms::default().plus(&lens.of_item_in(cell, chosen), size as f64);
        Self {
            wrong: all_items(cell(piece, size, sizes.pred), Chosen::Never),
            right: all_items(cell(size, size, size), Chosen::Always),
        }
    }

    /// An item that joins a class of `sizes.truth`. When it is wrong, it strays into a cluster of `sizes.pred`.
    pub fn item(lens: &Lens<'_>, sizes: Sides<u64>) -> Self {
        let Sides { truth: class, pred: cluster } = sizes;
        let of_item = |cell| lens.of_item_in(cell, Chosen::Always);
        // What the items of a perfect group gain as it becomes `after`.
        let change = |size: u64, after| of_item(after).plus(&of_item(cell(size, size, size)), -1.0);

        let mut wrong = lens.of_item_in(cell(1, class + 1, cluster + 1), Chosen::Never);
        wrong.add(&change(class, cell(class, class + 1, class)), class as f64);
        wrong.add(&change(cluster, cell(cluster, cluster, cluster + 1)), cluster as f64);
        let grown = cell(class + 1, class + 1, class + 1);
        Self { wrong, right: of_item(grown).plus(&change(class, grown), class as f64) }
    }

    pub fn add(&mut self, other: &Self, weight: f64) {
        self.wrong.add(&other.wrong, weight);
        self.right.add(&other.right, weight);
    }
}
