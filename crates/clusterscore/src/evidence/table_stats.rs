//! What the metrics need to know of a table, without its labels.

use super::expected::expected_conditional_entropy;
use crate::evidence::totals::{Impurity, PairCounts, Statistics, Sums};
use crate::metrics::catalogue::Basis;
use crate::table::{Cell, Contingency, MOST_ITEMS, Margin};
use crate::{Metric, Result, ensure, parallel};

/// (size, number of groups of that size), by rising size.
pub(crate) type SizeCounts = Vec<(u64, u64)>;

/// Cells that are alike in all that the metrics see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellKind {
    /// The items in each cell.
    pub count: u64,
    /// The size of its class.
    pub class_size: u64,
    /// The size of its cluster.
    pub cluster_size: u64,
    /// The number of such cells.
    pub cells: u64,
}

impl CellKind {
    pub(crate) fn is_identity(&self, theta: f64) -> bool {
        self.count as f64 / self.class_size.max(self.cluster_size) as f64 > theta
    }
}

/// The sums and the group sizes of a table: all that the pair, BCubed, information and association
/// families need.
#[derive(Clone, Debug)]
pub(crate) struct Profile {
    pub(crate) sums: Sums,
    pub(crate) sizes: [SizeCounts; 2],
}

/// Sums impurities, taking a logarithm only when a (part, whole) pair has not been seen lately.
struct Memo {
    recent: Vec<[u64; 3]>,
    total: Impurity,
}

impl Memo {
    fn new(cells: usize) -> Self {
        Self {
            recent: vec![[0; 3]; (cells / 2).next_power_of_two().min(1 << 12)],
            total: Impurity::default(),
        }
    }

    #[inline(always)]
    fn add(&mut self, part: u64, whole: u64, times: u64) {
        if part == whole {
            return;
        }
        let index = whole.wrapping_add(part.wrapping_mul(397)) as usize & (self.recent.len() - 1);
        let entry = &mut self.recent[index];
        if entry[0] == part && entry[1] == whole {
            entry[2] += times;
        } else {
            self.total += Impurity::of(entry[0], entry[1]).times(entry[2]);
            *entry = [part, whole, times];
        }
    }

    fn finish(mut self) -> Impurity {
        for [part, whole, times] in self.recent.into_iter().filter(|entry| entry[2] > 0) {
            self.total += Impurity::of(part, whole).times(times);
        }
        self.total
    }
}

fn conditional_sums(kinds: impl ExactSizeIterator<Item = CellKind>) -> [Impurity; 2] {
    let mut memos = [Memo::new(kinds.len()), Memo::new(kinds.len())];
    for kind in kinds {
        memos[0].add(kind.count, kind.cluster_size, kind.cells);
        memos[1].add(kind.count, kind.class_size, kind.cells);
    }
    memos.map(Memo::finish)
}

/// Sorts (size, amount) entries, and adds up those of one size.
fn by_size(mut entries: SizeCounts) -> SizeCounts {
    entries.sort_unstable();
    entries.dedup_by(|next, kept| {
        kept.1 += if next.0 == kept.0 { next.1 } else { 0 };
        next.0 == kept.0
    });
    entries
}

fn size_counts(margin: &Margin) -> SizeCounts {
    let totals = &margin.totals[margin.first_group_code as usize..];
    let mut small = vec![0; totals.len().clamp(2, 1 << 12)];
    let mut entries = Vec::with_capacity(small.len());
    small[1] = margin.implicit_singletons();
    for &size in totals {
        match small.get_mut(size as usize) {
            Some(groups) => *groups += 1,
            None => entries.push((size, 1)),
        }
    }
    entries.extend((0..).zip(small).filter(|&(size, groups)| size > 0 && groups > 0));
    by_size(entries)
}

impl Contingency {
    #[inline(always)]
    pub(crate) fn kind(&self, cell: &Cell) -> CellKind {
        let crate::Sides { truth, pred } = &self.margins;
        let (count, cells) = (self.overlap(cell), self.real_cells(cell));
        CellKind { count, class_size: truth.size(cell.class), cluster_size: pred.size(cell.cluster), cells }
    }

    pub(crate) fn kinds<'a>(&'a self, cells: &'a [Cell]) -> impl ExactSizeIterator<Item = CellKind> + 'a {
        cells.iter().map(|cell| self.kind(cell))
    }

    pub(crate) fn profile(&self) -> Profile {
        let shares = parallel::shares(self.cells.len(), 1 << 14);
        let mut given_other = [Impurity::default(); 2];
        for part in parallel::map(shares, |cells| conditional_sums(self.kinds(&self.cells[cells]))) {
            given_other[0] += part[0];
            given_other[1] += part[1];
        }
        Profile::from_parts(
            self.items,
            [&self.margins.truth, &self.margins.pred].map(size_counts),
            given_other,
        )
    }

    /// The mean mutual information, in nats, over all shuffles of the items.
    pub fn expected_mutual_information(&self) -> f64 {
        let profile = self.profile();
        (profile.sums.statistics().entropy[0] - profile.expected_entropies()[0]).max(0.0)
    }

    /// The numbers of pairs of items on which the sides agree and disagree.
    pub fn pair_counts(&self) -> PairCounts {
        self.profile().sums.pair_counts()
    }
}

impl Profile {
    /// The profile of a table that some other engine has grouped.
    pub fn new(kinds: &[CellKind]) -> Result<Self> {
        let items =
            kinds.iter().fold(0u64, |sum, kind| sum.saturating_add(kind.count.saturating_mul(kind.cells)));
        let fits = |kind: &CellKind| {
            kind.cells > 0
                && kind.count > 0
                && [kind.class_size, kind.cluster_size].iter().all(|s| (kind.count..=items).contains(s))
        };
        let unsound =
            "the grouped counts do not fit together. Check that the data does not change while it is read.";
        ensure!(items <= MOST_ITEMS && kinds.iter().all(fits), "{unsound}");
        let sizes: [fn(&CellKind) -> u64; 2] = [|kind| kind.class_size, |kind| kind.cluster_size];
        let members = sizes
            .map(|size| by_size(kinds.iter().map(|kind| (size(kind), kind.count * kind.cells)).collect()));
        ensure!(members.iter().flatten().all(|(size, items)| items % size == 0), "{unsound}");
        let sizes = members.map(|side| side.into_iter().map(|(size, items)| (size, items / size)).collect());
        Ok(Self::from_parts(items, sizes, conditional_sums(kinds.iter().copied())))
    }

    fn from_parts(items: u64, sizes: [SizeCounts; 2], given_other: [Impurity; 2]) -> Self {
        let alone = sizes.each_ref().map(|sizes| {
            let mut sum = Impurity::default();
            sizes.iter().for_each(|&(size, groups)| sum += Impurity::of(size, items).times(groups));
            sum
        });
        Self { sums: Sums { items, alone, given_other }, sizes }
    }

    pub(crate) fn groups(&self) -> [u64; 2] {
        self.sizes.each_ref().map(|sizes| sizes.iter().map(|entry| entry.1).sum())
    }

    pub(crate) fn singletons(&self) -> [u64; 2] {
        self.sizes
            .each_ref()
            .map(|sizes| sizes.first().filter(|entry| entry.0 == 1).map_or(0, |entry| entry.1))
    }

    /// Everything that `metrics` read, except what the matching family adds.
    pub(crate) fn statistics(&self, metrics: &[&Metric]) -> Statistics {
        let mut statistics =
            Statistics { groups: self.groups().map(|groups| groups as f64), ..self.sums.statistics() };
        if metrics.iter().any(|metric| metric.basis == Basis::ExpectedEntropy) {
            statistics.expected_entropy_given_other = self.expected_entropies();
        }
        statistics
    }

    /// The two differ by as much as the entropies do, so only the smaller is summed.
    pub(crate) fn expected_entropies(&self) -> [f64; 2] {
        let [truth, pred] = self.sums.given_other.map(|side| side.entropy);
        let (coarse, gap) = if pred < truth { (1, truth - pred) } else { (0, pred - truth) };
        let smaller =
            expected_conditional_entropy(&self.sizes[coarse], &self.sizes[1 - coarse], self.sums.items);
        let mut expected = [smaller + gap.value() / self.sums.items as f64; 2];
        expected[coarse] = smaller;
        expected
    }
}
