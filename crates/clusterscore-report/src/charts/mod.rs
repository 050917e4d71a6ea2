//! The pictures of a report.

pub mod curve;

use clusterscore::analysis::{Faults, SizeCount};
use clusterscore::building::words::{counted, grouped};
use clusterscore::internal::Rating;
use clusterscore::{Scores, TradeOff};

use crate::document::figure::{Axis, Figure, NARROW, Shape, WIDE, colour};
use crate::document::shortened;

/// The most rows in a picture; its table has the rest.
const MOST_BARS: usize = 12;

/// Each run's precision against its recall, over curves of equal F. `None` if those were not computed.
pub fn trade_off(metrics: TradeOff, runs: &[(&str, &Scores)]) -> Option<Figure> {
    let TradeOff { precision, recall, .. } = metrics;
    let points: Vec<_> = runs
        .iter()
        .map(|(_, scores)| Some([scores.get(recall.id)?, scores.get(precision.id)?]))
        .collect::<Option<_>>()?;
    let lowest = points.iter().flatten().copied().fold(1.0, f64::min);
    let axis = |name| Axis::linear(name, (lowest - 0.3 * (1.0 - lowest) - 0.01).max(0.0), 1.0);
    let (x, y) = (axis("Recall"), axis("Precision"));
    let mut figure = Figure::new(format!("{} and recall", precision.name), NARROW, 300.0);
    let place = figure.axes(&x, &y, 44.0);
    for f in x.ticks.iter().map(|tick| tick.0).filter(|&f| f > x.range[0] && f < 0.9999) {
        let partner = |value: f64| f * value / (2.0 * value - f);
        let start = partner(1.0).max(x.range[0]);
        let end = if 2.0 * x.range[0] > f { partner(x.range[0]).min(1.0) } else { 1.0 };
        let recalls = (0..=24).map(|step| start + (end - start) * f64::from(step) / 24.0);
        figure.path(
            recalls.map(|recall| place(recall, partner(recall))),
            "rest dashed",
            format!("F1 = {f:.3}"),
        );
    }
    for (index, ((name, scores), [x, y])) in runs.iter().zip(points).enumerate() {
        let interval =
            |metric: &clusterscore::Metric| scores.score(metric.id).and_then(|score| score.interval);
        if let Some(((left, right), (low, high))) = interval(recall).zip(interval(precision)) {
            figure.path([place(left, y), place(right, y)], colour(index), "");
            figure.path([place(x, low), place(x, high)], colour(index), "");
        }
        figure.shapes.push(Shape::Dot {
            at: place(x, y),
            class: colour(index),
            tip: format!("{name}: precision {y:.4}, recall {x:.4}"),
        });
        figure.legend.push((colour(index), shortened(name, 40)));
    }
    figure.legend.push(("rest".into(), "Equal F (dashed)".into()));
    Some(figure)
}

/// The share of the items in groups of each size, for the truth and then each run.
pub fn sizes(sides: &[(&str, &[SizeCount])]) -> Figure {
    let bands = sides
        .iter()
        .filter_map(|side| side.1.last())
        .map(|entry| entry.size.ilog2() as usize + 1)
        .fold(2, usize::max);
    let shares = |sizes: &[SizeCount]| {
        let (mut shares, items) = (
            vec![0.0; bands],
            sizes.iter().map(|SizeCount { size, groups }| size * groups).sum::<u64>() as f64,
        );
        sizes.iter().for_each(|&SizeCount { size, groups }| {
            shares[size.ilog2() as usize] += 100.0 * (size * groups) as f64 / items
        });
        shares
    };
    let shares: Vec<Vec<f64>> = sides.iter().map(|side| shares(side.1)).collect();
    let ticks =
        (0..bands).step_by(bands.div_ceil(6)).map(|band| (band as f64, grouped(1u64 << band))).collect();
    let x = Axis { name: "Size, in bands that double".into(), range: [0.0, (bands - 1) as f64], ticks };
    let mut figure = Figure::new("Sizes of classes and clusters", NARROW, 300.0);
    let place = figure.axes(
        &x,
        &Axis::linear("% of items", 0.0, shares.iter().flatten().copied().fold(0.0, f64::max)),
        44.0,
    );
    for (index, ((name, _), shares)) in sides.iter().zip(shares).enumerate() {
        let class = index.checked_sub(1).map_or("rest".into(), colour);
        figure.path(
            shares.into_iter().enumerate().map(|(band, share)| place(band as f64, share)),
            class.clone(),
            *name,
        );
        figure.legend.push((class, shortened(name, 40)));
    }
    figure
}

/// A bar for each fault, cut into its parts. `nouns` name a fault and a part.
pub fn faults(faults: &Faults, nouns: [&str; 2]) -> Figure {
    const ROW: f64 = 25.0;
    let (shown, left, right) = (&faults.worst[..faults.worst.len().min(MOST_BARS)], 150.0, WIDE - 110.0);
    let mut figure = Figure::new(
        format!("Each bar is one {}, with a colour for each {} in it", nouns[0], nouns[1]),
        WIDE,
        ROW * shown.len() as f64 + 10.0,
    );
    for (row, fault) in shown.iter().enumerate() {
        let (top, mut x) = (6.0 + ROW * row as f64, left);
        figure.words([left - 8.0, top + 14.0], "end", shortened(&fault.label, 20));
        figure.words([right + 8.0, top + 14.0], "", counted(fault.size, "item"));
        let rest = fault.size - fault.parts.iter().map(|part| part.items).sum::<u64>();
        let parts = fault
            .parts
            .iter()
            .enumerate()
            .map(|(index, part)| (colour(index), part.label.to_string(), part.items));
        for (class, label, items) in parts.chain((rest > 0).then(|| ("rest".into(), "others".into(), rest))) {
            let width = (right - left) * items as f64 / fault.size as f64;
            let tip = format!("{}: {}", shortened(&label, 80), counted(items, "item"));
            figure.shapes.push(Shape::Bar { at: [x, top], size: [width, ROW - 5.0], class, tip });
            let text = format!("{} ({})", shortened(&label, 24), grouped(items));
            if 7.5 * unicode_width::UnicodeWidthStr::width(text.as_str()) as f64 + 10.0 < width {
                figure.words([x + 6.0, top + 14.0], "inside", text);
            }
            x += width;
        }
    }
    figure
}

/// Each cluster's silhouettes from best to worst, as wide as its share of the points shown.
pub fn silhouettes(name: &str, rating: &Rating) -> Figure {
    const MOST: usize = 120;
    let stride = rating.worst.len().div_ceil(MOST).max(1);
    let shown: Vec<_> = rating.worst.iter().step_by(stride).collect();
    let which = if stride > 1 { format!("one cluster in {stride}") } else { "every cluster".into() };
    let mut figure = Figure::new(
        format!("Silhouettes of {}: {which} of two or more, worst first", shortened(name, 60)),
        WIDE,
        280.0,
    );
    let (total, lowest) = (
        shown.iter().map(|cluster| cluster.size as f64).sum(),
        shown.iter().map(|cluster| cluster.deciles[0]).fold(0.0, f64::min),
    );
    let x = Axis { name: "Points, by cluster".into(), range: [0.0, total], ticks: Vec::new() };
    let (place, mut start) = (figure.axes(&x, &Axis::linear("Silhouette", lowest, 1.0), 44.0), 0.0);
    for (index, cluster) in shown.iter().enumerate() {
        let width = cluster.size as f64;
        let outline = cluster
            .deciles
            .iter()
            .rev()
            .enumerate()
            .map(|(tenth, &value)| place(start + width * tenth as f64 / 10.0, value));
        let tip = format!(
            "{}: {}, mean {:.3}",
            shortened(&cluster.label, 80),
            counted(cluster.size, "point"),
            cluster.silhouette
        );
        figure.path(
            [place(start, 0.0)].into_iter().chain(outline).chain([place(start + width, 0.0)]),
            format!("area {}", colour(2 * (index % 2))),
            tip,
        );
        start += width;
    }
    figure
}
