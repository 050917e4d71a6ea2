//! Points, and the indices that need no truth.

use std::path::PathBuf;

use clusterscore::internal::{InternalOptions, Points, Rating, Space};
use clusterscore::{Clustering, Noise, Result, Rules};
use clusterscore_io::npy::Numbers;
use clusterscore_io::{Features, ReadOptions, read_features};
use clusterscore_report::Style;
use clusterscore_report::views::Rated;
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

use crate::arrays::Elements;
use crate::clusterings::Sides;
use crate::options::Options;
use crate::results::Shown;
use crate::work::{UNKNOWN, reword_notes, run};

/// What `_points.matrix` returns. The last field of a tuple is the number of columns.
#[derive(FromPyObject)]
pub enum Matrix {
    Dense(Elements, usize),
    Sparse(Elements, Elements, Elements, usize),
    File(PathBuf),
}

impl Matrix {
    /// `items` is the number of labels, which tells the width of a headerless file.
    pub fn features(&self, items: usize) -> Result<Features<'_>> {
        let points = match self {
            Self::File(path) => return read_features(path, None, items, &ReadOptions::default()),
            Self::Dense(values, dim) => match values.numbers()? {
                Numbers::F32(values) => Points::from_f32(values, *dim),
                Numbers::F64(values) => Points::from_f64(values, *dim),
                integers => Points::from_f64(integers.to_f64(), *dim),
            },
            Self::Sparse(starts, columns, values, dim) => clusterscore_io::sparse_points(
                [starts.numbers()?, columns.numbers()?, values.numbers()?],
                *dim,
            ),
        };
        Ok(Features { points: points?, ids: None, input: "the points".into() })
    }

    /// The size of the work of measuring every pair.
    fn size(&self, items: usize) -> usize {
        if let Self::Dense(_, dim) = self {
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
            let view = Rated { runs: vec![(labeling.origin.name.into(), rating)], top, inputs: Vec::new() };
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
