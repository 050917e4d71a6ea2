//! Sparse points, through an inverted index. Nothing is made dense.

use std::sync::OnceLock;

use super::groups::{Groups, SilhouetteTerms};
use super::precomputed::{self, map_rows};
use super::space::{ClusterMoments, Geometry, Spread, overlap_ratio, worse_ratio};
use super::{Distance, Space};
use crate::base::buckets::Buckets;
use crate::base::parallel;

/// A column and its value.
type Entry = (u32, f64);

/// A difference of sums below this share of them has lost too many digits.
const CANCELLED: f64 = 1e-4;

#[derive(Clone, Copy, PartialEq)]
enum Norm {
    Squared,
    Absolute,
}

impl Norm {
    #[inline]
    fn term(self, value: f64) -> f64 {
        if self == Self::Squared { value * value } else { value.abs() }
    }

    fn of(self, row: &[Entry]) -> f64 {
        row.iter().map(|entry| self.term(entry.1)).sum()
    }

    /// By direct differences.
    fn between(self, mut first: &[Entry], mut second: &[Entry]) -> f64 {
        let mut sum = 0.0;
        while let (Some(a), Some(b)) = (first.first(), second.first()) {
            let (in_first, in_second) = (a.0 <= b.0, b.0 <= a.0);
            sum += self.term(if in_first { a.1 } else { 0.0 } - if in_second { b.1 } else { 0.0 });
            (first, second) = (&first[usize::from(in_first)..], &second[usize::from(in_second)..]);
        }
        sum + self.of(first) + self.of(second)
    }
}

/// Rows, and for each column the rows that have it.
struct Index<'a> {
    rows: &'a Buckets<Entry>,
    by_column: Buckets<Entry>,
    norms: Vec<f64>,
    norm: Norm,
}

impl<'a> Index<'a> {
    fn new(rows: &'a Buckets<Entry>, columns: usize, norm: Norm) -> Self {
        let entries = (0..)
            .zip(rows.iter())
            .flat_map(|(row, entries)| entries.iter().map(move |entry| (entry.0, (row, entry.1))));
        Self {
            rows,
            by_column: Buckets::new(columns, entries),
            norms: rows.iter().map(|row| norm.of(row)).collect(),
            norm,
        }
    }

    /// The norm of the difference between `query` and each row.
    fn fill(&self, query: &[Entry], out: &mut [f64]) {
        let (norm, own) = (self.norm, self.norm.of(query));
        out.copy_from_slice(&self.norms);
        for &(column, x) in query {
            for &(row, y) in &self.by_column[column as usize] {
                out[row as usize] += norm.term(x - y) - norm.term(x) - norm.term(y);
            }
        }
        for (row, (out, theirs)) in out.iter_mut().zip(&self.norms).enumerate() {
            *out += own;
            if *out < CANCELLED * (own + theirs) {
                *out = norm.between(query, &self.rows[row]);
            }
        }
    }
}

pub(super) struct Sparse<'a> {
    groups: &'a Groups,
    distance: Distance,
    /// By position, with the columns in use numbered from 0.
    rows: Buckets<Entry>,
    columns: usize,
    centres: OnceLock<SparseCentres>,
}

struct SparseCentres {
    centroids: Buckets<Entry>,
    spreads: Vec<Spread>,
    between: f64,
    columns: usize,
}

impl<'a> Sparse<'a> {
    pub fn new(
        space: &Space<'_>,
        groups: &'a Groups,
        starts: &[usize],
        columns: &[u32],
        values: &[f64],
    ) -> Self {
        let mut in_use = columns.to_vec();
        parallel::sort(&mut in_use);
        in_use.dedup();
        let mut rows = Buckets::empty();
        for row in groups.members.values.iter().map(|&row| row as usize) {
            let entry = |at: usize| {
                (in_use.partition_point(|&column| column < columns[at]) as u32, space.scaled(row, values[at]))
            };
            rows.push((starts[row]..starts[row + 1]).map(entry));
        }
        Self { groups, distance: space.distance, rows, columns: in_use.len(), centres: OnceLock::new() }
    }

    fn pair_distances(&self) -> impl Fn(usize, &mut [f64]) + Sync {
        let norm = if self.distance == Distance::Manhattan { Norm::Absolute } else { Norm::Squared };
        let index = Index::new(&self.rows, self.columns, norm);
        move |position, out| {
            index.fill(&self.rows[position], out);
            if self.distance == Distance::Euclidean {
                out.iter_mut().for_each(|value| *value = value.sqrt());
            }
        }
    }

    fn sparse_centres(&self) -> &SparseCentres {
        self.centres.get_or_init(|| {
            let groups = self.groups;
            let scratch = || vec![Mean::default(); self.columns];
            let clusters = parallel::map_with(0..groups.clusters(), scratch, |means, cluster| {
                let members = || groups.range(cluster).map(|position| &self.rows[position]);
                let centroid = centroid(members(), means);
                let mut spread = Spread::default();
                let distance = distance_to(&centroid);
                members().for_each(|row| spread.add(distance(row), 1.0 / groups.size(cluster) as f64));
                drop(distance);
                (centroid, spread)
            });
            let overall = centroid(self.rows.iter(), &mut scratch());
            let distance = distance_to(&overall);
            let (mut centroids, mut spreads, mut between) = (Buckets::empty(), Vec::new(), 0.0);
            for (cluster, (centroid, spread)) in clusters.into_iter().enumerate() {
                between += distance(&centroid) * groups.size(cluster) as f64;
                centroids.push(centroid);
                spreads.push(spread);
            }
            SparseCentres { centroids, spreads, between, columns: self.columns }
        })
    }
}

/// One column's values, summed as offsets from the first so that equal values give an exact mean.
#[derive(Clone, Copy, Default)]
struct Mean {
    first: f64,
    offsets: f64,
    count: usize,
}

fn centroid<'a>(rows: impl ExactSizeIterator<Item = &'a [Entry]>, means: &mut [Mean]) -> Vec<Entry> {
    let (size, mut columns) = (rows.len() as f64, Vec::new());
    for &(column, value) in rows.flatten() {
        let mean = &mut means[column as usize];
        if mean.count == 0 {
            mean.first = value;
            columns.push(column);
        }
        mean.offsets += value - mean.first;
        mean.count += 1;
    }
    columns.sort_unstable();
    let value = |mean: Mean| mean.first * (mean.count as f64 / size) + mean.offsets / size;
    columns.into_iter().map(|column| (column, value(std::mem::take(&mut means[column as usize])))).collect()
}

/// The squared distance to `centroid` from a row whose columns are among its own.
fn distance_to(centroid: &[Entry]) -> impl Fn(&[Entry]) -> f64 {
    let whole = Norm::Squared.of(centroid);
    move |row| {
        let term = |&(column, x): &Entry| {
            let y = centroid[centroid.partition_point(|entry| entry.0 < column)].1;
            (x - y) * (x - y) - y * y
        };
        let quick = whole + row.iter().map(term).sum::<f64>();
        if quick < CANCELLED * whole { Norm::Squared.between(row, centroid) } else { quick }
    }
}

impl Geometry for Sparse<'_> {
    fn silhouette_terms(&self, positions: &[u32]) -> Vec<SilhouetteTerms> {
        let groups = self.groups;
        if !self.distance.is_squared() {
            return precomputed::silhouette_terms(groups, positions, self.pair_distances());
        }
        let centres = self.sparse_centres();
        let index = Index::new(&centres.centroids, self.columns, Norm::Squared);
        map_rows(
            positions,
            groups.clusters(),
            |position, out| index.fill(&self.rows[position], out),
            |position, row| {
                let mut seen = SilhouetteTerms::EMPTY;
                for (cluster, (distance, spread)) in row.iter().zip(&centres.spreads).enumerate() {
                    seen.add_cluster(
                        groups,
                        position,
                        cluster,
                        (distance + spread.variance) * groups.size(cluster) as f64,
                    );
                }
                seen
            },
        )
    }

    fn extremes(&self) -> [f64; 2] {
        precomputed::extremes(self.groups, self.pair_distances())
    }

    fn moments(&self) -> Option<&dyn ClusterMoments> {
        Some(self.sparse_centres())
    }
}

impl ClusterMoments for SparseCentres {
    fn spreads(&self) -> &[Spread] {
        &self.spreads
    }

    fn between(&self) -> f64 {
        self.between
    }

    fn worst_overlaps(&self) -> Vec<f64> {
        let index = Index::new(&self.centroids, self.columns, Norm::Squared);
        let clusters: Vec<u32> = (0..self.spreads.len() as u32).collect();
        map_rows(
            &clusters,
            clusters.len(),
            |cluster, out| index.fill(&self.centroids[cluster], out),
            |cluster, row| {
                let ratio = |other: usize| {
                    overlap_ratio(
                        self.spreads[cluster].radius + self.spreads[other].radius,
                        row[other].sqrt(),
                    )
                };
                (0..row.len()).filter(|&other| other != cluster).map(ratio).fold(0.0, worse_ratio)
            },
        )
    }
}
