//! The points of one labeling, sorted by cluster.

use std::cmp::Reverse;
use std::ops::Range;

use super::error::GeometryError;
use crate::base::buckets::Buckets;
use crate::base::error::Result;
use crate::base::note::Note;
use crate::base::side::Side;
use crate::dataset::{Clustering, Partition, Rules, UNSCORED};

/// The scored points in order of cluster.
///
/// A point's *row* is its place in the input, and its *position* is its place in this order. So each cluster is
/// a range of positions. Clusters are numbered from the largest, so singletons come last.
pub(crate) struct Groups {
    /// The rows of each cluster. `members.values` has the row at each position.
    pub members: Buckets<u32>,
    /// The cluster at each position.
    cluster_at: Vec<u32>,
    /// The number of clusters of two or more points.
    pub non_singletons: usize,
}

impl Groups {
    pub fn new(clustering: &Clustering, rules: Rules, notes: &mut Vec<Note>) -> Result<Self> {
        let partition = Partition::new(clustering, rules, Side::Pred, notes)?;
        let scored = partition.group_of.iter().copied().zip(0u32..).filter(|&(group, _)| group != UNSCORED);
        let rows_by_group = Buckets::new(partition.groups, scored);
        let mut clusters: Vec<&[u32]> = rows_by_group.iter().filter(|rows| !rows.is_empty()).collect();
        clusters.sort_unstable_by_key(|rows| (Reverse(rows.len()), rows[0]));

        let points = partition.scored;
        if points == 0 {
            return Err(GeometryError::TooFewClusters { name: clustering.name().into() }.into());
        }

        let mut members = Buckets::empty();
        let mut cluster_at = Vec::with_capacity(points);
        for (cluster, rows) in (0..).zip(&clusters) {
            members.push(rows.iter().copied());
            cluster_at.resize(members.values.len(), cluster);
        }
        let non_singletons = clusters.partition_point(|rows| rows.len() > 1);
        Ok(Self { members, cluster_at, non_singletons })
    }

    /// Refuses a labeling that has no distances within a cluster, or none between clusters.
    pub fn check_comparable(&self, name: &str) -> Result<()> {
        if self.clusters() < 2 {
            return Err(GeometryError::TooFewClusters { name: name.into() }.into());
        }
        if self.non_singletons == 0 {
            return Err(GeometryError::OnlySingletons { name: name.into(), points: self.points() }.into());
        }
        Ok(())
    }

    pub fn points(&self) -> usize {
        self.cluster_at.len()
    }

    pub fn clusters(&self) -> usize {
        self.members.len()
    }

    #[inline(always)]
    pub fn cluster_of(&self, position: usize) -> usize {
        self.cluster_at[position] as usize
    }

    #[inline(always)]
    pub fn row_at(&self, position: usize) -> usize {
        self.members.values[position] as usize
    }

    /// The positions of a cluster's members.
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
        let singletons = self.clusters() - self.non_singletons;
        self.points() - singletons
    }

    /// Each cluster that has positions in `within`, with those positions.
    pub fn segments(&self, within: Range<usize>) -> impl Iterator<Item = (usize, Range<usize>)> + Clone {
        let clusters = self.cluster_of(within.start)..self.cluster_of(within.end - 1) + 1;
        clusters.map(move |cluster| {
            let whole = self.range(cluster);
            (cluster, whole.start.max(within.start)..whole.end.min(within.end))
        })
    }
}
