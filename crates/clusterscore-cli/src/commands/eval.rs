//! `eval`.

use clap::Args;
use clusterscore::{Limit, Result};
use clusterscore_io::{ReadOptions, read_predictions};
use clusterscore_report::views::EvaluationView;

use super::labels::LabelArgs;
use crate::wording::described;

#[derive(Args)]
pub struct Eval {
    #[command(flatten)]
    labels: LabelArgs,
    /// The column that says how many items each row stands for
    #[arg(long, value_name = "COLUMN")]
    count_column: Option<String>,
    /// A repeated id puts its item in several clusters
    #[arg(long, conflicts_with = "count_column")]
    overlapping: bool,
    /// Exit with 1 if a metric of any run is under this value, or undefined; repeat it for several
    #[arg(long, value_name = "ID=VALUE", value_delimiter = ',', value_parser = id_and_value, help_heading = "Gate")]
    fail_under: Vec<(String, f64)>,
    /// The same, for a metric that is better when lower
    #[arg(long, value_name = "ID=VALUE", value_delimiter = ',', value_parser = id_and_value, help_heading = "Gate")]
    fail_over: Vec<(String, f64)>,
}

fn id_and_value(word: &str) -> Result<(String, f64), &'static str> {
    let parsed = word
        .split_once('=')
        .and_then(|(id, value)| Some((id.trim().to_lowercase(), value.trim().parse().ok()?)));
    parsed.ok_or("give a metric's id and a number, such as pairwise_f=0.9")
}

impl Eval {
    /// Returns the reasons why the runs fail the gate.
    pub fn run(self) -> Result<Vec<String>> {
        let Self { labels, count_column, overlapping, fail_under, fail_over } = self;
        let limits = Limit::all(&fail_under, &fail_over)?;
        let limited: Vec<_> = limits.iter().map(Limit::metric).collect();
        let mut options = labels.scoring.options()?;
        options.metrics = options.metrics.including(&limited);
        options.check()?;
        let paths = labels.paths();
        labels.output.check(&paths, None)?;

        let read = ReadOptions { count_column, overlapping, ..labels.reading.options() };
        let mut inputs = Vec::new();
        let runs = labels.output.compute(|| {
            let predictions = read_predictions(&paths[0], &paths[1..], &read, options.rules, &mut inputs)?;
            predictions.evaluate(&options)
        })?;
        let mut failures = Vec::new();
        for run in &runs {
            let reasons = limits.iter().filter_map(|limit| limit.failure(run));
            failures.extend(reasons.map(|reason| format!("{}: {reason}", run.name)));
        }
        labels.output.present(&EvaluationView { runs, inputs: described(&inputs) }, None)?;
        Ok(failures)
    }
}
