//! The strongest spanning forest, by Kruskal's method on a slice of the edges at a time.
//!
//! Each pass keeps only the strongest of the edges that still join two components. Most edges have ceased to by
//! the time their turn comes, so they are never copied or sorted.

use super::UNSCORED;
use super::edges::{Edge, Edges, Scoring, fold};
use crate::base::union_find::UnionFind;
use crate::{Result, job, parallel};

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
        let weakness = ordered((0.0 - scoring.strength(edge.score)).to_bits() as i64);
        Self { weakness, ends: [edge.source.min(edge.target), edge.source.max(edge.target)] }
    }

    fn edge(self, scoring: Scoring) -> Edge {
        let score = scoring.strength(-f64::from_bits(ordered(self.weakness) as u64)) + 0.0;
        Edge { source: self.ends[0], target: self.ends[1], score }
    }
}

/// The rank of about the `wanted`th strongest edge between components; `None` if there are not that many.
fn last_wanted(edges: &dyn Edges, component: &[u32], scoring: Scoring, wanted: usize) -> Option<Rank> {
    let (entries, mut buffer, mut ranks) = (edges.entries(), Vec::new(), Vec::new());
    if entries <= wanted {
        return None;
    }
    for draw in 0..SAMPLE as u64 {
        let at = ((u128::from(draw.wrapping_mul(0x9e37_79b9_7f4a_7c15)) * entries as u128) >> 64) as usize;
        // The pass itself reports the first bad edge.
        let drawn = edges.read(at..at + 1, component.len(), &mut buffer).unwrap_or_default();
        let crossing =
            drawn.iter().filter(|edge| component[edge.source as usize] != component[edge.target as usize]);
        ranks.extend(crossing.map(|edge| Rank::of(edge, scoring)));
    }
    ranks.sort_unstable();
    ranks.get(wanted * SAMPLE / entries).copied()
}

/// The forest, strongest first, and each item's component under the edges that stay within a class.
pub(super) fn spanning_forest(
    edges: &dyn Edges,
    classes: &[u32],
    scoring: Scoring,
) -> Result<(Vec<Edge>, Vec<u32>)> {
    let items = classes.len();
    let (mut sets, mut forest) = (UnionFind::new(items), Vec::new());
    let wanted = (edges.entries() / THINNING).max(2 * items);
    loop {
        job::begin("Finding the merges", edges.entries() as u64);
        let component = sets.numbered();
        let last = last_wanted(edges, &component, scoring, wanted);
        let weakest = last.map_or(f64::NEG_INFINITY, |last| scoring.strength(last.edge(scoring).score));
        let parts = fold(edges, items, Vec::new, |kept, block| {
            let strong = block.iter().filter(|edge| scoring.strength(edge.score) >= weakest);
            let crossing =
                strong.filter(|edge| component[edge.source as usize] != component[edge.target as usize]);
            kept.extend(
                crossing
                    .map(|edge| Rank::of(edge, scoring))
                    .filter(|&rank| last.is_none_or(|last| rank <= last)),
            );
        })?;
        let mut kept = parts.concat();
        drop(parts);
        parallel::sort(&mut kept);
        let joining = kept.into_iter().filter(|rank| sets.join(rank.ends[0], rank.ends[1]));
        forest.extend(joining.map(|rank| rank.edge(scoring)));
        if last.is_none() || forest.len() + 1 == items {
            return Ok((forest, true_components(edges, classes)?));
        }
    }
}

fn true_components(edges: &dyn Edges, classes: &[u32]) -> Result<Vec<u32>> {
    let items = classes.len();
    job::begin("Finding the ceiling", edges.entries() as u64);
    let join_true = |sets: &mut UnionFind, block: &[Edge]| {
        for edge in block {
            let class = classes[edge.source as usize];
            if class == classes[edge.target as usize] && class != UNSCORED {
                sets.join(edge.source, edge.target);
            }
        }
    };
    let mut all = UnionFind::new(items);
    for mut part in fold(edges, items, || UnionFind::new(items), join_true)? {
        for item in 0..items as u32 {
            all.join(item, part.find(item));
        }
    }
    Ok(all.numbered())
}
