//! The nearest pair across clusters and the farthest pair within one.

use super::clustered::Dense;
use super::tiles::{Block, Tiles, indices};
use super::vectors::ExactDistance;
use crate::base::{job, parallel};
use crate::geometry::distance::{Distance, Measure};
use crate::geometry::extremes::Extremes;
use crate::geometry::simd::{Real, Threshold, for_each_passing};

/// One thread's working space, and the extremes that it has found.
struct Search<T> {
    block: Block<T>,
    exact: ExactDistance,
    found: Extremes,
}

/// Visits each pair once, and measures exactly only those that come near the extremes so far.
pub(super) fn find<T: Real>(dense: &Dense<'_>) -> Extremes {
    let groups = dense.groups;
    let points = &dense.points;
    let level = dense.scaled.level;
    let tiles = Tiles::<T>::new(*points, *points, Measure::ranking(dense.scaled.distance));
    let margin = tiles.margin();

    // The tiles hold the squares of Euclidean distances.
    let is_euclidean = dense.scaled.distance == Distance::Euclidean;
    let as_in_tiles = |distance: f64| if is_euclidean { distance * distance } else { distance };
    let nearer_than = |gap: f64| {
        // Nothing beats a gap of 0, so then nothing passes.
        let shift = if gap == 0.0 { -1.0 } else { as_in_tiles(gap) * (1.0 + margin) };
        Threshold { factor: 1.0, shift }
    };
    let farther_than = |width: f64| {
        let least = (as_in_tiles(width) * (1.0 - margin)).max(f32::MIN_POSITIVE.into());
        Threshold { factor: -1.0, shift: -least }
    };

    let zeros = vec![T::default(); tiles.width()];
    let panels: Vec<_> = parallel::pieces(0..groups.points(), tiles.width()).collect();
    job::begin("Finding the extremes", panels.iter().map(|columns| columns.end as u64).sum());
    let new_search =
        || Search { block: tiles.block(), exact: ExactDistance::new(points.dim()), found: Extremes::EMPTY };
    // Later panels meet more rows, so they start first.
    let searches = parallel::fold(panels.into_iter().rev(), new_search, |search, columns| {
        let Search { block, exact, found } = search;
        let panel = tiles.panel(columns.clone());
        tiles.scan(block, indices(0..columns.end), &panel, &mut |position, values| {
            job::advance(1);
            let mut distance_to =
                |column: usize| exact.start_at(points, position).distance(points, columns.start + column);
            // After the point itself comes the rest of its cluster, and then the later clusters.
            let column_at = |position: usize| position.clamp(columns.start, columns.end) - columns.start;
            let own = column_at(position + 1);
            let others = column_at(groups.range(groups.cluster_of(position)).end);

            let nearer = nearer_than(found.narrowest_gap);
            for_each_passing(level, &values[others..], &zeros, nearer, &mut |index, threshold| {
                found.narrowest_gap = found.narrowest_gap.min(distance_to(others + index));
                *threshold = nearer_than(found.narrowest_gap);
            });
            let farther = farther_than(found.widest_cluster);
            for_each_passing(level, &values[own..others], &zeros, farther, &mut |index, threshold| {
                found.widest_cluster = found.widest_cluster.max(distance_to(own + index));
                *threshold = farther_than(found.widest_cluster);
            });
        });
    });
    searches.iter().map(|search| search.found).fold(Extremes::EMPTY, Extremes::merge)
}
