//! The options and the result of an explanation.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::base::choice::MoreOptions;
use crate::base::serial::{ListOf, MapOf, WideCount};
use crate::base::side::{Side, Sides};
use crate::choice;
use crate::evidence::SizeCount;
use crate::labels::{Labels, OwnedLabel};
use crate::metrics::Scores;
use crate::tasks::evaluation::Run;

choice! {
    /// What makes a fault worse than another.
    #[derive(Default)]
    Rank, "ranking" {
        /// More false or missed pairs.
        #[default]
        Pairs = "pairs",
        /// More BCubed precision or recall lost.
        BCubed = "bcubed",
    }
}

/// What an explanation lists.
#[derive(Clone, Debug)]
pub struct ExplainOptions {
    /// How many merged clusters, and split classes.
    pub top: usize,
    /// Their order.
    pub rank: Rank,
    /// Item ids for each part of a fault.
    pub examples: usize,
    /// A value for each item, in the truth's order, to break the scores down by.
    pub by: Option<Labels>,
    #[doc(hidden)]
    pub more: MoreOptions,
}

impl Default for ExplainOptions {
    fn default() -> Self {
        Self { top: 10, rank: Rank::Pairs, examples: 3, by: None, more: MoreOptions::default() }
    }
}

/// Where a clustering loses its score.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// The scores being explained.
    pub evaluation: Run,
    /// What clusterings that know nothing would score; empty with a sampled truth.
    pub baselines: Vec<Baseline>,
    /// Clusters that mix classes.
    pub merged: Faults,
    /// Classes that are spread over clusters.
    pub split: Faults,
    /// Scores by class size.
    pub by_size: Vec<Slice>,
    /// Scores by [`ExplainOptions::by`].
    pub by_value: Vec<Slice>,
    /// The sizes of the classes and of the clusters, smallest first.
    pub sizes: Sides<Vec<SizeCount>>,
}

/// The scores of a clustering that knows nothing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Baseline {
    /// `singletons`, `one_cluster` or `chance`.
    pub id: &'static str,
    /// Its name in tables.
    pub name: &'static str,
    /// The metrics that do not need the cells.
    pub scores: Scores,
}

/// The scores of some of the items, each judged against the whole clustering.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Slice {
    /// A range of class sizes, or a metadata value.
    pub name: OwnedLabel,
    /// The items in it.
    pub items: u64,
    /// Pairwise and BCubed precision, recall and F.
    pub scores: Scores,
}

/// The two ways in which a clustering can be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// A cluster mixes classes.
    Merge,
    /// A class is spread over clusters.
    Split,
}

impl FaultKind {
    /// The side whose groups have this fault.
    pub(super) fn side(self) -> Side {
        match self {
            Self::Merge => Side::Pred,
            Self::Split => Side::Truth,
        }
    }
}

/// All the faults of one kind.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Faults {
    /// Which kind.
    pub kind: FaultKind,
    /// How many clusters are merged, or classes split.
    pub count: usize,
    /// All false, or missed, pairs.
    pub pairs: u128,
    /// All BCubed precision, or recall, lost.
    pub loss: f64,
    /// The worst, first.
    pub worst: Vec<Fault>,
}

/// A cluster that mixes classes, or a class that is spread over clusters.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fault {
    /// Which of the two it is.
    pub kind: FaultKind,
    /// Its label.
    pub label: OwnedLabel,
    /// Its items.
    pub size: u64,
    /// The classes that it mixes, or its fragments.
    pub pieces: u64,
    /// Its false, or missed, pairs.
    pub pairs: u128,
    /// Their share of all such pairs.
    pub pair_share: f64,
    /// The BCubed precision, or recall, that it costs.
    pub loss: f64,
    /// That cost's share of the whole loss.
    pub loss_share: f64,
    /// The scores if it alone were fixed: a cluster cut into its classes, or a class gathered into a new cluster.
    /// It is empty with a sampled truth.
    pub if_fixed: Scores,
    /// Its largest pieces.
    pub parts: Vec<Part>,
}

/// The items of a fault that have one label on the other side.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Part {
    /// That label: -1 or missing for items that are each a group of their own.
    pub label: OwnedLabel,
    /// How many items.
    pub items: u64,
    /// The ids of the first few.
    pub examples: Vec<OwnedLabel>,
}

/// The serialised keys that differ between merges and splits.
struct Keys {
    faults: &'static str,
    label: &'static str,
    part_label: &'static str,
    pieces: &'static str,
    pairs: &'static str,
    loss: &'static str,
}

impl FaultKind {
    fn keys(self) -> &'static Keys {
        match self {
            Self::Merge => &Keys {
                faults: "merged",
                label: "cluster",
                part_label: "class",
                pieces: "classes",
                pairs: "false_pairs",
                loss: "bcubed_precision_loss",
            },
            Self::Split => &Keys {
                faults: "split",
                label: "class",
                part_label: "cluster",
                pieces: "fragments",
                pairs: "missed_pairs",
                loss: "bcubed_recall_loss",
            },
        }
    }
}

/// A part or a slice, with the key that its label goes under.
struct Keyed<'a, T> {
    key: &'static str,
    entry: &'a T,
}

fn keyed<'a, T>(
    key: &'static str,
    entries: &'a [T],
) -> ListOf<impl ExactSizeIterator<Item = Keyed<'a, T>> + Clone> {
    ListOf(entries.iter().map(move |entry| Keyed { key, entry }))
}

impl Serialize for Keyed<'_, Part> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut map = out.serialize_map(None)?;
        map.serialize_entry(self.key, &self.entry.label)?;
        map.serialize_entry("items", &self.entry.items)?;
        map.serialize_entry("examples", &self.entry.examples)?;
        map.end()
    }
}

impl Serialize for Keyed<'_, Slice> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut map = out.serialize_map(None)?;
        map.serialize_entry(self.key, &self.entry.name)?;
        map.serialize_entry("items", &self.entry.items)?;
        map.serialize_entry("metrics", &self.entry.scores)?;
        map.serialize_entry("intervals", &self.entry.scores.intervals())?;
        map.end()
    }
}

impl Serialize for Fault {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let keys = self.kind.keys();
        let mut map = out.serialize_map(None)?;
        map.serialize_entry(keys.label, &self.label)?;
        map.serialize_entry("size", &self.size)?;
        map.serialize_entry(keys.pieces, &self.pieces)?;
        map.serialize_entry(keys.pairs, &WideCount(self.pairs))?;
        map.serialize_entry("pair_share", &self.pair_share)?;
        map.serialize_entry(keys.loss, &self.loss)?;
        map.serialize_entry("loss_share", &self.loss_share)?;
        map.serialize_entry("if_fixed", &self.if_fixed)?;
        map.serialize_entry("parts", &keyed(keys.part_label, &self.parts))?;
        map.end()
    }
}

struct FaultTotals<'a>([&'a Faults; 2]);

impl Serialize for FaultTotals<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut map = out.serialize_map(None)?;
        for faults in self.0 {
            let keys = faults.kind.keys();
            map.serialize_entry(keys.faults, &faults.count)?;
            map.serialize_entry(keys.pairs, &WideCount(faults.pairs))?;
            map.serialize_entry(keys.loss, &faults.loss)?;
        }
        map.end()
    }
}

impl Serialize for Explanation {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Shape<'a, Baselines, Slices> {
            #[serde(flatten)]
            run: &'a Run,
            merged: &'a [Fault],
            split: &'a [Fault],
            totals: FaultTotals<'a>,
            baselines: Baselines,
            by_size: Slices,
            by: Slices,
        }
        let shape = Shape {
            run: &self.evaluation,
            merged: &self.merged.worst,
            split: &self.split.worst,
            totals: FaultTotals([&self.merged, &self.split]),
            baselines: MapOf(self.baselines.iter().map(|baseline| (baseline.id, &baseline.scores))),
            by_size: keyed("sizes", &self.by_size),
            by: keyed("value", &self.by_value),
        };
        shape.serialize(out)
    }
}
