//! `metrics`.

use clap::Args;
use clusterscore::{Metric, Result, Selection};
use clusterscore_report::views::Catalogue;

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
        let metrics = match self.id.as_deref().map(str::parse).transpose()? {
            Some(Selection::Only(named)) => named,
            _ => Metric::all().to_vec(),
        };
        self.output.present(&Catalogue { metrics, in_full: self.id.is_some() }, None)
    }
}
