//! `metrics`.

use clap::Args;
use clusterscore::{Metric, Result, Selection};
use clusterscore_report::views::CatalogueView;

use crate::output::Output;

#[derive(Args)]
pub struct Metrics {
    /// A metric or a family to explain, or `all`
    id: Option<String>,
    #[command(flatten)]
    output: Output,
}

impl Metrics {
    pub fn run(self) -> Result<()> {
        let mut metrics = Metric::all().to_vec();
        if let Some(id) = &self.id
            && let Selection::Only(named) = id.parse()?
        {
            metrics = named;
        }
        self.output.present(&CatalogueView { metrics, in_full: self.id.is_some() }, None)
    }
}
