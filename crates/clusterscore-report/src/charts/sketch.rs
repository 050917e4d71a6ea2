//! A sweep's curve, drawn in characters for a terminal.

use clusterscore::sweep::{Best, Sweep};

use super::envelope::{ThresholdRange, ValueRange, envelope, values_of};

const COLUMNS: usize = 72;
const ROWS: usize = 11;
const ROWS_PER_TICK: usize = 5;

fn threshold_axis(sweep: &Sweep) -> String {
    let range = ThresholdRange::of(sweep);
    let left = format!("{:.4}", range.strictest);
    let right = format!("{:.4}", range.loosest);
    let between = COLUMNS.saturating_sub(left.len() + right.len());
    let name = sweep.scoring.to_string();
    format!("      +{}\n       {left}{name:^between$}{right}\n", "-".repeat(COLUMNS))
}

pub fn curve(sweep: &Sweep, best: &Best) -> String {
    let values = values_of(sweep, best);
    let ValueRange { low, high } = ValueRange::of(values);
    let row_of = |value: f64| ((high - value) / (high - low) * (ROWS - 1) as f64).round() as usize;

    let mut grid = [[' '; COLUMNS]; ROWS];
    let mut best_is_marked = false;
    for (column, span) in envelope(sweep, values, COLUMNS).into_iter().enumerate() {
        let Some(span) = span else { continue };
        for line in &mut grid[row_of(span.greatest)..=row_of(span.least)] {
            line[column] = '·';
        }
        if !best_is_marked && (span.least == best.value || span.greatest == best.value) {
            grid[row_of(best.value)][column] = '*';
            best_is_marked = true;
        }
    }

    let mut text = format!("{} (* is the best)\n", best.metric.name);
    for (row, line) in grid.iter().enumerate() {
        let value = high - (high - low) * row as f64 / (ROWS - 1) as f64;
        let tick = if row % ROWS_PER_TICK == 0 { format!("{value:.2}") } else { String::new() };
        let line: String = line.iter().collect();
        text += format!("{tick:>5} |{line}").trim_end();
        text.push('\n');
    }
    text + &threshold_axis(sweep)
}
