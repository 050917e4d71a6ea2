//! A contingency table's sums, kept up to date as clusters merge.

use hashbrown::HashMap;

use super::UNSCORED;
use crate::base::fixed::Fixed;
use crate::base::union_find::UnionFind;
use crate::evidence::totals::{Impurity, Statistics, Sums};

#[derive(Default)]
struct Cluster {
    size: u64,
    ordered_false_pairs: u64,
    /// Its largest class, and that class's count here.
    majority: (u32, u32),
    /// The count of every class, once there are two.
    counts: Option<Box<HashMap<u32, u32>>>,
}

impl Cluster {
    fn classes(&self) -> usize {
        self.counts.as_ref().map_or(usize::from(self.size > 0), |counts| counts.len())
    }

    fn gini(&self) -> Fixed {
        Fixed::new(self.ordered_false_pairs as f64 / self.size.max(1) as f64)
    }

    /// Adds `count` items of `class`, and returns how many it had.
    fn add(&mut self, class: u32, count: u32) -> u32 {
        let majority = self.majority;
        let had = if self.counts.is_none() && majority.0 == class {
            majority.1
        } else {
            let held =
                self.counts.get_or_insert_with(|| Box::new([majority].into())).entry(class).or_default();
            std::mem::replace(held, *held + count)
        };
        if (had + count, majority.0) > (majority.1, class) {
            self.majority = (class, had + count);
        }
        had
    }
}

/// What one merge did.
#[derive(Clone, Copy)]
pub(super) struct Merge {
    pub false_pairs: u64,
    pub sizes: [u64; 2],
    /// An item of each cluster's largest class.
    pub typical_items: [u32; 2],
}

/// Every term is added and later taken back as the same [`Fixed`], so nothing drifts.
pub(super) struct Merging {
    sets: UnionFind,
    clusters: Vec<Cluster>,
    /// Each class's size, and one of its items.
    classes: Vec<(u64, u32)>,
    sums: Sums,
    count: u64,
}

impl Merging {
    /// Every item alone.
    pub fn new(class_of: &[u32], class_count: usize) -> Self {
        let mut classes = vec![(0, 0); class_count];
        for (item, &class) in (0..).zip(class_of).filter(|entry| *entry.1 != UNSCORED) {
            classes[class as usize] = (classes[class as usize].0 + 1, item);
        }
        let items = classes.iter().map(|class| class.0).sum();
        let mut sums = Sums { items, ..Sums::default() };
        sums.alone[1] = Impurity::of(1, items).times(items);
        for &(size, _) in classes.iter().filter(|class| class.0 > 0) {
            sums.alone[0] += Impurity::of(size, items);
            sums.given_other[1] += Impurity::of(1, size).times(size);
        }
        let alone = |&class: &u32| match class {
            UNSCORED => Cluster::default(),
            _ => Cluster { size: 1, majority: (class, 1), ..Cluster::default() },
        };
        Self {
            sets: UnionFind::new(class_of.len()),
            clusters: class_of.iter().map(alone).collect(),
            classes,
            sums,
            count: items,
        }
    }

    /// Merges the clusters of two items that are apart, the one with fewer classes into the other.
    pub fn join(&mut self, source: u32, target: u32) -> Merge {
        let ends =
            [source, target].map(|item| std::mem::take(&mut self.clusters[self.sets.find(item) as usize]));
        let sizes = ends.each_ref().map(|cluster| cluster.size);
        let typical_items = ends.each_ref().map(|cluster| self.classes[cluster.majority.0 as usize].1);
        let [first, second] = ends;
        let (mut kept, gone) =
            if first.classes() >= second.classes() { (first, second) } else { (second, first) };
        let mut false_pairs = kept.size * gone.size;
        if gone.size > 0 {
            let sums = &mut self.sums;
            let regroup = |sum: &mut Impurity, first: u64, second: u64, whole: u64| {
                *sum += Impurity::of(first + second, whole);
                *sum -= Impurity::of(first, whole);
                *sum -= Impurity::of(second, whole);
            };
            regroup(&mut sums.alone[1], kept.size, gone.size, sums.items);
            sums.given_other[0].gini -= kept.gini() + gone.gini();
            let mut absorb = |class: u32, count: u32| {
                let had = u64::from(kept.add(class, count));
                if had > 0 {
                    false_pairs -= had * u64::from(count);
                    regroup(&mut sums.given_other[1], had, count.into(), self.classes[class as usize].0);
                }
            };
            match &gone.counts {
                Some(counts) => counts.iter().for_each(|(&class, &count)| absorb(class, count)),
                None => absorb(gone.majority.0, gone.majority.1),
            }
            kept.size += gone.size;
            kept.ordered_false_pairs += gone.ordered_false_pairs + 2 * false_pairs;
            sums.given_other[0].gini += kept.gini();
            sums.given_other[0].ordered_pairs += u128::from(2 * false_pairs);
            self.count -= 1;
        }
        self.sets.join(source, target);
        self.clusters[self.sets.find(source) as usize] = kept;
        Merge { false_pairs, sizes, typical_items }
    }

    pub fn clusters(&self) -> u64 {
        self.count
    }

    pub fn statistics(&self) -> Statistics {
        let mut sums = self.sums;
        // H(T|P) = H(T) + H(P|T) - H(P), which spares a visit to every cell of a cluster that grew.
        if self.count == 1 {
            sums.given_other[0] = sums.alone[0];
        } else if sums.given_other[0].ordered_pairs > 0 {
            sums.given_other[0].entropy =
                sums.alone[0].entropy + sums.given_other[1].entropy - sums.alone[1].entropy;
        }
        sums.statistics()
    }
}
