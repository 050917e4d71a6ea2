//! The strongest spanning forest, by Borůvka's method: a few parallel passes, and no copy of the edges.

use std::cmp::Ordering;

use super::UNSCORED;
use super::edges::{Edge, Edges, Scoring, fold};
use crate::union_find::UnionFind;
use crate::{Result, job};

/// An edge with its strength for a score, from its lower item to its higher.
fn oriented(edge: &Edge, scoring: Scoring) -> Edge {
    let (source, target) = (edge.source.min(edge.target), edge.source.max(edge.target));
    Edge { source, target, score: scoring.strength(edge.score) + 0.0 }
}

/// Strongest first. Ties go by item, so the forest does not depend on the order of the edges.
fn order(a: &Edge, b: &Edge) -> Ordering {
    b.score.total_cmp(&a.score).then((a.source, a.target).cmp(&(b.source, b.target)))
}

const NO_EDGE: Edge = Edge { source: u32::MAX, target: u32::MAX, score: f64::NEG_INFINITY };

/// The forest, strongest first, and each item's component under the edges that stay within a class.
pub(super) fn spanning_forest(
    edges: &dyn Edges,
    classes: &[u32],
    scoring: Scoring,
) -> Result<(Vec<Edge>, Vec<u32>)> {
    let items = classes.len();
    let (mut sets, mut forest) = (UnionFind::new(items), Vec::new());
    let mut remaining: Option<Vec<Edge>> = None;
    let mut crossing = edges.entries();
    while crossing > 0 {
        let source: &dyn Edges = remaining.as_ref().map_or(edges, |remaining| remaining);
        job::begin("Finding the merges", source.entries() as u64);
        let (component, components) = sets.numbered();
        // Once few edges still cross components, later passes read only those.
        let keep = crossing <= source.entries() / 4;
        let new_state = || (vec![NO_EDGE; components], 0, Vec::new());
        let states = fold(source, items, new_state, |(strongest, crossing, kept), block| {
            for edge in block {
                let ends = [component[edge.source as usize], component[edge.target as usize]];
                if ends[0] == ends[1] {
                    continue;
                }
                *crossing += 1;
                if keep {
                    kept.push(*edge);
                }
                for end in ends {
                    let held = &mut strongest[end as usize];
                    if scoring.strength(edge.score) >= held.score {
                        *held = std::cmp::min_by(*held, oriented(edge, scoring), order);
                    }
                }
            }
        })?;
        for end in 0..components {
            let edge =
                states.iter().map(|state| state.0[end]).min_by(order).filter(|edge| edge.source != u32::MAX);
            forest.extend(edge.filter(|edge| sets.join(edge.source, edge.target).is_some()));
        }
        crossing = if forest.len() + 1 == items { 0 } else { states.iter().map(|state| state.1).sum() };
        if keep {
            remaining = Some(states.into_iter().flat_map(|state| state.2).collect());
        }
    }
    forest.sort_unstable_by(order);
    forest.iter_mut().for_each(|edge| edge.score = scoring.strength(edge.score) + 0.0);
    Ok((forest, true_components(edges, classes)?))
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
    Ok(all.numbered().0)
}
