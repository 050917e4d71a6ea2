//! Arithmetic without surprises: sums that do not depend on the order of their terms, and 0/0.

use std::ops::{Add, AddAssign, Mul, Sub, SubAssign};

const ONE: f64 = (1u64 << 63) as f64;

/// A number with 63 binary places. Adding and subtracting are exact, so a sum is the same for any thread
/// count or split of the rows, and a term can be taken back without drift.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Fixed(i128);

impl Fixed {
    /// Exact for magnitudes from 2^-10 to 2^63.
    #[inline]
    pub fn new(value: f64) -> Self {
        let whole = value as i64;
        let fraction = ((value - whole as f64) * ONE) as i64;
        Self((i128::from(whole) << 63) + i128::from(fraction))
    }

    #[inline]
    pub fn value(self) -> f64 {
        let magnitude = self.0.unsigned_abs();
        let value = (magnitude >> 63) as u64 as f64 + (magnitude as i64 & i64::MAX) as f64 / ONE;
        if self.0 < 0 { -value } else { value }
    }

    /// The mean of `values`, whatever their order.
    pub fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
        let count = values.len() as f64;
        values.map(Self::new).sum::<Self>().value() / count
    }
}

/// `top / bottom`, or `otherwise` where a convention settles 0/0.
#[inline]
pub(crate) fn ratio_or(top: f64, bottom: f64, otherwise: f64) -> f64 {
    if bottom == 0.0 { otherwise } else { top / bottom }
}

impl Add for Fixed {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Fixed {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl AddAssign for Fixed {
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl SubAssign for Fixed {
    fn sub_assign(&mut self, other: Self) {
        self.0 -= other.0;
    }
}

impl Mul<u64> for Fixed {
    type Output = Self;
    fn mul(self, times: u64) -> Self {
        Self(self.0 * i128::from(times))
    }
}

impl std::iter::Sum for Fixed {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::default(), Add::add)
    }
}
