//! Every path through the dense code, at every instruction set, against the definitions.

use fearless_simd::Level;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::dense::Dense;
use super::groups::Groups;
use super::scaled::ScaledPoints;
use super::{Distance, Points, Space};
use crate::tasks::internal::InternalOptions;
use crate::{Clustering, Job, Rules, Selection};

const DISTANCES: [Distance; 4] =
    [Distance::Euclidean, Distance::SquaredEuclidean, Distance::Cosine, Distance::Manhattan];

fn levels() -> Vec<Level> {
    let mut levels = vec![Level::new(), Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(
        Level::new()
            .as_avx2()
            .map(Level::Avx2)
            .into_iter()
            .chain(Level::new().as_sse4_2().map(Level::Sse4_2)),
    );
    levels
}

struct Sample {
    rows: Vec<Vec<f64>>,
    labels: Vec<usize>,
}

/// Clusters of uneven size and stretch, some far from the origin, with wrong labels, singletons and duplicates.
fn sample(seed: u64) -> Sample {
    let mut random = Pcg64Mcg::seed_from_u64(seed);
    let (points, dim) = [(900, 2), (830, 13), (700, 9), (210, 300), (40, 1), (790, 40)][seed as usize % 6];
    let clusters = random.random_range(2..points / 8);
    let (spread, far) = ([0.02, 0.3, 1.5][seed as usize % 3], [0.0, 0.0, 1000.0, 0.0][seed as usize % 4]);
    let centres: Vec<Vec<f64>> = (0..clusters)
        .map(|c| (0..dim).map(|_| random.random::<f64>() + far * (c % 2) as f64).collect())
        .collect();
    let mut sample = Sample { rows: Vec::new(), labels: Vec::new() };
    for point in 0..points {
        let cluster =
            if point < 2 { point } else { (random.random::<f64>().powi(3) * clusters as f64) as usize };
        let along = random.random::<f64>() * (cluster % 3) as f64;
        let row = centres[cluster]
            .iter()
            .map(|x| f64::from((x + spread * (random.random::<f64>() + along)) as f32))
            .collect();
        sample.rows.push(if point % 50 == 7 { sample.rows[0].clone() } else { row });
        sample.labels.push(if point % 50 == 9 { clusters + point } else { cluster });
    }
    sample
}

fn distance(kind: Distance, a: &[f64], b: &[f64]) -> f64 {
    let length = |row: &[f64]| {
        if kind == Distance::Cosine { row.iter().map(|x| x * x).sum::<f64>().sqrt() } else { 1.0 }
    };
    let (first, second) = (length(a), length(b));
    let differences = a.iter().zip(b).map(|(x, y)| x / first - y / second);
    match kind {
        Distance::Manhattan => differences.map(f64::abs).sum(),
        Distance::Euclidean => differences.map(|x| x * x).sum::<f64>().sqrt(),
        Distance::Cosine => differences.map(|x| x * x).sum::<f64>() / 2.0,
        _ => differences.map(|x| x * x).sum(),
    }
}

impl Sample {
    fn matrix(&self, kind: Distance) -> Vec<Vec<f64>> {
        self.rows.iter().map(|a| self.rows.iter().map(|b| distance(kind, a, b)).collect()).collect()
    }

    fn silhouettes(&self, matrix: &[Vec<f64>]) -> Vec<f64> {
        let one = |(row, &own): (&Vec<f64>, &usize)| {
            let mut sums = std::collections::BTreeMap::<usize, (f64, f64)>::new();
            for (distance, &label) in row.iter().zip(&self.labels) {
                let entry = sums.entry(label).or_default();
                *entry = (entry.0 + distance, entry.1 + 1.0);
            }
            let (sum, size) = sums.remove(&own).unwrap();
            let (a, b) = (
                sum / (size - 1.0),
                sums.values().map(|(sum, size)| sum / size).fold(f64::INFINITY, f64::min),
            );
            if size == 1.0 || a == b { 0.0 } else { (b - a) / a.max(b) }
        };
        matrix.iter().zip(&self.labels).map(one).collect()
    }

    /// Calinski-Harabasz and Davies-Bouldin.
    fn centroid_indices(&self) -> [f64; 2] {
        let mean = |rows: &[&Vec<f64>]| -> Vec<f64> {
            (0..rows[0].len())
                .map(|at| rows.iter().map(|row| row[at]).sum::<f64>() / rows.len() as f64)
                .collect()
        };
        let mut members = std::collections::BTreeMap::<usize, Vec<&Vec<f64>>>::new();
        self.labels
            .iter()
            .zip(&self.rows)
            .for_each(|(&label, row)| members.entry(label).or_default().push(row));
        let (overall, gap) = (mean(&self.rows.iter().collect::<Vec<_>>()), |a: &[f64], b: &[f64]| {
            distance(Distance::Euclidean, a, b)
        });
        let (mut within, mut between, mut balls) = (0.0, 0.0, Vec::new());
        for rows in members.values() {
            let centroid = mean(rows);
            within += rows.iter().map(|row| gap(row, &centroid).powi(2)).sum::<f64>();
            between += rows.len() as f64 * gap(&centroid, &overall).powi(2);
            balls.push((
                rows.iter().map(|row| gap(row, &centroid)).sum::<f64>() / rows.len() as f64,
                centroid,
            ));
        }
        let (n, k) = (self.rows.len() as f64, balls.len() as f64);
        let worst = |i: usize| {
            (0..balls.len())
                .filter(|&j| j != i)
                .map(|j| (balls[i].0 + balls[j].0) / gap(&balls[i].1, &balls[j].1))
                .fold(0.0, f64::max)
        };
        [between / (k - 1.0) / (within / (n - k)), (0..balls.len()).map(worst).sum::<f64>() / k]
    }

    fn points(&self) -> [Points<'static>; 3] {
        let (flat, dim) = (self.rows.concat(), self.rows[0].len());
        let (starts, columns) = (
            (0..=self.rows.len()).map(|row| row * dim).collect(),
            (0..flat.len()).map(|at| (at % dim) as u32).collect(),
        );
        let single = Points::from_f32(flat.iter().map(|&x| x as f32).collect::<Vec<_>>(), dim);
        [single, Points::from_f64(flat.clone(), dim), Points::from_sparse(starts, columns, flat, dim)]
            .map(Result::unwrap)
    }
}

#[test]
fn pruned_and_plain_silhouettes_equal_the_definition_at_every_level() {
    for (seed, kind) in (0..12).flat_map(|seed| DISTANCES.map(|kind| (seed, kind))) {
        let sample = sample(seed);
        let expected = sample.silhouettes(&sample.matrix(kind));
        let groups =
            Groups::new(&Clustering::new("", &sample.labels), Rules::default(), &mut Vec::new()).unwrap();
        let positions: Vec<u32> = (0..groups.non_singleton_points() as u32).collect();
        for (points, tolerance) in sample.points().iter().zip([1e-5, 1e-9]) {
            for level in levels() {
                let mut scaled = ScaledPoints::new(points, kind).unwrap();
                scaled.level = level;
                let dense = Dense::new(&scaled, &groups);
                let plain = (!kind.is_squared()).then(|| dense.by_all_pairs(&positions));
                for found in [dense.by_pruning(&positions, f64::INFINITY), plain].into_iter().flatten() {
                    for (seen, &row) in found.iter().zip(&groups.members.values) {
                        let error = (seen.silhouette() - expected[row as usize]).abs();
                        assert!(
                            error < tolerance,
                            "seed {seed}, {kind}, {level:?}, row {row}: off by {error}"
                        );
                    }
                }
            }
        }
    }
}

#[test]
fn every_index_equals_its_definition_for_every_storage_and_thread_count() {
    let options = InternalOptions { metrics: Selection::All, ..InternalOptions::default() };
    for (seed, kind) in (12..24).flat_map(|seed| DISTANCES.map(|kind| (seed, kind))) {
        let mut sample = sample(seed);
        // Duplicates across clusters would make Dunn 0, whatever else it did.
        (0..sample.rows.len()).filter(|point| point % 50 == 7).for_each(|point| sample.labels[point] = 0);
        let (matrix, labels) = (sample.matrix(kind), &sample.labels);
        let pairs = |same: bool| {
            matrix.iter().zip(labels).flat_map(move |(row, a)| {
                row.iter().zip(labels).filter(move |pair| (pair.1 == a) == same).map(|pair| *pair.0)
            })
        };
        let dunn = pairs(false).fold(f64::INFINITY, f64::min) / pairs(true).fold(0.0, f64::max);
        let mut expected = vec![
            ("silhouette", sample.silhouettes(&matrix).iter().sum::<f64>() / labels.len() as f64),
            ("dunn", dunn),
        ];
        let given = Points::from_f64(matrix.concat(), labels.len()).unwrap();
        let check = |points: &Points<'_>, kind, tolerance: f64, expected: &[(&str, f64)]| {
            let rate = |threads| {
                Job::new(threads)
                    .run(|| Space::new(points, kind)?.rate(&Clustering::new("", labels), &options))
                    .unwrap()
            };
            let (rating, threaded) = (rate(1), rate(3));
            assert_eq!(rating.scores, threaded.scores);
            for &(id, value) in expected {
                let (found, unit) = (
                    rating.scores.get(id).unwrap_or(f64::NAN),
                    if id == "dunn" { value } else { value.abs().max(1.0) },
                );
                assert!(
                    (found - value).abs() <= tolerance * unit || (found.is_nan() && value.is_nan()),
                    "seed {seed}, {kind}, {id}: {found} for {value}"
                );
            }
        };
        check(&given, Distance::Precomputed, 1e-12, &expected);
        if kind != Distance::Cosine {
            expected
                .extend(["calinski_harabasz", "davies_bouldin"].into_iter().zip(sample.centroid_indices()));
        }
        for (points, tolerance) in sample.points().iter().zip([1e-6, 1e-9, 1e-9]) {
            check(points, kind, tolerance, &expected);
        }
    }
}

#[test]
fn neighbours_are_the_nearest_points() {
    for (seed, kind) in (24..30).flat_map(|seed| DISTANCES.map(|kind| (seed, kind))) {
        let sample = sample(seed);
        let (matrix, k) = (sample.matrix(kind), 7);
        for points in &sample.points()[..2] {
            let graph = Space::new(points, kind).unwrap().neighbours(k).unwrap();
            for (source, (edges, row)) in graph.edges.chunks(k).zip(&matrix).enumerate() {
                let mut sorted = row.clone();
                sorted.remove(source);
                sorted.sort_by(f64::total_cmp);
                for (edge, expected) in edges.iter().zip(sorted) {
                    let found = if kind == Distance::Cosine { 1.0 - edge.score } else { edge.score };
                    assert!(edge.source as usize == source && edge.target != edge.source);
                    assert!(
                        [found, row[edge.target as usize]]
                            .iter()
                            .all(|x| (x - expected).abs() <= 1e-9 * expected + 1e-15),
                        "seed {seed}, {kind}"
                    );
                }
            }
        }
    }
}
