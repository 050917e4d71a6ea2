//! The points as they were given.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use super::error::GeometryError;
use crate::base::error::Result;
use crate::base::origin::{Origin, RowUnit};
use crate::dataset::{Clustering, Items, Missing, note_coverage};
use crate::labels::spelling::as_number;
use crate::labels::{Column, Label, LabelList};

#[derive(Clone, Debug)]
pub(super) enum Values<'a> {
    Single(Cow<'a, [f32]>),
    Double(Cow<'a, [f64]>),
    Sparse(SparseMatrix),
}

/// Compressed sparse rows.
#[derive(Clone, Debug)]
pub(super) struct SparseMatrix {
    starts: Vec<usize>,
    pub columns: Vec<u32>,
    pub values: Vec<f64>,
}

impl SparseMatrix {
    /// Where a row's entries are in `columns` and `values`.
    #[inline(always)]
    pub fn range(&self, row: usize) -> Range<usize> {
        self.starts[row]..self.starts[row + 1]
    }

    fn rows(&self) -> Range<usize> {
        0..self.starts.len() - 1
    }

    fn is_well_formed(&self, dim: usize) -> bool {
        !self.starts.is_empty()
            && self.columns.len() == self.values.len()
            && self.rows().all(|row| self.columns.get(self.range(row)).is_some())
            && self.columns.iter().all(|&column| (column as usize) < dim)
    }

    /// The same matrix with rising columns in each row. Repeated entries are summed, as in SciPy.
    fn into_canonical(self) -> Self {
        if self.rows().all(|row| self.columns[self.range(row)].is_sorted_by(|a, b| a < b)) {
            return self;
        }
        let mut canonical = Self { starts: vec![0], columns: Vec::new(), values: Vec::new() };
        let mut entries = Vec::new();
        for row in self.rows() {
            entries.clear();
            entries.extend(self.range(row));
            entries.sort_by_key(|&entry| self.columns[entry]);
            for repeats in entries.chunk_by(|&a, &b| self.columns[a] == self.columns[b]) {
                canonical.columns.push(self.columns[repeats[0]]);
                canonical.values.push(repeats.iter().map(|&entry| self.values[entry]).sum());
            }
            canonical.starts.push(canonical.columns.len());
        }
        canonical
    }
}

/// A matrix with one row for each item, borrowed or owned.
#[derive(Clone, Debug)]
pub struct Points<'a> {
    pub(super) values: Values<'a>,
    pub(super) dim: usize,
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

    /// Compressed sparse rows: row i is the entries `starts[i]..starts[i + 1]`, in any order. Entries of
    /// one row and column are summed.
    pub fn from_sparse(starts: Vec<usize>, columns: Vec<u32>, values: Vec<f64>, dim: usize) -> Result<Self> {
        let matrix = SparseMatrix { starts, columns, values };
        if !matrix.is_well_formed(dim) {
            return Err(GeometryError::MalformedSparse { dim }.into());
        }
        Self::new(matrix.rows().len(), dim, Values::Sparse(matrix.into_canonical()))
    }

    fn dense(len: usize, dim: usize, values: Values<'a>) -> Result<Self> {
        if !len.is_multiple_of(dim) {
            return Err(GeometryError::PartialRow { values: len, dim }.into());
        }
        Self::new(len / dim.max(1), dim, values)
    }

    fn new(rows: usize, dim: usize, values: Values<'a>) -> Result<Self> {
        // This refuses an input with no rows.
        note_coverage(rows as u64, rows as u64, &mut Vec::new())?;
        if rows >= 1 << 31 {
            return Err(GeometryError::TooManyPoints.into());
        }
        let origin = Origin::in_memory("the points").with_unit(RowUnit::Row);
        Ok(Self { values, dim, items: Items::numbered(rows, origin) })
    }

    /// The same points, for the items with these ids. Labelings that have ids too are joined by them.
    pub fn with_ids(mut self, ids: impl Into<Arc<LabelList>>) -> Result<Self> {
        let ids = ids.into();
        if ids.len() != self.rows() {
            let list = Origin::in_memory("its list of ids");
            return Err(self.items.origin.lengths_differ(self.rows() as u64, &list, ids.len() as u64));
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

    pub(super) fn is_sparse(&self) -> bool {
        matches!(self.values, Values::Sparse(_))
    }

    /// Where a row is in the input, for messages.
    pub(super) fn place(&self, row: usize) -> String {
        self.items.origin.place(row)
    }

    /// Copies a dense row, passing each value through `convert`.
    #[inline(always)]
    pub(super) fn read(&self, row: usize, out: &mut [f64], convert: impl Fn(f64) -> f64) {
        let range = row * self.dim..(row + 1) * self.dim;
        match &self.values {
            Values::Single(values) => {
                for (out, &x) in out.iter_mut().zip(&values[range]) {
                    *out = convert(x.into());
                }
            }
            Values::Double(values) => {
                for (out, &x) in out.iter_mut().zip(&values[range]) {
                    *out = convert(x);
                }
            }
            Values::Sparse(_) => unreachable!("sparse points have their own geometry"),
        }
    }

    /// The largest magnitude in a row; NaN if it holds a NaN.
    #[inline(always)]
    pub(super) fn magnitude(&self, row: usize) -> f64 {
        let range = row * self.dim..(row + 1) * self.dim;
        // The bits of magnitudes order as the magnitudes do, with NaN on top. `f64::max` would skip a NaN.
        let of_doubles =
            |values: &[f64]| f64::from_bits(values.iter().fold(0, |most, x| most.max(x.abs().to_bits())));
        match &self.values {
            Values::Single(values) => {
                f32::from_bits(values[range].iter().fold(0, |most, x| most.max(x.abs().to_bits()))).into()
            }
            Values::Double(values) => of_doubles(&values[range]),
            Values::Sparse(matrix) => of_doubles(&matrix.values[matrix.range(row)]),
        }
    }

    /// A coordinate that equals the labels in every row, which suggests that they were left among the features.
    pub(crate) fn column_equal_to(&self, labels: &dyn Column) -> Option<usize> {
        // With few rows, or a single coordinate, a match can be innocent.
        if self.rows() < 20 || !(2..1 << 16).contains(&self.dim) {
            return None;
        }
        (0..self.dim).find(|&column| self.holds_labels(column, labels))
    }

    /// Whether a coordinate equals the label in most rows, and in all that are in a cluster.
    fn holds_labels(&self, column: usize, labels: &dyn Column) -> bool {
        let value = |row: usize| match &self.values {
            Values::Single(values) => Label::from(f64::from(values[row * self.dim + column])),
            Values::Double(values) => Label::from(values[row * self.dim + column]),
            Values::Sparse(_) => Label::Missing,
        };
        // The label -1 may stand for another label of noise.
        let is_labelled = |row: &usize| !matches!(labels.label(*row), Label::Missing | Label::Int(-1));
        let is_equal = |row: usize| value(row) == as_number(labels.label(row));
        let rows = 0..self.rows();
        rows.clone().filter(is_labelled).all(is_equal)
            && 2 * rows.filter(|&row| is_equal(row)).count() > self.rows()
    }

    /// The same points without the coordinates that are one of `labelings`, and the numbers of those. A coordinate is
    /// tried against a labeling only if `may_hold` allows it, and one always stays.
    #[doc(hidden)]
    pub fn without_labels(
        mut self,
        labelings: &[Clustering],
        may_hold: impl Fn(usize, &Clustering) -> bool,
    ) -> (Self, Vec<usize>) {
        let mut is_labels = vec![false; self.dim];
        for labeling in labelings {
            let mut in_order = labeling.clone();
            // Labels that do not fit the points are refused when they are scored.
            if in_order.follow(&self.items, Missing::Singletons, &mut Vec::new()).is_ok() {
                for (column, is_labels) in is_labels.iter_mut().enumerate() {
                    *is_labels |= may_hold(column, labeling) && self.holds_labels(column, &in_order.labels);
                }
            }
        }
        if !is_labels.contains(&true) || !is_labels.contains(&false) {
            return (self, Vec::new());
        }
        let mut of_values = is_labels.iter().cycle();
        match &mut self.values {
            Values::Single(values) => values.to_mut().retain(|_| of_values.next() == Some(&false)),
            Values::Double(values) => values.to_mut().retain(|_| of_values.next() == Some(&false)),
            Values::Sparse(_) => {}
        }
        let removed: Vec<usize> = (0..self.dim).filter(|&column| is_labels[column]).collect();
        self.dim -= removed.len();
        (self, removed)
    }
}
