//! Maximum-weight matching in a sparse bipartite graph, by shortest augmenting paths.
//!
//! Each row has a profit and each column a price, with profit + price >= weight on every edge, and equal on
//! matched ones. A new row takes the cheapest path, in that slack, that ends at a free column or leaves some
//! row unmatched. Weights are integers, so ties are exact and the total does not depend on the order.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use crate::base::buckets::Buckets;
use crate::job;

/// An edge from a row. Its weight is at most 2^60.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Edge {
    pub column: u32,
    pub weight: u64,
}

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Column {
    price: u64,
    /// From the row being placed; `u64::MAX` if not reached.
    distance: u64,
    owner: u32,
    /// The row from which it was reached.
    via: u32,
}

struct Solver<'a> {
    edges: &'a Buckets<Edge>,
    profits: Vec<u64>,
    taken: Vec<u32>,
    columns: Vec<Column>,
    reached: Vec<u32>,
    /// Columns at the current distance. Most steps have no slack, and these skip the heap.
    level: VecDeque<u32>,
    farther: BinaryHeap<Reverse<(u64, u32)>>,
}

/// For each row, its edge in a matching of the greatest total weight.
pub(crate) fn best_matching(edges: &Buckets<Edge>, columns: usize) -> Vec<Option<Edge>> {
    let mut solver = Solver {
        edges,
        profits: edges.iter().map(|row| row.iter().map(|edge| edge.weight).max().unwrap_or(0)).collect(),
        taken: vec![NONE; edges.len()],
        columns: vec![Column { price: 0, distance: u64::MAX, owner: NONE, via: NONE }; columns],
        reached: Vec::new(),
        level: VecDeque::new(),
        farther: BinaryHeap::new(),
    };
    // Rows with most to gain go first, so that few are displaced later.
    let mut rows: Vec<u32> =
        (0..edges.len() as u32).filter(|&row| solver.profits[row as usize] > 0).collect();
    rows.sort_by_key(|&row| Reverse(solver.profits[row as usize]));
    for row in rows {
        solver.place(row);
    }
    let matched = |(row, &column): (&[Edge], &u32)| row.iter().find(|edge| edge.column == column).copied();
    edges.iter().zip(&solver.taken).map(matched).collect()
}

impl Solver<'_> {
    fn place(&mut self, start: u32) {
        // The best way found to end the path: (its length, the last row, the free column it takes or NONE).
        let mut end = (u64::MAX, NONE, NONE);
        let (mut row, mut distance) = (start, 0);
        loop {
            self.scan(row, distance, &mut end);
            if end.0 == distance {
                break;
            }
            let Some(column) = self.next_column().filter(|column| column.distance < end.0) else { break };
            (row, distance) = (column.owner, column.distance);
        }
        let (length, mut row, mut column) = end;
        if self.reached.len() > 1 << 10 {
            job::checkpoint();
        }
        self.profits[start as usize] -= length;
        for reached in self.reached.drain(..) {
            let reached = &mut self.columns[reached as usize];
            let raise = length.saturating_sub(std::mem::replace(&mut reached.distance, u64::MAX));
            reached.price += raise;
            self.profits[reached.owner as usize] -= raise;
        }
        self.level.clear();
        self.farther.clear();
        loop {
            if column != NONE {
                self.columns[column as usize].owner = row;
            }
            column = std::mem::replace(&mut self.taken[row as usize], column);
            if row == start {
                break;
            }
            row = self.columns[column as usize].via;
        }
    }

    fn scan(&mut self, row: u32, distance: u64, end: &mut (u64, u32, u32)) {
        let giving_up = distance + self.profits[row as usize];
        if giving_up < end.0 {
            *end = (giving_up, row, NONE);
        }
        for edge in &self.edges[row as usize] {
            // Prices are not negative, so most light edges are ruled out without reading the column.
            if giving_up.saturating_sub(edge.weight) >= end.0 {
                continue;
            }
            let column = &mut self.columns[edge.column as usize];
            let through = giving_up + column.price - edge.weight;
            if through >= end.0.min(column.distance) {
                continue;
            }
            if column.owner == NONE {
                *end = (through, row, edge.column);
                if through == distance {
                    return;
                }
                continue;
            }
            if column.distance == u64::MAX {
                self.reached.push(edge.column);
            }
            (column.distance, column.via) = (through, row);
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
        std::iter::from_fn(|| self.farther.pop())
            .map(|Reverse((distance, column))| (distance, self.columns[column as usize]))
            .find_map(|(distance, column)| (distance == column.distance).then_some(column))
    }
}
