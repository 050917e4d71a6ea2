//! The result of a sweep.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::landmarks::{Best, OperatingPoint};
use crate::base::error::Result;
use crate::base::note::Note;
use crate::base::serial::{ListOf, MapOf, Real};
use crate::base::union_find::UnionFind;
use crate::dataset::Items;
use crate::geometry::{Edge, Scoring};
use crate::labels::OwnedLabel;
use crate::metrics::{Metric, Scores};
use crate::tasks::error::TaskError;

/// An edge that joins items of different classes into one cluster.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bridge {
    /// Its score.
    pub score: f64,
    /// The false pairs that it adds.
    pub false_pairs: u64,
    /// One end.
    pub source: BridgeEnd,
    /// The other end.
    pub target: BridgeEnd,
}

/// One end of a [`Bridge`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BridgeEnd {
    /// The item's id.
    pub item: OwnedLabel,
    /// The item's class.
    pub class: OwnedLabel,
    /// The size of its cluster before the merge.
    pub cluster_size: u64,
    /// The largest class in that cluster; missing if most of it is outside a sampled truth.
    pub cluster_class: OwnedLabel,
}

/// One metric's value at each threshold.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Curve {
    /// The metric.
    pub metric: &'static Metric,
    /// Its values.
    pub values: Vec<f64>,
}

/// The scores at every threshold where the clustering changes, strictest first.
#[derive(Clone, Debug)]
#[non_exhaustive]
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
    pub curves: Vec<Curve>,
    /// Each metric's best threshold.
    pub bests: Vec<Best>,
    /// The best recall at the required precision, pairwise and BCubed.
    pub operating_points: Vec<OperatingPoint>,
    /// The scores with exactly the edges that join items of one class; empty for a tree.
    pub ceiling: Scores,
    /// The edges that add the most false pairs.
    pub bridges: Vec<Bridge>,
    /// What a reader should know.
    pub notes: Vec<Note>,
    /// The edges that change the clustering, strongest first.
    pub forest: Vec<Edge>,
    /// The items in the graph, scored or not.
    #[doc(hidden)]
    pub nodes: Items,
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

    /// Each item's cluster at `threshold`, numbered from 0 in order of appearance. No edge passes NaN.
    pub fn labels_at(&self, threshold: f64) -> Vec<u32> {
        components(self.nodes.len, &self.forest, self.scoring, threshold)
    }

    /// Serialises as the sweep does, but for the curve, which has an entry for nearly every item.
    pub fn without_curve(&self) -> impl Serialize {
        WithoutCurve(self)
    }

    /// One entry of the serialised curve, so that a writer can format them on all threads.
    #[doc(hidden)]
    pub fn curve_point(&self, index: usize) -> impl Serialize {
        CurvePoint { sweep: self, index }
    }
}

/// The component of each of `nodes` items under the `edges` that pass `threshold`.
pub fn components_at(nodes: usize, edges: &[Edge], scoring: Scoring, threshold: f64) -> Result<Vec<u32>> {
    if threshold.is_nan() {
        return Err(TaskError::ThresholdIsNan.into());
    }
    Ok(components(nodes, edges, scoring, threshold))
}

fn components(nodes: usize, edges: &[Edge], scoring: Scoring, threshold: f64) -> Vec<u32> {
    let mut components = UnionFind::new(nodes);
    for edge in edges.iter().filter(|edge| scoring.strength(edge.score) >= scoring.strength(threshold)) {
        components.join(edge.source, edge.target);
    }
    components.numbered()
}

impl Serialize for Bridge {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Cluster<'a> {
            size: u64,
            largest_class: &'a OwnedLabel,
        }
        let Self { source, target, .. } = self;
        let clusters =
            [source, target].map(|end| Cluster { size: end.cluster_size, largest_class: &end.cluster_class });
        let mut map = out.serialize_map(None)?;
        map.serialize_entry("source", &source.item)?;
        map.serialize_entry("target", &target.item)?;
        map.serialize_entry("score", &Real(self.score))?;
        map.serialize_entry("false_pairs", &self.false_pairs)?;
        map.serialize_entry("source_class", &source.class)?;
        map.serialize_entry("target_class", &target.class)?;
        map.serialize_entry("clusters", &clusters)?;
        map.end()
    }
}

struct WithoutCurve<'a>(&'a Sweep);

impl Serialize for WithoutCurve<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self(sweep) = self;
        let bests = sweep.bests.iter().map(|best| (best.metric.id, best));
        let operating_points = sweep.operating_points.iter().map(|point| (point.metrics.recall.id, point));
        let mut map = out.serialize_map(None)?;
        map.serialize_entry("items", &sweep.items)?;
        map.serialize_entry("scores", &sweep.scoring)?;
        map.serialize_entry("best", &MapOf(bests))?;
        map.serialize_entry("at_precision", &MapOf(operating_points))?;
        map.serialize_entry("ceiling", &sweep.ceiling)?;
        map.serialize_entry("bridges", &sweep.bridges)?;
        map.serialize_entry("notes", &sweep.notes)?;
        map.end()
    }
}

/// The scores at one threshold.
struct CurvePoint<'a> {
    sweep: &'a Sweep,
    index: usize,
}

impl Serialize for CurvePoint<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self { sweep, index } = *self;
        let mut map = out.serialize_map(Some(2 + sweep.curves.len()))?;
        map.serialize_entry("threshold", &Real(sweep.thresholds[index]))?;
        map.serialize_entry("clusters", &sweep.clusters[index])?;
        for curve in &sweep.curves {
            map.serialize_entry(curve.metric.id, &Real(curve.values[index]))?;
        }
        map.end()
    }
}

impl Serialize for Sweep {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Shape<'a, Points> {
            #[serde(flatten)]
            landmarks: WithoutCurve<'a>,
            curve: Points,
        }
        let curve = ListOf((0..self.thresholds.len()).map(|index| self.curve_point(index)));
        Shape { landmarks: WithoutCurve(self), curve }.serialize(out)
    }
}
