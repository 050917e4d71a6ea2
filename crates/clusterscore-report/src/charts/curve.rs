//! A sweep's curve, drawn for a terminal and for a page.

use clusterscore::building::words::counted;
use clusterscore::sweep::{Best, Sweep};

use crate::document::figure::{Axis, Figure, Shape, WIDE, colour};
use crate::document::shortened;

/// The strictest and loosest finite thresholds.
fn ends(sweep: &Sweep) -> [f64; 2] {
    let mut finite = sweep.thresholds.iter().copied().filter(|threshold| threshold.is_finite());
    let first = finite.next().unwrap_or(0.0);
    [first, finite.next_back().unwrap_or(first)]
}

/// For each of `columns` slices from strict to loose: the least, the greatest and the last value in it.
fn envelope(sweep: &Sweep, values: &[f64], [from, to]: [f64; 2], columns: usize) -> Vec<Option<[f64; 3]>> {
    let mut slices: Vec<Option<[f64; 3]>> = vec![None; columns];
    for (threshold, &value) in sweep.thresholds.iter().zip(values) {
        let slice =
            &mut slices[(((threshold - from) / (to - from) * columns as f64) as usize).min(columns - 1)];
        *slice = Some(slice.map_or([value; 3], |[low, high, _]| [low.min(value), high.max(value), value]));
    }
    // The clustering holds until the next threshold.
    for column in 1..columns {
        slices[column] = slices[column].or(slices[column - 1].map(|[.., last]| [last; 3]));
    }
    slices
}

fn values_of<'a>(sweep: &'a Sweep, best: &Best) -> &'a [f64] {
    sweep.curves.iter().find(|curve| curve.metric == best.metric).map_or(&[], |curve| &curve.values)
}

fn value_range<'a>(values: impl Iterator<Item = &'a f64>) -> [f64; 2] {
    values.fold([0.0, 1.0], |[low, high], &value| [value.min(low), value.max(high)])
}

pub fn sketch(sweep: &Sweep, best: &Best) -> String {
    const COLUMNS: usize = 72;
    const ROWS: usize = 11;
    let (values, [from, to]) = (values_of(sweep, best), ends(sweep));
    let ([low, high], mut grid) = (value_range(values.iter()), [[' '; COLUMNS]; ROWS]);
    let row = |value: f64| ((high - value) / (high - low) * (ROWS - 1) as f64).round() as usize;
    let mut best_marked = false;
    for (column, slice) in envelope(sweep, values, [from, to], COLUMNS).into_iter().enumerate() {
        let Some([least, most, _]) = slice else { continue };
        grid[row(most)..=row(least)].iter_mut().for_each(|line| line[column] = '·');
        if (least == best.value || most == best.value) && !std::mem::replace(&mut best_marked, true) {
            grid[row(best.value)][column] = '*';
        }
    }
    let mut text = format!("{} (* is the best)\n", best.metric.name);
    for (index, line) in grid.iter().enumerate() {
        let tick = if index % 5 == 0 {
            format!("{:.2}", high - (high - low) * index as f64 / (ROWS - 1) as f64)
        } else {
            String::new()
        };
        text += format!("{tick:>5} |{}", line.iter().collect::<String>()).trim_end();
        text.push('\n');
    }
    let (from, to) = (format!("{from:.4}"), format!("{to:.4}"));
    let middle = COLUMNS.saturating_sub(from.len() + to.len());
    text + &format!(
        "      +{}\n       {from}{:^middle$}{to}\n",
        "-".repeat(COLUMNS),
        sweep.scoring.to_string()
    )
}

pub fn figure(sweep: &Sweep, best: &Best) -> Figure {
    const COLUMNS: usize = 900;
    let [from, to] = ends(sweep);
    let mut x = Axis::linear(
        &format!("Threshold of {}, from strict to loose", sweep.scoring),
        from.min(to),
        from.max(to),
    );
    if from > to {
        x.range.reverse();
    }
    let related = |metric: &&clusterscore::Metric| {
        metric.headline || (metric.family == best.metric.family && metric.role.is_some())
    };
    let others =
        sweep.curves.iter().filter(|curve| curve.metric != best.metric && related(&curve.metric)).take(4);
    let shown: Vec<(&str, &[f64])> = [(best.metric.name, values_of(sweep, best))]
        .into_iter()
        .chain(others.map(|curve| (curve.metric.name, &curve.values[..])))
        .collect();
    let [low, high] = value_range(shown.iter().flat_map(|curve| curve.1));
    let mut figure = Figure::new("The curve, with the best point and the bridges", WIDE, 400.0);
    let place = figure.axes(&x, &Axis::linear("Score", low, high), 44.0);
    for bridge in sweep.bridges.iter().take(20) {
        let [source, target] = [&bridge.source, &bridge.target].map(|end| shortened(&end.item, 60));
        let tip = format!("Bridge from {source} to {target}: {}", counted(bridge.false_pairs, "false pair"));
        figure.path([place(bridge.score, low), place(bridge.score, high)], "rest dashed", tip);
    }
    for (index, (name, values)) in shown.iter().enumerate().rev() {
        let (mut points, mut held) = (Vec::new(), None);
        for (column, slice) in envelope(sweep, values, [from, to], COLUMNS).into_iter().enumerate() {
            let Some([least, most, last]) = slice else { continue };
            let mut steps: Vec<f64> = held.replace(last).into_iter().chain([most, least, last]).collect();
            steps.dedup();
            points.extend(
                steps
                    .into_iter()
                    .map(|value| place(from + (to - from) * (column as f64 + 0.5) / COLUMNS as f64, value)),
            );
        }
        figure.path(points, colour(index), *name);
        figure.legend.insert(0, (colour(index), (*name).into()));
    }
    figure.legend.extend((!sweep.bridges.is_empty()).then(|| ("rest".into(), "Bridges (dashed)".into())));
    let (at, tip) =
        (place(best.threshold, best.value), format!("Best {}: {:.4}", best.metric.name, best.value));
    figure.words([at[0].clamp(110.0, WIDE - 90.0), at[1] - 11.0], "middle", tip.clone());
    figure.shapes.push(Shape::Dot { at, class: colour(0), tip });
    figure
}
