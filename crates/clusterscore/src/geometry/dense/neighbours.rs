//! The exact nearest-neighbour graph, visiting each pair once.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::shortlists::{Key, Offer, Shortlists};
use super::tiles::{Tiles, indices};
use super::vectors::{ExactDistance, Vectors};
use crate::base::{job, parallel};
use crate::geometry::distance::{Distance, Measure};
use crate::geometry::edges::Edge;
use crate::geometry::scaled::ScaledPoints;
use crate::geometry::simd::{Real, Threshold, for_each_passing};

/// Neighbours kept beyond those asked for, since the final order is settled in double precision.
const SPARE: usize = 4;

/// The shortlists of a range of rows.
struct PanelLists {
    rows: Range<usize>,
    lists: Mutex<Shortlists>,
}

impl PanelLists {
    fn lock(&self) -> MutexGuard<'_, Shortlists> {
        self.lists.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A neighbour at its exact distance. The bits of distances order as the distances do.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Measured {
    distance_bits: u64,
    target: u32,
}

/// The edges from each point in turn to its `k` nearest, nearest first.
pub(in crate::geometry) fn neighbours(scaled: &ScaledPoints<'_>, k: usize) -> Vec<Edge> {
    let rows: Vec<u32> = indices(0..scaled.points.rows()).collect();
    let points = Vectors { scaled, rows: &rows, offsets: &[] };
    let panels = if scaled.single_precision {
        shortlist::<f32>(points, k + SPARE)
    } else {
        shortlist::<f64>(points, k + SPARE)
    };

    let mut edges = vec![Edge::default(); rows.len() * k];
    job::begin("Scoring neighbours", panels.len() as u64);
    let edges_per_panel = panels[0].rows.len() * k;
    parallel::each(edges.chunks_mut(edges_per_panel).zip(panels), |(edges, panel)| {
        job::advance(1);
        write_edges(points, &panel, k, edges);
    });
    edges
}

/// The `keep` nearest of each point, by the fast kernel.
fn shortlist<T: Real>(points: Vectors<'_>, keep: usize) -> Vec<PanelLists> {
    let level = points.scaled.level;
    let tiles = Tiles::<T>::new(points, points, Measure::ranking(points.scaled.distance));
    let mut panels = Vec::new();
    for rows in parallel::pieces(0..points.len(), tiles.width()) {
        let lists = Mutex::new(Shortlists::new(rows.len(), keep));
        panels.push(PanelLists { rows, lists });
    }
    let zeros = vec![T::default(); tiles.width()];
    let key = |value: T, row: usize| Key::new(value.into() as f32, row);

    job::begin("Finding neighbours", (1..=panels.len() as u64).sum());
    let new_block = || tiles.block();
    // Each panel is the columns against itself and every earlier panel. A distance is offered to both its points.
    parallel::fold(0..panels.len(), new_block, |block, index| {
        let ours = &panels[index];
        let packed = tiles.panel(ours.rows.clone());
        let first_column = ours.rows.start;
        let mut for_rows = Vec::new();
        let mut for_columns = Vec::new();
        for theirs in panels[..=index].iter().rev() {
            job::advance(1);
            let first_row = theirs.rows.start;
            let row_limits: Vec<f64> = theirs.lock().limits();
            let column_limits: Vec<T> = ours.lock().limits();
            tiles.scan(block, indices(theirs.rows.clone()), &packed, &mut |row, values| {
                let under_row_limit = Threshold { factor: 1.0, shift: row_limits[row] };
                for_each_passing(level, values, &zeros, under_row_limit, &mut |column, _| {
                    if first_column + column != first_row + row {
                        for_rows.push(Offer { point: row, key: key(values[column], first_column + column) });
                    }
                });
                // Within one panel, each pair comes up in both orders anyway.
                if first_row != first_column {
                    let under_column_limit = Threshold { factor: 1.0, shift: 0.0 };
                    for_each_passing(level, values, &column_limits, under_column_limit, &mut |column, _| {
                        for_columns.push(Offer { point: column, key: key(values[column], first_row + row) });
                    });
                }
            });
            theirs.lock().add(&mut for_rows);
            ours.lock().add(&mut for_columns);
        }
    });
    panels
}

/// Measures a panel's shortlists exactly, and writes the `k` nearest of each.
fn write_edges(points: Vectors<'_>, panel: &PanelLists, k: usize, edges: &mut [Edge]) {
    let mut lists = panel.lock();
    let mut exact = ExactDistance::new(points.dim());
    let mut measured = Vec::new();
    for (source, edges) in panel.rows.clone().zip(edges.chunks_mut(k)) {
        exact.start_at(&points, source);
        measured.clear();
        let keys = lists.cut_to_best(source - panel.rows.start);
        for (index, key) in keys.iter().enumerate() {
            if let Some(later) = keys.get(index + 2) {
                points.prefetch(later.row());
            }
            let distance = exact.distance(&points, key.row());
            measured.push(Measured { distance_bits: distance.to_bits(), target: key.row() as u32 });
        }
        measured.sort_unstable();
        for (edge, neighbour) in edges.iter_mut().zip(&measured) {
            let score = score(points.scaled, f64::from_bits(neighbour.distance_bits));
            *edge = Edge { source: source as u32, target: neighbour.target, score };
        }
    }
}

/// A scaled distance in the points' own unit; under cosine, the similarity.
#[inline]
fn score(scaled: &ScaledPoints<'_>, distance: f64) -> f64 {
    let scale = scaled.scale;
    match scaled.distance {
        Distance::Cosine => 1.0 - distance / scale / scale / 2.0,
        Distance::SquaredEuclidean => distance / scale / scale,
        _ => distance / scale,
    }
}
