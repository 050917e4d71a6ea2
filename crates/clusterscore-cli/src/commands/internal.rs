//! `internal`.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;
use clusterscore::internal::{Distance, InternalOptions, Space};
use clusterscore::{Result, Side};
use clusterscore_io::{Features, ReadOptions, read_clusterings, read_features};
use clusterscore_report::views::{Rated, write_point_ratings};

use crate::options::{Chosen, Reading, Unlabelled, how_many, one_of};
use crate::output::Output;

#[derive(Args)]
pub struct Geometry {
    /// How far apart two points are [default: euclidean; for a sweep, cosine]
    #[arg(long, value_parser = one_of::<Distance>(Distance::NAMES))]
    pub distance: Option<Distance>,
    /// The values in each row of a headerless float32 file [default: found from its size]
    #[arg(long, value_name = "N")]
    dim: Option<usize>,
}

impl Geometry {
    pub fn read(&self, path: &Path, items: usize, options: &ReadOptions) -> Result<Features<'static>> {
        read_features(path, self.dim, items, options)
    }
}

#[derive(Args)]
pub struct Internal {
    /// The points: .npy, .npz, headerless float32 .bin, CSV or Parquet
    features: PathBuf,
    /// One or more labelings of them
    #[arg(required = true)]
    labels: Vec<PathBuf>,
    #[command(flatten)]
    geometry: Geometry,
    /// How many of the worst clusters to list, or `all` [default: 10; in JSON, all]
    #[arg(long, value_name = "N", value_parser = how_many)]
    top: Option<usize>,
    /// Write each point's silhouette to this CSV file
    #[arg(long, alias = "per-point", value_name = "FILE")]
    per_item: Option<PathBuf>,
    /// Estimate the silhouette from this many points, each scored against all the data
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// The seed of that sample
    #[arg(long, value_name = "N", default_value_t)]
    seed: u64,
    #[command(flatten)]
    chosen: Chosen,
    #[command(flatten)]
    unlabelled: Unlabelled,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    reading: Reading,
}

impl Internal {
    pub fn run(self) -> Result<()> {
        let (distance, read) = (self.geometry.distance.unwrap_or_default(), self.reading.options());
        let (metrics, rules) = (self.chosen.selection()?, self.unlabelled.rules());
        let options = InternalOptions { metrics, rules, sample: self.sample, seed: self.seed };
        options.check(distance)?;
        self.output.check(self.labels.iter().chain([&self.features]), self.per_item.as_ref())?;
        let (view, labelings) = self.output.compute(|| {
            let (mut labelings, mut inputs) = (Vec::new(), Vec::new());
            for path in &self.labels {
                let (found, input) = read_clusterings(path, Side::Pred, &read)?;
                labelings.extend(found);
                inputs.push(input);
            }
            let features = self.geometry.read(&self.features, labelings[0].len(), &read)?;
            inputs.insert(0, features.input);
            let space = Space::new(&features.points, distance)?;
            let mut runs = Vec::new();
            for labeling in &mut labelings {
                let rating = space.rate_by_id(labeling, features.ids.as_ref(), &options)?;
                runs.push((labeling.name().to_string(), rating));
            }
            Ok((Rated { runs, top: self.top, inputs }, labelings))
        })?;
        let export = |out: &mut dyn Write| write_point_ratings(&view.runs, &labelings, out);
        self.output.present(&view, self.per_item.as_ref().map(|path| (path, &export as _)))
    }
}
