//! The one hot loop: a few rows against a packed panel of columns, with every sum in a register.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use crate::geometry::simd::Real;

/// Rows in a tile. With two vectors of columns, the sums fill twelve of sixteen registers.
pub(super) const ROWS: usize = 6;
/// Sums restart after this many terms, which bounds their rounding error at any dimension.
pub(super) const RUN: usize = 256;

/// What is summed over the coordinates.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Term {
    /// The dot product itself.
    Product,
    /// The squared distance, as |x|² + |y|² - 2x·y.
    SquareByProduct,
    /// The squared distance, by differences.
    Square,
    /// The Manhattan distance.
    Absolute,
}

#[derive(Clone, Copy)]
pub(super) struct Kernel {
    pub level: Level,
    pub term: Term,
    /// Whether to take square roots.
    pub root: bool,
    /// A squared distance below this share of |x|² + |y|² is doubtful, and is written as -1.
    pub guard: f64,
    pub dim: usize,
}

/// Columns in the order in which the kernel reads them: in strips that are two SIMD vectors wide, and within a
/// strip coordinate by coordinate.
pub(super) struct Packed<T> {
    values: Vec<T>,
    /// Where the values reach a cache line's start.
    start: usize,
    /// The columns in a strip.
    strip: usize,
    /// The squared length of each column, padded to whole strips.
    pub norms: Vec<T>,
}

impl<T: Real> Packed<T> {
    pub fn new(kernel: &Kernel, columns: usize) -> Self {
        fn lanes<S: Simd, T: Real>(_: S) -> usize {
            T::Native::<S>::LEN
        }
        let strip = 2 * dispatch!(kernel.level, simd => lanes::<_, T>(simd));
        let width = columns.next_multiple_of(strip);
        let values = vec![T::default(); width * kernel.dim + 64];
        Self {
            start: values.as_ptr().align_offset(64).min(64),
            values,
            strip,
            norms: vec![T::default(); width],
        }
    }

    pub fn strip(&self) -> usize {
        self.strip
    }

    #[inline(always)]
    pub fn set(&mut self, column: usize, values: impl ExactSizeIterator<Item = T>) {
        let strip = column / self.strip;
        let lane = column % self.strip;
        let start = self.start + strip * self.strip * values.len();
        for (target, value) in self.values[start..].chunks_exact_mut(self.strip).zip(values) {
            target[lane] = value;
        }
    }
}

/// [`ROWS`] rows, one after another, and their squared lengths.
#[derive(Clone, Copy)]
pub(super) struct Tile<'a, T> {
    pub values: &'a [T],
    pub norms: &'a [T],
}

impl Kernel {
    /// Writes one padded row of `out` for each row of `tile`, and lists the strips that hold a doubtful value.
    pub fn run<T: Real>(
        &self,
        tile: Tile<'_, T>,
        packed: &Packed<T>,
        out: &mut [T],
        doubtful: &mut Vec<usize>,
    ) {
        macro_rules! with {
            (|$sum:ident, $x:ident, $y:ident| $step:expr) => {
                dispatch!(self.level, simd => self.run_with(simd, tile, packed, out, doubtful, #[inline(always)] |$sum, $x, $y| $step))
            };
        }
        match self.term {
            Term::Product | Term::SquareByProduct => with!(|sum, x, y| x.mul_add(y, sum)),
            Term::Square => with!(|sum, x, y| (x - y).mul_add(x - y, sum)),
            Term::Absolute => with!(|sum, x, y| sum + (x - y).abs()),
        }
    }

    #[inline(always)]
    fn run_with<S: Simd, T: Real>(
        &self,
        simd: S,
        tile: Tile<'_, T>,
        packed: &Packed<T>,
        out: &mut [T],
        doubtful: &mut Vec<usize>,
        step: impl Fn(T::Native<S>, T::Native<S>, T::Native<S>) -> T::Native<S>,
    ) {
        // A copy, which the compiler knows that no store changes.
        let kernel = *self;
        let lanes = T::Native::<S>::LEN;
        let dim = self.dim;
        let width = packed.norms.len();
        let zero = T::Native::<S>::splat(simd, T::default());
        let strips = packed.values[packed.start..][..width * dim].chunks_exact(2 * lanes * dim);
        for (strip, columns) in strips.enumerate() {
            let first = strip * 2 * lanes;
            for start in (0..dim).step_by(RUN) {
                let len = RUN.min(dim - start);
                let rows: [&[T]; ROWS] = std::array::from_fn(
                    #[inline(always)]
                    |row| &tile.values[row * dim + start..][..len],
                );
                let mut sums = [[zero; 2]; ROWS];
                for (at, pair) in (0..len).zip(columns[start * 2 * lanes..].chunks_exact(2 * lanes)) {
                    let left = T::Native::<S>::from_slice(simd, &pair[..lanes]);
                    let right = T::Native::<S>::from_slice(simd, &pair[lanes..]);
                    for row in 0..ROWS {
                        let x = T::Native::<S>::splat(simd, rows[row][at]);
                        sums[row] = [step(sums[row][0], x, left), step(sums[row][1], x, right)];
                    }
                }
                let norms: [_; 2] = std::array::from_fn(
                    #[inline(always)]
                    |half| T::Native::<S>::from_slice(simd, &packed.norms[first + half * lanes..][..lanes]),
                );
                let mut least = zero;
                // Written out row by row, so that the sums never leave their registers.
                macro_rules! store {
                    ($($row:literal)+) => {$(
                        for half in 0..2 {
                            let mut sum = sums[$row][half];
                            let out = &mut out[$row * width + first + half * lanes..][..lanes];
                            if start > 0 {
                                sum += T::Native::<S>::from_slice(simd, out);
                            }
                            if start + len == dim {
                                sum = kernel.finish::<S, T>(simd, sum, norms[half] + tile.norms[$row], &mut least);
                            }
                            sum.store_slice(out);
                        }
                    )+};
                }
                store!(0 1 2 3 4 5);
                if least.simd_lt(zero).any_true() {
                    doubtful.push(first);
                }
            }
        }
    }

    /// Turns finished sums into results. Lowers `least` below 0 if any value is doubtful.
    #[inline(always)]
    fn finish<S: Simd, T: Real>(
        &self,
        simd: S,
        sum: T::Native<S>,
        norms: T::Native<S>,
        least: &mut T::Native<S>,
    ) -> T::Native<S> {
        let value = if self.term == Term::SquareByProduct { sum.mul_add(T::of(-2.0), norms) } else { sum };
        let result = if self.root { value.sqrt() } else { value };
        if self.guard == 0.0 {
            return result;
        }
        let margin = value - norms * T::of(self.guard);
        *least = least.min(margin);
        margin.simd_lt(T::default()).select(T::Native::<S>::splat(simd, T::of(-1.0)), result)
    }
}
