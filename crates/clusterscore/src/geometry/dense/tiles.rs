//! Distances between two lists of vectors, in blocks that stay in the cache.
//!
//! The fast formula cancels when two vectors are much nearer to each other than to the origin. So vectors are
//! centred first, and any distance that is still doubtful is measured again by direct differences.

use std::ops::Range;

use super::kernel::{Kernel, Packed, ROWS, RUN, Term, Tile};
use super::vectors::{ExactDistance, Vectors, add_times};
use crate::geometry::distance::Measure;
use crate::geometry::simd::{Real, lane_sum, vectorized};

/// Up to this dimension, differences are as quick as products.
const FEW_DIMENSIONS: usize = 12;

pub(super) struct Tiles<'a, T> {
    queries: Vectors<'a>,
    targets: Vectors<'a>,
    kernel: Kernel,
    precision: std::marker::PhantomData<T>,
}

/// Some targets, packed.
pub(super) struct Panel<T> {
    pub range: Range<usize>,
    centre: Vec<f64>,
    packed: Packed<T>,
}

/// One thread's queries and working space.
pub(super) struct Block<T> {
    indices: Vec<u32>,
    values: Vec<T>,
    norms: Vec<T>,
    out: Vec<T>,
    wide: Vec<f64>,
    exact: ExactDistance,
}

impl<'a, T: Real> Tiles<'a, T> {
    pub fn new(queries: Vectors<'a>, targets: Vectors<'a>, measure: Measure) -> Self {
        let (scaled, dim) = (queries.scaled, queries.dim());
        let unrounded =
            targets.offsets.is_empty() && !scaled.is_normalized() && (scaled.single_precision || !T::SINGLE);
        let (term, guard) = match measure {
            Measure::Manhattan => (Term::Absolute, 0.0),
            _ if dim <= FEW_DIMENSIONS => (Term::Square, if unrounded { 0.0 } else { 1.0 / 65536.0 }),
            _ => (Term::SquareByProduct, if T::SINGLE { 1.0 / 16.0 } else { 1.0 / 8192.0 }),
        };
        let kernel = Kernel { level: scaled.level, term, root: measure == Measure::Euclidean, guard, dim };
        Self { queries, targets, kernel, precision: std::marker::PhantomData }
    }

    /// A bound on the relative error of any value.
    pub fn margin(&self) -> f64 {
        let terms = self.kernel.dim.min(RUN) + self.kernel.dim / RUN + 64;
        let epsilon = if T::SINGLE { f64::from(f32::EPSILON) * 16.0 } else { f64::EPSILON * 8192.0 };
        terms as f64 * epsilon
    }

    /// How many targets make a panel that fits the second-level cache.
    pub fn width(&self) -> usize {
        ((384 << 10) / (self.kernel.dim * size_of::<T>())).clamp(96, 768) / 96 * 96
    }

    /// The mean of a few of these targets; empty where differences are exact without centring.
    pub fn centre(&self, range: Range<usize>) -> Vec<f64> {
        if self.kernel.guard == 0.0 {
            return Vec::new();
        }
        let (dim, sample) = (self.kernel.dim, range.clone().step_by(range.len().div_ceil(32)));
        let (mut centre, mut values, share) = (vec![0.0; dim], vec![0.0; dim], 1.0 / sample.len() as f64);
        vectorized(
            self.kernel.level,
            #[inline(always)]
            || {
                self.targets.load_anchor(range.start, &mut centre);
                let anchor = centre.clone();
                for index in sample {
                    self.targets.load(index, &anchor, &mut values);
                    add_times(&mut centre, &values, share);
                }
            },
        );
        centre
    }

    /// These targets, around their own centre.
    pub fn panel(&self, range: Range<usize>) -> Panel<T> {
        self.panel_around(self.centre(range.clone()), range)
    }

    pub fn panel_around(&self, centre: Vec<f64>, range: Range<usize>) -> Panel<T> {
        let (mut packed, mut wide) = (Packed::new(&self.kernel, range.len()), vec![0.0; self.kernel.dim]);
        vectorized(
            self.kernel.level,
            #[inline(always)]
            || {
                for (column, index) in range.clone().enumerate() {
                    self.targets.prefetch(index + 2);
                    self.targets.load(index, &centre, &mut wide);
                    packed.norms[column] = T::of(lane_sum(&wide, |x| x * x));
                    packed.set(column, wide.iter().map(|&x| T::of(x)));
                }
            },
        );
        Panel { range, centre, packed }
    }

    pub fn block(&self) -> Block<T> {
        let (indices, values, norms, out) = Default::default();
        Block {
            indices,
            values,
            norms,
            out,
            wide: vec![0.0; self.kernel.dim],
            exact: ExactDistance::new(self.kernel.dim),
        }
    }

    /// Loads these queries for use with panels around `centre`.
    pub fn load(&self, block: &mut Block<T>, indices: impl Iterator<Item = u32>, centre: &[f64]) {
        block.indices.clear();
        block.indices.extend(indices);
        let (dim, rows) = (self.kernel.dim, block.indices.len().next_multiple_of(ROWS));
        block.values.resize(rows * dim, T::default());
        block.norms.resize(rows, T::default());
        vectorized(
            self.kernel.level,
            #[inline(always)]
            || {
                for (row, &index) in block.indices.iter().enumerate() {
                    if let Some(&later) = block.indices.get(row + 2) {
                        self.queries.prefetch(later as usize);
                    }
                    let out = &mut block.values[row * dim..][..dim];
                    self.queries.load(index as usize, centre, &mut block.wide);
                    block.norms[row] = T::of(lane_sum(&block.wide, |x| x * x));
                    out.iter_mut().zip(&block.wide).for_each(|(out, &x)| *out = T::of(x));
                }
            },
        );
    }

    /// Calls `visit` with each loaded query's place in the block, and its values against the panel.
    pub fn run(&self, block: &mut Block<T>, panel: &Panel<T>, visit: &mut dyn FnMut(usize, &[T])) {
        let (dim, width, columns) = (self.kernel.dim, panel.packed.norms.len(), panel.range.len());
        block.out.resize(ROWS * width, T::default());
        let mut doubtful = Vec::new();
        for (tile, indices) in block.indices.chunks(ROWS).enumerate() {
            let rows = Tile {
                values: &block.values[tile * ROWS * dim..][..ROWS * dim],
                norms: &block.norms[tile * ROWS..][..ROWS],
            };
            doubtful.clear();
            self.kernel.run(rows, &panel.packed, &mut block.out, &mut doubtful);
            for (row, (&index, out)) in indices.iter().zip(block.out.chunks_exact_mut(width)).enumerate() {
                let mut placed = false;
                for column in
                    doubtful.iter().flat_map(|&first| first..columns.min(first + panel.packed.strip()))
                {
                    if out[column] < T::default() {
                        if !std::mem::replace(&mut placed, true) {
                            block.exact.start_at(&self.queries, index as usize);
                        }
                        let squared = block.exact.squared(&self.targets, panel.range.start + column);
                        out[column] = T::of(if self.kernel.root { squared.sqrt() } else { squared });
                    }
                }
                visit(tile * ROWS + row, &out[..columns]);
            }
        }
    }

    /// Loads and runs any number of queries, calling `visit` with each one's place among them.
    pub fn scan(
        &self,
        block: &mut Block<T>,
        mut indices: impl ExactSizeIterator<Item = u32>,
        panel: &Panel<T>,
        visit: &mut dyn FnMut(usize, &[T]),
    ) {
        const BATCH: usize = 4 * ROWS;
        for first in (0..indices.len()).step_by(BATCH) {
            self.load(block, indices.by_ref().take(BATCH), &panel.centre);
            self.run(block, panel, &mut |row, values| visit(first + row, values));
        }
    }
}

pub(super) fn indices(range: Range<usize>) -> Range<u32> {
    range.start as u32..range.end as u32
}
