//! The strongest spanning forest, by Kruskal's method on a slice of the edges at a time.
//!
//! Each pass keeps only the strongest of the edges that still join two components. Most edges have ceased to by
//! the time their turn comes, so they are never copied or sorted.

use super::graph::fold;
use crate::base::error::Result;
use crate::base::union_find::UnionFind;
use crate::base::{job, parallel};
use crate::dataset::UNSCORED;
use crate::geometry::{Edge, Edges, Scoring};

/// A pass keeps about one in this many edges.
const THINNING: usize = 24;
/// Entries that are looked at to find where a pass should stop.
const SAMPLE: usize = 1 << 14;

/// An edge in a form that sorts strongest first. Ties go by item, so the forest does not depend on the order of
/// the edges.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    weakness: i64,
    ends: [u32; 2],
}

/// Makes the bits of floats order as the floats do. It is its own inverse.
fn ordered(bits: i64) -> i64 {
    bits ^ (bits >> 63 & i64::MAX)
}

impl Rank {
    #[inline(always)]
    fn of(edge: &Edge, scoring: Scoring) -> Self {
        // Subtracting from 0 gives 0 and -0 the same rank.
        let weakness = ordered((0.0 - scoring.strength(edge.score)).to_bits() as i64);
        Self { weakness, ends: [edge.source.min(edge.target), edge.source.max(edge.target)] }
    }

    fn edge(self, scoring: Scoring) -> Edge {
        let score = scoring.strength(-f64::from_bits(ordered(self.weakness) as u64)) + 0.0;
        let [source, target] = self.ends;
        Edge { source, target, score }
    }
}

/// Whether an edge joins two different components.
#[inline(always)]
fn crosses(edge: &Edge, component_of: &[u32]) -> bool {
    component_of[edge.source as usize] != component_of[edge.target as usize]
}

/// The rank of about the `wanted`th strongest edge between components; `None` if there are not that many.
fn last_wanted(edges: &dyn Edges, component_of: &[u32], scoring: Scoring, wanted: usize) -> Option<Rank> {
    /// Multiples of this spread evenly over 64 bits.
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let entries = edges.entries();
    if entries <= wanted {
        return None;
    }
    let mut buffer = Vec::new();
    let mut ranks = Vec::new();
    for draw in 0..SAMPLE as u64 {
        let at = ((u128::from(draw.wrapping_mul(GOLDEN_RATIO)) * entries as u128) >> 64) as usize;
        // The pass itself reports the first bad edge.
        let drawn = edges.read(at..at + 1, component_of.len(), &mut buffer).unwrap_or_default();
        ranks.extend(
            drawn.iter().filter(|edge| crosses(edge, component_of)).map(|edge| Rank::of(edge, scoring)),
        );
    }
    ranks.sort_unstable();
    ranks.get(wanted * SAMPLE / entries).copied()
}

/// The edges between components up to the rank `last`, strongest first.
fn strongest_crossing(
    edges: &dyn Edges,
    component_of: &[u32],
    scoring: Scoring,
    last: Option<Rank>,
) -> Result<Vec<Rank>> {
    // Testing the score first spares most edges the lookup of their components.
    let weakest = last.map_or(f64::NEG_INFINITY, |last| scoring.strength(last.edge(scoring).score));
    let parts = fold(edges, component_of.len(), Vec::new, |kept, block| {
        let strong = block.iter().filter(|edge| scoring.strength(edge.score) >= weakest);
        let ranks = strong.filter(|edge| crosses(edge, component_of)).map(|edge| Rank::of(edge, scoring));
        kept.extend(ranks.filter(|&rank| last.is_none_or(|last| rank <= last)));
    })?;
    let mut kept = parts.concat();
    drop(parts);
    parallel::sort(&mut kept);
    Ok(kept)
}

/// The edges of the forest, strongest first.
pub(super) fn spanning_forest(edges: &dyn Edges, items: usize, scoring: Scoring) -> Result<Vec<Edge>> {
    let mut components = UnionFind::new(items);
    let mut forest = Vec::new();
    let wanted = (edges.entries() / THINNING).max(2 * items);
    loop {
        job::begin("Finding the merges", edges.entries() as u64);
        let component_of = components.numbered();
        let last = last_wanted(edges, &component_of, scoring, wanted);
        for rank in strongest_crossing(edges, &component_of, scoring, last)? {
            let [source, target] = rank.ends;
            if components.join(source, target) {
                forest.push(rank.edge(scoring));
            }
        }
        if last.is_none() || forest.len() + 1 == items {
            return Ok(forest);
        }
    }
}

/// Each item's component under the edges that stay within a class.
pub(super) fn components_within_classes(edges: &dyn Edges, class_of: &[u32]) -> Result<Vec<u32>> {
    let items = class_of.len();
    job::begin("Finding the ceiling", edges.entries() as u64);
    let join_within_classes = |components: &mut UnionFind, block: &[Edge]| {
        for edge in block {
            let class = class_of[edge.source as usize];
            if class == class_of[edge.target as usize] && class != UNSCORED {
                components.join(edge.source, edge.target);
            }
        }
    };
    let mut all = UnionFind::new(items);
    for mut part in fold(edges, items, || UnionFind::new(items), join_within_classes)? {
        for item in 0..items as u32 {
            all.join(item, part.find(item));
        }
    }
    Ok(all.numbered())
}
