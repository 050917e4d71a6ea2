//! The internal indices and the neighbour graph against their definitions, for every storage of points.

#[path = "../src/geometry/sample.rs"]
mod sample;

use std::collections::BTreeMap;

use clusterscore::internal::{Distance, InternalOptions, Points, Space};
use clusterscore::{Clustering, Job, Selection};
use sample::{Sample, distance};

const DISTANCES: [Distance; 4] =
    [Distance::Euclidean, Distance::SquaredEuclidean, Distance::Cosine, Distance::Manhattan];

fn singles(sample: &Sample) -> Points<'static> {
    Points::from_f32(sample.singles(), sample.dim()).unwrap()
}

fn doubles(sample: &Sample) -> Points<'static> {
    Points::from_f64(sample.doubles(), sample.dim()).unwrap()
}

fn sparse(sample: &Sample) -> Points<'static> {
    let dim = sample.dim();
    let values = sample.doubles();
    let starts = (0..=sample.rows.len()).map(|row| row * dim).collect();
    let columns = (0..values.len()).map(|at| (at % dim) as u32).collect();
    Points::from_sparse(starts, columns, values, dim).unwrap()
}

fn dunn(matrix: &[Vec<f64>], labels: &[usize]) -> f64 {
    let mut narrowest_gap = f64::INFINITY;
    let mut widest_cluster = 0.0;
    for (row, label) in matrix.iter().zip(labels) {
        for (&distance, other) in row.iter().zip(labels) {
            if label == other {
                widest_cluster = distance.max(widest_cluster);
            } else {
                narrowest_gap = distance.min(narrowest_gap);
            }
        }
    }
    narrowest_gap / widest_cluster
}

fn mean(rows: &[Vec<f64>]) -> Vec<f64> {
    (0..rows[0].len()).map(|at| rows.iter().map(|row| row[at]).sum::<f64>() / rows.len() as f64).collect()
}

fn euclidean(a: &[f64], b: &[f64]) -> f64 {
    distance("euclidean", a, b)
}

/// The rows of each cluster.
fn clusters(sample: &Sample) -> Vec<Vec<Vec<f64>>> {
    let mut by_label = BTreeMap::<usize, Vec<Vec<f64>>>::new();
    for (&label, row) in sample.labels.iter().zip(&sample.rows) {
        by_label.entry(label).or_default().push(row.clone());
    }
    by_label.into_values().collect()
}

fn inertia(sample: &Sample) -> f64 {
    let mut total = 0.0;
    for rows in clusters(sample) {
        let centroid = mean(&rows);
        total += rows.iter().map(|row| euclidean(row, &centroid).powi(2)).sum::<f64>();
    }
    total
}

fn calinski_harabasz(sample: &Sample) -> f64 {
    let clusters = clusters(sample);
    let overall = mean(&sample.rows);
    let within = inertia(sample);
    let mut between = 0.0;
    for rows in &clusters {
        let centroid = mean(rows);
        between += rows.len() as f64 * euclidean(&centroid, &overall).powi(2);
    }
    let n = sample.rows.len() as f64;
    let k = clusters.len() as f64;
    between / (k - 1.0) / (within / (n - k))
}

fn davies_bouldin(sample: &Sample) -> f64 {
    let mut centroids = Vec::new();
    let mut radii = Vec::new();
    for rows in clusters(sample) {
        let centroid = mean(&rows);
        radii.push(rows.iter().map(|row| euclidean(row, &centroid)).sum::<f64>() / rows.len() as f64);
        centroids.push(centroid);
    }
    let k = centroids.len();
    let ratio = |i: usize, j: usize| (radii[i] + radii[j]) / euclidean(&centroids[i], &centroids[j]);
    let worst = |i: usize| (0..k).filter(|&j| j != i).map(|j| ratio(i, j)).fold(0.0, f64::max);
    (0..k).map(worst).sum::<f64>() / k as f64
}

#[test]
fn every_index_equals_its_definition_for_every_storage_and_thread_count() {
    let options = InternalOptions { metrics: Selection::All, ..InternalOptions::default() };
    for (seed, kind) in (12..24).flat_map(|seed| DISTANCES.map(|kind| (seed, kind))) {
        let mut sample = Sample::new(seed);
        // Duplicates across clusters would make Dunn 0, whatever else it did.
        for (point, label) in sample.labels.iter_mut().enumerate() {
            if Sample::is_duplicate(point) {
                *label = 0;
            }
        }
        let labeling = Clustering::new("", &sample.labels);
        let check = |points: &Points<'_>, kind, tolerance: f64, expected: &[(&str, f64)]| {
            let rate = |threads| {
                Job::new(threads).run(|| Space::new(points, kind)?.rate(&labeling, &options)).unwrap()
            };
            let scores = rate(1).scores;
            assert_eq!(scores, rate(3).scores);
            for &(id, value) in expected {
                let found = scores.get(id).unwrap_or(f64::NAN);
                let unit = if matches!(id, "dunn" | "inertia") { value } else { value.abs().max(1.0) };
                assert!(
                    (found - value).abs() <= tolerance * unit || (found.is_nan() && value.is_nan()),
                    "seed {seed}, {kind}, {id}: {found} for {value}"
                );
            }
        };

        let matrix = sample.matrix(&kind.to_string());
        let silhouette = sample.silhouettes(&matrix).iter().sum::<f64>() / matrix.len() as f64;
        let mut expected = vec![("silhouette", silhouette), ("dunn", dunn(&matrix, &sample.labels))];
        let precomputed = Points::from_f64(matrix.concat(), matrix.len()).unwrap();
        check(&precomputed, Distance::Precomputed, 1e-12, &expected);
        if kind != Distance::Cosine {
            expected.push(("calinski_harabasz", calinski_harabasz(&sample)));
            expected.push(("davies_bouldin", davies_bouldin(&sample)));
            expected.push(("inertia", inertia(&sample)));
        }
        check(&singles(&sample), kind, 1e-6, &expected);
        check(&doubles(&sample), kind, 1e-9, &expected);
        check(&sparse(&sample), kind, 1e-9, &expected);
    }
}

#[test]
fn inertia_has_both_ends_of_an_elbow_plot() {
    let values = [3.0, 0.0, 0.0, 4.0, 0.0, 2.0];
    let dense = Points::from_f64(&values[..], 2).unwrap();
    let sparse = Points::from_sparse(vec![0, 1, 2, 3], vec![0, 1, 1], vec![3.0, 4.0, 2.0], 2).unwrap();
    let options = InternalOptions { metrics: "inertia".parse().unwrap(), ..InternalOptions::default() };
    for points in [dense, sparse] {
        let inertia = |distance, labels: [i32; 3]| {
            let space = Space::new(&points, distance).unwrap();
            space.rate(&Clustering::new("", &labels), &options).unwrap().scores["inertia"]
        };
        // Around (1, 2), the squared distances are 8, 5 and 1.
        assert!((inertia(Distance::Euclidean, [0, 0, 0]) - 14.0).abs() < 1e-12);
        assert!((inertia(Distance::Euclidean, [0, 1, 1]) - 2.0).abs() < 1e-12);
        assert_eq!(inertia(Distance::Euclidean, [0, 1, 2]), 0.0);
        // Unit vectors: (1, 0) once and (0, 1) twice.
        assert!((inertia(Distance::Cosine, [0, 0, 0]) - 4.0 / 3.0).abs() < 1e-12);
    }
}

#[test]
fn neighbours_are_the_nearest_points() {
    const K: usize = 7;
    for (seed, kind) in (24..30).flat_map(|seed| DISTANCES.map(|kind| (seed, kind))) {
        let sample = Sample::new(seed);
        let matrix = sample.matrix(&kind.to_string());
        let precomputed = Points::from_f64(matrix.concat(), matrix.len()).unwrap();
        for (points, kind) in
            [(singles(&sample), kind), (doubles(&sample), kind), (precomputed, Distance::Precomputed)]
        {
            let graph = Space::new(&points, kind).unwrap().neighbours(K).unwrap();
            assert_eq!(graph.edges.len(), K * matrix.len());
            for (source, (edges, row)) in graph.edges.chunks(K).zip(&matrix).enumerate() {
                let mut sorted = row.clone();
                sorted.remove(source);
                sorted.sort_by(f64::total_cmp);
                for (edge, expected) in edges.iter().zip(sorted) {
                    let is_expected = |found: f64| (found - expected).abs() <= 1e-9 * expected + 1e-15;
                    let found = if kind == Distance::Cosine { 1.0 - edge.score } else { edge.score };
                    assert!(edge.source as usize == source && edge.target != edge.source);
                    assert!(is_expected(found), "seed {seed}, {kind}");
                    assert!(is_expected(row[edge.target as usize]), "seed {seed}, {kind}");
                }
            }
        }
    }
}

#[test]
fn a_zero_vector_under_cosine_is_told_from_other_refusals() {
    let refusal = |value: f64| {
        let points = Points::from_f64(vec![1.0, value], 1).unwrap();
        Space::new(&points, Distance::Cosine).err().unwrap()
    };
    assert!(Space::is_zero_vector_error(&refusal(0.0)));
    assert!(refusal(0.0).to_string().ends_with("Remove the row or pass `distance = euclidean`."));
    assert!(!Space::is_zero_vector_error(&refusal(f64::NAN)));
}
