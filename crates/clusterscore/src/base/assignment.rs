//! Maximum-weight matching in a sparse bipartite graph, by shortest augmenting paths.
//!
//! Each row has a profit and each column a price. On every edge, profit + price is at least the weight, and the
//! difference is the edge's slack. Matched edges have no slack. A new row takes the path with the least slack that
//! ends at a free column or leaves some row unmatched. Weights are integers, so ties are exact and the total does
//! not depend on the order of the rows.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use super::buckets::Buckets;
use super::job;

/// An edge from a row. Its weight is at most 2^60.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Edge {
    pub column: u32,
    pub weight: u64,
}

const NONE: u32 = u32::MAX;
const UNREACHED: u64 = u64::MAX;

#[derive(Clone, Copy)]
struct Column {
    price: u64,
    /// From the row being placed.
    distance: u64,
    /// The row that it is matched to.
    owner: u32,
    /// The row from which it was reached.
    via: u32,
}

/// The best way found so far to end an augmenting path.
#[derive(Clone, Copy)]
struct PathEnd {
    length: u64,
    row: u32,
    /// The free column that `row` takes, or `NONE` if it goes unmatched.
    column: u32,
}

struct Solver<'a> {
    edges: &'a Buckets<Edge>,
    profits: Vec<u64>,
    /// The column of each row.
    taken: Vec<u32>,
    columns: Vec<Column>,
    reached: Vec<u32>,
    /// Columns at the current distance. Most steps have no slack, and these skip the heap.
    level: VecDeque<u32>,
    /// The other reached columns, each after its distance.
    farther: BinaryHeap<Reverse<(u64, u32)>>,
}

/// For each row, its edge in a matching of the greatest total weight.
pub(crate) fn best_matching(edges: &Buckets<Edge>, columns: usize) -> Vec<Option<Edge>> {
    let heaviest = |row: &[Edge]| row.iter().map(|edge| edge.weight).max().unwrap_or(0);
    let mut solver = Solver {
        edges,
        profits: edges.iter().map(heaviest).collect(),
        taken: vec![NONE; edges.len()],
        columns: vec![Column { price: 0, distance: UNREACHED, owner: NONE, via: NONE }; columns],
        reached: Vec::new(),
        level: VecDeque::new(),
        farther: BinaryHeap::new(),
    };
    // Rows with most to gain go first, so that few are displaced later.
    let mut rows: Vec<u32> =
        (0..edges.len() as u32).filter(|&row| solver.profits[row as usize] > 0).collect();
    rows.sort_by_key(|&row| Reverse(solver.profits[row as usize]));
    for row in rows {
        let end = solver.shortest_path(row);
        solver.update_prices(row, end.length);
        solver.augment(row, end);
    }
    let matched = |(row, &column): (&[Edge], &u32)| row.iter().find(|edge| edge.column == column).copied();
    edges.iter().zip(&solver.taken).map(matched).collect()
}

impl Solver<'_> {
    /// Dijkstra's search from the row `start`.
    fn shortest_path(&mut self, start: u32) -> PathEnd {
        let mut end = PathEnd { length: UNREACHED, row: NONE, column: NONE };
        let mut row = start;
        let mut distance = 0;
        loop {
            self.scan(row, distance, &mut end);
            if end.length == distance {
                break;
            }
            match self.next_column() {
                Some(column) if column.distance < end.length => {
                    row = column.owner;
                    distance = column.distance;
                }
                _ => break,
            }
        }
        if self.reached.len() > 1 << 10 {
            job::checkpoint();
        }
        self.level.clear();
        self.farther.clear();
        end
    }

    /// Takes the slack out of the path that was found.
    fn update_prices(&mut self, start: u32, length: u64) {
        self.profits[start as usize] -= length;
        for reached in self.reached.drain(..) {
            let column = &mut self.columns[reached as usize];
            let raise = length.saturating_sub(column.distance);
            column.distance = UNREACHED;
            column.price += raise;
            self.profits[column.owner as usize] -= raise;
        }
    }

    /// Walks the path backwards. Each row takes the column that the row after it gave up.
    fn augment(&mut self, start: u32, end: PathEnd) {
        let PathEnd { mut row, mut column, .. } = end;
        loop {
            if column != NONE {
                self.columns[column as usize].owner = row;
            }
            column = std::mem::replace(&mut self.taken[row as usize], column);
            if row == start {
                return;
            }
            row = self.columns[column as usize].via;
        }
    }

    fn scan(&mut self, row: u32, distance: u64, end: &mut PathEnd) {
        let giving_up = distance + self.profits[row as usize];
        if giving_up < end.length {
            *end = PathEnd { length: giving_up, row, column: NONE };
        }
        for edge in &self.edges[row as usize] {
            // Prices are not negative, so most light edges are ruled out without reading the column.
            if giving_up.saturating_sub(edge.weight) >= end.length {
                continue;
            }
            let column = &mut self.columns[edge.column as usize];
            let through = giving_up + column.price - edge.weight;
            if through >= end.length.min(column.distance) {
                continue;
            }
            if column.owner == NONE {
                *end = PathEnd { length: through, row, column: edge.column };
                if through == distance {
                    return;
                }
                continue;
            }
            if column.distance == UNREACHED {
                self.reached.push(edge.column);
            }
            column.distance = through;
            column.via = row;
            if through == distance {
                self.level.push_back(edge.column);
            } else {
                self.farther.push(Reverse((through, edge.column)));
            }
        }
    }

    fn next_column(&mut self) -> Option<Column> {
        if let Some(column) = self.level.pop_front() {
            return Some(self.columns[column as usize]);
        }
        while let Some(Reverse((distance, column))) = self.farther.pop() {
            // A column that was reached again by a shorter path has left a stale entry behind.
            let column = self.columns[column as usize];
            if column.distance == distance {
                return Some(column);
            }
        }
        None
    }
}
