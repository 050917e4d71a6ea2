//! The result of `internal`.

use clusterscore::internal::{ClusterRating, Rating};
use clusterscore::words::{counted, grouped};
use serde_json::{Value, json};

use super::{asides, merged_notes, number, oriented, standard_errors, values};
use crate::charts;
use crate::document::{Block, Cell, Format, Table, Unit, View, shortened};

/// One or more labelings of the same points.
pub struct Rated {
    /// Each labeling's name and indices.
    pub runs: Vec<(String, Rating)>,
    /// How many of the worst clusters to list. By default, people see ten and programs get all.
    pub top: Option<usize>,
    /// How each file was read.
    pub inputs: Vec<String>,
}

fn singleton_share(rating: &Rating) -> f64 {
    rating.singletons as f64 / rating.clusters as f64
}

impl Rated {
    pub(crate) fn table(runs: &[(String, Rating)], format: Format) -> Table {
        let metrics: Vec<_> =
            runs.iter().take(1).flat_map(|run| run.1.scores.iter()).map(|score| score.metric).collect();
        let row = |(name, rating): &(String, Rating)| {
            let counts = [
                rating.items.into(),
                rating.clusters.into(),
                rating.singletons.into(),
                Cell::in_unit(singleton_share(rating), Unit::Portion),
            ];
            [name.as_str().into()]
                .into_iter()
                .chain(rating.scores.iter().map(Cell::from))
                .chain(counts)
                .collect()
        };
        let counts = ["Points", "Clusters", "Singletons", "Singleton share"];
        let mut table = Table::new(
            ["Run"].into_iter().chain(metrics.iter().map(|metric| metric.name)).chain(counts),
            runs.iter().map(row),
        );
        metrics.iter().enumerate().for_each(|(column, metric)| table.mark_best(column + 1, metric));
        oriented(table, format)
    }

    fn run_json(&self, (name, rating): &(String, Rating)) -> Value {
        let cluster = |cluster: &ClusterRating| json!({ "cluster": cluster.label, "size": cluster.size, "silhouette": cluster.silhouette, "radius": number(cluster.radius), "nearest": cluster.nearest });
        json!({
            "name": name,
            "items": rating.items,
            "clusters": rating.clusters,
            "singletons": rating.singletons,
            "singleton_share": singleton_share(rating),
            "metrics": values(&rating.scores),
            "standard_errors": standard_errors(&rating.scores),
            "per_cluster": rating.worst.iter().take(self.top.unwrap_or(usize::MAX)).map(cluster).collect::<Value>(),
            "notes": rating.notes,
        })
    }
}

impl View for Rated {
    fn title(&self) -> String {
        "Scores without truth".into()
    }

    fn blocks(&self, format: Format) -> Vec<Block> {
        let mut blocks: Vec<Block> =
            asides(&self.inputs, format).chain([Block::Table(Self::table(&self.runs, format))]).collect();
        blocks.extend(
            (format == Format::Table && self.runs.len() > 1).then(|| Block::Text("* marks the best.".into())),
        );
        let top = self.top.unwrap_or(if self.runs.len() == 1 { 10 } else { 0 });
        for (name, rating) in self.runs.iter().filter(|run| !run.1.worst.is_empty()) {
            blocks.extend(
                (format == Format::Html).then(|| Block::Figures(vec![charts::silhouettes(name, rating)])),
            );
            if top > 0 {
                let row = |cluster: &ClusterRating| {
                    let (label, nearest) = (shortened(&cluster.label, 40), shortened(&cluster.nearest, 40));
                    vec![
                        label.into(),
                        cluster.size.into(),
                        Cell::in_unit(cluster.silhouette, Unit::Share),
                        cluster.radius.map_or(Cell::Blank, Cell::plain),
                        nearest.into(),
                    ]
                };
                let (shown, all) =
                    (grouped(top.min(rating.worst.len())), counted(rating.worst.len(), "cluster"));
                blocks.push(Block::Heading(format!("{name}: the worst {shown} of {all} of two or more")));
                blocks.push(Block::Table(Table::new(
                    ["Cluster", "Size", "Silhouette", "Radius", "Nearest"],
                    rating.worst.iter().take(top).map(row),
                )));
            }
        }
        blocks
    }

    fn notes(&self) -> Vec<String> {
        merged_notes(self.runs.iter().map(|(name, rating)| (name, &rating.notes)))
    }

    fn json(&self) -> Value {
        match &self.runs[..] {
            [only] => {
                let mut all = self.run_json(only);
                all["inputs"] = json!(self.inputs);
                all
            }
            runs => {
                json!({ "runs": runs.iter().map(|run| self.run_json(run)).collect::<Value>(), "inputs": self.inputs })
            }
        }
    }

    fn records(&self) -> Table {
        let errors = |rating: &Rating| {
            rating
                .scores
                .iter()
                .filter_map(|score| Some((score.metric, score.standard_error?)))
                .collect::<Vec<_>>()
        };
        let sampled =
            self.runs.iter().map(|run| errors(&run.1)).find(|errors| !errors.is_empty()).unwrap_or_default();
        let ids =
            self.runs.iter().take(1).flat_map(|run| run.1.scores.iter()).map(|score| score.metric.id.into());
        let row = |(name, rating): &(String, Rating)| {
            let counts =
                [name.as_str().into(), rating.items.into(), rating.clusters.into(), rating.singletons.into()];
            let errors = sampled.iter().map(|(metric, _)| {
                Cell::metric(metric, rating.scores.score(metric.id).and_then(|score| score.standard_error))
            });
            counts.into_iter().chain(rating.scores.iter().map(Cell::from)).chain(errors).collect()
        };
        let columns = ["name", "items", "clusters", "singletons"].map(String::from).into_iter().chain(ids);
        Table::new(
            columns.chain(sampled.iter().map(|(metric, _)| format!("{}_standard_error", metric.id))),
            self.runs.iter().map(row),
        )
    }
}
