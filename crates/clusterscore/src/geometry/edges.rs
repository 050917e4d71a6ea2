//! Graphs of scored pairs, which a sweep reads.

use std::ops::Range;

use super::error::GeometryError;
use crate::base::error::Result;
use crate::choice;

choice! {
    /// What an edge's score measures.
    Scoring, "kind of score" {
        /// Edges at or above the threshold pass.
        Similarity = "similarity",
        /// Edges at or below the threshold pass.
        Distance = "distance",
    }
}

impl Scoring {
    /// Larger for a stronger edge. It is its own inverse.
    #[inline(always)]
    pub fn strength(self, score: f64) -> f64 {
        if self == Self::Similarity { score } else { -score }
    }
}

/// A scored pair of items. Its direction matters only to mutual neighbours.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Edge {
    /// The row of one item.
    pub source: u32,
    /// The row of the other.
    pub target: u32,
    /// Their similarity or distance.
    pub score: f64,
}

impl Edge {
    /// An edge between two of `items` items, or the cause of its refusal.
    pub fn checked(source: f64, target: f64, score: f64, items: usize) -> Result<Self> {
        for id in [source, target] {
            let is_item = id >= 0.0 && id < items as f64 && id.fract() == 0.0;
            if !is_item {
                return Err(GeometryError::ItemOutOfRange { item: id, items }.into());
            }
        }
        if score.is_nan() {
            return Err(GeometryError::MissingScore.into());
        }
        Ok(Self { source: source as u32, target: target as u32, score })
    }
}

/// A nearest-neighbour graph.
#[derive(Clone, Debug)]
pub struct Neighbours {
    /// Each point's edges in turn, nearest first.
    pub edges: Vec<Edge>,
    /// Similarity under cosine, and otherwise distance.
    pub scoring: Scoring,
}

/// A list of edges that can be read many times, a range at a time, without being copied whole.
pub trait Edges: Sync {
    /// The number of entries, padding included.
    fn entries(&self) -> usize;

    /// The edges in `range`, using `buffer` if they must be decoded. Each joins two of `items` items and has
    /// a score that is not NaN; otherwise the error names its row.
    fn read<'a>(&'a self, range: Range<usize>, items: usize, buffer: &'a mut Vec<Edge>)
    -> Result<&'a [Edge]>;
}

impl Edges for Vec<Edge> {
    fn entries(&self) -> usize {
        self.len()
    }

    fn read<'a>(&'a self, range: Range<usize>, items: usize, _: &'a mut Vec<Edge>) -> Result<&'a [Edge]> {
        for (row, edge) in range.clone().zip(&self[range.clone()]) {
            // This quick test finds the edges that `Edge::checked` refuses, and that gives the cause.
            if edge.source.max(edge.target) as usize >= items || edge.score.is_nan() {
                Edge::checked(edge.source.into(), edge.target.into(), edge.score, items)
                    .map_err(|error| error.at(format!("edge {row}")))?;
            }
        }
        Ok(&self[range])
    }
}
