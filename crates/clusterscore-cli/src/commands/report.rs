//! `report`.

use std::path::PathBuf;

use clap::Args;
use clusterscore::analysis::ReportOptions;
use clusterscore::{Options, Result};
use clusterscore_report::{Format, ReportView};

use super::labels::{LabelArgs, Listing};
use crate::error::CommandError;
use crate::options::Geometry;
use crate::wording::described;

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
    labels: LabelArgs,
}

impl Report {
    pub fn run(mut self) -> Result<()> {
        let output = &mut self.labels.output;
        if output.output.is_none() && output.format.is_none() {
            return Err(CommandError::ReportWithoutFile.into());
        }
        let of_ending = output.output.as_deref().and_then(Format::of_path);
        output.format.get_or_insert(of_ending.unwrap_or(Format::Html));

        let labels = &self.labels;
        let options = labels.scoring.options_with_intervals()?;
        labels.output.check(labels.paths().iter().chain(&self.features), None)?;
        let view = labels.output.compute(|| self.read_and_report(&options))?;
        labels.output.present(&view, None)
    }

    fn read_and_report(&self, options: &Options) -> Result<ReportView> {
        let mut inputs = Vec::new();
        let dataset = self.labels.read(self.listing.by.clone(), options.rules, &mut inputs)?;
        let mut points = None;
        if let Some(path) = &self.features {
            let read = self.labels.reading.options();
            points = Some(self.geometry.read(path, &dataset.aligned.clusterings(), &read, &mut inputs)?);
        }

        let mut contents = ReportOptions {
            explain: self.listing.options(dataset.by),
            points: points.as_ref(),
            distance: self.geometry.distance.unwrap_or_default(),
            ..ReportOptions::default()
        };
        if self.images.is_some() {
            contents.explain.examples = ReportView::THUMBNAILS;
        }
        let report = dataset.aligned.report(options, &contents)?;
        ReportView::new(report, described(&inputs), self.images.as_deref())
    }
}
