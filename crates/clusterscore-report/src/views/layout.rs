//! Layout that several views share.

use clusterscore::Metric;

use crate::document::{Block, Table};
use crate::style::Format;

/// With more runs than this, a table keeps a row for each, however many metrics it has.
const MOST_RUNS_SIDE_BY_SIDE: usize = 8;

fn is_for_paper(format: Format) -> bool {
    matches!(format, Format::Markdown | Format::Latex)
}

/// How the files were read. Tables for a paper leave this out.
pub fn input_blocks(inputs: &[String], format: Format) -> Vec<Block> {
    if is_for_paper(format) {
        return Vec::new();
    }
    inputs.iter().map(|input| Block::Aside(format!("Read {input}"))).collect()
}

/// Marks the best of each metric, in a table that has a row for each run: its name, its `metrics`, and any counts.
pub fn mark_best_runs(table: &mut Table, metrics: &[&Metric]) {
    for (index, metric) in metrics.iter().enumerate() {
        table.mark_best(index + 1, metric);
    }
}

/// On a screen, a few runs go side by side, with the metrics running down. `table` has a row for each run.
pub fn goes_side_by_side(table: &Table, format: Format) -> bool {
    !is_for_paper(format) && table.rows.len() <= table.columns.len().min(MOST_RUNS_SIDE_BY_SIDE)
}
