//! The silhouette plot.

use clusterscore::building::words::counted;
use clusterscore::internal::{ClusterRating, Rating};

use super::axes::{Axis, Plot};
use crate::document::figure::{Figure, WIDE, colour};
use crate::document::shortened;

/// With more clusters than this, an evenly spaced sample of them is drawn.
const MOST_CLUSTERS: usize = 120;

/// Each cluster's silhouettes from best to worst, as wide as its share of the points shown.
pub fn figure(rating: &Rating) -> Figure {
    let stride = rating.worst.len().div_ceil(MOST_CLUSTERS).max(1);
    let shown: Vec<&ClusterRating> = rating.worst.iter().step_by(stride).collect();
    let points = shown.iter().map(|cluster| cluster.size as f64).sum();
    let lowest = shown.iter().flat_map(|cluster| cluster.deciles).fold(0.0, f64::min);

    let name = shortened(rating.name(), 60);
    let which = if stride > 1 { format!("one cluster in {stride}") } else { "every cluster".into() };
    let mut figure =
        Figure::new(format!("Silhouettes of {name}: {which} of two or more, worst first"), WIDE, 280.0);
    let x = Axis { name: "Points, by cluster".into(), start: 0.0, end: points, ticks: Vec::new() };
    let plot = Plot::draw(&mut figure, x, Axis::linear("Silhouette", lowest, 1.0));

    let mut start = 0.0;
    for (index, cluster) in shown.iter().enumerate() {
        let width = cluster.size as f64;
        let mut outline = vec![plot.place(start, 0.0)];
        for (tenth, &silhouette) in cluster.deciles.iter().rev().enumerate() {
            outline.push(plot.place(start + width * tenth as f64 / 10.0, silhouette));
        }
        outline.push(plot.place(start + width, 0.0));

        let tip = format!(
            "{}: {}, mean {:.3}",
            shortened(&cluster.label, 80),
            counted(cluster.size, "point"),
            cluster.silhouette
        );
        // Two colours alternate, to tell neighbours apart.
        figure.path(outline, format!("area {}", colour(2 * (index % 2))), tip);
        start += width;
    }
    figure
}
