//! Distances that the caller computed.

use super::edges::Edge;
use super::error::GeometryError;
use super::groups::Groups;
use super::interface::Geometry;
use super::moments::ClusterMoments;
use super::points::{Points, Values};
use super::rows::{DISTANCES_PER_TASK, DistanceRows, map_rows};
use crate::base::error::Result;
use crate::base::parallel;
use crate::dataset::{Clustering, Rules};

/// Sums of distances below this cannot overflow.
const DISTANCE_LIMIT: f64 = 1e290;

/// One labeling of the items of a distance matrix.
#[derive(Clone, Copy)]
pub(super) struct Precomputed<'a> {
    /// The rows of the matrix from `first_row` on.
    block: &'a Points<'a>,
    first_row: usize,
    groups: &'a Groups,
}

impl<'a> Precomputed<'a> {
    pub fn new(matrix: &'a Points<'a>, groups: &'a Groups) -> Self {
        Self { block: matrix, first_row: 0, groups }
    }
}

impl Geometry for Precomputed<'_> {
    fn groups(&self) -> &Groups {
        self.groups
    }

    fn distances(&self) -> Box<dyn DistanceRows + '_> {
        Box::new(*self)
    }

    fn moments(&self) -> Option<&dyn ClusterMoments> {
        None
    }
}

impl DistanceRows for Precomputed<'_> {
    fn width(&self) -> usize {
        self.groups.points()
    }

    fn fill(&self, positions: &[u32], out: &mut [f64]) {
        let dim = self.block.dim;
        let columns = &self.groups.members.values;
        for (&position, out) in positions.iter().zip(out.chunks_exact_mut(self.width())) {
            let start = (self.groups.row_at(position as usize) - self.first_row) * dim;
            match &self.block.values {
                Values::Single(values) => gather(&values[start..][..dim], columns, out),
                Values::Double(values) => gather(&values[start..][..dim], columns, out),
                Values::Sparse(_) => unreachable!("sparse distances are refused"),
            }
            out[position as usize] = 0.0;
        }
    }
}

/// Copies these columns of a row. A distance that rounding made negative becomes 0.
fn gather<T: Copy + Into<f64>>(row: &[T], columns: &[u32], out: &mut [f64]) {
    for (out, &column) in out.iter_mut().zip(columns) {
        *out = row[column as usize].into().max(0.0);
    }
}

/// Refuses what is not a square matrix of distances.
pub(super) fn check_matrix(matrix: &Points<'_>) -> Result<()> {
    if matrix.is_sparse() {
        return Err(GeometryError::SparseDistances.into());
    }
    if matrix.rows() != matrix.dim {
        let name = matrix.items.origin.name.to_string();
        return Err(GeometryError::NotSquare { name, rows: matrix.rows(), columns: matrix.dim }.into());
    }
    check_rows(matrix, Diagonal::Checked)
}

#[derive(Clone, Copy, PartialEq)]
enum Diagonal {
    Checked,
    Ignored,
}

fn check_rows(matrix: &Points<'_>, diagonal: Diagonal) -> Result<()> {
    let tasks = parallel::pieces(0..matrix.rows(), DISTANCES_PER_TASK / matrix.dim.max(1));
    let new_buffer = || vec![0.0; matrix.dim];
    let checked = parallel::map_with(tasks, new_buffer, |buffer, rows| {
        for row in rows {
            check_row(matrix, row, diagonal, buffer)?;
        }
        Ok(())
    });
    checked.into_iter().collect()
}

fn check_row(matrix: &Points<'_>, row: usize, diagonal: Diagonal, buffer: &mut [f64]) -> Result<()> {
    let largest = matrix.magnitude(row);
    if !largest.is_finite() {
        return Err(GeometryError::NonFinite { place: matrix.place(row) }.into());
    }
    // Whatever computed the distances may have rounded a 0 to something this large.
    let rounding = 100.0 * f64::from(f32::EPSILON) * largest;
    matrix.read(row, buffer, |x| x);
    if diagonal == Diagonal::Checked && buffer[row].abs() > rounding {
        return Err(GeometryError::NonZeroDiagonal { place: matrix.place(row), value: buffer[row] }.into());
    }
    let least = buffer.iter().copied().fold(0.0, f64::min);
    if least < -rounding {
        return Err(GeometryError::NegativeDistance { place: matrix.place(row), value: least }.into());
    }
    if largest >= DISTANCE_LIMIT {
        return Err(GeometryError::HugeDistance { place: matrix.place(row) }.into());
    }
    Ok(())
}

/// The silhouettes of the items from `first_row` on, where each row of `block` holds one item's distances to
/// all items. This serves any distance that the caller can compute, a block at a time.
pub fn silhouettes_of_block(
    block: &Points<'_>,
    first_row: usize,
    clustering: &Clustering,
    rules: Rules,
) -> Result<Vec<f64>> {
    let items = clustering.len();
    let rows = first_row..first_row + block.rows();
    if block.dim != items || rows.end > items || block.is_sparse() {
        return Err(GeometryError::MalformedBlock { items }.into());
    }
    check_rows(block, Diagonal::Ignored)?;

    let groups = Groups::new(clustering, rules, &mut Vec::new())?;
    groups.check_comparable(clustering.name())?;
    let in_block = |&position: &u32| rows.contains(&groups.row_at(position as usize));
    let positions: Vec<u32> = (0..groups.non_singleton_points() as u32).filter(in_block).collect();
    let terms = Precomputed { block, first_row, groups: &groups }.nearest_clusters(&positions);
    let mut silhouettes = vec![0.0; block.rows()];
    for (&position, terms) in positions.iter().zip(terms) {
        silhouettes[groups.row_at(position as usize) - first_row] = terms.silhouette();
    }
    Ok(silhouettes)
}

/// A matrix in the order of its input.
struct InputRows<'a> {
    matrix: &'a Points<'a>,
}

impl DistanceRows for InputRows<'_> {
    fn width(&self) -> usize {
        self.matrix.dim
    }

    fn fill(&self, rows: &[u32], out: &mut [f64]) {
        for (&row, out) in rows.iter().zip(out.chunks_exact_mut(self.width())) {
            self.matrix.read(row as usize, out, |x| x);
        }
    }
}

/// The edges from each item in turn to its `k` nearest, nearest first.
pub(super) fn neighbours(matrix: &Points<'_>, k: usize) -> Vec<Edge> {
    let rows: Vec<u32> = (0..matrix.rows() as u32).collect();
    let lists = map_rows(&InputRows { matrix }, &rows, |row, distances| {
        let source = row as u32;
        let mut edges = Vec::with_capacity(distances.len());
        for (target, &score) in (0..).zip(distances) {
            if target != source {
                edges.push(Edge { source, target, score });
            }
        }
        edges.sort_by(|a, b| a.score.total_cmp(&b.score));
        edges[..k].to_vec()
    });
    lists.concat()
}
