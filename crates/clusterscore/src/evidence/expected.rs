//! The conditional entropy expected of shuffled labels, which AMI subtracts.
//!
//! A cell of a group of size a within a group of size b holds a hypergeometric number x of items, and adds
//! x·ln(b/x). Groups of equal size are taken together. Small cells, which are nearly all of them, come from
//! a series that separates a from b; the others from a walk outwards from the mode.

use std::sync::LazyLock;

use super::sizes::SizeCount;
use crate::base::fixed::Fixed;
use crate::base::{job, parallel};

/// Terms of the series. With a mean of at most 1, the last is below 1e-19.
const TERMS: usize = 20;

/// The mean of H(inner | outer) over all shuffles. Each list is in order of rising size.
pub(super) fn expected_conditional_entropy(inner: &[SizeCount], outer: &[SizeCount], items: u64) -> f64 {
    // Against one group, or within singletons, no shuffle leaves any uncertainty.
    let outer = &outer[outer.partition_point(|entry| entry.size == 1)..];
    if outer.is_empty() || inner[0].size == items {
        return 0.0;
    }
    let moments = running_moments(outer);
    let sizes_a_task = if inner.len() * outer.len() < 1 << 13 { inner.len() } else { 8 };
    let total: Fixed = parallel::map(inner.chunks(sizes_a_task), |inner| {
        let mut sum = Fixed::default();
        for &SizeCount { size: a, groups } in inner {
            job::checkpoint();
            // These are the outer groups with which a cell holds at most one item on average.
            let small = outer.partition_point(|b| u128::from(a) * u128::from(b.size) <= u128::from(items));
            let large = outer[small..].iter().map(|b| b.groups as f64 * walk(a, b.size, items));
            sum += Fixed::new(groups as f64 * (series(a, &moments[small], items) + large.sum::<f64>()));
        }
        sum
    })
    .into_iter()
    .sum();
    total.value() / items as f64
}

/// For each prefix of the outer groups: at 0 the sum of b·ln(b), and at k the sum of the falling factorial
/// (b)_k, for k from 2. Sizes are at most 2^53, so (b)_19 stays in range.
fn running_moments(outer: &[SizeCount]) -> Vec<[f64; TERMS]> {
    let mut sums = [0.0; TERMS];
    let mut moments = Vec::with_capacity(outer.len() + 1);
    moments.push(sums);
    for &SizeCount { size: b, groups } in outer {
        let mut falling = groups as f64 * b as f64;
        sums[0] += falling * (b as f64).ln();
        for (k, sum) in sums.iter_mut().enumerate().take((b as usize).saturating_add(1)).skip(2) {
            falling *= (b + 1 - k as u64) as f64;
            *sum += falling;
        }
        moments.push(sums);
    }
    moments
}

/// Newton's series gives E[f(x)] = Σ Δᵏf(0)/k! · E[(x)_k], and here E[(x)_k] = (a)_k (b)_k / (n)_k.
fn series(a: u64, moments: &[f64; TERMS], items: u64) -> f64 {
    /// Δᵏf(0)/k! for f(x) = x·ln(x).
    static COEFFICIENTS: LazyLock<[f64; TERMS]> = LazyLock::new(|| {
        let mut values: [f64; TERMS] = std::array::from_fn(|x| x as f64 * (x.max(1) as f64).ln());
        for k in 1..TERMS {
            for x in (k..TERMS).rev() {
                values[x] = (values[x] - values[x - 1]) / k as f64;
            }
        }
        values
    });
    let mut share = a as f64 / items as f64;
    let mut sum = share * moments[0];
    for k in 2..TERMS.min((a as usize).saturating_add(1)) {
        share *= (a + 1 - k as u64) as f64 / (items + 1 - k as u64) as f64;
        sum -= COEFFICIENTS[k] * (share * moments[k]);
    }
    sum
}

/// E[x·ln(b/x)] from the ratios of successive probabilities; differences of log-gamma would lose digits.
fn walk(a: u64, b: u64, items: u64) -> f64 {
    const NEGLIGIBLE: f64 = 1e-18;
    let least = (a + b).saturating_sub(items);
    let most = a.min(b);
    let mode = ((u128::from(a + 1) * u128::from(b + 1) / u128::from(items + 2)) as u64).clamp(least, most);
    let neither = items as f64 - a as f64 - b as f64;
    let (a, b, n) = (a as f64, b as f64, items as f64);
    let mean = a * b / n;
    // The variance is the mean times this.
    let spread = (n - a) / n * (n - b) / (n - 1.0);
    // A distribution this wide needs no walk: the next term of the expansion is under 1e-12 of the result.
    if mean * spread > 1e6 {
        return mean * ((n - a) / a).ln_1p() - spread / 2.0;
    }
    let log_b = b.ln();
    let term = |x: f64| match LOGS.get(x as usize) {
        Some(log_x) if 2.0 * x <= b => x * (log_b - log_x),
        _ => x * ((b - x) / x).ln_1p(),
    };
    let mut weights = 1.0;
    let mut sum = term(mode as f64);

    let mut x = mode as f64;
    let mut weight = 1.0;
    while x < most as f64 && weight > NEGLIGIBLE {
        weight *= (a - x) * (b - x) / ((x + 1.0) * (neither + x + 1.0));
        x += 1.0;
        weights += weight;
        sum += weight * term(x);
    }

    x = mode as f64;
    weight = 1.0;
    while x > least as f64 && weight > NEGLIGIBLE {
        weight *= x * (neither + x) / ((a - x + 1.0) * (b - x + 1.0));
        x -= 1.0;
        weights += weight;
        sum += weight * term(x);
    }
    sum / weights
}

static LOGS: LazyLock<Vec<f64>> = LazyLock::new(|| (0..1024).map(|x| f64::from(x).max(1.0).ln()).collect());
