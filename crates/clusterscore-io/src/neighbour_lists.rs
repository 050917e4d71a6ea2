//! A graph as each item's neighbours and their scores, read in place.

use std::ops::Range;

use clusterscore::sweep::{Edge, Edges, Scoring};
use clusterscore::words::counted;
use clusterscore::{Column, Result, ensure};

use crate::npy::Numbers;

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
        ensure!(
            scores.as_ref().is_none_or(|scores| scores.len() == ids.len()),
            "{name}: the neighbours and their scores have different shapes."
        );
        ensure!(
            rows == items,
            "{name} lists neighbours for {}, and the truth has {}. Check that both describe the same items.",
            counted(rows, "item"),
            counted(items, "item")
        );
        ensure!(
            rows <= 1 << 24 || !matches!(ids, Numbers::F32(_)),
            "{name} stores ids as float32, which cannot tell more than 2^24 items apart. Store them as integers."
        );
        Ok(Self { name, ids, scores, rows, k })
    }

    /// The ids and the scores of some of a row's places.
    fn decode(&self, row: usize, places: Range<usize>, out: &mut Vec<[f64; 2]>) {
        let (scores, start, gap) = self
            .scores
            .as_ref()
            .map_or((&self.ids, 2 * row * self.k, self.k), |scores| (scores, row * self.k, 0));
        out.resize(places.len(), [0.0; 2]);
        self.ids.each(start + places.start..start + places.end, |index, id| out[index][0] = id);
        scores
            .each(start + gap + places.start..start + gap + places.end, |index, score| out[index][1] = score);
    }

    pub(crate) fn description(&self) -> String {
        format!("{}: {} for each item", self.name, counted(self.k, "neighbour"))
    }

    /// What the scores are, if their order tells: neighbours are listed best first.
    pub fn scoring(&self) -> Option<Scoring> {
        let (mut rising, mut falling, mut entries) = (false, false, Vec::new());
        for row in (0..self.rows).step_by(self.rows.div_ceil(2000).max(1)) {
            self.decode(row, 0..self.k, &mut entries);
            entries.retain(|&[id, _]| id != -1.0 && id != row as f64);
            for pair in entries.windows(2) {
                // A step within rounding error of the search that sorted them tells nothing.
                let (step, noise) = (pair[1][1] - pair[0][1], 1e-6 * pair[0][1].abs());
                (rising, falling) = (rising || step > noise, falling || step < -noise);
            }
        }
        (rising != falling).then_some(if rising { Scoring::Distance } else { Scoring::Similarity })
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
        let mut entries = Vec::new();
        for row in range.start / self.k..range.end.div_ceil(self.k) {
            let first = row * self.k;
            self.decode(row, range.start.saturating_sub(first)..self.k.min(range.end - first), &mut entries);
            let is_sound = |&[id, score]: &[f64; 2]| {
                (f64::from(id as u32) == id) & (id < items as f64) & !score.is_nan()
            };
            if entries.iter().fold(true, |all, entry| all & is_sound(entry)) {
                buffer.extend(entries.iter().map(|&[id, score]| Edge {
                    source: row as u32,
                    target: id as u32,
                    score,
                }));
                continue;
            }
            for &[id, score] in entries.iter().filter(|entry| entry[0] != -1.0) {
                buffer.push(
                    Edge::checked(row as f64, id, score, items)
                        .map_err(|error| error.at(format!("{}, row {row}", self.name)))?,
                );
            }
        }
        Ok(buffer)
    }
}
