//! The truth and the prediction.

use std::ops::{Index, IndexMut};

/// One of the two clusterings being compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The reference, whose groups are called classes.
    Truth,
    /// The clustering being judged, whose groups are called clusters.
    Pred,
}

impl Side {
    /// The truth, then the prediction.
    pub const BOTH: [Self; 2] = [Self::Truth, Self::Pred];

    /// "the truth" or "the prediction".
    pub fn name(self) -> &'static str {
        match self {
            Self::Truth => "the truth",
            Self::Pred => "the prediction",
        }
    }

    pub(crate) fn other(self) -> Self {
        match self {
            Self::Truth => Self::Pred,
            Self::Pred => Self::Truth,
        }
    }
}

/// A value for each side. `sides[side]` picks one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Sides<T> {
    /// The truth's value.
    pub truth: T,
    /// The prediction's value.
    pub pred: T,
}

impl<T> Sides<T> {
    /// The value of `make` for each side.
    #[inline]
    pub fn from_fn(mut make: impl FnMut(Side) -> T) -> Self {
        Self { truth: make(Side::Truth), pred: make(Side::Pred) }
    }

    /// Converts both values.
    #[inline]
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Sides<U> {
        Sides { truth: convert(self.truth), pred: convert(self.pred) }
    }

    /// Borrows both values.
    #[inline]
    pub fn each_ref(&self) -> Sides<&T> {
        Sides { truth: &self.truth, pred: &self.pred }
    }

    /// Each side with its value, the truth first.
    pub(crate) fn entries_mut(&mut self) -> [(Side, &mut T); 2] {
        [(Side::Truth, &mut self.truth), (Side::Pred, &mut self.pred)]
    }
}

impl<T> Index<Side> for Sides<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, side: Side) -> &T {
        match side {
            Side::Truth => &self.truth,
            Side::Pred => &self.pred,
        }
    }
}

impl<T> IndexMut<Side> for Sides<T> {
    #[inline(always)]
    fn index_mut(&mut self, side: Side) -> &mut T {
        match side {
            Side::Truth => &mut self.truth,
            Side::Pred => &mut self.pred,
        }
    }
}
