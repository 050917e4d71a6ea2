//! `compare`.

use clap::Args;
use clusterscore::Result;
use clusterscore::analysis::Comparison;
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
    /// Exit with 1 if B is clearly worse by a metric that decides the verdict, or if one is undefined
    #[arg(long, help_heading = "Gate")]
    fail_if_worse: bool,
    /// Fail only if B is clearly worse by more than this
    #[arg(
        long,
        value_name = "M",
        default_value_t,
        requires = "fail_if_worse",
        allow_negative_numbers = true,
        help_heading = "Gate"
    )]
    margin: f64,
}

impl Compare {
    /// Returns the reasons why B fails the gate.
    pub fn run(self) -> Result<Vec<String>> {
        let Self { top, labels, fail_if_worse, margin } = self;
        let options = labels.scoring.options_with_intervals()?;
        Comparison::check_margin(margin, &options.metrics)?;
        labels.output.check(&labels.paths(), None)?;

        let mut inputs = Vec::new();
        let comparison = labels.output.compute(|| {
            let aligned = labels.read(None, options.rules, &mut inputs)?.aligned;
            require_predictions(&aligned, 2)?;
            aligned.compare(0, 1, &options, top)
        })?;
        let failures = if fail_if_worse { comparison.regressions(margin) } else { Vec::new() };
        labels.output.present(&ComparisonView { comparison, inputs: described(&inputs) }, None)?;
        Ok(failures)
    }
}
