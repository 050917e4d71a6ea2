//! `eval`.

use clap::Args;
use clusterscore::Result;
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
}

impl Eval {
    pub fn run(self) -> Result<()> {
        let Self { labels, count_column, overlapping } = self;
        let options = labels.scoring.options()?;
        let paths = labels.paths();
        labels.output.check(&paths, None)?;

        let read = ReadOptions { count_column, overlapping, ..labels.reading.options() };
        let mut inputs = Vec::new();
        let runs = labels.output.compute(|| {
            let predictions = read_predictions(&paths[0], &paths[1..], &read, options.rules, &mut inputs)?;
            predictions.evaluate(&options)
        })?;
        labels.output.present(&EvaluationView { runs, inputs: described(&inputs) }, None)
    }
}
