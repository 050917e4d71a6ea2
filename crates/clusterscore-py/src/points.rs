//! Points, and the indices that need no truth.

use std::path::PathBuf;
use std::sync::Arc;

use clusterscore::internal::{InternalOptions, Points, Rating, rate_all};
use clusterscore::{Clustering, LabelList, Noise, Note, Result, Rules, Side};
use clusterscore_io::npy::Numbers;
use clusterscore_io::{ReadOptions, read_features, sparse_points};
use clusterscore_report::views::InternalView;
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

use crate::arrays::Elements;
use crate::clusterings::Clusterings;
use crate::columns::column;
use crate::data::Data;
use crate::options::Options;
use crate::views::View;
use crate::work::{UNKNOWN, run};

/// `_points.Dense`, `_points.Sparse` or a path.
#[derive(FromPyObject)]
enum Values {
    Dense { array: Elements, dim: usize },
    Sparse { starts: Elements, columns: Elements, values: Elements, dim: usize },
    File(PathBuf),
}

/// `_points.Matrix`.
#[derive(FromPyObject)]
struct DescribedMatrix<'py> {
    values: Values,
    ids: Option<Bound<'py, PyAny>>,
    names: Vec<String>,
    reader: Bound<'py, PyAny>,
}

/// Points, and perhaps their ids.
pub struct Matrix {
    values: Values,
    ids: Option<Arc<LabelList>>,
    /// The names of the coordinates, if they are the columns of a frame.
    names: Vec<String>,
}

impl<'py> FromPyObject<'_, 'py> for Matrix {
    type Error = PyErr;

    fn extract(matrix: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let DescribedMatrix { values, ids, names, reader } = matrix.extract()?;
        let ids = ids.map(|ids| column(&ids, "the index of the points", &reader)).transpose()?;
        Ok(Self { values, ids: ids.map(|ids| ids.to_list().into()), names })
    }
}

impl Matrix {
    /// The points that `labelings` label. A column of a frame that holds those labels is left out, with a note.
    pub fn points(
        &self,
        labelings: &[Clustering],
        reading: &ReadOptions,
        notes: &mut Vec<Note>,
    ) -> Result<Points<'_>> {
        let mut points = match &self.values {
            Values::File(path) => read_features(path, None, labelings, reading, &mut Vec::new()),
            Values::Dense { array, dim } => match array.numbers()? {
                Numbers::F32(values) => Points::from_f32(values, *dim),
                Numbers::F64(values) => Points::from_f64(values, *dim),
                integers => Points::from_f64(integers.to_f64(), *dim),
            },
            Values::Sparse { starts, columns, values, dim } => {
                sparse_points([starts.numbers()?, columns.numbers()?, values.numbers()?], *dim)
            }
        }?;
        if let Some(ids) = self.ids.as_ref().filter(|_| !reading.by_position) {
            points = points.with_ids(Arc::clone(ids))?;
        }
        if self.names.is_empty() {
            return Ok(points);
        }
        let (points, removed) = points.without_labels(labelings, |_, _| true);
        notes.extend(
            removed.into_iter().map(|column| Note::LabelsAmongPoints { column: self.names[column].clone() }),
        );
        Ok(points)
    }

    /// The size of the work of measuring every pair.
    fn size(&self, items: usize) -> usize {
        match self.values {
            Values::Dense { dim, .. } => items.saturating_pow(2).saturating_mul(dim / 64 + 1) / 8,
            _ => UNKNOWN,
        }
    }
}

/// Whether a column of this name may be a coordinate.
#[pyfunction]
pub fn names_coordinate(name: &str) -> bool {
    clusterscore_io::names_coordinate(name)
}

/// Whether a column of this name holds the ids of points.
#[pyfunction]
pub fn names_point_ids(name: &str) -> bool {
    clusterscore_io::names_point_ids(name)
}

/// One labeling's results.
#[derive(IntoPyObject)]
pub struct OneRating {
    data: Data,
    view: View,
    /// Each row's silhouette; NaN for a point that was left out.
    samples: Array<f64>,
    /// For each row, a row of its nearest other cluster; -1 where there is none.
    nearest: Array<i64>,
}

/// A vector that becomes a NumPy array without a copy.
struct Array<T>(Vec<T>);

impl<'py, T: numpy::Element> IntoPyObject<'py> for Array<T> {
    type Target = PyArray1<T>;
    type Output = Bound<'py, PyArray1<T>>;
    type Error = std::convert::Infallible;

    fn into_pyobject(self, py: Python<'py>) -> Result<Self::Output, Self::Error> {
        Ok(self.0.into_pyarray(py))
    }
}

impl OneRating {
    /// Takes the points' own ratings out of `rating`, since no view shows them.
    fn new(rating: &mut Rating, top: Option<usize>) -> Result<Self> {
        let mut samples = vec![f64::NAN; rating.labeling.len()];
        let mut nearest = vec![-1; rating.labeling.len()];
        for point in std::mem::take(&mut rating.points) {
            samples[point.row as usize] = point.silhouette;
            nearest[point.row as usize] = point.nearest.map_or(-1, i64::from);
        }
        Ok(Self {
            data: Data::of(rating.with_top(top.unwrap_or(usize::MAX)))?,
            view: View::new(InternalView { runs: vec![rating.clone()], top, inputs: Vec::new() }),
            samples: Array(samples),
            nearest: Array(nearest),
        })
    }
}

/// Each labeling's results, and the view of all together.
#[pyfunction]
pub fn internal(
    py: Python<'_>,
    points: Matrix,
    labelings: Clusterings,
    distance: &str,
    options: &Options,
    sample: (Option<usize>, u64),
    top: Option<usize>,
) -> PyResult<(Vec<OneRating>, View)> {
    let (sample, seed) = sample;
    let rules = options.scoring.rules;
    let internal = InternalOptions {
        metrics: options.scoring.metrics.clone(),
        rules,
        sample,
        seed,
        ..Default::default()
    };
    run(py, points.size(labelings.size()), options.threads, || {
        let distance = distance.parse()?;
        internal.check(distance)?;
        let mut notes = labelings.notes.clone();
        let reading = labelings.reading.clone();
        let labelings = labelings.encode(rules, Side::Pred)?;
        let points = points.points(&labelings, &reading, &mut notes)?;
        let mut ratings = rate_all(&points, distance, &labelings, &internal)?;
        let mut each = Vec::new();
        for rating in &mut ratings {
            rating.notes.extend_from_slice(&notes);
            each.push(OneRating::new(rating, top)?);
        }
        Ok((each, View::new(InternalView { runs: ratings, top, inputs: Vec::new() })))
    })
}

/// The silhouettes of the rows from `first_row` on, from their distances to all rows. -1 is an ordinary label.
#[pyfunction]
pub fn silhouettes_of_block<'py>(
    py: Python<'py>,
    block: Matrix,
    first_row: usize,
    labels: Elements,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let silhouettes = run(py, UNKNOWN, 0, || {
        let clustering = Clustering::new("the labels", &labels.numbers()?);
        let rules = Rules { noise: Noise::Cluster, ..Rules::default() };
        let block = block.points(&[], &ReadOptions::default(), &mut Vec::new())?;
        clusterscore::building::silhouettes_of_block(&block, first_row, &clustering, rules)
    })?;
    Ok(silhouettes.into_pyarray(py))
}
