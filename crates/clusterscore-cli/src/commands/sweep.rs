//! `sweep`.

use std::io::Write;
use std::path::PathBuf;

use clap::{ArgGroup, Args};
use clusterscore::building::words::counted;
use clusterscore::building::{GraphSource, sweep_graph};
use clusterscore::internal::Distance;
use clusterscore::sweep::{Scoring, SweepOptions};
use clusterscore::{Clustering, Result, Side, ensure};
use clusterscore_io::{read_clusterings, read_edges};
use clusterscore_report::views::{Swept, write_labels};

use super::internal::Geometry;
use crate::options::{Formulas, Reading, Unlabelled, how_many, one_of};
use crate::output::Output;
use crate::wording::described;

#[derive(Args)]
#[command(group = ArgGroup::new("graph").args(["edges", "features"]).required(true))]
pub struct Sweep {
    /// The true labels
    truth: PathBuf,
    /// The graph: a table of source, target and score, or neighbour lists in .npz
    #[arg(long, value_name = "FILE", conflicts_with_all = ["distance", "dim", "knn"])]
    edges: Option<PathBuf>,
    /// What the edges' scores are, where the file does not tell
    #[arg(long, value_name = "KIND", conflicts_with = "features")]
    #[arg(value_parser = one_of::<Scoring>(Scoring::NAMES))]
    scores: Option<Scoring>,
    /// Build the exact neighbour graph of these points
    #[arg(long, value_name = "FILE", requires = "knn")]
    features: Option<PathBuf>,
    /// The neighbours of each point
    #[arg(long, value_name = "K")]
    knn: Option<usize>,
    #[command(flatten)]
    geometry: Geometry,
    /// Keep only pairs that list each other
    #[arg(long)]
    mutual: bool,
    /// Report the best recall at this precision
    #[arg(long, value_name = "P", default_value_t = SweepOptions::default().min_precision)]
    min_precision: f64,
    /// How many bridges to list, or `all`
    #[arg(long, value_name = "N", default_value_t = SweepOptions::default().bridges, value_parser = how_many)]
    top: usize,
    /// Write the clustering at --threshold to this file
    #[arg(long, value_name = "FILE")]
    write_labels: Option<PathBuf>,
    /// The threshold for --write-labels [default: the best]
    #[arg(long, value_name = "T", requires = "write_labels", allow_negative_numbers = true)]
    threshold: Option<f64>,
    #[command(flatten)]
    formulas: Formulas,
    #[command(flatten)]
    unlabelled: Unlabelled,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    reading: Reading,
}

impl Sweep {
    pub fn run(self) -> Result<()> {
        let options = SweepOptions {
            metrics: self.formulas.chosen.selection()?,
            parameters: self.formulas.parameters(),
            rules: self.unlabelled.rules(),
            mutual: self.mutual,
            min_precision: self.min_precision,
            bridges: self.top,
            ..SweepOptions::default()
        };
        options.check()?;
        ensure!(self.threshold.is_none_or(|t| !t.is_nan()), "the threshold is NaN. Give a number.");
        let Some(source) = self.edges.as_ref().or(self.features.as_ref()) else { return Ok(()) };
        self.output.check([&self.truth, source], self.write_labels.as_ref())?;
        let view = self.output.compute(|| {
            let read = self.reading.options();
            let mut inputs = Vec::new();
            let truth = read_clusterings(&self.truth, Side::Truth, &read, &mut inputs)?.remove(0);
            let mut graph_built = String::new();
            let load = |truth: &Clustering| match self.knn {
                None => read_edges(source, truth, &read, &mut inputs).map(GraphSource::Edges),
                Some(k) => {
                    let points = self.geometry.read(source, truth.len(), &read, &mut inputs)?;
                    let distance = self.geometry.distance.unwrap_or(Distance::Cosine);
                    graph_built = format!(
                        "; {} of each by {distance}.",
                        counted(k.min(points.rows() - 1), "neighbour")
                    );
                    Ok(GraphSource::Neighbours { points, distance, k })
                }
            };
            let sweep = sweep_graph(truth, load, self.scores, &options)?;
            let mut inputs = described(&inputs);
            inputs[1] += &graph_built;
            Ok(Swept { sweep, inputs })
        })?;
        let threshold = self.threshold.or(view.sweep.leading().map(|best| best.threshold));
        ensure!(
            threshold.is_some() || self.write_labels.is_none(),
            "none of these metrics has a best threshold. Choose one with `--threshold`."
        );
        let export = |out: &mut dyn Write| {
            write_labels(&view.sweep.nodes, &view.sweep.labels_at(threshold.unwrap_or_default()), out)
        };
        self.output.present(&view, self.write_labels.as_ref().map(|path| (path, &export as _)))
    }
}
