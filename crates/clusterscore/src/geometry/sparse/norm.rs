//! Lengths of sparse rows, and of their differences.

/// A difference of sums that is below this share of them has lost too many digits.
pub(super) const CANCELLED: f64 = 1e-4;

/// One stored value. The entries of a row are in order of column.
#[derive(Clone, Copy, Default)]
pub(super) struct Entry {
    pub column: u32,
    pub value: f64,
}

/// What is summed over the coordinates.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Norm {
    Squared,
    Absolute,
}

impl Norm {
    #[inline]
    pub fn term(self, value: f64) -> f64 {
        match self {
            Self::Squared => value * value,
            Self::Absolute => value.abs(),
        }
    }

    pub fn of(self, row: &[Entry]) -> f64 {
        row.iter().map(|entry| self.term(entry.value)).sum()
    }

    /// The norm of the difference of two rows. It subtracts coordinate by coordinate, so nothing cancels.
    pub fn between(self, mut first: &[Entry], mut second: &[Entry]) -> f64 {
        let mut sum = 0.0;
        while let (Some(a), Some(b)) = (first.first(), second.first()) {
            // Which of the rows have the lowest column that is left.
            let in_first = a.column <= b.column;
            let in_second = b.column <= a.column;
            let x = if in_first { a.value } else { 0.0 };
            let y = if in_second { b.value } else { 0.0 };
            sum += self.term(x - y);
            first = &first[usize::from(in_first)..];
            second = &second[usize::from(in_second)..];
        }
        sum + self.of(first) + self.of(second)
    }
}
