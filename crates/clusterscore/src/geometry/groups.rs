//! The points of one labeling, sorted by cluster.

use std::cmp::Reverse;
use std::ops::Range;

use super::error::GeometryError;
use crate::base::buckets::Buckets;
use crate::base::error::Result;
use crate::base::note::Note;
use crate::base::side::Side;
use crate::dataset::{Clustering, Partition, Rules, UNSCORED};

/// A point's place in `members.values` is its position.
pub(crate) struct Groups {
    /// The rows of each cluster, largest cluster first, so singletons come last.
    pub members: Buckets<u32>,
    /// The cluster at each position.
    pub cluster_at: Vec<u32>,
    /// The clusters of two or more.
    pub non_singletons: usize,
}

impl Groups {
    pub fn new(clustering: &Clustering, rules: Rules, notes: &mut Vec<Note>) -> Result<Self> {
        let Partition { group_of: codes, groups: count, .. } =
            Partition::new(clustering, rules, Side::Pred, notes)?;
        let scored = (0u32..).zip(&codes).filter(|entry| *entry.1 != UNSCORED);
        let by_code = Buckets::new(count, scored.map(|(row, &code)| (code, row)));
        let mut clusters: Vec<&[u32]> = by_code.iter().filter(|rows| !rows.is_empty()).collect();
        clusters.sort_unstable_by_key(|rows| (Reverse(rows.len()), rows[0]));
        let (points, name) = (by_code.values.len(), &clustering.items.origin.name);
        if clusters.len() < 2 {
            return Err(GeometryError::TooFewClusters { name: name.to_string() }.into());
        }
        if clusters.len() == points {
            return Err(GeometryError::OnlySingletons { name: name.to_string(), points }.into());
        }
        let (mut members, mut cluster_at) = (Buckets::empty(), Vec::with_capacity(points));
        for (cluster, rows) in (0..).zip(&clusters) {
            members.push(rows.iter().copied());
            cluster_at.resize(members.values.len(), cluster);
        }
        Ok(Self { members, cluster_at, non_singletons: clusters.partition_point(|rows| rows.len() > 1) })
    }

    pub fn points(&self) -> usize {
        self.cluster_at.len()
    }

    pub fn clusters(&self) -> usize {
        self.members.len()
    }

    #[inline]
    pub fn range(&self, cluster: usize) -> Range<usize> {
        self.members.range(cluster)
    }

    #[inline]
    pub fn size(&self, cluster: usize) -> usize {
        self.range(cluster).len()
    }

    /// The positions below this are in clusters of two or more.
    pub fn non_singleton_points(&self) -> usize {
        self.range(self.non_singletons - 1).end
    }

    /// The positions of `within`, cut at the clusters' ends.
    pub fn segments(&self, within: Range<usize>) -> impl Iterator<Item = (usize, Range<usize>)> + Clone {
        let clusters = self.cluster_at[within.start] as usize..self.cluster_at[within.end - 1] as usize + 1;
        clusters.map(move |cluster| {
            let whole = self.range(cluster);
            (cluster, whole.start.max(within.start)..whole.end.min(within.end))
        })
    }
}

/// A point's mean distances to its own cluster and to the nearest other.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SilhouetteTerms {
    pub own: f64,
    pub nearest: f64,
    pub nearest_cluster: u32,
}

impl SilhouetteTerms {
    pub const EMPTY: Self = Self { own: 0.0, nearest: f64::INFINITY, nearest_cluster: u32::MAX };

    /// Takes in the sum of the distances from the point at `position` to a whole cluster.
    #[inline(always)]
    pub fn add_cluster(&mut self, groups: &Groups, position: usize, cluster: usize, sum: f64) {
        let size = groups.size(cluster);
        if groups.cluster_at[position] as usize == cluster {
            self.own = sum / (size - 1).max(1) as f64;
        } else {
            self.offer(sum / size as f64, cluster as u32);
        }
    }

    #[inline(always)]
    pub fn offer(&mut self, mean: f64, cluster: u32) {
        if (mean, cluster) < (self.nearest, self.nearest_cluster) {
            (self.nearest, self.nearest_cluster) = (mean, cluster);
        }
    }

    pub fn silhouette(&self) -> f64 {
        crate::base::fixed::ratio_or(self.nearest - self.own, self.nearest.max(self.own), 0.0)
    }
}
