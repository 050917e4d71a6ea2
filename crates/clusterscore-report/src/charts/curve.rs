//! A sweep's curves, drawn for a page.

use std::mem;

use clusterscore::building::words::counted;
use clusterscore::sweep::{Best, Curve, Sweep};

use super::axes::{Axis, Plot};
use super::envelope::{ThresholdRange, ValueRange, envelope};
use crate::document::figure::{Figure, GREY, GREY_DASHED, Point, Shape, WIDE, colour};
use crate::document::shortened;

/// About one for each pixel.
const COLUMNS: usize = 900;
const MOST_OTHER_CURVES: usize = 4;
const MOST_BRIDGES: usize = 20;

/// The curve of `best`. Then the headline metrics, and the precision and recall of its family.
fn shown_curves<'a>(sweep: &'a Sweep, best: &Best) -> Vec<&'a Curve> {
    let is_related = |curve: &&Curve| {
        let metric = curve.metric;
        metric != best.metric
            && (metric.headline || (metric.family == best.metric.family && metric.role.is_some()))
    };
    let mut shown = Vec::new();
    shown.extend(sweep.curves.iter().find(|curve| curve.metric == best.metric));
    shown.extend(sweep.curves.iter().filter(is_related).take(MOST_OTHER_CURVES));
    shown
}

fn threshold_axis(sweep: &Sweep) -> Axis {
    let ThresholdRange { strictest, loosest } = ThresholdRange::of(sweep);
    let name = format!("Threshold of {}, from strict to loose", sweep.scoring);
    let mut axis = Axis::linear(&name, strictest.min(loosest), strictest.max(loosest));
    if strictest > loosest {
        mem::swap(&mut axis.start, &mut axis.end);
    }
    axis
}

/// A stepped line that passes through the extremes of each column, so that no narrow peak is lost.
fn outline(sweep: &Sweep, curve: &Curve, plot: &Plot) -> Vec<Point> {
    let ThresholdRange { strictest, loosest } = ThresholdRange::of(sweep);
    let mut points = Vec::new();
    let mut previous = None;
    for (column, span) in envelope(sweep, &curve.values, COLUMNS).into_iter().enumerate() {
        let Some(span) = span else { continue };
        let threshold = strictest + (loosest - strictest) * (column as f64 + 0.5) / COLUMNS as f64;
        let mut values = Vec::from_iter(previous);
        values.extend([span.greatest, span.least, span.last]);
        values.dedup();
        for value in values {
            points.push(plot.place(threshold, value));
        }
        previous = Some(span.last);
    }
    points
}

pub fn figure(sweep: &Sweep, best: &Best) -> Figure {
    let curves = shown_curves(sweep, best);
    let ValueRange { low, high } = ValueRange::of(curves.iter().flat_map(|curve| &curve.values));
    let mut figure = Figure::new("The curve, with the best point and the bridges", WIDE, 400.0);
    let plot = Plot::draw(&mut figure, threshold_axis(sweep), Axis::linear("Score", low, high));

    for bridge in sweep.bridges.iter().take(MOST_BRIDGES) {
        let source = shortened(&bridge.source.item, 60);
        let target = shortened(&bridge.target.item, 60);
        let tip = format!("Bridge from {source} to {target}: {}", counted(bridge.false_pairs, "false pair"));
        figure.path([plot.place(bridge.score, low), plot.place(bridge.score, high)], GREY_DASHED, tip);
    }

    // The first curve is drawn last, so that it lies on top.
    for (index, curve) in curves.iter().enumerate().rev() {
        figure.path(outline(sweep, curve, &plot), colour(index), curve.metric.name);
    }
    for (index, curve) in curves.iter().enumerate() {
        figure.add_to_legend(colour(index), curve.metric.name);
    }
    if !sweep.bridges.is_empty() {
        figure.add_to_legend(GREY, "Bridges (dashed)");
    }

    let at = plot.place(best.threshold, best.value);
    let tip = format!("Best {}: {:.4}", best.metric.name, best.value);
    let above = Point { x: at.x.clamp(110.0, WIDE - 90.0), y: at.y - 11.0 };
    figure.text(above, "middle", &tip);
    figure.shapes.push(Shape::Dot { at, class: colour(0), tip });
    figure
}
