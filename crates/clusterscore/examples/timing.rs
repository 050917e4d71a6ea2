//! Times the library on raw native-endian arrays, for `benchmarks/run`.
//!
//! `timing evaluate TRUTH PRED` takes int64 labels. `timing silhouette POINTS LABELS` takes float32 rows too.

use std::error::Error;
use std::time::{Duration, Instant};

use clusterscore::Clustering;
use clusterscore::internal::{Distance, InternalOptions, Points, Space};

fn read<T: bytemuck::Pod>(path: &str) -> std::io::Result<Vec<T>> {
    Ok(bytemuck::pod_collect_to_vec(&std::fs::read(path)?))
}

/// The least time of the runs that fit in a second.
fn fastest<T>(work: impl Fn() -> clusterscore::Result<T>) -> clusterscore::Result<Duration> {
    let (started, mut least) = (Instant::now(), Duration::MAX);
    while started.elapsed().as_secs() < 1 {
        let start = Instant::now();
        std::hint::black_box(work()?);
        least = least.min(start.elapsed());
    }
    Ok(least)
}

fn main() -> Result<(), Box<dyn Error>> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let time = match &words[..] {
        [job, truth, pred] if job == "evaluate" => {
            let (truth, pred) = (read::<i64>(truth)?, read::<i64>(pred)?);
            fastest(|| clusterscore::evaluate(&truth, &pred))?
        }
        [job, points, labels] if job == "silhouette" => {
            let (values, labels) = (read::<f32>(points)?, read::<i64>(labels)?);
            let points = Points::from_f32(&values[..], values.len() / labels.len().max(1))?;
            let options = InternalOptions { metrics: "silhouette".parse()?, ..Default::default() };
            fastest(|| {
                Space::new(&points, Distance::Euclidean)?.rate(&Clustering::new("labels", &labels), &options)
            })?
        }
        _ => return Err("usage: timing evaluate TRUTH PRED, or timing silhouette POINTS LABELS".into()),
    };
    println!("{}", time.as_secs_f64());
    Ok(())
}
