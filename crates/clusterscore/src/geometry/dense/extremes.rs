//! The nearest pair across clusters and the farthest pair within one.

use super::Dense;
use super::tiles::{Measure, Tiles, indices};
use super::vectors::ExactDistance;
use crate::geometry::Distance;
use crate::geometry::precomputed::wider_extremes;
use crate::geometry::simd::{Real, Threshold, for_each_passing};

use crate::base::job;
use crate::base::parallel;

/// Visits each pair once, and measures exactly those that come near a record.
pub(super) fn find<T: Real>(dense: &Dense<'_>) -> [f64; 2] {
    let (groups, points, space) = (dense.groups, &dense.points, dense.space);
    let tiles = Tiles::<T>::new(*points, *points, Measure::ranking(space.distance));
    let ranked =
        |distance: f64| if space.distance == Distance::Euclidean { distance * distance } else { distance };
    let thresholds = |[gap, width]: [f64; 2]| {
        let nearer = if gap == 0.0 { -1.0 } else { ranked(gap) * (1.0 + tiles.margin()) };
        let farther = (ranked(width) * (1.0 - tiles.margin())).max(f32::MIN_POSITIVE.into());
        [Threshold { factor: 1.0, shift: nearer }, Threshold { factor: -1.0, shift: -farther }]
    };
    let zeros = vec![T::default(); tiles.width()];
    let panels: Vec<_> = parallel::pieces(0..groups.points(), tiles.width()).collect();
    job::begin("Finding the extremes", panels.iter().map(|columns| columns.end as u64).sum());
    let scratch = || (tiles.block(), ExactDistance::new(points.dim()), [f64::INFINITY, 0.0]);
    let found = parallel::fold(panels.into_iter().rev(), scratch, |(block, exact, records), columns| {
        let panel = tiles.panel(columns.clone());
        tiles.scan(block, indices(0..columns.end), &panel, &mut |position, values| {
            job::advance(1);
            let own_end = groups.range(groups.cluster_at[position] as usize).end;
            let [later, others] =
                [position + 1, own_end].map(|start| start.clamp(columns.start, columns.end) - columns.start);
            for (record, range) in [others..values.len(), later..others].into_iter().enumerate() {
                for_each_passing(
                    space.level,
                    &values[range.clone()],
                    &zeros,
                    thresholds(*records)[record],
                    &mut |column, threshold| {
                        let distance = exact
                            .start_at(points, position)
                            .distance(points, columns.start + range.start + column);
                        records[record] = [f64::min, f64::max][record](records[record], distance);
                        *threshold = thresholds(*records)[record];
                    },
                );
            }
        });
    });
    wider_extremes(found.into_iter().map(|found| found.2).collect())
}
