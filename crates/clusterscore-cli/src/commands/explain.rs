//! `explain`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use clusterscore::Result;
use clusterscore_report::views::{ExplanationView, write_item_scores};

use super::labels::{LabelArgs, Listing, require_predictions};
use crate::output::Export;
use crate::wording::described;

#[derive(Args)]
pub struct Explain {
    #[command(flatten)]
    listing: Listing,
    /// Write each item's scores to this CSV file
    #[arg(long, value_name = "FILE")]
    per_item: Option<PathBuf>,
    #[command(flatten)]
    labels: LabelArgs,
}

impl Explain {
    pub fn run(self) -> Result<()> {
        let Self { listing, per_item, labels } = self;
        let options = labels.scoring.options()?;
        labels.output.check(&labels.paths(), per_item.as_ref())?;

        let mut inputs = Vec::new();
        let (explanation, aligned) = labels.output.compute(|| {
            let dataset = labels.read(listing.by.clone(), options.rules, &mut inputs)?;
            require_predictions(&dataset.aligned, 1)?;
            let explanation = dataset.aligned.explain(0, &options, &listing.options(dataset.by))?;
            Ok((explanation, dataset.aligned))
        })?;

        let export = |out: &mut dyn Write| {
            let scores = aligned.item_scores(0).map_err(io::Error::other)?;
            write_item_scores(&scores, out)
        };
        let view = ExplanationView { explanation, inputs: described(&inputs) };
        labels.output.present(&view, Export::to(per_item.as_deref(), &export))
    }
}
