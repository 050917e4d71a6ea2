//! For each cluster, the other cluster that overlaps it most.

use std::hash::{BuildHasher, Hasher};

use super::tiles::{QUERIES, Tiles, indices};
use super::vectors::{ExactDistance, Vectors};
use crate::base::{job, parallel};
use crate::geometry::distance::Measure;
use crate::geometry::moments::{Spread, overlap_ratio, worse_ratio};
use crate::geometry::simd::{Threshold, for_each_passing};

/// Each cluster's worst [`overlap_ratio`]. Only a ratio near the worst so far is measured exactly.
pub(super) fn worst_overlaps(centroids: Vectors<'_>, spreads: &[Spread], non_singletons: usize) -> Vec<f64> {
    let level = centroids.scaled.level;
    let tiles = Tiles::<f32>::new(centroids, centroids, Measure::Euclidean);
    let targets = tiles.pack_all();
    let radii: Vec<f32> = spreads.iter().map(|spread| spread.radius as f32).collect();
    // Another cluster can be worse only if gap * worst <= its radius + this one's.
    let factor = |worst: f64| (worst * (1.0 - tiles.margin())).clamp(1e-15, 1e15);

    let mut ratios = vec![0.0; centroids.len()];
    job::begin("Comparing centroids", centroids.len() as u64);
    let new_scratch = || (tiles.block(), ExactDistance::new(centroids.dim()));
    parallel::fold(ratios.chunks_mut(QUERIES).enumerate(), new_scratch, |(block, exact), (task, ratios)| {
        let first = task * QUERIES;
        tiles.load(block, indices(first..first + ratios.len()), &targets.centre);
        for panel in &targets.panels {
            let only_singletons = first >= non_singletons && panel.range.start >= non_singletons;
            if only_singletons {
                break;
            }
            let radii = &radii[panel.range.clone()];
            tiles.run(block, panel, &mut |row, gaps| {
                let cluster = first + row;
                let worst = &mut ratios[row];
                if !f64::is_finite(*worst) {
                    return;
                }
                let radius = spreads[cluster].radius;
                let threshold = Threshold { factor: factor(*worst), shift: radius };
                for_each_passing(level, gaps, radii, threshold, &mut |column, threshold| {
                    let other = panel.range.start + column;
                    if other != cluster {
                        let gap = exact.start_at(&centroids, cluster).squared(&centroids, other).sqrt();
                        *worst = worse_ratio(*worst, overlap_ratio(radius + spreads[other].radius, gap));
                        threshold.factor = factor(*worst);
                    }
                });
            });
        }
        job::advance(ratios.len() as u64);
    });
    // Two singletons have no radius, so their ratio is 0 unless they coincide. Then it is undefined.
    for cluster in coinciding_singletons(centroids, non_singletons) {
        ratios[cluster] = worse_ratio(ratios[cluster], f64::NAN);
    }
    ratios
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Hashed {
    hash: u64,
    cluster: usize,
}

/// The singletons that lie exactly on a later one.
fn coinciding_singletons(centroids: Vectors<'_>, non_singletons: usize) -> Vec<usize> {
    let tasks = parallel::pieces(non_singletons..centroids.len(), 1 << 10);
    let parts = parallel::map(tasks, |clusters| {
        let mut values = vec![0.0; centroids.dim()];
        let mut hashed = Vec::with_capacity(clusters.len());
        for cluster in clusters {
            centroids.load_anchor(cluster, &mut values);
            // This turns -0 into 0, so that equal points have equal bytes.
            for value in &mut values {
                *value += 0.0;
            }
            let mut hasher = foldhash::quality::FixedState::default().build_hasher();
            hasher.write(bytemuck::cast_slice(&values));
            hashed.push(Hashed { hash: hasher.finish(), cluster });
        }
        hashed
    });
    let mut hashed = parts.concat();
    parallel::sort(&mut hashed);

    let mut exact = ExactDistance::new(centroids.dim());
    let mut coinciding = Vec::new();
    for (first, second) in hashed.iter().zip(hashed.iter().skip(1)) {
        if first.hash == second.hash
            && exact.start_at(&centroids, first.cluster).squared(&centroids, second.cluster) == 0.0
        {
            coinciding.push(first.cluster);
        }
    }
    coinciding
}
