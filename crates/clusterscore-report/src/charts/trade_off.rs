//! Precision against recall.

use clusterscore::{Metric, Run, TradeOff};

use super::axes::{Axis, Plot};
use crate::document::figure::{Figure, GREY, GREY_DASHED, NARROW, Shape, colour};
use crate::document::shortened;

struct Position {
    precision: f64,
    recall: f64,
}

/// Draws the curve on which F1 equals `f`. Both axes have the same range.
fn draw_equal_f(figure: &mut Figure, plot: &Plot, f: f64) {
    const SEGMENTS: u32 = 24;
    // F1 is symmetric, so this gives the precision for a recall, and the recall for a precision.
    let partner = |value: f64| f * value / (2.0 * value - f);
    let lowest = plot.x.start;
    let first_recall = partner(1.0).max(lowest);
    let last_recall = if 2.0 * lowest > f { partner(lowest).min(1.0) } else { 1.0 };
    let mut points = Vec::new();
    for step in 0..=SEGMENTS {
        let recall = first_recall + (last_recall - first_recall) * f64::from(step) / f64::from(SEGMENTS);
        points.push(plot.place(recall, partner(recall)));
    }
    figure.path(points, GREY_DASHED, format!("F1 = {f:.3}"));
}

/// A dot for each run, over curves of equal F. `None` if a run lacks the precision or the recall.
pub fn figure(metrics: TradeOff, runs: &[Run]) -> Option<Figure> {
    let mut positions = Vec::new();
    let mut lowest: f64 = 1.0;
    for run in runs {
        let precision = run.get(metrics.precision.id)?;
        let recall = run.get(metrics.recall.id)?;
        lowest = lowest.min(precision).min(recall);
        positions.push(Position { precision, recall });
    }

    let start = (lowest - 0.3 * (1.0 - lowest) - 0.01).max(0.0);
    let mut figure = Figure::new(format!("{} and recall", metrics.precision.name), NARROW, 300.0);
    let plot =
        Plot::draw(&mut figure, Axis::linear("Recall", start, 1.0), Axis::linear("Precision", start, 1.0));
    for tick in &plot.x.ticks {
        if tick.value > plot.x.start && tick.value < 0.9999 {
            draw_equal_f(&mut figure, &plot, tick.value);
        }
    }

    for (index, (run, Position { precision, recall })) in runs.iter().zip(positions).enumerate() {
        let interval = |metric: &Metric| run.score(metric.id)?.interval;
        if let Some((left, right)) = interval(metrics.recall)
            && let Some((low, high)) = interval(metrics.precision)
        {
            figure.path([plot.place(left, precision), plot.place(right, precision)], colour(index), "");
            figure.path([plot.place(recall, low), plot.place(recall, high)], colour(index), "");
        }
        figure.shapes.push(Shape::Dot {
            at: plot.place(recall, precision),
            class: colour(index),
            tip: format!("{}: precision {precision:.4}, recall {recall:.4}", run.name),
        });
        figure.add_to_legend(colour(index), shortened(&run.name, 40));
    }
    figure.add_to_legend(GREY, "Equal F (dashed)");
    Some(figure)
}
