//! Distances between two lists of vectors, in blocks that stay in the cache.
//!
//! The fast formula cancels when two vectors are much nearer to each other than to the origin. So vectors are
//! centred first, and any distance that is still doubtful is measured again by direct differences.

use std::ops::Range;

use super::kernel::{Kernel, Packed, ROWS, RUN, Term, Tile};
use super::vectors::{ExactDistance, Vectors, add_times};
use crate::base::parallel;
use crate::geometry::distance::Measure;
use crate::geometry::simd::{Real, lane_sum, vectorized};

/// Up to this dimension, differences are as quick as products.
const FEW_DIMENSIONS: usize = 12;
/// How many queries are loaded at once to meet every panel of a [`PackedTargets`].
pub(super) const QUERIES: usize = 192;

/// Computes distances from queries to targets in the precision `T`: a [`Block`] of queries against a [`Panel`] of
/// targets at a time.
pub(super) struct Tiles<'a, T> {
    queries: Vectors<'a>,
    targets: Vectors<'a>,
    kernel: Kernel,
    precision: std::marker::PhantomData<T>,
}

/// Some targets, packed.
pub(super) struct Panel<T> {
    pub range: Range<usize>,
    /// What was subtracted from each target, and so must be from each query. It may be empty.
    centre: Vec<f64>,
    packed: Packed<T>,
}

/// All the targets, packed around one centre, so that queries need loading only once.
pub(super) struct PackedTargets<T> {
    pub panels: Vec<Panel<T>>,
    pub centre: Vec<f64>,
}

/// One thread's queries and working space.
pub(super) struct Block<T> {
    indices: Vec<u32>,
    values: Vec<T>,
    norms: Vec<T>,
    /// The results for one tile.
    out: Vec<T>,
    /// One centred query, before it is rounded to `T`.
    centred: Vec<f64>,
    exact: ExactDistance,
}

impl<'a, T: Real> Tiles<'a, T> {
    pub fn new(queries: Vectors<'a>, targets: Vectors<'a>, measure: Measure) -> Self {
        let scaled = queries.scaled;
        let dim = queries.dim();
        // Differences of unrounded coordinates cannot cancel, so they need no guard.
        let fits_precision = scaled.single_precision || !T::SINGLE;
        let unrounded = targets.offsets.is_empty() && !scaled.is_normalized() && fits_precision;
        let term = match measure {
            Measure::Manhattan => Term::Absolute,
            _ if dim <= FEW_DIMENSIONS => Term::Square,
            _ => Term::SquareByProduct,
        };
        let guard = match term {
            Term::Square if !unrounded => 1.0 / 65536.0,
            Term::SquareByProduct if T::SINGLE => 1.0 / 16.0,
            Term::SquareByProduct => 1.0 / 8192.0,
            _ => 0.0,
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
        const PANEL_BYTES: usize = 384 << 10;
        // Whole tiles and whole strips, with any instruction set.
        const STEP: usize = 96;
        let fitting = PANEL_BYTES / (self.kernel.dim * size_of::<T>());
        fitting.clamp(STEP, 8 * STEP) / STEP * STEP
    }

    /// The mean of a few of these targets; empty where differences are exact without centring.
    fn centre(&self, range: Range<usize>) -> Vec<f64> {
        if self.kernel.guard == 0.0 {
            return Vec::new();
        }
        let sample = range.clone().step_by(range.len().div_ceil(32));
        let share = 1.0 / sample.len() as f64;
        let mut centre = vec![0.0; self.kernel.dim];
        let mut values = vec![0.0; self.kernel.dim];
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

    pub fn pack_all(&self) -> PackedTargets<T> {
        let all = 0..self.targets.len();
        let centre = self.centre(all.clone());
        let ranges = parallel::pieces(all, self.width());
        let panels = parallel::map(ranges, |range| self.panel_around(centre.clone(), range));
        PackedTargets { panels, centre }
    }

    fn panel_around(&self, centre: Vec<f64>, range: Range<usize>) -> Panel<T> {
        let mut packed = Packed::new(&self.kernel, range.len());
        let mut centred = vec![0.0; self.kernel.dim];
        vectorized(
            self.kernel.level,
            #[inline(always)]
            || {
                for (column, index) in range.clone().enumerate() {
                    self.targets.prefetch(index + 2);
                    self.targets.load(index, &centre, &mut centred);
                    packed.norms[column] = T::of(lane_sum(&centred, |x| x * x));
                    packed.set(column, centred.iter().map(|&x| T::of(x)));
                }
            },
        );
        Panel { range, centre, packed }
    }

    pub fn block(&self) -> Block<T> {
        Block {
            indices: Vec::new(),
            values: Vec::new(),
            norms: Vec::new(),
            out: Vec::new(),
            centred: vec![0.0; self.kernel.dim],
            exact: ExactDistance::new(self.kernel.dim),
        }
    }

    /// Loads these queries for use with panels around `centre`.
    pub fn load(&self, block: &mut Block<T>, indices: impl Iterator<Item = u32>, centre: &[f64]) {
        block.indices.clear();
        block.indices.extend(indices);
        let dim = self.kernel.dim;
        let rows = block.indices.len().next_multiple_of(ROWS);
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
                    self.queries.load(index as usize, centre, &mut block.centred);
                    block.norms[row] = T::of(lane_sum(&block.centred, |x| x * x));
                    for (out, &x) in out.iter_mut().zip(&block.centred) {
                        *out = T::of(x);
                    }
                }
            },
        );
    }

    /// Calls `visit` with each loaded query's place in the block, and its values against the panel.
    pub fn run(&self, block: &mut Block<T>, panel: &Panel<T>, visit: &mut dyn FnMut(usize, &[T])) {
        let dim = self.kernel.dim;
        let width = panel.packed.norms.len();
        let columns = panel.range.len();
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
                // Measure again each value that the kernel marked as doubtful.
                let mut started = false;
                for column in
                    doubtful.iter().flat_map(|&first| first..columns.min(first + panel.packed.strip()))
                {
                    if out[column] < T::default() {
                        if !started {
                            block.exact.start_at(&self.queries, index as usize);
                            started = true;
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
