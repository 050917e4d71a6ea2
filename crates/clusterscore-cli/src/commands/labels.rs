//! `eval`, `explain`, `compare` and `report`: labels against the truth.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;
use clusterscore::analysis::{ExplainOptions, Rank, ReportOptions};
use clusterscore::{Options, Result};
use clusterscore_io::{Dataset, Input, ReadOptions, read_dataset, read_predictions};
use clusterscore_report::views::{Compared, Explained, Scored, write_item_scores};
use clusterscore_report::{Format, Page};

use super::internal::Geometry;
use crate::error::CommandError;
use crate::options::{Reading, Scoring, how_many, one_of};
use crate::output::{Export, Output};
use crate::wording::described;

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
struct Shared {
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    scoring: Scoring,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    reading: Reading,
}

impl Shared {
    /// The truth, then the predictions.
    fn paths(&self) -> Vec<PathBuf> {
        let Files { truth, pred, gt_labels, pred_labels } = &self.files;
        gt_labels.iter().chain(truth).chain(pred).chain(pred_labels).cloned().collect()
    }

    fn load(
        &self,
        by_column: Option<String>,
        options: &Options,
        wanted: Option<usize>,
        inputs: &mut Vec<Input>,
    ) -> Result<Dataset> {
        let (paths, read) = (self.paths(), ReadOptions { by_column, ..self.reading.options() });
        let loaded = read_dataset(&paths[0], &paths[1..], &read, options.rules, inputs)?;
        let (found, wanted) = (loaded.aligned.predictions(), wanted.unwrap_or(loaded.aligned.predictions()));
        if found != wanted {
            return Err(CommandError::PredictionCount { wanted, found }.into());
        }
        Ok(loaded)
    }
}

#[derive(Args)]
pub struct Eval {
    #[command(flatten)]
    shared: Shared,
    /// The column that says how many items each row stands for
    #[arg(long, value_name = "COLUMN")]
    count_column: Option<String>,
    /// A repeated id puts its item in several clusters
    #[arg(long, conflicts_with = "count_column")]
    overlapping: bool,
}

impl Eval {
    pub fn run(self) -> Result<()> {
        let Self { shared, count_column, overlapping } = self;
        let (paths, options) = (shared.paths(), shared.scoring.options(false)?);
        let read = ReadOptions { count_column, overlapping, ..shared.reading.options() };
        shared.output.check(&paths, None)?;
        let mut inputs = Vec::new();
        let runs = shared.output.compute(|| {
            read_predictions(&paths[0], &paths[1..], &read, options.rules, &mut inputs)?.evaluate(&options)
        })?;
        shared.output.present(&Scored { runs, inputs: described(&inputs) }, None)
    }
}

#[derive(Args)]
struct Listing {
    /// How many merged clusters and split classes to list, or `all`
    #[arg(long, value_name = "N", default_value_t = ExplainOptions::default().top, value_parser = how_many)]
    top: usize,
    /// What ranks them
    #[arg(long, default_value_t, value_parser = one_of::<Rank>(Rank::NAMES))]
    rank: Rank,
    /// A column of the truth's file to break the scores down by
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,
}

impl Listing {
    fn options(&self, loaded: &mut Dataset) -> ExplainOptions {
        ExplainOptions { top: self.top, rank: self.rank, by: loaded.by.take(), ..ExplainOptions::default() }
    }
}

#[derive(Args)]
pub struct Explain {
    #[command(flatten)]
    listing: Listing,
    /// Write each item's scores to this CSV file
    #[arg(long, value_name = "FILE")]
    per_item: Option<PathBuf>,
    #[command(flatten)]
    shared: Shared,
}

impl Explain {
    pub fn run(self) -> Result<()> {
        let Self { listing, per_item, shared } = self;
        let options = shared.scoring.options(false)?;
        shared.output.check(&shared.paths(), per_item.as_ref())?;
        let mut inputs = Vec::new();
        let (explanation, Dataset { aligned, .. }) = shared.output.compute(|| {
            let mut loaded = shared.load(listing.by.clone(), &options, Some(1), &mut inputs)?;
            let listed = listing.options(&mut loaded);
            Ok((loaded.aligned.explain(0, &options, &listed)?, loaded))
        })?;
        let export = |out: &mut dyn Write| {
            write_item_scores(&aligned.item_scores(0).map_err(std::io::Error::other)?, out)
        };
        let view = Explained { explanation, inputs: described(&inputs) };
        shared.output.present(&view, Export::to(per_item.as_deref(), &export))
    }
}

#[derive(Args)]
#[command(override_usage = "clusterscore compare [OPTIONS] <TRUTH> <A> <B>")]
pub struct Compare {
    /// How many improved and harmed classes to list, or `all`
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = how_many)]
    top: usize,
    #[command(flatten)]
    shared: Shared,
}

impl Compare {
    pub fn run(self) -> Result<()> {
        let (shared, options) = (&self.shared, self.shared.scoring.options(true)?);
        shared.output.check(&shared.paths(), None)?;
        let view = shared.output.compute(|| {
            let mut inputs = Vec::new();
            let Dataset { aligned, .. } = shared.load(None, &options, Some(2), &mut inputs)?;
            let comparison = aligned.compare(0, 1, &options, self.top)?;
            Ok(Compared { comparison, inputs: described(&inputs) })
        })?;
        shared.output.present(&view, None)
    }
}

#[derive(Args)]
pub struct Report {
    #[command(flatten)]
    listing: Listing,
    /// Show thumbnails: item ids are paths of images within this folder
    #[arg(long, value_name = "DIR")]
    images: Option<PathBuf>,
    /// Add a silhouette plot of these points
    #[arg(long, value_name = "FILE")]
    features: Option<PathBuf>,
    #[command(flatten)]
    geometry: Geometry,
    #[command(flatten)]
    shared: Shared,
}

impl Report {
    pub fn run(mut self) -> Result<()> {
        let output = &mut self.shared.output;
        if output.output.is_none() && output.format.is_none() {
            return Err(CommandError::ReportWithoutFile.into());
        }
        output.format.get_or_insert(Format::Html);
        let Self { listing, images, features, geometry, shared } = self;
        let options = shared.scoring.options(true)?;
        shared.output.check(shared.paths().iter().chain(&features), None)?;
        let report = shared.output.compute(|| {
            let mut inputs = Vec::new();
            let mut loaded = shared.load(listing.by.clone(), &options, None, &mut inputs)?;
            let mut explain = listing.options(&mut loaded);
            if images.is_some() {
                explain.examples = Page::THUMBNAILS;
            }
            let read =
                |path| geometry.read(path, loaded.aligned.items(), &shared.reading.options(), &mut inputs);
            let points = features.as_deref().map(read).transpose()?;
            let distance = geometry.distance.unwrap_or_default();
            let contents = ReportOptions { explain, points: points.as_ref(), distance, ..Default::default() };
            Page::new(loaded.aligned.report(&options, &contents)?, described(&inputs), images.as_deref())
        })?;
        shared.output.present(&report, None)
    }
}
