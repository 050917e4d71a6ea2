//! Graphs in arrays, read in place: each item's neighbours, or a list of edges.

use std::ops::Range;

use clusterscore::building::Graph;
use clusterscore::building::words::counted;
use clusterscore::sweep::{Edge, Edges, Scoring};
use clusterscore::{Column, Result};
use fearless_simd::{Level, dispatch};

use crate::formats::npy::values::Numbers;
use crate::readers::edges::error::EdgesError;

/// Added to a whole number below 2^32, this leaves that number in the low bits. Unlike a cast, it vectorizes.
const SHIFT: f64 = (1u64 << 52) as f64;

#[inline(always)]
fn is_row(id: f64, items: usize) -> bool {
    (id >= 0.0) & (id < items as f64) & (id + SHIFT - SHIFT == id)
}

#[inline(always)]
fn to_row(id: f64) -> u32 {
    (id + SHIFT).to_bits() as u32
}

/// `k` neighbours for each item, where -1 pads a short list.
pub struct NeighbourLists<'a> {
    name: String,
    ids: Numbers<'a>,
    /// `None` where each row of `ids` holds its `k` ids and then their scores.
    scores: Option<Numbers<'a>>,
    rows: usize,
    k: usize,
}

impl<'a> NeighbourLists<'a> {
    /// Lists for `items` items: two N x k arrays, or one N x 2 x k array of ids and then scores.
    pub fn new(
        name: String,
        ids: Numbers<'a>,
        scores: Option<Numbers<'a>>,
        k: usize,
        items: usize,
    ) -> Result<Self> {
        let rows = ids.len() / k.max(1) / if scores.is_some() { 1 } else { 2 };
        if scores.as_ref().is_some_and(|scores| scores.len() != ids.len()) {
            return Err(EdgesError::ShapesDiffer { name }.into());
        }
        if rows != items {
            return Err(EdgesError::OtherItems { name, rows, items }.into());
        }
        if rows > 1 << 24 && matches!(ids, Numbers::F32(_)) {
            return Err(EdgesError::Float32Ids { name }.into());
        }
        Ok(Self { name, ids, scores, rows, k })
    }

    /// The ids and the scores of some of a row's places.
    #[inline(always)]
    fn decode(&self, row: usize, places: Range<usize>, ids: &mut Vec<f64>, scores: &mut Vec<f64>) {
        let (all_scores, start, gap) = self
            .scores
            .as_ref()
            .map_or((&self.ids, 2 * row * self.k, self.k), |scores| (scores, row * self.k, 0));
        self.ids.read(start + places.start..start + places.end, ids);
        all_scores.read(start + gap + places.start..start + gap + places.end, scores);
    }

    #[inline(always)]
    fn push_edges(&self, range: Range<usize>, items: usize, edges: &mut Vec<Edge>) -> Result<()> {
        let mut ids = Vec::new();
        let mut scores = Vec::new();
        for row in range.start / self.k..range.end.div_ceil(self.k) {
            let first = row * self.k;
            self.decode(
                row,
                range.start.saturating_sub(first)..self.k.min(range.end - first),
                &mut ids,
                &mut scores,
            );
            let entries = || ids.iter().copied().zip(scores.iter().copied());
            if entries().fold(true, |all, (id, score)| all & is_row(id, items) & !score.is_nan()) {
                edges.extend(entries().map(|(id, score)| Edge {
                    source: row as u32,
                    target: to_row(id),
                    score,
                }));
                continue;
            }
            for (id, score) in entries().filter(|entry| entry.0 != -1.0) {
                let edge = Edge::checked(row as f64, id, score, items);
                edges.push(edge.map_err(|error| error.at(format!("{}, row {row}", self.name)))?);
            }
        }
        Ok(())
    }

    /// The graph of these lists.
    pub fn into_graph(self) -> Graph<'a> {
        let name = format!("{}: {} for each item", self.name, counted(self.k, "neighbour"));
        Graph { name, scoring: self.scoring(), edges: Box::new(self), added_ids: Default::default() }
    }

    /// What the scores are, if their order tells: neighbours are listed best first.
    fn scoring(&self) -> Option<Scoring> {
        let mut rising = false;
        let mut falling = false;
        let mut ids = Vec::new();
        let mut scores = Vec::new();
        for row in (0..self.rows).step_by(self.rows.div_ceil(2000).max(1)) {
            self.decode(row, 0..self.k, &mut ids, &mut scores);
            let mut others = ids.iter().map(|&id| id != -1.0 && id != row as f64);
            scores.retain(|_| others.next() == Some(true));
            for pair in scores.windows(2) {
                // A step within rounding error of the search that sorted them tells nothing.
                let step = pair[1] - pair[0];
                let noise = 1e-6 * pair[0].abs();
                rising |= step > noise;
                falling |= step < -noise;
            }
        }
        match (rising, falling) {
            (true, false) => Some(Scoring::Distance),
            (false, true) => Some(Scoring::Similarity),
            _ => None,
        }
    }
}

impl Edges for NeighbourLists<'_> {
    fn entries(&self) -> usize {
        self.rows * self.k
    }

    fn read<'b>(
        &'b self,
        range: Range<usize>,
        items: usize,
        buffer: &'b mut Vec<Edge>,
    ) -> Result<&'b [Edge]> {
        buffer.clear();
        dispatch!(Level::new(), _simd => self.push_edges(range, items, buffer))?;
        Ok(buffer)
    }
}

/// The graph of three arrays of one length: rows of the truth, rows again, and scores.
pub fn graph_of_arrays(arrays: [Numbers<'_>; 3]) -> Graph<'_> {
    Graph {
        edges: Box::new(EdgeArrays(arrays)),
        scoring: None,
        name: "the graph".into(),
        added_ids: Default::default(),
    }
}

/// Sources, targets and scores.
struct EdgeArrays<'a>([Numbers<'a>; 3]);

impl EdgeArrays<'_> {
    #[inline(always)]
    fn push_edges(&self, range: Range<usize>, items: usize, edges: &mut Vec<Edge>) -> Result<()> {
        let mut columns: [Vec<f64>; 3] = Default::default();
        for range in clusterscore::building::parallel::pieces(range, 512) {
            for (array, column) in self.0.iter().zip(&mut columns) {
                array.read(range.clone(), column);
            }
            let entries = || {
                columns[0].iter().zip(&columns[1]).zip(&columns[2]).map(|((&a, &b), &score)| (a, b, score))
            };
            if !entries()
                .fold(true, |all, (a, b, score)| all & is_row(a, items) & is_row(b, items) & !score.is_nan())
            {
                for (row, (a, b, score)) in range.zip(entries()) {
                    Edge::checked(a, b, score, items)
                        .map_err(|error| error.at(format!("the edges, row {row}")))?;
                }
            }
            edges.extend(entries().map(|(a, b, score)| Edge { source: to_row(a), target: to_row(b), score }));
        }
        Ok(())
    }
}

impl Edges for EdgeArrays<'_> {
    fn entries(&self) -> usize {
        self.0.iter().map(Column::len).min().unwrap_or(0)
    }

    fn read<'b>(
        &'b self,
        range: Range<usize>,
        items: usize,
        buffer: &'b mut Vec<Edge>,
    ) -> Result<&'b [Edge]> {
        buffer.clear();
        dispatch!(Level::new(), _simd => self.push_edges(range, items, buffer))?;
        Ok(buffer)
    }
}
