//! The result of `sweep`.

use std::io::{self, Write};

use clusterscore::sweep::{Best, Bridge, BridgeEnd, OperatingPoint, Scoring, Sweep};
use clusterscore::words::{counted, grouped};
use serde_json::{Value, json};

use super::{asides, curve, number, values};
use crate::document::{Block, Cell, Format, Style, Table, Unit, View, shortened};
use crate::formats::{csv, json_text, push_exact};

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
        let (precision, required) = (point.metrics[0].name, point.required);
        match point.found {
            Some((threshold, _, recall)) => format!(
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
        let row = |Bridge { score, false_pairs, ends }: &Bridge| {
            let joined = format!("{} + {}", cluster(&ends[0]), cluster(&ends[1]));
            vec![
                item(&ends[0]).into(),
                item(&ends[1]).into(),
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

    fn push_point(&self, point: usize, keys: &[String], out: &mut Vec<u8>) {
        let values = [self.sweep.thresholds[point]]
            .into_iter()
            .chain(self.sweep.curves.iter().map(|curve| curve.1[point]));
        for (index, (key, value)) in keys.iter().zip(values).enumerate() {
            out.extend_from_slice(key.as_bytes());
            if value.is_finite() {
                push_exact(value, out);
            } else {
                out.extend(number(value).to_string().bytes());
            }
            if index == 0 {
                drop(write!(out, ", \"clusters\": {}", self.sweep.clusters[point]));
            }
        }
        out.push(b'}');
    }
}

impl View for Swept {
    fn title(&self) -> String {
        "Scores at every threshold".into()
    }

    fn blocks(&self, format: Format) -> Vec<Block> {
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

    fn notes(&self) -> Vec<String> {
        super::worded(&self.sweep.notes)
    }

    /// Without the curve, which [`write_json`](Self::write_json) adds.
    fn json(&self) -> Value {
        let sweep = &self.sweep;
        let best = |best: &Best| {
            let cliff = best.cliff.map(|cliff| json!({ "threshold": number(cliff.threshold), "distance": number(cliff.distance), "value": number(cliff.value) }));
            let near = [best.near.0, best.near.1].map(number);
            (
                best.metric.id,
                json!({ "threshold": number(best.threshold), "value": number(best.value), "clusters": best.clusters, "within_1_percent": near, "cliff": cliff }),
            )
        };
        let operating = |point: &OperatingPoint| {
            let found = point.found.map(|(threshold, precision, recall)| json!({ "required": point.required, "threshold": number(threshold), "precision": precision, "value": recall }));
            (point.metrics[1].id, json!(found))
        };
        let bridge = |Bridge { score, false_pairs, ends: [source, target] }: &Bridge| {
            let clusters = [source, target]
                .map(|end| json!({ "size": end.cluster_size, "largest_class": end.cluster_class }));
            json!({
                "source": source.item, "target": target.item, "score": number(*score), "false_pairs": false_pairs,
                "source_class": source.class, "target_class": target.class, "clusters": clusters,
            })
        };
        json!({
            "items": sweep.items,
            "scores": sweep.scoring.to_string(),
            "best": sweep.bests.iter().map(best).collect::<Value>(),
            "at_precision": sweep.operating_points.iter().map(operating).collect::<Value>(),
            "ceiling": values(&sweep.ceiling),
            "bridges": sweep.bridges.iter().map(bridge).collect::<Value>(),
            "notes": sweep.notes,
            "inputs": self.inputs,
        })
    }

    /// The columns alone: [`write_csv`](Self::write_csv) streams the rows.
    fn records(&self) -> Table {
        Table::new(
            ["threshold", "clusters"].into_iter().chain(self.sweep.curves.iter().map(|curve| curve.0.id)),
            [],
        )
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        write!(out, "{},\n  \"curve\": [", json_text(&self.json()).trim_end_matches('}').trim_end())?;
        let keys: Vec<String> = ["\n    {\"threshold\": ".into()]
            .into_iter()
            .chain(self.sweep.curves.iter().map(|curve| format!(", \"{}\": ", curve.0.id)))
            .collect();
        csv::stream(self.sweep.thresholds.len(), out, |point, bytes| {
            bytes.extend((point > 0).then_some(b','));
            self.push_point(point, &keys, bytes);
        })?;
        writeln!(out, "\n  ]\n}}")
    }

    fn write_csv(&self, style: Style, out: &mut dyn Write) -> io::Result<()> {
        let sweep = &self.sweep;
        csv::table(&self.records(), style, out)?;
        csv::stream(sweep.thresholds.len(), out, |point, bytes| {
            push_exact(sweep.thresholds[point], bytes);
            drop(write!(bytes, ",{}", sweep.clusters[point]));
            for (metric, values) in &sweep.curves {
                bytes.push(b',');
                csv::push_cell(&Cell::metric(metric, values[point]), style, bytes);
            }
            bytes.push(b'\n');
        })
    }
}
