//! The arguments that `eval`, `explain`, `compare` and `report` share.

use std::path::PathBuf;

use clap::Args;
use clusterscore::analysis::{ExplainOptions, Rank};
use clusterscore::{Aligned, Labels, Result, Rules};
use clusterscore_io::{Dataset, Input, ReadOptions, read_dataset};

use crate::error::CommandError;
use crate::options::{Reading, Scoring, how_many, one_of};
use crate::output::Output;

#[derive(Args)]
struct Files {
    /// The true labels, or one table that holds both sides
    #[arg(required_unless_present = "gt_labels")]
    truth: Option<PathBuf>,
    /// The predicted labels
    pred: Vec<PathBuf>,
    /// learn-to-cluster's name for TRUTH
    #[arg(long = "gt_labels", alias = "gt-labels", value_name = "FILE", hide_short_help = true)]
    gt_labels: Option<PathBuf>,
    /// learn-to-cluster's name for PRED
    #[arg(long = "pred_labels", alias = "pred-labels", value_name = "FILE", hide_short_help = true)]
    pred_labels: Vec<PathBuf>,
}

#[derive(Args)]
pub struct LabelArgs {
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    pub scoring: Scoring,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub reading: Reading,
}

impl LabelArgs {
    /// The truth, then the predictions. The parser requires the truth.
    pub fn paths(&self) -> Vec<PathBuf> {
        let Files { truth, pred, gt_labels, pred_labels } = &self.files;
        gt_labels.iter().chain(truth).chain(pred).chain(pred_labels).cloned().collect()
    }

    /// Reads and joins all the files. `by_column` names a column of the truth's file to read as well.
    pub fn read(&self, by_column: Option<String>, rules: Rules, inputs: &mut Vec<Input>) -> Result<Dataset> {
        let paths = self.paths();
        let read = ReadOptions { by_column, ..self.reading.options() };
        read_dataset(&paths[0], &paths[1..], &read, rules, inputs)
    }
}

/// One file can hold several predictions, so their number is known only after reading.
pub fn require_predictions(aligned: &Aligned, wanted: usize) -> Result<()> {
    let found = aligned.predictions();
    if found != wanted {
        return Err(CommandError::PredictionCount { wanted, found }.into());
    }
    Ok(())
}

#[derive(Args)]
pub struct Listing {
    /// How many merged clusters and split classes to list, or `all`
    #[arg(long, value_name = "N", default_value_t = ExplainOptions::default().top, value_parser = how_many)]
    top: usize,
    /// What ranks them
    #[arg(long, default_value_t, value_parser = one_of::<Rank>(Rank::NAMES))]
    rank: Rank,
    /// A column of the truth's file to break the scores down by
    #[arg(long, value_name = "COLUMN")]
    pub by: Option<String>,
}

impl Listing {
    /// `by` holds the values of the column that `--by` names.
    pub fn options(&self, by: Option<Labels>) -> ExplainOptions {
        ExplainOptions { top: self.top, rank: self.rank, by, ..ExplainOptions::default() }
    }
}
