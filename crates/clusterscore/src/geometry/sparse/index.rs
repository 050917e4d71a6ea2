//! Distances to many sparse rows at once, which visit only the columns that two rows share.

use super::norm::{CANCELLED, Entry, Norm};
use crate::base::buckets::Buckets;
use crate::geometry::distance::Measure;
use crate::geometry::rows::DistanceRows;

/// A target that has a value in some column.
#[derive(Clone, Copy, Default)]
struct Posting {
    target: u32,
    value: f64,
}

/// The distances from each of some queries to all of some targets.
pub(super) struct InvertedIndex<'a> {
    queries: &'a Buckets<Entry>,
    targets: &'a Buckets<Entry>,
    by_column: Buckets<Posting>,
    target_norms: Vec<f64>,
    norm: Norm,
    take_root: bool,
}

impl<'a> InvertedIndex<'a> {
    pub fn new(
        queries: &'a Buckets<Entry>,
        targets: &'a Buckets<Entry>,
        columns: usize,
        measure: Measure,
    ) -> Self {
        let norm = if measure == Measure::Manhattan { Norm::Absolute } else { Norm::Squared };
        let postings = (0..).zip(targets.iter()).flat_map(|(target, entries)| {
            entries.iter().map(move |entry| (entry.column, Posting { target, value: entry.value }))
        });
        Self {
            queries,
            targets,
            by_column: Buckets::new(columns, postings),
            target_norms: targets.iter().map(|row| norm.of(row)).collect(),
            norm,
            take_root: measure == Measure::Euclidean,
        }
    }

    /// Writes the norm of the difference between `query` and each target. That is the sum of their own norms,
    /// corrected in each column that they share.
    fn fill_row(&self, query: &[Entry], out: &mut [f64]) {
        let norm = self.norm;
        let query_norm = norm.of(query);
        out.copy_from_slice(&self.target_norms);
        for &Entry { column, value: x } in query {
            for &Posting { target, value: y } in &self.by_column[column as usize] {
                out[target as usize] += norm.term(x - y) - norm.term(x) - norm.term(y);
            }
        }
        for (target, (out, target_norm)) in out.iter_mut().zip(&self.target_norms).enumerate() {
            *out += query_norm;
            if *out < CANCELLED * (query_norm + target_norm) {
                *out = norm.between(query, &self.targets[target]);
            }
        }
    }
}

impl DistanceRows for InvertedIndex<'_> {
    fn width(&self) -> usize {
        self.targets.len()
    }

    fn fill(&self, queries: &[u32], out: &mut [f64]) {
        for (&query, out) in queries.iter().zip(out.chunks_exact_mut(self.width())) {
            self.fill_row(&self.queries[query as usize], out);
        }
        if self.take_root {
            for value in out {
                *value = value.sqrt();
            }
        }
    }
}
