//! A contingency table's sums, kept up to date as clusters merge.

use hashbrown::HashMap;

use super::sampled::SampledSums;
use crate::base::fixed::Fixed;
use crate::base::union_find::UnionFind;
use crate::dataset::{Partition, UNSCORED};
use crate::evidence::{Impurity, TableSums, Totals, WeightedSums};
use crate::geometry::Edge;
use crate::metrics::{Evidence, Formula, Parameters};

#[derive(Clone, Copy, Default)]
struct Class {
    size: u64,
    /// Any one of its items.
    item: u32,
}

#[derive(Default)]
struct Cluster {
    size: u64,
    ordered_false_pairs: u64,
    /// Of several equally large classes, the one with the lowest number.
    largest_class: u32,
    largest_count: u32,
    /// The count of every class, once there are two. It is boxed to keep the many pure clusters small.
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
        let had = if self.counts.is_none() && self.largest_class == class {
            self.largest_count
        } else {
            let counts = self
                .counts
                .get_or_insert_with(|| Box::new([(self.largest_class, self.largest_count)].into()));
            let held = counts.entry(class).or_default();
            std::mem::replace(held, *held + count)
        };
        let has = had + count;
        if has > self.largest_count || (has == self.largest_count && class < self.largest_class) {
            self.largest_class = class;
            self.largest_count = has;
        }
        had
    }
}

/// What one merge did.
#[derive(Clone, Copy)]
pub(super) struct Merge {
    pub edge: Edge,
    pub false_pairs: u64,
    pub source: Joined,
    pub target: Joined,
}

impl Merge {
    /// Counts the items outside a sampled truth too, with which the two clusters had these `sizes`.
    fn add_unlabelled(&mut self, [source, target]: [u64; 2]) {
        self.false_pairs +=
            (source - self.source.size) * self.target.size + (target - self.target.size) * self.source.size;
        for (joined, size) in [(&mut self.source, source), (&mut self.target, target)] {
            *joined = Joined { size, typical_item: joined.typical_item.filter(|_| 2 * joined.size >= size) };
        }
    }
}

/// One of two clusters, just before they merged.
#[derive(Clone, Copy)]
pub(super) struct Joined {
    pub size: u64,
    /// An item of its largest class; `None` if most of its items are outside a sampled truth.
    pub typical_item: Option<u32>,
}

/// Every term is added and later taken back as the same [`Fixed`], so nothing drifts.
pub(super) struct Merging {
    sets: UnionFind,
    /// Each cluster is kept at the root of its set. Items that are not scored make clusters of size 0.
    clusters: Vec<Cluster>,
    classes: Vec<Class>,
    sums: TableSums,
    cluster_count: u64,
    /// With a sampled truth, the fields above know only the labelled items.
    sampled: Option<SampledSums>,
}

/// What the metrics read at one threshold.
pub(super) enum Reading {
    Exact(Totals),
    Estimated(WeightedSums),
}

impl Evidence for Reading {
    #[inline]
    fn apply(&self, formula: Formula, parameters: &Parameters) -> Option<f64> {
        match self {
            Self::Exact(totals) => totals.apply(formula, parameters),
            Self::Estimated(sums) => sums.apply(formula, parameters),
        }
    }
}

/// Makes `sum` that of one part of `first + second` items, where it was that of two parts.
#[inline]
fn regroup(sum: &mut Impurity, first: u64, second: u64, whole: u64) {
    *sum += Impurity::of(first + second, whole);
    *sum -= Impurity::of(first, whole);
    *sum -= Impurity::of(second, whole);
}

impl Merging {
    /// Every item alone.
    pub fn new(truth: &Partition, sampled: Option<SampledSums>) -> Self {
        let mut classes = vec![Class::default(); truth.groups];
        for (item, &class) in truth.group_of.iter().enumerate().filter(|&(_, &class)| class != UNSCORED) {
            classes[class as usize].size += 1;
            classes[class as usize].item = item as u32;
        }
        let items = truth.scored as u64;
        let mut sums = TableSums { items, ..TableSums::default() };
        sums.alone.pred = Impurity::of(1, items).times(items);
        for class in classes.iter().filter(|class| class.size > 0) {
            sums.alone.truth += Impurity::of(class.size, items);
            sums.given_other.pred += Impurity::of(1, class.size).times(class.size);
        }
        let alone = |&class: &u32| match class {
            UNSCORED => Cluster::default(),
            _ => Cluster { size: 1, largest_class: class, largest_count: 1, ..Cluster::default() },
        };
        Self {
            sets: UnionFind::new(truth.group_of.len()),
            clusters: truth.group_of.iter().map(alone).collect(),
            classes,
            sums,
            cluster_count: items,
            sampled,
        }
    }

    /// Merges the clusters at the two ends of an edge, which must be apart.
    pub fn join(&mut self, edge: Edge) -> Merge {
        let roots = [edge.source, edge.target].map(|item| self.sets.find(item));
        let [source, target] = roots.map(|root| std::mem::take(&mut self.clusters[root as usize]));
        let mut merge =
            Merge { edge, false_pairs: 0, source: self.describe(&source), target: self.describe(&target) };
        // Moving the counts of the cluster with fewer classes keeps the whole sweep near linear.
        let (mut kept, gone) =
            if source.classes() >= target.classes() { (source, target) } else { (target, source) };
        if gone.size > 0 {
            merge.false_pairs = self.absorb(&mut kept, &gone);
        }
        self.sets.join(edge.source, edge.target);
        let root = self.sets.find(edge.source);
        self.clusters[root as usize] = kept;
        if let Some(sampled) = &mut self.sampled {
            merge.add_unlabelled(roots.map(|root| sampled.size(root)));
            sampled.join(roots, root);
        }
        merge
    }

    fn describe(&self, cluster: &Cluster) -> Joined {
        let typical_item = (cluster.size > 0).then(|| self.classes[cluster.largest_class as usize].item);
        Joined { size: cluster.size, typical_item }
    }

    /// Moves the items of `gone` into `kept`, and returns the false pairs that this adds.
    fn absorb(&mut self, kept: &mut Cluster, gone: &Cluster) -> u64 {
        let sums = &mut self.sums;
        regroup(&mut sums.alone.pred, kept.size, gone.size, sums.items);
        sums.given_other.truth.gini -= kept.gini() + gone.gini();

        let mut false_pairs = kept.size * gone.size;
        let mut move_class = |class: u32, count: u32| {
            let had = u64::from(kept.add(class, count));
            if had > 0 {
                if let Some(sampled) = &mut self.sampled {
                    sampled.find_pairs(class, had * u64::from(count));
                }
                false_pairs -= had * u64::from(count);
                regroup(&mut sums.given_other.pred, had, count.into(), self.classes[class as usize].size);
            }
        };
        match &gone.counts {
            Some(counts) => {
                for (&class, &count) in counts.iter() {
                    move_class(class, count);
                }
            }
            None => move_class(gone.largest_class, gone.largest_count),
        }

        kept.size += gone.size;
        kept.ordered_false_pairs += gone.ordered_false_pairs + 2 * false_pairs;
        sums.given_other.truth.gini += kept.gini();
        sums.given_other.truth.ordered_pairs += u128::from(2 * false_pairs);
        self.cluster_count -= 1;
        false_pairs
    }

    pub fn clusters(&self) -> u64 {
        self.sampled.as_ref().map_or(self.cluster_count, |sampled| sampled.cluster_count)
    }

    pub fn reading(&self) -> Reading {
        match &self.sampled {
            Some(sampled) => Reading::Estimated(sampled.sums()),
            None => Reading::Exact(self.totals()),
        }
    }

    fn totals(&self) -> Totals {
        let mut sums = self.sums;
        // H(T|P) = H(T) + H(P|T) - H(P), which spares a visit to every cell of a cluster that grew.
        if self.cluster_count == 1 {
            sums.given_other.truth = sums.alone.truth;
        } else if sums.given_other.truth.ordered_pairs > 0 {
            sums.given_other.truth.entropy =
                sums.alone.truth.entropy + sums.given_other.pred.entropy - sums.alone.pred.entropy;
        }
        sums.totals()
    }
}
