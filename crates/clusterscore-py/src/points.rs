//! Points, and the indices that need no truth.

use std::path::PathBuf;
use std::sync::Arc;

use clusterscore::internal::{InternalOptions, Points, Rating, Space};
use clusterscore::{Clustering, LabelList, Noise, Result, Rules};
use clusterscore_io::npy::Numbers;
use clusterscore_io::{Features, ReadOptions, read_features};
use clusterscore_report::Style;
use clusterscore_report::views::Rated;
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

use crate::arrays::Elements;
use crate::clusterings::Sides;
use crate::columns::column;
use crate::options::Options;
use crate::results::Shown;
use crate::work::{UNKNOWN, reword_notes, run};

/// The last field of a tuple is the number of columns.
#[derive(FromPyObject)]
enum Values {
    Dense(Elements, usize),
    Sparse(Elements, Elements, Elements, usize),
    File(PathBuf),
}

/// What `_points.matrix` returns: points, and perhaps their ids.
pub struct Matrix(Values, Option<Arc<LabelList>>);

impl<'py> FromPyObject<'_, 'py> for Matrix {
    type Error = PyErr;

    fn extract(matrix: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (values, ids, reader): (_, Option<Bound<'py, PyAny>>, _) = matrix.extract()?;
        let ids = ids.map(|ids| column(&ids, "the index of the points", &reader)).transpose()?;
        Ok(Self(values, ids.map(|ids| ids.to_list().into())))
    }
}

/// Whether a column of this name may be a coordinate, and whether it holds the item ids.
#[pyfunction]
pub fn column_role(name: &str) -> (bool, bool) {
    (clusterscore_io::names_coordinate(name), clusterscore_io::names_point_ids(name))
}

impl Matrix {
    /// `items` is the number of labels, which tells the width of a headerless file.
    pub fn features(&self, items: usize) -> Result<Features<'_>> {
        let points = match &self.0 {
            Values::File(path) => return read_features(path, None, items, &ReadOptions::default()),
            Values::Dense(values, dim) => match values.numbers()? {
                Numbers::F32(values) => Points::from_f32(values, *dim),
                Numbers::F64(values) => Points::from_f64(values, *dim),
                integers => Points::from_f64(integers.to_f64(), *dim),
            },
            Values::Sparse(starts, columns, values, dim) => clusterscore_io::sparse_points(
                [starts.numbers()?, columns.numbers()?, values.numbers()?],
                *dim,
            ),
        };
        Ok(Features { points: points?, ids: self.1.clone(), input: "the points".into() })
    }

    /// The size of the work of measuring every pair.
    fn size(&self, items: usize) -> usize {
        if let Values::Dense(_, dim) = self.0 {
            items.saturating_pow(2).saturating_mul(dim / 64 + 1) / 8
        } else {
            UNKNOWN
        }
    }
}

/// Each row's silhouette, and a row of its nearest other cluster; NaN and -1 where there is none.
fn by_row(rating: &Rating, rows: usize) -> (Vec<f64>, Vec<i64>) {
    let (mut silhouettes, mut nearest) = (vec![f64::NAN; rows], vec![-1; rows]);
    for point in &rating.points {
        silhouettes[point.row as usize] = point.silhouette;
        nearest[point.row as usize] = point.nearest.map_or(-1, i64::from);
    }
    (silhouettes, nearest)
}

type OneRating<'py> = (Shown, Bound<'py, PyArray1<f64>>, Bound<'py, PyArray1<i64>>);

/// Each labeling's results, and those of all together if there are several.
#[pyfunction]
pub fn internal<'py>(
    py: Python<'py>,
    points: Matrix,
    labelings: Sides,
    distance: &str,
    options: &Options,
    sample: (Option<usize>, u64),
    top: Option<usize>,
) -> PyResult<(Vec<OneRating<'py>>, Option<Shown>)> {
    let (metrics, rules, (sample, seed)) = (options.inner.metrics.clone(), options.inner.rules, sample);
    let (each, together) = run(py, points.size(labelings.size()), options.threads, || {
        let (options, distance) = (InternalOptions { metrics, rules, sample, seed }, distance.parse()?);
        options.check(distance)?;
        let (labelings, notes) = labelings.into_clusterings(rules, false)?;
        let features = points.features(labelings[0].len())?;
        let space = Space::new(&features.points, distance)?;
        let (mut each, mut runs) = (Vec::new(), Vec::new());
        for mut labeling in labelings {
            let mut rating = space.rate_by_id(&mut labeling, features.ids.as_ref(), &options)?;
            rating.notes.extend(notes.iter().cloned());
            reword_notes(&mut rating.notes);
            let points = by_row(&rating, labeling.len());
            let view = Rated { runs: vec![(labeling.name().into(), rating)], top, inputs: Vec::new() };
            each.push((Shown::new(&view, None, Style::default())?, points));
            runs.extend(view.runs);
        }
        let together = (runs.len() > 1).then(|| Rated { runs, top: Some(0), inputs: Vec::new() });
        Ok((each, together.map(|view| Shown::new(&view, None, Style::default())).transpose()?))
    })?;
    let arrays = |(shown, (values, nearest)): (_, (Vec<_>, Vec<_>))| {
        (shown, values.into_pyarray(py), nearest.into_pyarray(py))
    };
    Ok((each.into_iter().map(arrays).collect(), together))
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
        let (labels, rules) = (labels.numbers()?, Rules { noise: Noise::Cluster, ..Rules::default() });
        let (block, clustering) = (block.features(0)?.points, Clustering::new("the labels", &labels));
        clusterscore::internal::silhouettes_of_block(&block, first_row, &clustering, rules)
    })?;
    Ok(silhouettes.into_pyarray(py))
}
