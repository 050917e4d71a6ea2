//! The sums that a sampled truth estimates, kept up to date as clusters merge.
//!
//! Each labelled item weighs the inverse of its class's chance. An item with no label has no weight, but it still
//! fills its cluster, where it makes a false pair with every labelled item.

use std::collections::BTreeMap;

use crate::base::error::Result;
use crate::base::fixed::{Fixed, ratio_or};
use crate::dataset::{Clustering, Partition, Rules, UNSCORED};
use crate::evidence::{Chances, JoinedPairs, SizeCount, WeightedSums};
use crate::labels::MISSING;
use crate::tasks::error::TaskError;

#[derive(Clone, Copy, Default)]
struct Cluster {
    /// Labelled or not.
    size: u64,
    /// The weight of its labelled items.
    weight: Fixed,
    /// The sum over those of their weight times the items of other classes in the cluster.
    false_pairs: Fixed,
}

impl Cluster {
    fn precision_loss(&self) -> Fixed {
        Fixed::new(ratio_or(self.false_pairs.value(), self.size as f64, 0.0))
    }
}

#[derive(Clone, Copy, Default)]
struct Class {
    size: u64,
    weight: Fixed,
}

/// Pairs are ordered, and weighted by their first item.
#[derive(Clone)]
pub(super) struct SampledSums {
    classes: Vec<Class>,
    /// Each is kept at the root of its set.
    clusters: Vec<Cluster>,
    pub cluster_count: u64,
    items: Fixed,
    true_pairs: Fixed,
    false_pairs: Fixed,
    missed_pairs: Fixed,
    precision_loss: Fixed,
    recall_loss: Fixed,
    /// The true pairs that the merge in progress has found.
    found: Fixed,
}

impl SampledSums {
    /// The number of labelled classes.
    pub fn classes(&self) -> u64 {
        self.classes.iter().filter(|class| class.size > 0).count() as u64
    }

    /// Every item alone. `truth` gives the `classes`, in which the items with no label are not scored.
    pub fn new(truth: &Clustering, classes: &Partition, rules: Rules) -> Result<Self> {
        let mut sizes = vec![0; classes.groups];
        for &class in classes.group_of.iter().filter(|&&class| class != UNSCORED) {
            sizes[class as usize] += 1;
        }
        let mut of_size: BTreeMap<u64, u64> = BTreeMap::new();
        for &size in sizes.iter().filter(|&&size| size > 0) {
            *of_size.entry(size).or_default() += 1;
        }
        let labelled: Vec<SizeCount> =
            of_size.into_iter().map(|(size, groups)| SizeCount { size, groups }).collect();
        let count: u64 = labelled.iter().map(|entry| entry.groups).sum();
        if count < 2 {
            return Err(TaskError::TooFewSampledClasses { classes: count as usize }.into());
        }

        let is_unlabelled = |item: usize| truth.labels.codes[item] == MISSING;
        let unlabelled = (0..truth.len()).filter(|&item| is_unlabelled(item)).count();
        let chances = Chances::new(rules, &labelled, (classes.scored + unlabelled) as u64)?;
        // Only their ratios matter, and weights up to 1 cannot overflow.
        let class =
            |&size: &u64| Class { size, weight: Fixed::new(ratio_or(chances.of(1), chances.of(size), 0.0)) };
        let all: Vec<Class> = sizes.iter().map(class).collect();
        let alone = |(item, &class): (usize, &u32)| match class {
            UNSCORED => Cluster { size: u64::from(is_unlabelled(item)), ..Cluster::default() },
            _ => Cluster { size: 1, weight: all[class as usize].weight, ..Cluster::default() },
        };
        let sum = |times: fn(u64) -> u64| all.iter().map(|class| class.weight * times(class.size)).sum();
        Ok(Self {
            clusters: classes.group_of.iter().enumerate().map(alone).collect(),
            cluster_count: (classes.scored + unlabelled) as u64,
            items: sum(|size| size),
            true_pairs: Fixed::default(),
            false_pairs: Fixed::default(),
            missed_pairs: sum(|size| size * size.saturating_sub(1)),
            precision_loss: Fixed::default(),
            recall_loss: sum(|size| size.saturating_sub(1)),
            found: Fixed::default(),
            classes: all,
        })
    }

    /// The items of the cluster at `root`, labelled or not.
    pub fn size(&self, root: u32) -> u64 {
        self.clusters[root as usize].size
    }

    /// The merge in progress joins this many unordered `pairs` within a class.
    pub fn find_pairs(&mut self, class: u32, pairs: u64) {
        let Class { size, weight } = self.classes[class as usize];
        let found = weight * (2 * pairs);
        self.found += found;
        self.recall_loss -= Fixed::new(found.value() / size as f64);
    }

    /// Ends the merge of the clusters at two `roots`, and keeps the result at `root`.
    pub fn join(&mut self, roots: [u32; 2], root: u32) {
        let [first, second] = roots.map(|root| self.clusters[root as usize]);
        let found = std::mem::take(&mut self.found);
        let false_pairs = first.weight * second.size + second.weight * first.size - found;
        let joined = Cluster {
            size: first.size + second.size,
            weight: first.weight + second.weight,
            false_pairs: first.false_pairs + second.false_pairs + false_pairs,
        };
        self.cluster_count -= u64::from(first.size > 0 && second.size > 0);
        self.true_pairs += found;
        self.missed_pairs -= found;
        self.false_pairs += false_pairs;
        self.precision_loss += joined.precision_loss() - first.precision_loss() - second.precision_loss();
        self.clusters[root as usize] = joined;
    }

    pub fn sums(&self) -> WeightedSums {
        let is_whole = self.missed_pairs == Fixed::default();
        WeightedSums {
            items: self.items.value(),
            pairs: JoinedPairs {
                true_positives: self.true_pairs.value() / 2.0,
                false_positives: self.false_pairs.value() / 2.0,
                false_negatives: self.missed_pairs.value() / 2.0,
            },
            precision_loss: self.precision_loss.value(),
            // Its terms were rounded one by one.
            recall_loss: if is_whole { 0.0 } else { self.recall_loss.value() },
        }
    }
}
