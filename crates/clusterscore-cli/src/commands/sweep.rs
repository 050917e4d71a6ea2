//! `sweep`.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{ArgGroup, Args};
use clusterscore::building::words::counted;
use clusterscore::building::{GraphSource, sweep_graph};
use clusterscore::internal::Distance;
use clusterscore::sweep::{Scoring, SweepOptions};
use clusterscore::{Clustering, Result, Side};
use clusterscore_io::{ReadOptions, SweepTruth, TableSource, read_edges, read_sweep_truth};
use clusterscore_report::views::{SweepView, write_labels};

use crate::endings;
use crate::error::CommandError;
use crate::options::{Formulas, Geometry, Reading, Sample, Unlabelled, how_many, one_of};
use crate::output::{Export, Output};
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
    /// The column of the edges' scores
    #[arg(long, value_name = "COLUMN", conflicts_with = "features")]
    score_column: Option<String>,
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
    /// Write the clustering at --threshold to this file: text, .csv, .tsv, .jsonl, .json, .parquet or .npy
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
    sample: Sample,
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
            rules: self.sample.added_to(self.unlabelled.rules_without(Side::Pred)?),
            mutual: self.mutual,
            min_precision: self.min_precision,
            bridges: self.top,
            ..SweepOptions::default()
        };
        options.check()?;
        if self.threshold.is_some_and(f64::is_nan) {
            return Err(CommandError::ThresholdIsNan.into());
        }
        let graph_file = self.edges.as_ref().or(self.features.as_ref()).expect("the parser requires one");
        self.output.check_with_any_export([&self.truth, graph_file], self.write_labels.as_ref())?;
        let label_format = self.write_labels.as_deref().map(endings::label_format).transpose()?;

        let view = self.output.compute(|| self.read_and_sweep(graph_file, &options))?;
        let Some((labels_file, label_format)) = self.write_labels.as_ref().zip(label_format) else {
            return self.output.present(&view, None);
        };
        let sweep = &view.sweep;
        let best_threshold = sweep.leading().map(|best| best.threshold);
        let threshold = self.threshold.or(best_threshold).ok_or(CommandError::NoBestThreshold)?;
        if let Some(id) = label_format.first_lost_id(&sweep.nodes) {
            return Err(CommandError::IdWouldChange { path: labels_file.clone(), id }.into());
        }
        let export =
            |out: &mut dyn Write| write_labels(&sweep.nodes, &sweep.labels_at(threshold), label_format, out);
        self.output.present(&view, Export::to(Some(labels_file), &export))
    }

    fn read_and_sweep(&self, graph_file: &Path, options: &SweepOptions) -> Result<SweepView> {
        let read = ReadOptions {
            score_column: self.score_column.clone(),
            edges_add_items: options.rules.sampled_truth.is_some(),
            ..self.reading.options()
        };
        let mut inputs = Vec::new();
        let edges = self.edges.clone().map(TableSource::Path);
        let truth = TableSource::Path(self.truth.clone());
        let SweepTruth { truth, graph } = read_sweep_truth(&truth, edges.as_ref(), &read, &mut inputs)?;

        let mut how_built = String::new();
        let read_graph = |truth: &Clustering| {
            let Some(k) = self.knn else {
                let edges = TableSource::Path(graph_file.into());
                return graph
                    .map_or_else(|| read_edges(&edges, truth, &read, &mut inputs), Ok)
                    .map(GraphSource::Edges);
            };
            let points = self.geometry.read(graph_file, std::slice::from_ref(truth), &read, &mut inputs)?;
            let distance = self.geometry.distance.unwrap_or(Distance::Cosine);
            let neighbours = counted(k.min(points.rows() - 1), "neighbour");
            how_built = format!("; {neighbours} of each by {distance}.");
            Ok(GraphSource::Neighbours { points, distance, k })
        };
        let sweep = sweep_graph(truth, read_graph, self.scores, options)?;

        let mut inputs = described(&inputs);
        if let Some(graph_input) = inputs.last_mut() {
            *graph_input += &how_built;
        }
        Ok(SweepView { sweep, inputs })
    }
}
