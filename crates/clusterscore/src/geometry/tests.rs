//! Every path through the dense code, at every instruction set, against the definitions.

use std::ops::Range;

use fearless_simd::Level;

use super::dense::Dense;
use super::distance::Distance;
use super::groups::Groups;
use super::interface::Geometry;
use super::points::Points;
use super::rows::map_distance_rows;
use super::sample::Sample;
use super::scaled::ScaledPoints;
use crate::dataset::{Clustering, Rules};

const DISTANCES: [Distance; 4] =
    [Distance::Euclidean, Distance::SquaredEuclidean, Distance::Cosine, Distance::Manhattan];

fn levels() -> Vec<Level> {
    let mut levels = vec![Level::new(), Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    {
        levels.extend(Level::new().as_avx2().map(Level::Avx2));
        levels.extend(Level::new().as_sse4_2().map(Level::Sse4_2));
    }
    levels
}

/// One sample under one distance, in one precision, at one instruction set.
struct Case<'a> {
    name: String,
    scaled: &'a ScaledPoints<'a>,
    dense: Dense<'a>,
    /// The true distances and silhouettes, by row.
    matrix: &'a [Vec<f64>],
    silhouettes: &'a [f64],
    tolerance: f64,
}

fn for_each_case(seeds: Range<usize>, check: impl Fn(&Case<'_>)) {
    for seed in seeds {
        let sample = Sample::new(seed);
        let groups =
            Groups::new(&Clustering::new("", &sample.labels), Rules::default(), &mut Vec::new()).unwrap();
        let singles = Points::from_f32(sample.singles(), sample.dim()).unwrap();
        let doubles = Points::from_f64(sample.doubles(), sample.dim()).unwrap();
        for kind in DISTANCES {
            let matrix = sample.matrix(&kind.to_string());
            let silhouettes = sample.silhouettes(&matrix);
            for (points, tolerance) in [(&singles, 1e-5), (&doubles, 1e-9)] {
                for level in levels() {
                    let mut scaled = ScaledPoints::new(points, kind).unwrap();
                    scaled.level = level;
                    check(&Case {
                        name: format!("seed {seed}, {kind}, {level:?}, tolerance {tolerance}"),
                        scaled: &scaled,
                        dense: Dense::new(&scaled, &groups),
                        matrix: &matrix,
                        silhouettes: &silhouettes,
                        tolerance,
                    });
                }
            }
        }
    }
}

#[test]
fn silhouettes_by_pruning_and_by_all_pairs_equal_the_definition() {
    for_each_case(0..12, |case| {
        let groups = case.dense.groups();
        let positions: Vec<u32> = (0..groups.non_singleton_points() as u32).collect();
        let mut searches = vec![case.dense.by_pruning(&positions, f64::INFINITY).unwrap()];
        if !case.scaled.distance.is_squared() {
            searches.push(case.dense.by_all_pairs(&positions));
        }
        for found in searches {
            assert_eq!(found.len(), positions.len());
            for (position, terms) in found.iter().enumerate() {
                let row = groups.row_at(position);
                let error = (terms.silhouette() - case.silhouettes[row]).abs();
                assert!(error < case.tolerance, "{}, row {row}: off by {error}", case.name);
            }
        }
    });
}

#[test]
fn rows_of_distances_equal_the_definition() {
    for_each_case(0..6, |case| {
        let groups = case.dense.groups();
        let scale = case.scaled.scale;
        let unit = match case.scaled.distance {
            Distance::Cosine => 2.0 * scale * scale,
            Distance::SquaredEuclidean => scale * scale,
            _ => scale,
        };
        let positions: Vec<u32> = (0..groups.points() as u32).step_by(3).collect();
        let visited = map_distance_rows(case.dense.distances().as_ref(), groups, &positions, |row| {
            assert_eq!(row.distances.len(), groups.points());
            assert_eq!(row.distances[row.position], 0.0);
            let true_row = &case.matrix[groups.row_at(row.position)];
            for (other, distance) in row.distances.iter().enumerate() {
                let found = distance / unit;
                let expected = true_row[groups.row_at(other)];
                // A single distance is less exact than a mean of them.
                let allowed = 10.0 * case.tolerance * expected + 1e-18;
                assert!((found - expected).abs() <= allowed, "{}: {found} for {expected}", case.name);
            }
            row.position as u32
        });
        assert_eq!(visited, positions);
    });
}
