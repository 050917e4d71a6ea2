//! Awkward points for tests, and their distances and silhouettes by the definitions.
//!
//! `tests/internal.rs` includes this file too, so it uses nothing from the library.

use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

pub struct Sample {
    /// Every value is exact in single precision.
    pub rows: Vec<Vec<f64>>,
    pub labels: Vec<usize>,
}

impl Sample {
    /// Clusters of uneven size and stretch, some far from the origin, with singletons and duplicates.
    pub fn new(seed: usize) -> Self {
        let mut random = Pcg64Mcg::seed_from_u64(seed as u64);
        let (points, dim) = [(900, 2), (830, 13), (700, 9), (210, 300), (40, 1), (790, 40)][seed % 6];
        let clusters = random.random_range(2..points / 8);
        let spread = [0.02, 0.3, 1.5][seed % 3];
        let far = [0.0, 0.0, 1000.0, 0.0][seed % 4];
        let mut centres: Vec<Vec<f64>> = Vec::new();
        for cluster in 0..clusters {
            centres.push((0..dim).map(|_| random.random::<f64>() + far * (cluster % 2) as f64).collect());
        }

        let mut sample = Self { rows: Vec::new(), labels: Vec::new() };
        for point in 0..points {
            let cluster =
                if point < 2 { point } else { (random.random::<f64>().powi(3) * clusters as f64) as usize };
            let along = random.random::<f64>() * (cluster % 3) as f64;
            let jitter = |x: &f64| f64::from((x + spread * (random.random::<f64>() + along)) as f32);
            let row = centres[cluster].iter().map(jitter).collect();
            sample.rows.push(if Self::is_duplicate(point) { sample.rows[0].clone() } else { row });
            let is_singleton = point % 50 == 9;
            sample.labels.push(if is_singleton { clusters + point } else { cluster });
        }
        sample
    }

    /// Whether this point is a copy of the first.
    pub fn is_duplicate(point: usize) -> bool {
        point % 50 == 7
    }

    pub fn dim(&self) -> usize {
        self.rows[0].len()
    }

    pub fn doubles(&self) -> Vec<f64> {
        self.rows.concat()
    }

    pub fn singles(&self) -> Vec<f32> {
        self.rows.iter().flatten().map(|&x| x as f32).collect()
    }

    /// All distances of the kind with this name.
    pub fn matrix(&self, kind: &str) -> Vec<Vec<f64>> {
        self.rows.iter().map(|a| self.rows.iter().map(|b| distance(kind, a, b)).collect()).collect()
    }

    pub fn silhouettes(&self, matrix: &[Vec<f64>]) -> Vec<f64> {
        let mut silhouettes = Vec::new();
        for (row, own_label) in matrix.iter().zip(&self.labels) {
            let mut by_label = BTreeMap::<usize, Total>::new();
            for (distance, &label) in row.iter().zip(&self.labels) {
                let total = by_label.entry(label).or_default();
                total.sum += distance;
                total.count += 1.0;
            }
            let own = by_label.remove(own_label).unwrap();
            let a = own.sum / (own.count - 1.0);
            let b = by_label.values().map(|total| total.sum / total.count).fold(f64::INFINITY, f64::min);
            silhouettes.push(if own.count == 1.0 || a == b { 0.0 } else { (b - a) / a.max(b) });
        }
        silhouettes
    }
}

#[derive(Default)]
struct Total {
    sum: f64,
    count: f64,
}

/// The distance of the kind with this name.
pub fn distance(kind: &str, a: &[f64], b: &[f64]) -> f64 {
    let differences = a.iter().zip(b).map(|(x, y)| x - y);
    match kind {
        "manhattan" => differences.map(f64::abs).sum(),
        "euclidean" => differences.map(|x| x * x).sum::<f64>().sqrt(),
        "sqeuclidean" => differences.map(|x| x * x).sum(),
        "cosine" => {
            // Half the squared distance between the unit vectors, which does not cancel as 1 - cos does.
            let length = |row: &[f64]| row.iter().map(|x| x * x).sum::<f64>().sqrt();
            let length_a = length(a);
            let length_b = length(b);
            a.iter().zip(b).map(|(x, y)| (x / length_a - y / length_b).powi(2)).sum::<f64>() / 2.0
        }
        _ => panic!("no definition of {kind}"),
    }
}
