//! Work on whole rows of distances: precomputed ones, and those that sparse points yield.

use super::dense::Neighbours;
use super::error::GeometryError;
use super::groups::{Groups, SilhouetteTerms};
use super::points::Values;
use super::space::{ClusterMoments, Geometry};
use super::{Distance, Points};
use crate::base::error::Result;
use crate::base::job;
use crate::base::parallel;
use crate::dataset::{Clustering, Rules};
use crate::geometry::edges::Edge;
use crate::labels::Column;

/// Maps each position's row of `width` values, which `fill` writes, through `read`.
pub(super) fn map_rows<R: Send>(
    positions: &[u32],
    width: usize,
    fill: impl Fn(usize, &mut [f64]) + Sync,
    read: impl Fn(usize, &[f64]) -> R + Sync,
) -> Vec<R> {
    job::begin("Measuring distances", positions.len() as u64);
    let tasks = positions.chunks(((1 << 17) / width).max(1));
    let parts = parallel::map_with(
        tasks,
        || vec![0.0; width],
        |row, positions| {
            job::advance(positions.len() as u64);
            let visit = |&position: &u32| {
                fill(position as usize, row);
                read(position as usize, row)
            };
            positions.iter().map(visit).collect::<Vec<R>>()
        },
    );
    parts.into_iter().flatten().collect()
}

/// `fill` writes the distances from a position to every position.
pub(super) fn silhouette_terms(
    groups: &Groups,
    positions: &[u32],
    fill: impl Fn(usize, &mut [f64]) + Sync,
) -> Vec<SilhouetteTerms> {
    map_rows(positions, groups.points(), fill, |position, row| {
        let mut seen = SilhouetteTerms::EMPTY;
        for cluster in 0..groups.clusters() {
            seen.add_cluster(
                groups,
                position,
                cluster,
                super::simd::lane_sum(&row[groups.range(cluster)], |x| x),
            );
        }
        seen
    })
}

pub(super) fn extremes(groups: &Groups, fill: impl Fn(usize, &mut [f64]) + Sync) -> [f64; 2] {
    let positions: Vec<u32> = (0..groups.points() as u32).collect();
    let rows = map_rows(&positions, groups.points(), fill, |position, row| {
        let own = groups.range(groups.cluster_at[position] as usize);
        let others = row[..own.start].iter().chain(&row[own.end..]);
        [others.copied().fold(f64::INFINITY, f64::min), row[own].iter().copied().fold(0.0, f64::max)]
    });
    wider_extremes(rows)
}

pub(super) fn wider_extremes(parts: Vec<[f64; 2]>) -> [f64; 2] {
    parts.into_iter().fold([f64::INFINITY, 0.0], |all, part| [all[0].min(part[0]), all[1].max(part[1])])
}

/// Rows of a distance matrix, from `first_row` on.
pub(super) struct Precomputed<'a> {
    pub points: &'a Points<'a>,
    pub first_row: usize,
    pub groups: &'a Groups,
}

impl Precomputed<'_> {
    pub fn check(points: &Points<'_>) -> Result<()> {
        let (name, rows) = (&points.items.origin.name, points.rows());
        if matches!(points.values, Values::Sparse { .. }) {
            return Err(GeometryError::SparseDistances.into());
        }
        if rows != points.dim {
            return Err(GeometryError::NotSquare { name: name.to_string(), rows, columns: points.dim }.into());
        }
        check_rows(points, Some(0))
    }

    fn fill(&self, position: usize, out: &mut [f64]) {
        let rows = &self.groups.members.values;
        let start = (rows[position] as usize - self.first_row) * self.points.dim;
        let targets = out.iter_mut().zip(rows).map(|(out, &row)| (out, start + row as usize));
        match &self.points.values {
            Values::Single(values) => {
                targets.for_each(|(out, index)| *out = f64::from(values[index]).max(0.0))
            }
            Values::Double(values) => targets.for_each(|(out, index)| *out = values[index].max(0.0)),
            Values::Sparse { .. } => unreachable!("sparse distances are refused"),
        }
        out[position] = 0.0;
    }
}

/// Allows for the rounding of whatever computed the distances. `diagonal` is the column of the first row's zero.
fn check_rows(points: &Points<'_>, diagonal: Option<usize>) -> Result<()> {
    let check = |values: &mut Vec<f64>, row: usize| {
        let largest = points.magnitude(row);
        if !largest.is_finite() {
            return Err(points.refuse_non_finite(row));
        }
        let rounding = 100.0 * f64::from(f32::EPSILON) * largest;
        points.read(row, values, |x| x);
        let (place, least) = (|| points.items.origin.place(row), values.iter().copied().fold(0.0, f64::min));
        let own = diagonal.map_or(0.0, |first| values[first + row]);
        if own.abs() > rounding {
            return Err(GeometryError::NonZeroDiagonal { place: place(), value: own }.into());
        }
        if least < -rounding {
            return Err(GeometryError::NegativeDistance { place: place(), value: least }.into());
        }
        if largest >= 1e290 {
            return Err(GeometryError::HugeDistance { place: place() }.into());
        }
        Ok(())
    };
    let tasks = parallel::pieces(0..points.rows(), (1 << 17) / points.dim.max(1));
    let checked = parallel::map_with(
        tasks,
        || vec![0.0; points.dim],
        |values, mut rows| rows.try_for_each(|row| check(values, row)),
    );
    checked.into_iter().collect()
}

impl Geometry for Precomputed<'_> {
    fn silhouette_terms(&self, positions: &[u32]) -> Vec<SilhouetteTerms> {
        silhouette_terms(self.groups, positions, |position, out| self.fill(position, out))
    }

    fn extremes(&self) -> [f64; 2] {
        extremes(self.groups, |position, out| self.fill(position, out))
    }

    fn moments(&self) -> Option<&dyn ClusterMoments> {
        None
    }
}

/// The silhouettes of the items from `first_row` on, where each row of `block` holds one item's distances to
/// all items. This serves any distance that the caller can compute, a block at a time.
pub fn silhouettes_of_block(
    block: &Points<'_>,
    first_row: usize,
    clustering: &Clustering,
    rules: Rules,
) -> Result<Vec<f64>> {
    let items = clustering.labels.len();
    if block.dim != items || first_row + block.rows() > items || matches!(block.values, Values::Sparse { .. })
    {
        return Err(GeometryError::MalformedBlock { items }.into());
    }
    check_rows(block, None)?;
    let groups = Groups::new(clustering, rules, &mut Vec::new())?;
    let index = |position: u32| (groups.members.values[position as usize] as usize).wrapping_sub(first_row);
    let positions: Vec<u32> = (0..groups.non_singleton_points() as u32)
        .filter(|&position| index(position) < block.rows())
        .collect();
    let mut values = vec![0.0; block.rows()];
    for (&position, seen) in positions
        .iter()
        .zip(Precomputed { points: block, first_row, groups: &groups }.silhouette_terms(&positions))
    {
        values[index(position)] = seen.silhouette();
    }
    Ok(values)
}

pub(super) fn neighbours(points: &Points<'_>, k: usize) -> Neighbours {
    let rows: Vec<u32> = (0..points.rows() as u32).collect();
    let lists = map_rows(
        &rows,
        points.dim,
        |row, out| points.read(row, out, |x| x),
        |row, distances| {
            let edge = |(target, &score): (u32, &f64)| Edge { source: row as u32, target, score };
            let mut edges: Vec<Edge> =
                (0..).zip(distances).map(edge).filter(|edge| edge.source != edge.target).collect();
            edges.sort_by(|a, b| a.score.total_cmp(&b.score));
            edges[..k].to_vec()
        },
    );
    Neighbours::new(lists.concat(), Distance::Precomputed)
}
