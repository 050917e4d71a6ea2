//! The share of the items in classes and clusters of each size.

use clusterscore::analysis::{Explanation, SizeCount};
use clusterscore::building::words::grouped;

use super::axes::{Axis, Plot, Tick};
use crate::document::figure::{Figure, GREY, NARROW, colour};
use crate::document::shortened;

/// One line of the chart.
struct Series<'a> {
    name: &'a str,
    class: String,
    sizes: &'a [SizeCount],
}

/// The bands are 1, 2-3, 4-7 and so on.
fn band_of(size: u64) -> usize {
    size.ilog2() as usize
}

fn percent_by_band(sizes: &[SizeCount], bands: usize) -> Vec<f64> {
    let items: u64 = sizes.iter().map(|count| count.size * count.groups).sum();
    let mut percents = vec![0.0; bands];
    for count in sizes {
        percents[band_of(count.size)] += 100.0 * (count.size * count.groups) as f64 / items as f64;
    }
    percents
}

fn size_axis(bands: usize) -> Axis {
    let mut ticks = Vec::new();
    for band in (0..bands).step_by(bands.div_ceil(6)) {
        ticks.push(Tick { value: band as f64, label: grouped(1u64 << band) });
    }
    Axis { name: "Size, in bands that double".into(), start: 0.0, end: (bands - 1) as f64, ticks }
}

/// A line for the truth, and one for each run. `None` if there are no runs.
pub fn figure(explanations: &[Explanation]) -> Option<Figure> {
    let mut series =
        vec![Series { name: "Truth", class: GREY.into(), sizes: &explanations.first()?.sizes.truth }];
    for (index, run) in explanations.iter().enumerate() {
        series.push(Series { name: &run.evaluation.name, class: colour(index), sizes: &run.sizes.pred });
    }

    let largest = series.iter().filter_map(|line| line.sizes.last());
    let bands = largest.map(|count| band_of(count.size) + 1).fold(2, usize::max);
    let percents: Vec<Vec<f64>> = series.iter().map(|line| percent_by_band(line.sizes, bands)).collect();
    let highest = percents.iter().flatten().copied().fold(0.0, f64::max);

    let mut figure = Figure::new("Sizes of classes and clusters", NARROW, 300.0);
    let plot = Plot::draw(&mut figure, size_axis(bands), Axis::linear("% of items", 0.0, highest));
    for (line, percents) in series.iter().zip(&percents) {
        let points = percents.iter().enumerate().map(|(band, &percent)| plot.place(band as f64, percent));
        figure.path(points, &line.class, line.name);
        figure.add_to_legend(&line.class, shortened(line.name, 40));
    }
    Some(figure)
}
