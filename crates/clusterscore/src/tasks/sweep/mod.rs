//! Scoring a similarity graph at every threshold.
//!
//! The clustering at a threshold is the connected components of the edges that pass it. Only the edges of
//! a spanning forest ever change those, so the sweep finds the forest and then replays its merges.
//!
//! ```
//! use clusterscore::sweep::{Edge, Scoring, SweepOptions, sweep};
//! use clusterscore::Clustering;
//!
//! let truth = Clustering::new("truth", &["ann", "ann", "bob", "bob"]);
//! let edges = [(0, 1, 0.9), (2, 3, 0.8), (1, 2, 0.4)].map(|(source, target, score)| Edge { source, target, score });
//! let result = sweep(&truth, &edges.to_vec(), Scoring::Similarity, &SweepOptions::default())?;
//! assert_eq!(result.best("pairwise_f").map(|best| (best.threshold, best.value)), Some((0.8, 1.0)));
//! assert_eq!(result.labels_at(0.8), [0, 0, 1, 1]);
//! # Ok::<(), clusterscore::Error>(())
//! ```

mod forest;
mod landmarks;
mod merging;

use crate::geometry::edges;
pub use crate::geometry::edges::{Edge, Edges, Scoring};
pub use landmarks::{Best, Cliff, OperatingPoint};

use crate::base::union_find::UnionFind;
use crate::dataset::{Partition, UNSCORED};
use crate::labels::Column;
use crate::{Clustering, Metric, Parameters, Result, Rules, Scores, Selection, Side, ensure};
use merging::Merging;

/// What a sweep computes.
#[derive(Clone, Debug)]
pub struct SweepOptions {
    /// Which metrics; those that need matching or AMI are not available.
    pub metrics: Selection,
    /// Beta and the unit of information.
    pub parameters: Parameters,
    /// What becomes of noise and missing labels in the truth. Items left out still carry edges.
    pub rules: Rules,
    /// Keeps only the pairs that are listed in both directions, at the weaker of their two scores.
    pub mutual: bool,
    /// The precision at which to report the best recall.
    pub min_precision: f64,
    /// How many bridges to list.
    pub bridges: usize,
}

impl Default for SweepOptions {
    fn default() -> Self {
        let (metrics, parameters, rules) = Default::default();
        Self { metrics, parameters, rules, mutual: false, min_precision: 0.99, bridges: 10 }
    }
}

impl SweepOptions {
    /// Refuses options that cannot be used, before any input is read.
    pub fn check(&self) -> Result<()> {
        self.resolve().map(drop)
    }

    fn resolve(&self) -> Result<Vec<&'static Metric>> {
        self.parameters.check()?;
        ensure!(
            (0.0..=1.0).contains(&self.min_precision),
            "the required precision is {}. Give a share from 0 to 1.",
            self.min_precision
        );
        self.metrics.resolve(Metric::is_from_sums, "cannot be followed through a sweep")
    }
}

/// An edge that joins items of different classes into one cluster.
#[derive(Clone, Debug)]
pub struct Bridge {
    /// Its score.
    pub score: f64,
    /// The false pairs that it adds.
    pub false_pairs: u64,
    /// Its source, then its target.
    pub ends: [BridgeEnd; 2],
}

/// One end of a [`Bridge`].
#[derive(Clone, Debug)]
pub struct BridgeEnd {
    /// The item's id.
    pub item: String,
    /// The item's class.
    pub class: String,
    /// The size of its cluster before the merge.
    pub cluster_size: u64,
    /// The largest class in that cluster.
    pub cluster_class: String,
}

/// The scores at every threshold where the clustering changes, strictest first.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// The items scored.
    pub items: u64,
    /// Whether thresholds are similarities or distances.
    pub scoring: Scoring,
    /// The thresholds.
    pub thresholds: Vec<f64>,
    /// The number of clusters at each.
    pub clusters: Vec<u64>,
    /// Each metric's value at each.
    pub curves: Vec<(&'static Metric, Vec<f64>)>,
    /// Each metric's best threshold.
    pub bests: Vec<Best>,
    /// The best recall at the required precision, pairwise and BCubed.
    pub operating_points: Vec<OperatingPoint>,
    /// The scores with exactly the edges that join items of one class.
    pub ceiling: Scores,
    /// The edges that add the most false pairs.
    pub bridges: Vec<Bridge>,
    /// What a reader should know.
    pub notes: Vec<crate::Note>,
    /// The edges that change the clustering, strongest first.
    pub forest: Vec<Edge>,
    /// The items in the graph.
    pub nodes: usize,
}

impl Sweep {
    /// The best threshold of a metric.
    pub fn best(&self, id: &str) -> Option<&Best> {
        self.bests.iter().find(|best| best.metric.id == id)
    }

    /// The best threshold of the first headline metric, or else of the first metric.
    pub fn leading(&self) -> Option<&Best> {
        self.bests.iter().find(|best| best.metric.headline).or(self.bests.first())
    }

    /// Each item's cluster at `threshold`, numbered from 0 in order of appearance.
    pub fn labels_at(&self, threshold: f64) -> Vec<u32> {
        components_at(self.nodes, &self.forest, self.scoring, threshold)
    }
}

/// The component of each of `nodes` items under the `edges` that pass `threshold`.
pub fn components_at(nodes: usize, edges: &[Edge], scoring: Scoring, threshold: f64) -> Vec<u32> {
    let mut components = UnionFind::new(nodes);
    for edge in edges.iter().filter(|edge| scoring.strength(edge.score) >= scoring.strength(threshold)) {
        components.join(edge.source, edge.target);
    }
    components.numbered()
}

/// Scores the components of `edges` against `truth` at every threshold. Edges name items by row.
pub fn sweep(
    truth: &Clustering,
    edges: &dyn Edges,
    scoring: Scoring,
    options: &SweepOptions,
) -> Result<Sweep> {
    let (parameters, nodes) = (&options.parameters, truth.labels.len());
    let metrics = options.resolve()?;
    let mut notes = Vec::new();
    let Partition { group_of: classes, groups: class_count, scored } =
        Partition::new(truth, options.rules, Side::Truth, &mut notes)?;
    let items = scored as u64;

    let mutual = options.mutual.then(|| edges::mutual(edges, nodes, scoring)).transpose()?;
    let edges = mutual.as_ref().map_or(edges, |mutual| mutual);
    let (forest, true_components) = forest::spanning_forest(edges, &classes, scoring)?;
    let kept = if options.mutual { "mutual " } else { "" };
    ensure!(
        !forest.is_empty(),
        "no {kept}edge joins two different items, so there is no threshold to choose."
    );

    let mut merging = Merging::new(&classes, class_count);
    let mut operating = landmarks::OperatingSearch::new(options.min_precision);
    let (mut thresholds, mut clusters, mut bridges) = (Vec::new(), Vec::new(), Vec::new());
    let mut curves: Vec<_> =
        metrics.iter().map(|&metric| (metric, Vec::with_capacity(forest.len()))).collect();
    for tied in forest.chunk_by(|a, b| a.score == b.score) {
        for edge in tied {
            let merge = merging.join(edge.source, edge.target);
            if merge.false_pairs > 0 {
                bridges.push((merge, *edge));
            }
        }
        let statistics = merging.statistics();
        curves.iter_mut().for_each(|(metric, values)| values.push(metric.value(&statistics, parameters)));
        operating.offer(tied[0].score, &statistics, parameters);
        thresholds.push(tied[0].score);
        clusters.push(merging.clusters());
        if thresholds.len() % (1 << 14) == 0 {
            crate::job::checkpoint();
        }
    }
    bridges.sort_by_key(|(merge, _)| std::cmp::Reverse(merge.false_pairs));
    let bridge = |(merge, edge): &(merging::Merge, Edge)| {
        let end = |side: usize| {
            let item = [edge.source, edge.target][side] as usize;
            BridgeEnd {
                item: truth.items.id(item).to_string(),
                class: truth.labels.label(item).to_string(),
                cluster_size: merge.sizes[side],
                cluster_class: truth.labels.label(merge.typical_items[side] as usize).to_string(),
            }
        };
        Bridge { score: edge.score, false_pairs: merge.false_pairs, ends: [end(0), end(1)] }
    };

    let scored = |values: &[u32]| -> Vec<u32> {
        values.iter().zip(&classes).filter(|entry| *entry.1 != UNSCORED).map(|entry| *entry.0).collect()
    };
    let ceiling = crate::Contingency::new(&scored(&classes), &scored(&true_components), Rules::default())?;
    Ok(Sweep {
        items,
        scoring,
        bests: curves
            .iter()
            .filter_map(|(metric, values)| Best::find(metric, &thresholds, values, &clusters))
            .collect(),
        operating_points: operating.finish(),
        ceiling: Scores::new(&metrics, &ceiling.profile().statistics(&metrics), parameters),
        bridges: bridges.iter().take(options.bridges).map(bridge).collect(),
        thresholds,
        clusters,
        curves,
        notes,
        forest,
        nodes,
    })
}
