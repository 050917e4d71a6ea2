//! Sparse centroids, and the spread around them.

use super::index::InvertedIndex;
use super::norm::{CANCELLED, Entry, Norm};
use crate::base::buckets::Buckets;
use crate::base::parallel;
use crate::geometry::distance::Measure;
use crate::geometry::groups::Groups;
use crate::geometry::moments::{ClusterMoments, Spread, overlap_ratio, worse_ratio};
use crate::geometry::rows::map_rows;

pub(super) struct Centroids {
    /// The centroid of each cluster.
    pub rows: Buckets<Entry>,
    columns: usize,
    spreads: Vec<Spread>,
    between: f64,
}

impl Centroids {
    /// `points` are by position.
    pub fn new(points: &Buckets<Entry>, columns: usize, groups: &Groups) -> Self {
        let new_sums = || vec![ColumnSum::default(); columns];
        let clusters = parallel::map_with(0..groups.clusters(), new_sums, |sums, cluster| {
            let members = groups.range(cluster).map(|position| &points[position]);
            let centroid = Centroid::of(members.clone(), sums);
            let share = 1.0 / groups.size(cluster) as f64;
            let mut spread = Spread::default();
            for member in members {
                spread.add(centroid.squared_distance(member), share);
            }
            (centroid, spread)
        });

        let overall = Centroid::of(points.iter(), &mut new_sums());
        let mut rows = Buckets::empty();
        let mut spreads = Vec::new();
        let mut between = 0.0;
        for (cluster, (centroid, spread)) in clusters.into_iter().enumerate() {
            between += overall.squared_distance(&centroid.entries) * groups.size(cluster) as f64;
            rows.push(centroid.entries);
            spreads.push(spread);
        }
        Self { rows, columns, spreads, between }
    }
}

impl ClusterMoments for Centroids {
    fn spreads(&self) -> &[Spread] {
        &self.spreads
    }

    fn between(&self) -> f64 {
        self.between
    }

    fn worst_overlaps(&self) -> Vec<f64> {
        let index = InvertedIndex::new(&self.rows, &self.rows, self.columns, Measure::Squared);
        let clusters: Vec<u32> = (0..self.spreads.len() as u32).collect();
        map_rows(&index, &clusters, |cluster, squared_gaps| {
            let radius = self.spreads[cluster].radius;
            let mut worst = 0.0;
            for (other, (squared_gap, spread)) in squared_gaps.iter().zip(&self.spreads).enumerate() {
                if other != cluster {
                    worst = worse_ratio(worst, overlap_ratio(radius + spread.radius, squared_gap.sqrt()));
                }
            }
            worst
        })
    }
}

/// One column's values, summed as offsets from the first so that equal values give an exact mean.
#[derive(Clone, Copy, Default)]
struct ColumnSum {
    first: f64,
    offsets: f64,
    count: usize,
}

/// The mean of some rows.
struct Centroid {
    entries: Vec<Entry>,
    squared_length: f64,
}

impl Centroid {
    /// `sums` is working space with one entry for each column. It must be zeroed, and is left so.
    fn of<'a>(rows: impl ExactSizeIterator<Item = &'a [Entry]>, sums: &mut [ColumnSum]) -> Self {
        let size = rows.len() as f64;
        let mut columns = Vec::new();
        for entry in rows.flatten() {
            let sum = &mut sums[entry.column as usize];
            if sum.count == 0 {
                sum.first = entry.value;
                columns.push(entry.column);
            }
            sum.offsets += entry.value - sum.first;
            sum.count += 1;
        }
        columns.sort_unstable();

        let mut entries = Vec::with_capacity(columns.len());
        for column in columns {
            let sum = std::mem::take(&mut sums[column as usize]);
            let value = sum.first * (sum.count as f64 / size) + sum.offsets / size;
            entries.push(Entry { column, value });
        }
        Self { squared_length: Norm::Squared.of(&entries), entries }
    }

    /// The squared distance from a row whose columns are all among the centroid's.
    fn squared_distance(&self, row: &[Entry]) -> f64 {
        let correction = |&Entry { column, value: x }: &Entry| {
            let y = self.entries[self.entries.partition_point(|entry| entry.column < column)].value;
            (x - y) * (x - y) - y * y
        };
        let quick = self.squared_length + row.iter().map(correction).sum::<f64>();
        if quick < CANCELLED * self.squared_length {
            Norm::Squared.between(row, &self.entries)
        } else {
            quick
        }
    }
}
