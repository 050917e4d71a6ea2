//! The points as they were given.

use std::borrow::Cow;
use std::sync::Arc;

use super::error::GeometryError;
use crate::base::error::{Error, Result};
use crate::base::origin::Origin;
use crate::dataset::Items;
use crate::labels::{Column, Label, LabelList};

#[derive(Clone, Debug)]
pub(crate) enum Values<'a> {
    Single(Cow<'a, [f32]>),
    Double(Cow<'a, [f64]>),
    Sparse { starts: Vec<usize>, columns: Vec<u32>, values: Vec<f64> },
}

/// A matrix with one row for each item, borrowed or owned.
#[derive(Clone, Debug)]
pub struct Points<'a> {
    pub(crate) values: Values<'a>,
    pub(crate) dim: usize,
    /// The item of each row.
    #[doc(hidden)]
    pub items: Items,
}

impl<'a> Points<'a> {
    /// Rows of `dim` values, one after another.
    pub fn from_f32(values: impl Into<Cow<'a, [f32]>>, dim: usize) -> Result<Self> {
        let values = values.into();
        Self::dense(values.len(), dim, Values::Single(values))
    }

    /// As [`from_f32`](Self::from_f32), in double precision.
    pub fn from_f64(values: impl Into<Cow<'a, [f64]>>, dim: usize) -> Result<Self> {
        let values = values.into();
        Self::dense(values.len(), dim, Values::Double(values))
    }

    /// Compressed sparse rows: row i is the entries `starts[i]..starts[i + 1]`, by rising column.
    pub fn from_sparse(starts: Vec<usize>, columns: Vec<u32>, values: Vec<f64>, dim: usize) -> Result<Self> {
        let is_row = |ends: &[usize]| {
            let row = columns.get(ends[0]..ends[1]);
            row.is_some_and(|row| {
                row.is_sorted_by(|a, b| a < b) && row.last().is_none_or(|&last| (last as usize) < dim)
            })
        };
        if starts.is_empty() || columns.len() != values.len() || !starts.windows(2).all(is_row) {
            return Err(GeometryError::MalformedSparse { dim }.into());
        }
        Self::new(starts.len() - 1, dim, Values::Sparse { starts, columns, values })
    }

    fn dense(len: usize, dim: usize, values: Values<'a>) -> Result<Self> {
        if !len.is_multiple_of(dim) {
            return Err(GeometryError::PartialRow { values: len, dim }.into());
        }
        Self::new(len / dim.max(1), dim, values)
    }

    fn new(rows: usize, dim: usize, values: Values<'a>) -> Result<Self> {
        crate::dataset::note_coverage(rows as u64, rows as u64, &mut Vec::new())?;
        if rows >= 1 << 31 {
            return Err(GeometryError::TooManyPoints.into());
        }
        let origin = Origin::in_memory("the points").with_unit(crate::base::origin::RowUnit::Row);
        Ok(Self { values, dim, items: Items::numbered(rows, origin) })
    }

    /// The same points, for the items with these ids. Labelings that have ids too are joined by them.
    pub fn with_ids(mut self, ids: impl Into<Arc<LabelList>>) -> Result<Self> {
        let ids = ids.into();
        if ids.len() != self.rows() {
            let origin = &self.items.origin;
            return Err(origin.lengths_differ(
                self.rows() as u64,
                &Origin::in_memory("its list of ids"),
                ids.len() as u64,
            ));
        }
        self.items.ids = Some(ids);
        Ok(self)
    }

    /// The number of points.
    pub fn rows(&self) -> usize {
        self.items.len
    }

    /// The number of coordinates of each.
    pub fn dim(&self) -> usize {
        self.dim
    }

    /// Copies a dense row.
    #[inline(always)]
    pub(crate) fn read(&self, row: usize, out: &mut [f64], convert: impl Fn(f64) -> f64) {
        let range = row * self.dim..(row + 1) * self.dim;
        match &self.values {
            Values::Single(values) => {
                out.iter_mut().zip(&values[range]).for_each(|(out, &x)| *out = convert(x.into()))
            }
            Values::Double(values) => {
                out.iter_mut().zip(&values[range]).for_each(|(out, &x)| *out = convert(x))
            }
            Values::Sparse { .. } => unreachable!("sparse points have their own geometry"),
        }
    }

    /// The largest magnitude in a row; NaN if it holds a NaN.
    #[inline(always)]
    pub(crate) fn magnitude(&self, row: usize) -> f64 {
        let range = row * self.dim..(row + 1) * self.dim;
        // The bits of magnitudes order as the magnitudes do, with NaN on top.
        let of_doubles =
            |values: &[f64]| f64::from_bits(values.iter().fold(0, |most, x| most.max(x.abs().to_bits())));
        match &self.values {
            Values::Single(values) => {
                f32::from_bits(values[range].iter().fold(0, |most, x| most.max(x.abs().to_bits()))).into()
            }
            Values::Double(values) => of_doubles(&values[range]),
            Values::Sparse { starts, values, .. } => of_doubles(&values[starts[row]..starts[row + 1]]),
        }
    }

    /// A coordinate that holds the labels, where that can be no accident.
    pub(crate) fn column_equal_to(&self, labels: &dyn Column) -> Option<usize> {
        let value = |at: usize| match &self.values {
            Values::Single(values) => Label::from(f64::from(values[at])),
            Values::Double(values) => Label::from(values[at]),
            Values::Sparse { .. } => Label::Missing,
        };
        let is_equal = |&column: &usize| {
            (0..self.items.len).all(|row| value(row * self.dim + column) == labels.label(row))
        };
        (self.items.len >= 20 && (2..1 << 16).contains(&self.dim))
            .then(|| (0..self.dim).find(is_equal))
            .flatten()
    }

    pub(crate) fn refuse_non_finite(&self, row: usize) -> Error {
        GeometryError::NonFinite { place: self.items.origin.place(row) }.into()
    }
}
