//! The result of `sweep`.

use std::io::{self, Write};

use clusterscore::Note;
use clusterscore::building::words::{counted, grouped};
use clusterscore::sweep::{Best, BridgeEnd, OperatingPoint, Reached, Scoring, Sweep};

use super::layout::input_blocks;
use crate::charts;
use crate::document::{Block, Cell, Number, Table, Unit, shortened};
use crate::formats::json::{self, WithInputs};
use crate::formats::{csv, rows};
use crate::style::{Format, Style};
use crate::view::View;

/// The scores of a graph at every threshold.
pub struct SweepView {
    /// The sweep.
    pub sweep: Sweep,
    /// How each file was read.
    pub inputs: Vec<String>,
}

/// A short decimal that lets in the same edges as `threshold`, so that it is safe to copy.
fn threshold_cell(sweep: &Sweep, threshold: f64) -> Cell {
    // A strength is a similarity, or minus a distance. The same function converts it back.
    let strength = |score| sweep.scoring.strength(score);
    let exact = strength(threshold);
    let next = sweep.thresholds.partition_point(|&other| strength(other) >= exact);
    let next_weaker = sweep.thresholds.get(next).copied().map(strength);

    let fewest_places = if threshold.abs() >= 100.0 { 2 } else { 6 };
    for places in fewest_places..=17 {
        let scale = 10f64.powi(places);
        let nearest = (exact * scale).round();
        for rounded in [nearest / scale, (nearest - 1.0) / scale] {
            if rounded <= exact && next_weaker.is_none_or(|weaker| rounded > weaker) {
                // Adding 0 turns -0 into 0.
                return Cell::in_unit(strength(rounded) + 0.0, Unit::Places(places as usize));
            }
        }
    }
    Cell::Text(format!("{threshold:e}"))
}

fn threshold_text(sweep: &Sweep, threshold: f64) -> String {
    threshold_cell(sweep, threshold).text(Style::default())
}

fn lead(sweep: &Sweep, best: &Best) -> String {
    let rule = if sweep.scoring == Scoring::Similarity { "similarity >=" } else { "distance <=" };
    let (strictest, loosest) = best.near;
    let margin = if strictest == loosest {
        "No neighbouring threshold is within 1% of that.".into()
    } else {
        format!(
            "It stays within 1% of that from {} to {}.",
            threshold_text(sweep, strictest),
            threshold_text(sweep, loosest)
        )
    };
    format!(
        "{} is best, {:.4}, at {rule} {}, with {}. {margin}",
        best.metric.name,
        best.value,
        threshold_text(sweep, best.threshold),
        counted(best.clusters, "cluster")
    )
}

fn has_ceiling(sweep: &Sweep) -> bool {
    sweep.ceiling.iter().len() > 0
}

fn best_table(sweep: &Sweep) -> Table {
    let mut columns =
        vec!["Metric", "Best", "Threshold", "Clusters", "Within 1% from", "to", "Next cliff in", "Falls to"];
    if has_ceiling(sweep) {
        columns.push("Ceiling");
    }
    let mut rows = Vec::new();
    for best in &sweep.bests {
        let metric = best.metric;
        let (strictest, loosest) = best.near;
        let mut row = vec![
            metric.name.into(),
            Cell::metric(metric, best.value),
            threshold_cell(sweep, best.threshold),
            best.clusters.into(),
            threshold_cell(sweep, strictest),
            threshold_cell(sweep, loosest),
            best.cliff.map_or(Cell::Blank, |cliff| Cell::in_unit(cliff.distance, Unit::Places(6))),
            best.cliff.map_or(Cell::Blank, |cliff| Cell::metric(metric, cliff.value)),
        ];
        if has_ceiling(sweep) {
            row.push(Cell::score_in(&sweep.ceiling, metric));
        }
        rows.push(row);
    }
    Table::new(columns, rows)
}

fn operating_point_text(sweep: &Sweep, point: &OperatingPoint) -> String {
    let precision = point.metrics.precision.name;
    let required = point.required;
    match point.found {
        Some(Reached { threshold, recall, .. }) => format!(
            "With {precision} of at least {required}, the best recall is {recall:.4}, at {}.",
            threshold_text(sweep, threshold)
        ),
        None => format!("No threshold reaches {precision} of {required}."),
    }
}

fn caption(sweep: &Sweep) -> String {
    let mut sentences =
        vec![format!("{}, {}.", counted(sweep.items, "item"), counted(sweep.thresholds.len(), "threshold"))];
    if has_ceiling(sweep) {
        sentences.push("The ceiling uses exactly the edges within a class.".into());
    }
    for point in &sweep.operating_points {
        sentences.push(operating_point_text(sweep, point));
    }
    sentences.join(" ")
}

fn bridge_table(sweep: &Sweep) -> Table {
    let item = |end: &BridgeEnd| format!("{} ({})", shortened(&end.item, 40), shortened(&end.class, 24));
    let cluster = |end: &BridgeEnd| {
        format!("{}, mostly {}", grouped(end.cluster_size), shortened(&end.cluster_class, 24))
    };
    let mut rows = Vec::new();
    for bridge in &sweep.bridges {
        rows.push(vec![
            item(&bridge.source).into(),
            item(&bridge.target).into(),
            threshold_cell(sweep, bridge.score),
            bridge.false_pairs.into(),
            format!("{} + {}", cluster(&bridge.source), cluster(&bridge.target)).into(),
        ]);
    }
    Table::new(["Source (class)", "Target (class)", "Score", "False pairs", "Clusters joined"], rows)
}

impl View for SweepView {
    fn title(&self) -> String {
        "Scores at every threshold".into()
    }

    fn blocks(&self, format: Format, _: Style) -> Vec<Block> {
        let sweep = &self.sweep;
        let mut blocks = input_blocks(&self.inputs, format);
        if let Some(best) = sweep.leading() {
            blocks.push(Block::Lead(lead(sweep, best)));
            if format == Format::Html {
                blocks.push(Block::Figures(vec![charts::curve::figure(sweep, best)]));
            } else {
                blocks.push(Block::Sketch(charts::sketch::curve(sweep, best)));
            }
        }
        blocks.push(Block::Table(best_table(sweep)));
        blocks.push(Block::Text(caption(sweep)));
        if !sweep.bridges.is_empty() {
            blocks.push(Block::Heading("Bridges: the edges that add the most false pairs".into()));
            blocks.push(Block::Table(bridge_table(sweep)));
        }
        blocks
    }

    fn notes(&self) -> Vec<Note> {
        self.sweep.notes.clone()
    }

    fn write_json(&self, style: Style, out: &mut dyn Write) -> io::Result<()> {
        let sweep = &self.sweep;
        let summary = WithInputs { result: sweep.without_curve(), inputs: &self.inputs };
        let point = |index| sweep.curve_point(index);
        json::write_with_long_list(summary, "curve", sweep.thresholds.len(), point, style, out)
    }

    /// The columns alone: [`write_csv`](Self::write_csv) streams the rows.
    fn records(&self) -> Table {
        let mut columns = vec!["threshold", "clusters"];
        columns.extend(self.sweep.curves.iter().map(|curve| curve.metric.id));
        Table::new(columns, [])
    }

    fn write_csv(&self, style: Style, out: &mut dyn Write) -> io::Result<()> {
        let sweep = &self.sweep;
        csv::write_table(&self.records(), style, out)?;
        rows::write_in_parallel(sweep.thresholds.len(), out, |index, line| {
            csv::push_exact(sweep.thresholds[index], line);
            line.push(b',');
            csv::push_integer(sweep.clusters[index], line);
            for curve in &sweep.curves {
                line.push(b',');
                csv::push_number(&Number::of(curve.metric, Some(curve.values[index])), style, line);
            }
            line.push(b'\n');
        })
    }
}
