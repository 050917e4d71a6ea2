//! Small loops at vector speed.

use fearless_simd::prelude::*;
use fearless_simd::{Level, SimdFloatElement, dispatch};

/// A precision in which the kernel runs.
pub(super) trait Real: SimdFloatElement + Into<f64> + Send + Sync + 'static {
    /// Whether this is `f32`.
    const SINGLE: bool;

    /// Rounds to this precision.
    fn of(value: f64) -> Self;
}

impl Real for f32 {
    const SINGLE: bool = true;

    #[inline(always)]
    fn of(value: f64) -> Self {
        value as f32
    }
}

impl Real for f64 {
    const SINGLE: bool = false;

    #[inline(always)]
    fn of(value: f64) -> Self {
        value
    }
}

/// Compiles `work` for each instruction set, and runs it with `level`.
///
/// `work` must be `#[inline(always)]`, or it is compiled only for the baseline.
#[inline(always)]
pub(super) fn vectorized<R>(level: Level, work: impl FnOnce() -> R) -> R {
    dispatch!(level, _simd => work())
}

/// The sum of `term` over `values`, in an order that vectorizes and is the same on every machine.
#[inline(always)]
pub(super) fn lane_sum<T: Copy>(values: &[T], term: impl Fn(T) -> f64) -> f64 {
    let (chunks, rest) = values.as_chunks::<16>();
    let mut total = 0.0;
    if !chunks.is_empty() {
        let mut lanes = [0.0; 16];
        for chunk in chunks {
            for lane in 0..16 {
                lanes[lane] += term(chunk[lane]);
            }
        }
        total = lanes.iter().sum();
    }
    rest.iter().fold(total, |total, &value| total + term(value))
}

/// The test `value * factor <= limit + shift`.
#[derive(Clone, Copy)]
pub(super) struct Threshold {
    pub factor: f64,
    pub shift: f64,
}

/// Calls `hit` with the index of each value that passes the threshold with its own limit. `hit` may tighten the
/// threshold, though the values in the same SIMD vector have by then been tested against the old one.
pub(super) fn for_each_passing<T: Real>(
    level: Level,
    values: &[T],
    limits: &[T],
    threshold: Threshold,
    hit: &mut dyn FnMut(usize, &mut Threshold),
) {
    dispatch!(level, simd => for_each_passing_with(simd, values, &limits[..values.len()], threshold, hit));
}

#[inline(always)]
fn for_each_passing_with<S: Simd, T: Real>(
    simd: S,
    values: &[T],
    limits: &[T],
    mut threshold: Threshold,
    hit: &mut dyn FnMut(usize, &mut Threshold),
) {
    let lanes = T::Native::<S>::LEN;
    let mut factor = T::of(threshold.factor);
    let mut shift = T::of(threshold.shift);
    for (chunk, (values, limits)) in values.chunks_exact(lanes).zip(limits.chunks_exact(lanes)).enumerate() {
        let values = T::Native::<S>::from_slice(simd, values);
        let limits = T::Native::<S>::from_slice(simd, limits);
        let mut passed = (values * factor).simd_le(limits + shift).to_bitmask();
        while passed != 0 {
            hit(chunk * lanes + passed.trailing_zeros() as usize, &mut threshold);
            factor = T::of(threshold.factor);
            shift = T::of(threshold.shift);
            passed &= passed - 1;
        }
    }
    for index in values.len() / lanes * lanes..values.len() {
        if values[index] * T::of(threshold.factor) <= limits[index] + T::of(threshold.shift) {
            hit(index, &mut threshold);
        }
    }
}
