//! `internal`.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use clusterscore::internal::{InternalOptions, rate_all};
use clusterscore::{Result, Side};
use clusterscore_io::read_clusterings;
use clusterscore_report::views::{InternalView, write_point_ratings};

use crate::options::{Chosen, Geometry, Reading, Unlabelled, how_many};
use crate::output::{Export, Output};
use crate::wording::described;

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
        let options = InternalOptions {
            metrics: self.chosen.selection()?,
            rules: self.unlabelled.rules_without(Side::Truth)?,
            sample: self.sample,
            seed: self.seed,
            ..InternalOptions::default()
        };
        let distance = self.geometry.distance.unwrap_or_default();
        options.check(distance)?;
        self.output.check(self.labels.iter().chain([&self.features]), self.per_item.as_ref())?;

        let view = self.output.compute(|| {
            let read = self.reading.options();
            let mut labelings = Vec::new();
            let mut inputs = Vec::new();
            for path in &self.labels {
                labelings.extend(read_clusterings(path, Side::Pred, &read, &mut inputs)?);
            }
            let points = self.geometry.read(&self.features, &labelings, &read, &mut inputs)?;
            // The points are read last, to know their number, and are listed first, as on the command line.
            inputs.rotate_right(1);
            let runs = rate_all(&points, distance, &labelings, &options)?;
            Ok(InternalView { runs, top: self.top, inputs: described(&inputs) })
        })?;
        let export = |out: &mut dyn Write| write_point_ratings(&view.runs, out);
        self.output.present(&view, Export::to(self.per_item.as_deref(), &export))
    }
}
