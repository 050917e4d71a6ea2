//! `metrics`.

use clap::Args;
use clusterscore::{Result, Selection};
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
        let metrics = self.id.as_deref().map_or(Ok(Selection::All), str::parse)?.metrics();
        self.output.present(&CatalogueView { metrics, in_full: self.id.is_some() }, None)
    }
}
