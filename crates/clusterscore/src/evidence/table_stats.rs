//! A table's totals, and the sizes of its classes and clusters.

use std::sync::OnceLock;

use super::class_sums::JoinedPairs;
use super::error::EvidenceError;
use super::expected::expected_conditional_entropy;
use super::impurity::Impurity;
use super::sizes::{CellKind, SizeCount};
use super::totals::{AllPairs, ChanceEntropies, Entropies, Ginis, PairCounts, TableSums, Totals};
use crate::base::error::Result;
use crate::base::fixed::ratio_or;
use crate::base::parallel;
use crate::base::side::{Side, Sides};
use crate::table::{Cell, Contingency, MOST_ITEMS, Margin};

impl Contingency {
    #[inline(always)]
    pub(crate) fn kind(&self, cell: &Cell) -> CellKind {
        CellKind {
            count: self.overlap(cell),
            class_size: self.margins.truth.size(cell.class),
            cluster_size: self.margins.pred.size(cell.cluster),
            cells: self.real_cells(cell),
        }
    }

    pub(crate) fn kinds<'a>(&'a self, cells: &'a [Cell]) -> impl ExactSizeIterator<Item = CellKind> + 'a {
        cells.iter().map(|cell| self.kind(cell))
    }

    /// The mean mutual information, in nats, over all shuffles of the items.
    pub fn expected_mutual_information(&self) -> f64 {
        let chance = TableStats::of_table(self).chance_entropies();
        (chance.observed.alone.truth - chance.expected_given_other.truth).max(0.0)
    }

    /// The numbers of pairs of items on which the sides agree and disagree.
    pub fn pair_counts(&self) -> PairCounts {
        TableStats::of_table(self).sums.pair_counts()
    }
}

/// All that the pair, BCubed, information and association families need of a table.
#[derive(Clone, Debug)]
pub(crate) struct TableStats {
    sums: TableSums,
    pub totals: Totals,
    /// By rising size.
    pub sizes: Sides<Vec<SizeCount>>,
    /// These take a while, so they wait until a formula reads them.
    expected_entropies: OnceLock<Sides<f64>>,
}

impl TableStats {
    pub fn of_table(table: &Contingency) -> Self {
        let shares = parallel::shares(table.cells.len(), 1 << 14);
        let mut given_other = Sides::<Impurity>::default();
        for part in parallel::map(shares, |cells| conditional_sums(table.kinds(&table.cells[cells]))) {
            given_other.truth += part.truth;
            given_other.pred += part.pred;
        }
        Self::of_parts(table.items, table.margins.each_ref().map(size_counts), given_other)
    }

    /// The same for a table that is known only by its kinds of cell, as when another engine has grouped it.
    pub fn of_kinds(kinds: &[CellKind]) -> Result<Self> {
        let items =
            kinds.iter().fold(0u64, |sum, kind| sum.saturating_add(kind.count.saturating_mul(kind.cells)));
        let fits = |kind: &CellKind| {
            let possible_sizes = kind.count..=items;
            let is_filled = kind.cells > 0 && kind.count > 0;
            is_filled
                && possible_sizes.contains(&kind.class_size)
                && possible_sizes.contains(&kind.cluster_size)
        };
        if items > MOST_ITEMS || !kinds.iter().all(fits) {
            return Err(EvidenceError::InconsistentCounts.into());
        }
        let sizes =
            Sides { truth: sizes_of_kinds(kinds, Side::Truth)?, pred: sizes_of_kinds(kinds, Side::Pred)? };
        Ok(Self::of_parts(items, sizes, conditional_sums(kinds.iter().copied())))
    }

    fn of_parts(items: u64, sizes: Sides<Vec<SizeCount>>, given_other: Sides<Impurity>) -> Self {
        let alone = sizes.each_ref().map(|sizes| {
            let mut sum = Impurity::default();
            for &SizeCount { size, groups } in sizes {
                sum += Impurity::of(size, items).times(groups);
            }
            sum
        });
        let sums = TableSums { items, alone, given_other };
        Self { sums, totals: sums.totals(), sizes, expected_entropies: OnceLock::new() }
    }

    pub fn items(&self) -> u64 {
        self.sums.items
    }

    /// The numbers of classes and clusters.
    pub fn groups(&self) -> Sides<u64> {
        self.sizes.each_ref().map(|sizes| sizes.iter().map(|entry| entry.groups).sum())
    }

    pub fn singletons(&self) -> Sides<u64> {
        self.sizes.each_ref().map(|sizes| match sizes.first() {
            Some(&SizeCount { size: 1, groups }) => groups,
            _ => 0,
        })
    }

    pub fn chance_entropies(&self) -> ChanceEntropies {
        let expected_given_other = *self.expected_entropies.get_or_init(|| self.sum_expected_entropies());
        ChanceEntropies { observed: self.totals.entropies, expected_given_other }
    }

    /// The two differ by as much as H(T) and H(P) do, so only the smaller is summed.
    fn sum_expected_entropies(&self) -> Sides<f64> {
        let entropies = self.sums.given_other.map(|sums| sums.entropy);
        let coarse = if entropies.pred < entropies.truth { Side::Pred } else { Side::Truth };
        let fine = coarse.other();
        let smaller = expected_conditional_entropy(&self.sizes[coarse], &self.sizes[fine], self.items());
        let gap = (entropies[fine] - entropies[coarse]).value() / self.items() as f64;
        Sides::from_fn(|side| if side == coarse { smaller } else { smaller + gap })
    }

    /// The mean pair counts over all shuffles of the prediction.
    pub fn shuffled_pairs(&self) -> AllPairs {
        let AllPairs { joined, true_negatives } = self.totals.pairs;
        let JoinedPairs { true_positives, false_positives, false_negatives } = joined;
        let all = true_positives + false_positives + false_negatives + true_negatives;
        let together =
            Sides { truth: true_positives + false_negatives, pred: true_positives + false_positives };
        let apart = Sides { truth: false_positives + true_negatives, pred: false_negatives + true_negatives };
        let in_both = |in_truth: f64, in_pred: f64| ratio_or(in_truth * in_pred, all, 0.0);
        AllPairs {
            joined: JoinedPairs {
                true_positives: in_both(together.truth, together.pred),
                false_positives: in_both(apart.truth, together.pred),
                false_negatives: in_both(together.truth, apart.pred),
            },
            true_negatives: in_both(apart.truth, apart.pred),
        }
    }

    pub fn shuffled(&self) -> Shuffled {
        let items = self.items() as f64;
        let groups = self.groups();
        let ginis = self.totals.ginis.alone;
        // After a shuffle, any other item of a group is as likely to differ on the other side as any item at all.
        let ginis_given_other = Sides::from_fn(|side| {
            ratio_or(ginis[side] * (items - groups[side.other()] as f64), items - 1.0, 0.0)
        });
        let expected = self.chance_entropies().expected_given_other;
        let totals = Totals {
            pairs: self.shuffled_pairs(),
            ginis: Ginis { alone: ginis, given_other: ginis_given_other },
            entropies: Entropies { alone: self.totals.entropies.alone, given_other: expected },
        };
        Shuffled { totals }
    }
}

/// The mean totals over all shuffles of the prediction.
pub(crate) struct Shuffled {
    pub totals: Totals,
}

impl Shuffled {
    pub fn chance_entropies(&self) -> ChanceEntropies {
        let entropies = self.totals.entropies;
        ChanceEntropies { observed: entropies, expected_given_other: entropies.given_other }
    }
}

/// Cells of `part` items in a group of `whole`, which have been seen `times` times.
#[derive(Clone, Copy, Default)]
struct Seen {
    part: u64,
    whole: u64,
    times: u64,
}

/// Sums impurities. Cells that are alike are first counted in a small cache, so that they share one logarithm.
struct ImpuritySum {
    recent: Vec<Seen>,
    total: Impurity,
}

impl ImpuritySum {
    fn new(cells: usize) -> Self {
        let entries = (cells / 2).next_power_of_two().min(1 << 12);
        Self { recent: vec![Seen::default(); entries], total: Impurity::default() }
    }

    #[inline(always)]
    fn add(&mut self, part: u64, whole: u64, times: u64) {
        if part == whole {
            return;
        }
        let index = whole.wrapping_add(part.wrapping_mul(397)) as usize & (self.recent.len() - 1);
        let seen = &mut self.recent[index];
        if seen.part == part && seen.whole == whole {
            seen.times += times;
        } else {
            self.total += Impurity::of(seen.part, seen.whole).times(seen.times);
            *seen = Seen { part, whole, times };
        }
    }

    fn finish(mut self) -> Impurity {
        for seen in self.recent.into_iter().filter(|seen| seen.times > 0) {
            self.total += Impurity::of(seen.part, seen.whole).times(seen.times);
        }
        self.total
    }
}

fn conditional_sums(kinds: impl ExactSizeIterator<Item = CellKind>) -> Sides<Impurity> {
    let mut sums = Sides::from_fn(|_| ImpuritySum::new(kinds.len()));
    for kind in kinds {
        sums.truth.add(kind.count, kind.cluster_size, kind.cells);
        sums.pred.add(kind.count, kind.class_size, kind.cells);
    }
    sums.map(ImpuritySum::finish)
}

fn size_counts(margin: &Margin) -> Vec<SizeCount> {
    let sizes = &margin.totals[margin.first_group_code as usize..];
    // Most groups are small, and are counted by size without sorting.
    let mut small = vec![0; sizes.len().clamp(2, 1 << 12)];
    small[1] = margin.implicit_singletons();
    let mut large = Vec::new();
    for &size in sizes {
        match small.get_mut(size as usize) {
            Some(groups) => *groups += 1,
            None => large.push(size),
        }
    }
    large.sort_unstable();

    let mut counts = Vec::with_capacity(small.len());
    let small = (0..).zip(small).map(|(size, groups)| SizeCount { size, groups });
    counts.extend(small.filter(|entry| entry.size > 0 && entry.groups > 0));
    counts.extend(
        large.chunk_by(|a, b| a == b).map(|alike| SizeCount { size: alike[0], groups: alike.len() as u64 }),
    );
    counts
}

fn sizes_of_kinds(kinds: &[CellKind], side: Side) -> Result<Vec<SizeCount>> {
    let mut sorted: Vec<(u64, u64)> =
        kinds.iter().map(|kind| (kind.group_size(side), kind.count * kind.cells)).collect();
    sorted.sort_unstable();
    let mut counts = Vec::new();
    for alike in sorted.chunk_by(|(size, _), (next_size, _)| size == next_size) {
        let (size, _) = alike[0];
        let items: u64 = alike.iter().map(|(_, items)| items).sum();
        if !items.is_multiple_of(size) {
            return Err(EvidenceError::InconsistentCounts.into());
        }
        counts.push(SizeCount { size, groups: items / size });
    }
    Ok(counts)
}
