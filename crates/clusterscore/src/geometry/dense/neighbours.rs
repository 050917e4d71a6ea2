//! The exact nearest-neighbour graph, visiting each pair once.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::tiles::{Tiles, indices};
use super::vectors::{ExactDistance, Vectors};
use crate::base::{job, parallel};
use crate::geometry::distance::{Distance, Measure};
use crate::geometry::edges::Edge;
use crate::geometry::scaled::ScaledPoints;
use crate::geometry::simd::{Real, Threshold, for_each_passing};

/// Neighbours kept beyond those asked for, since the final order is settled in double precision.
const SPARE: usize = 4;

/// The best candidates of one panel's points. A key is the bits of a distance, then a row.
struct Shortlists {
    keep: usize,
    room: usize,
    keys: Vec<u64>,
    lens: Vec<usize>,
    /// No worse key can be among the best.
    thresholds: Vec<u64>,
}

impl Shortlists {
    fn new(points: usize, keep: usize) -> Self {
        let room = keep + keep / 2 + 8;
        let open = u64::from(f32::INFINITY.to_bits()) << 32 | u64::from(u32::MAX);
        Self {
            keep,
            room,
            keys: vec![0; points * room],
            lens: vec![0; points],
            thresholds: vec![open; points],
        }
    }

    fn limits<T: Real>(&self) -> Vec<T> {
        self.thresholds
            .iter()
            .map(|threshold| T::of(f32::from_bits((threshold >> 32) as u32).next_up().into()))
            .collect()
    }

    fn add(&mut self, found: &mut Vec<(usize, u64)>) {
        for (point, key) in found.drain(..) {
            if key < self.thresholds[point] {
                self.keys[point * self.room + self.lens[point]] = key;
                self.lens[point] += 1;
                if self.lens[point] == self.room {
                    self.best(point);
                }
            }
        }
    }

    fn best(&mut self, point: usize) -> &[u64] {
        let keys = &mut self.keys[point * self.room..][..self.lens[point]];
        if keys.len() > self.keep {
            self.thresholds[point] = *keys.select_nth_unstable(self.keep - 1).1;
            self.lens[point] = self.keep;
        }
        &keys[..self.lens[point]]
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn shortlist<T: Real>(points: Vectors<'_>, keep: usize) -> Vec<(Range<usize>, Shortlists)> {
    let (tiles, level) =
        (Tiles::<T>::new(points, points, Measure::ranking(points.scaled.distance)), points.scaled.level);
    let panels: Vec<Range<usize>> = parallel::pieces(0..points.len(), tiles.width()).collect();
    let lists: Vec<_> = panels.iter().map(|panel| Mutex::new(Shortlists::new(panel.len(), keep))).collect();
    let zeros = vec![T::default(); tiles.width()];
    let key = |value: T, row: usize| u64::from((value.into() as f32).to_bits()) << 32 | row as u64;
    job::begin("Finding neighbours", (1..=panels.len() as u64).sum());
    parallel::fold(
        0..panels.len(),
        || tiles.block(),
        |block, ours| {
            let (panel, mut for_rows, mut for_columns) =
                (tiles.panel(panels[ours].clone()), Vec::new(), Vec::new());
            for theirs in (0..=ours).rev() {
                job::advance(1);
                let (rows, first_column) = (panels[theirs].clone(), panel.range.start);
                let row_limits: Vec<f64> = lock(&lists[theirs]).limits();
                let column_limits: Vec<T> = lock(&lists[ours]).limits();
                tiles.scan(block, indices(rows.clone()), &panel, &mut |row, values| {
                    for_each_passing(
                        level,
                        values,
                        &zeros,
                        Threshold { factor: 1.0, shift: row_limits[row] },
                        &mut |column, _| {
                            if first_column + column != rows.start + row {
                                for_rows.push((row, key(values[column], first_column + column)));
                            }
                        },
                    );
                    if theirs != ours {
                        for_each_passing(
                            level,
                            values,
                            &column_limits,
                            Threshold { factor: 1.0, shift: 0.0 },
                            &mut |column, _| {
                                for_columns.push((column, key(values[column], rows.start + row)));
                            },
                        );
                    }
                });
                lock(&lists[theirs]).add(&mut for_rows);
                lock(&lists[ours]).add(&mut for_columns);
            }
        },
    );
    panels
        .into_iter()
        .zip(lists.into_iter().map(|list| list.into_inner().unwrap_or_else(PoisonError::into_inner)))
        .collect()
}

pub(in crate::geometry) fn neighbours(scaled: &ScaledPoints<'_>, k: usize) -> Vec<Edge> {
    let rows: Vec<u32> = indices(0..scaled.points.rows()).collect();
    let points = Vectors { scaled, rows: &rows, offsets: &[] };
    let lists = if scaled.single_precision {
        shortlist::<f32>(points, k + SPARE)
    } else {
        shortlist::<f64>(points, k + SPARE)
    };
    let score = |distance: f64| match scaled.distance {
        Distance::Cosine => 1.0 - distance / scaled.scale / scaled.scale / 2.0,
        Distance::SquaredEuclidean => distance / scaled.scale / scaled.scale,
        _ => distance / scaled.scale,
    };
    let mut edges = vec![Edge::default(); rows.len() * k];
    job::begin("Scoring neighbours", lists.len() as u64);
    let tasks = edges.chunks_mut(lists[0].0.len() * k).zip(lists);
    parallel::each(tasks, |(edges, (panel, mut list))| {
        job::advance(1);
        let (mut exact, mut measured) = (ExactDistance::new(points.dim()), Vec::new());
        for (source, edges) in panel.clone().zip(edges.chunks_mut(k)) {
            exact.start_at(&points, source);
            measured.clear();
            let keys = list.best(source - panel.start);
            for (index, &key) in keys.iter().enumerate() {
                points.prefetch(keys.get(index + 2).map_or(usize::MAX, |&key| key as u32 as usize));
                measured.push((exact.distance(&points, key as u32 as usize).to_bits(), key as u32));
            }
            measured.sort_unstable();
            for (edge, &(distance, target)) in edges.iter_mut().zip(&measured) {
                *edge = Edge { source: source as u32, target, score: score(f64::from_bits(distance)) };
            }
        }
    });
    edges
}
