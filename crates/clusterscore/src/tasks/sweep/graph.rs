//! The graph that a sweep reads.

use crate::base::error::Result;
use crate::base::{job, parallel};
use crate::geometry::{Distance, Edge, Edges, Points, Scoring};
use crate::labels::LabelList;

/// Edges read at a time.
const BLOCK: usize = 1 << 13;

/// Edges between the rows of a truth.
pub struct Graph<'a> {
    /// What messages call it.
    pub name: String,
    /// The edges.
    pub edges: Box<dyn Edges + Send + 'a>,
    /// What their scores are, if the input tells.
    pub scoring: Option<Scoring>,
    /// The ids of the items that the edges name and the truth lacks. They are numbered after the truth's rows.
    pub added_ids: LabelList,
}

/// Where a sweep's edges come from.
pub enum GraphSource<'a> {
    /// They are given.
    Edges(Graph<'a>),
    /// They join each point to its nearest neighbours.
    Neighbours {
        /// One point for each item.
        points: Points<'a>,
        /// How far apart two points are.
        distance: Distance,
        /// The neighbours of each point.
        k: usize,
    },
}

/// Visits every edge, with one state for each thread. An error is that of the first bad edge.
pub(super) fn fold<S: Send>(
    edges: &dyn Edges,
    items: usize,
    new_state: impl Fn() -> S + Sync,
    visit: impl Fn(&mut S, &[Edge]) + Sync,
) -> Result<Vec<S>> {
    let shares = parallel::shares(edges.entries(), items.max(1 << 15));
    let states = parallel::map(shares, |share| {
        let mut state = new_state();
        let mut buffer = Vec::new();
        for block in parallel::pieces(share, BLOCK) {
            job::advance(block.len() as u64);
            visit(&mut state, edges.read(block, items, &mut buffer)?);
        }
        Ok(state)
    });
    states.into_iter().collect()
}

/// One edge, in a form that sorts next to the other edges between its two items.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Listing {
    /// The lower item, the higher item, and in the last bit whether the edge leads upwards.
    key: u64,
    strength_bits: u64,
}

impl Listing {
    fn new(edge: &Edge, scoring: Scoring) -> Self {
        let lower = u64::from(edge.source.min(edge.target));
        let higher = u64::from(edge.source.max(edge.target));
        let key = lower << 33 | higher << 1 | u64::from(edge.source < edge.target);
        Self { key, strength_bits: scoring.strength(edge.score).to_bits() }
    }

    /// The lower item in the high half, and the higher item in the low half.
    fn pair(&self) -> u64 {
        self.key >> 1
    }

    fn leads_upwards(&self) -> bool {
        self.key & 1 == 1
    }
}

/// The pairs that are listed in both directions, at the weaker of their two scores.
pub(super) fn mutual(edges: &dyn Edges, items: usize, scoring: Scoring) -> Result<Vec<Edge>> {
    let collect = |all: &mut Vec<Listing>, block: &[Edge]| {
        all.extend(block.iter().map(|edge| Listing::new(edge, scoring)))
    };
    let mut parts = fold(edges, items, Vec::new, collect)?.into_iter();
    let mut all = parts.next().unwrap_or_default();
    for part in parts {
        all.extend(part);
    }
    parallel::sort(&mut all);

    let mutual_edge = |listings: &[Listing]| {
        let strongest = |upwards: bool| {
            let one_way = listings.iter().filter(|listing| listing.leads_upwards() == upwards);
            one_way.map(|listing| f64::from_bits(listing.strength_bits)).reduce(f64::max)
        };
        let score = scoring.strength(strongest(false)?.min(strongest(true)?));
        let pair = listings[0].pair();
        Some(Edge { source: (pair >> 32) as u32, target: pair as u32, score })
    };
    Ok(all.chunk_by(|a, b| a.pair() == b.pair()).filter_map(mutual_edge).collect())
}
