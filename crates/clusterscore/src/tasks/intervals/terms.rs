//! The sums over the items from which every label metric follows.

use crate::base::side::{Side, Sides};
use crate::evidence::{
    AllPairs, CellKind, ChanceEntropies, Counts, Entropies, Ginis, JoinedPairs, TableStats, Totals,
    WeightedSums, matched_shares,
};
use crate::metrics::{Evidence, Formula, Metric, Needs, Parameters, Total};
use crate::table::Contingency;

/// The most metrics with a [`Total`] of their own that are resampled in one go.
pub(super) const MOST_TOTALS: usize = 4;

/// Sums over some items, each of which is in a cell of c items, a class of a and a cluster of b.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Terms {
    pub sums: WeightedSums,
    /// log(b / c) and log(a / c), whose means are H(T|P) and H(P|T).
    given_other: Sides<f64>,
    /// log c.
    log_count: f64,
    /// It moves as log c would under shuffled labels, which is all that AMI needs.
    shuffled_log_count: f64,
    /// 1 / a and 1 / b, whose sums count the classes and the clusters.
    groups: Sides<f64>,
    totals: [f64; MOST_TOTALS],
}

impl Terms {
    #[inline(always)]
    fn combined(&self, other: &Self, combine: impl Fn(f64, f64) -> f64 + Copy) -> Self {
        let of_sides = |ours: Sides<f64>, theirs: Sides<f64>| Sides {
            truth: combine(ours.truth, theirs.truth),
            pred: combine(ours.pred, theirs.pred),
        };
        Self {
            sums: self.sums.combined(&other.sums, combine),
            given_other: of_sides(self.given_other, other.given_other),
            log_count: combine(self.log_count, other.log_count),
            shuffled_log_count: combine(self.shuffled_log_count, other.shuffled_log_count),
            groups: of_sides(self.groups, other.groups),
            totals: std::array::from_fn(|slot| combine(self.totals[slot], other.totals[slot])),
        }
    }

    #[inline(always)]
    pub fn add(&mut self, terms: &Self, weight: f64) {
        *self = self.plus(terms, weight);
    }

    #[inline(always)]
    pub fn plus(&self, terms: &Self, weight: f64) -> Self {
        self.combined(terms, |sum, term| sum + weight * term)
    }

    /// The mean of log a and of log b.
    fn mean_log_sizes(&self) -> Sides<f64> {
        Sides::from_fn(|side| (self.log_count + self.given_other[side.other()]) / self.sums.items)
    }

    fn to_totals(self) -> Totals {
        let WeightedSums { items, pairs, precision_loss, recall_loss } = self.sums;
        let JoinedPairs { true_positives, false_positives, false_negatives } = pairs;
        let together =
            Sides { truth: true_positives + false_negatives, pred: true_positives + false_positives };
        let all_pairs = items * (items - 1.0) / 2.0;
        Totals {
            pairs: AllPairs {
                joined: pairs,
                true_negatives: (all_pairs - together.truth - false_positives).max(0.0),
            },
            ginis: Ginis {
                alone: together.map(|together| (2.0 * (all_pairs - together) / (items * items)).max(0.0)),
                given_other: Sides { truth: precision_loss / items, pred: recall_loss / items },
            },
            entropies: Entropies {
                alone: self.mean_log_sizes().map(|log_size| (items.ln() - log_size).max(0.0)),
                given_other: self.given_other.map(|sum| sum / items),
            },
        }
    }
}

/// Whether an item counts towards the totals that choose among cells, such as the majority of a cluster.
#[derive(Clone, Copy)]
pub(super) enum Chosen {
    /// As the items of the table's cell at this place do.
    AsCell(usize),
    Always,
    Never,
}

/// Gives the terms of the items of one table, for some metrics.
pub(super) struct Lens<'a> {
    pub table: &'a Contingency,
    stats: &'a TableStats,
    parameters: &'a Parameters,
    /// Each total, with the share of each stored cell that it chooses, if it does choose.
    totals: Vec<(Total, Vec<f64>)>,
    /// The chance that two items are together on each side.
    together: Sides<f64>,
    /// Logarithms take most of the time, and many metrics need none.
    needs_logarithms: bool,
    needs_shuffles: bool,
}

impl<'a> Lens<'a> {
    /// At most [`MOST_TOTALS`] of the `metrics` have a total.
    pub fn new(
        table: &'a Contingency,
        stats: &'a TableStats,
        metrics: &[&Metric],
        parameters: &'a Parameters,
    ) -> Self {
        let chosen_shares = |total| match total {
            Total::InMajority(side) => majority_shares(table, side),
            Total::Matched(gain) => matched_shares(table, gain),
            Total::Cells(_) | Total::CellsWhere(_) => Vec::new(),
        };
        let totals = metrics.iter().filter_map(|metric| metric.total());
        let needs_shuffles = metrics.iter().any(|metric| metric.needs() == Needs::GroupSizes);
        Self {
            table,
            stats,
            parameters,
            totals: totals.map(|total| (total, chosen_shares(total))).collect(),
            together: stats.totals.ginis.alone.map(|apart| 1.0 - apart),
            needs_logarithms: needs_shuffles || metrics.iter().any(|metric| metric.needs() == Needs::Totals),
            needs_shuffles,
        }
    }

    /// The terms of one item in the table's cell at `place`.
    #[inline]
    pub fn of_item(&self, place: usize) -> Terms {
        self.of_item_in(self.table.kind(&self.table.cells[place]), Chosen::AsCell(place))
    }

    /// The terms of one item in any cell.
    #[inline]
    pub fn of_item_in(&self, cell: CellKind, chosen: Chosen) -> Terms {
        let count = cell.count as f64;
        let sizes = Sides { truth: cell.class_size as f64, pred: cell.cluster_size as f64 };
        let groups = sizes.map(f64::recip);
        let pairs = JoinedPairs {
            true_positives: (count - 1.0) / 2.0,
            false_positives: (sizes.pred - count) / 2.0,
            false_negatives: (sizes.truth - count) / 2.0,
        };
        let sums = WeightedSums {
            items: 1.0,
            pairs,
            precision_loss: (sizes.pred - count) * groups.pred,
            recall_loss: (sizes.truth - count) * groups.truth,
        };
        let mut terms = Terms { sums, groups, ..Terms::default() };
        if self.needs_logarithms {
            let log = |ratio: f64| if ratio == 1.0 { 0.0 } else { ratio.ln() };
            terms.given_other = Sides { truth: log(sizes.pred / count), pred: log(sizes.truth / count) };
            terms.log_count = log(count);
        }
        if self.needs_shuffles {
            let met = |side: Side| 1.0 + (sizes[side] - 1.0) * self.together[side.other()];
            terms.shuffled_log_count = (met(Side::Truth) * met(Side::Pred)).ln();
        }
        for (term, (total, shares)) in terms.totals.iter_mut().zip(&self.totals) {
            let share = || match chosen {
                Chosen::AsCell(place) => shares[place],
                Chosen::Always => 1.0,
                Chosen::Never => 0.0,
            };
            *term = match total {
                Total::Cells(of_cell) => of_cell(&cell, self.parameters) / count,
                Total::CellsWhere(test) => f64::from(test(&cell, self.parameters)) / count,
                Total::InMajority(_) => share(),
                Total::Matched(gain) => share() / gain.whole(&cell) as f64,
            };
        }
        terms
    }

    /// What an item of the cell at `place` loses when its class or its cluster loses an item of another cell.
    pub fn loss_as_group_shrinks(&self, place: usize, side: Side) -> Terms {
        let mut kind = self.table.kind(&self.table.cells[place]);
        let size = if side == Side::Truth { &mut kind.class_size } else { &mut kind.cluster_size };
        if *size == kind.count {
            return Terms::default();
        }
        *size -= 1;
        self.of_item(place).plus(&self.of_item_in(kind, Chosen::AsCell(place)), -1.0)
    }

    /// What reads metrics from resampled terms. `observed` holds those of the table itself.
    pub fn reader(&self, observed: &Terms) -> Reader<'a> {
        let mut shuffle_offset = 0.0;
        if self.needs_shuffles {
            let expected = self.stats.chance_entropies().expected_given_other;
            let exact = observed.mean_log_sizes().pred - expected.truth;
            shuffle_offset = exact - observed.shuffled_log_count / observed.sums.items;
        }
        Reader { parameters: self.parameters, shuffle_offset }
    }
}

/// For each stored cell, the share of its items that are in their group's largest cell. Ties share it equally.
fn majority_shares(table: &Contingency, side: Side) -> Vec<f64> {
    #[derive(Clone, Copy, Default)]
    struct Largest {
        count: u64,
        cells: u64,
    }
    let margin = &table.margins[side];
    let mut of_group = vec![Largest::default(); margin.totals.len()];
    for cell in &table.cells {
        let largest = &mut of_group[cell.code(side) as usize];
        let count = table.overlap(cell);
        if count > largest.count {
            *largest = Largest { count, cells: 0 };
        }
        if count == largest.count {
            largest.cells += table.real_cells(cell);
        }
    }
    let shares = table.cells.iter().map(|cell| {
        let largest = of_group[cell.code(side) as usize];
        if margin.is_implicit_singleton(cell.code(side)) {
            1.0
        } else {
            f64::from(table.overlap(cell) == largest.count) / largest.cells as f64
        }
    });
    shares.collect()
}

/// Reads metrics from terms.
pub(super) struct Reader<'a> {
    parameters: &'a Parameters,
    /// What makes [`Terms::shuffled_log_count`] exact for the table itself.
    shuffle_offset: f64,
}

impl Reader<'_> {
    /// `slot` is the place of the metric's total among those of the lens, if it has one.
    pub fn value(&self, metric: &Metric, slot: usize, terms: &Terms) -> f64 {
        // A sum that is nearly 0 may be resampled to a little less.
        let terms = terms.combined(terms, |sum, _| sum.max(0.0));
        metric.value(&Reading { terms, slot, shuffle_offset: self.shuffle_offset }, self.parameters)
    }
}

struct Reading {
    terms: Terms,
    slot: usize,
    shuffle_offset: f64,
}

impl Evidence for Reading {
    fn apply(&self, formula: Formula, parameters: &Parameters) -> Option<f64> {
        let terms = &self.terms;
        match formula {
            Formula::Total(_, finish) => Some(finish(
                terms.totals[self.slot],
                &Counts { items: terms.sums.items, groups: terms.groups },
            )),
            Formula::ChanceEntropies(compute) => {
                let log_count = terms.shuffled_log_count / terms.sums.items + self.shuffle_offset;
                let log_sizes = terms.mean_log_sizes();
                let expected_given_other =
                    Sides::from_fn(|side| (log_sizes[side.other()] - log_count).max(0.0));
                Some(compute(
                    &ChanceEntropies { observed: terms.to_totals().entropies, expected_given_other },
                    parameters,
                ))
            }
            _ => {
                terms.sums.apply(formula, parameters).or_else(|| terms.to_totals().apply(formula, parameters))
            }
        }
    }
}
