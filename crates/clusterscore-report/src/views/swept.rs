//! The result of `sweep`.

use std::io::{self, Write};

use clusterscore::Note;
use clusterscore::building::words::{counted, grouped};
use clusterscore::sweep::{Best, Bridge, BridgeEnd, Curve, OperatingPoint, Reached, Scoring, Sweep};

use super::asides;
use crate::charts::curve;
use crate::document::{Block, Cell, Number, Table, Unit, shortened};
use crate::formats::json::{self, WithInputs};
use crate::formats::{csv, rows};
use crate::style::{Format, Style};
use crate::view::View;

/// The scores of a graph at every threshold.
pub struct Swept {
    /// The sweep.
    pub sweep: Sweep,
    /// How each file was read.
    pub inputs: Vec<String>,
}

impl Swept {
    /// A short decimal that lets in the same edges as `threshold`, so that it is safe to copy.
    fn threshold(&self, threshold: f64) -> Cell {
        let (sweep, strength) = (&self.sweep, |score| self.sweep.scoring.strength(score));
        let next = sweep
            .thresholds
            .get(sweep.thresholds.partition_point(|&other| strength(other) >= strength(threshold)));
        let first = if threshold.abs() >= 100.0 { 2 } else { 6 };
        let found = (first..=17).find_map(|places| {
            let scale = 10f64.powi(places);
            let nearest = (strength(threshold) * scale).round();
            let passes = |value: &f64| {
                *value <= strength(threshold) && next.is_none_or(|&next| *value > strength(next))
            };
            [nearest / scale, (nearest - 1.0) / scale]
                .into_iter()
                .find(passes)
                .map(|value| (strength(value), places))
        });
        found.map_or_else(
            || format!("{threshold:e}").into(),
            |(value, places)| Cell::in_unit(value + 0.0, Unit::Places(places as usize)),
        )
    }

    fn threshold_text(&self, threshold: f64) -> String {
        self.threshold(threshold).text(Style::default())
    }

    fn lead(&self, best: &Best) -> String {
        let rule = if self.sweep.scoring == Scoring::Similarity { "similarity >=" } else { "distance <=" };
        let cliff = best.cliff.map_or(String::new(), |cliff| {
            format!(
                " It falls to {:.4} at {}, which is {:.6} further.",
                cliff.value,
                self.threshold_text(cliff.threshold),
                cliff.distance
            )
        });
        let (threshold, clusters) = (self.threshold_text(best.threshold), counted(best.clusters, "cluster"));
        format!(
            "{} is best, {:.4}, at {rule} {threshold}, with {clusters}.{cliff}",
            best.metric.name, best.value
        )
    }

    fn best_table(&self) -> Table {
        let row = |best: &Best| {
            let cliff = best.cliff.map_or([Cell::Blank, Cell::Blank], |cliff| {
                [Cell::in_unit(cliff.distance, Unit::Places(6)), Cell::metric(best.metric, cliff.value)]
            });
            let found = [
                best.metric.name.into(),
                Cell::metric(best.metric, best.value),
                self.threshold(best.threshold),
                best.clusters.into(),
            ];
            let ceiling = Cell::metric(best.metric, self.sweep.ceiling.get(best.metric.id));
            found
                .into_iter()
                .chain([self.threshold(best.near.0), self.threshold(best.near.1)])
                .chain(cliff)
                .chain([ceiling])
                .collect()
        };
        Table::new(
            [
                "Metric",
                "Best",
                "Threshold",
                "Clusters",
                "Within 1% from",
                "to",
                "Next cliff in",
                "Falls to",
                "Ceiling",
            ],
            self.sweep.bests.iter().map(row),
        )
    }

    fn operating_text(&self, point: &OperatingPoint) -> String {
        let (precision, required) = (point.metrics.precision.name, point.required);
        match point.found {
            Some(Reached { threshold, recall, .. }) => format!(
                "With {precision} of at least {required}, the best recall is {recall:.4}, at {}.",
                self.threshold_text(threshold)
            ),
            None => format!("No threshold reaches {precision} of {required}."),
        }
    }

    fn bridge_table(&self) -> Table {
        let item = |end: &BridgeEnd| format!("{} ({})", shortened(&end.item, 40), shortened(&end.class, 24));
        let cluster = |end: &BridgeEnd| {
            format!("{}, mostly {}", grouped(end.cluster_size), shortened(&end.cluster_class, 24))
        };
        let row = |Bridge { score, false_pairs, source, target, .. }: &Bridge| {
            let joined = format!("{} + {}", cluster(source), cluster(target));
            vec![
                item(source).into(),
                item(target).into(),
                self.threshold(*score),
                (*false_pairs).into(),
                joined.into(),
            ]
        };
        Table::new(
            ["Source (class)", "Target (class)", "Score", "False pairs", "Clusters joined"],
            self.sweep.bridges.iter().map(row),
        )
    }
}

impl View for Swept {
    fn title(&self) -> String {
        "Scores at every threshold".into()
    }

    fn blocks(&self, format: Format, _: Style) -> Vec<Block> {
        let sweep = &self.sweep;
        let mut blocks: Vec<Block> = asides(&self.inputs, format).collect();
        if let Some(best) = sweep.leading() {
            blocks.push(Block::Lead(self.lead(best)));
            blocks.push(if format == Format::Html {
                Block::Figures(vec![curve::figure(sweep, best)])
            } else {
                Block::Sketch(curve::sketch(sweep, best))
            });
        }
        blocks.push(Block::Table(self.best_table()));
        let scope = format!(
            "{}, {}. The ceiling uses exactly the edges within a class.",
            counted(sweep.items, "item"),
            counted(sweep.thresholds.len(), "threshold")
        );
        blocks.push(Block::Text(
            [scope]
                .into_iter()
                .chain(sweep.operating_points.iter().map(|point| self.operating_text(point)))
                .collect::<Vec<_>>()
                .join(" "),
        ));
        if !sweep.bridges.is_empty() {
            blocks.extend([
                Block::Heading("Bridges: the edges that add the most false pairs".into()),
                Block::Table(self.bridge_table()),
            ]);
        }
        blocks
    }

    fn notes(&self) -> Vec<Note> {
        self.sweep.notes.clone()
    }

    fn write_json(&self, style: Style, out: &mut dyn Write) -> io::Result<()> {
        json::write(WithInputs { result: &self.sweep, inputs: &self.inputs }, style.wording, out)
    }

    /// The columns alone: [`write_csv`](Self::write_csv) streams the rows.
    fn records(&self) -> Table {
        Table::new(
            ["threshold", "clusters"]
                .into_iter()
                .chain(self.sweep.curves.iter().map(|curve| curve.metric.id)),
            [],
        )
    }

    fn write_csv(&self, style: Style, out: &mut dyn Write) -> io::Result<()> {
        let sweep = &self.sweep;
        csv::write_table(&self.records(), style, out)?;
        rows::write_in_parallel(sweep.thresholds.len(), out, |point, bytes| {
            csv::push_exact(sweep.thresholds[point], bytes);
            drop(write!(bytes, ",{}", sweep.clusters[point]));
            for Curve { metric, values, .. } in &sweep.curves {
                bytes.push(b',');
                csv::push_number(&Number::of(metric, Some(values[point])), style, bytes);
            }
            bytes.push(b'\n');
        })
    }
}
