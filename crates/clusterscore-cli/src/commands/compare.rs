//! `compare`.

use clap::Args;
use clusterscore::Result;
use clusterscore_report::views::ComparisonView;

use super::labels::{LabelArgs, require_predictions};
use crate::options::how_many;
use crate::wording::described;

#[derive(Args)]
#[command(override_usage = "clusterscore compare [OPTIONS] <TRUTH> <A> <B>")]
pub struct Compare {
    /// How many improved and harmed classes to list, or `all`
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = how_many)]
    top: usize,
    #[command(flatten)]
    labels: LabelArgs,
}

impl Compare {
    pub fn run(self) -> Result<()> {
        let Self { top, labels } = self;
        let options = labels.scoring.options_with_intervals()?;
        labels.output.check(&labels.paths(), None)?;

        let mut inputs = Vec::new();
        let comparison = labels.output.compute(|| {
            let aligned = labels.read(None, options.rules, &mut inputs)?.aligned;
            require_predictions(&aligned, 2)?;
            aligned.compare(0, 1, &options, top)
        })?;
        labels.output.present(&ComparisonView { comparison, inputs: described(&inputs) }, None)
    }
}
