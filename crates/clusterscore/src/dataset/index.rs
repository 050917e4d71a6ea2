//! Finding rows by id, on all threads.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::base::parallel::{self, prefetch};
use crate::labels::LabelList;

/// Lookups whose cache misses overlap.
const GROUP: usize = 64;
const TASK: usize = 1 << 15;

/// A hash table from each id in a list to the first row that has it.
pub struct IdIndex<'a> {
    ids: &'a LabelList,
    /// The top half of the hash, then the row plus one; 0 is free.
    slots: Vec<AtomicU64>,
    has_repeats: bool,
}

impl<'a> IdIndex<'a> {
    /// The row of an id that is not in the list.
    pub const ABSENT: u32 = u32::MAX;

    /// Indexes `ids`.
    pub fn new(ids: &'a LabelList) -> Self {
        let slots = bytemuck::zeroed_vec(2 * ids.len() + 1);
        let mut index = Self { ids, slots, has_repeats: false };
        let repeats = AtomicBool::new(false);
        parallel::each(parallel::pieces(0..ids.len(), TASK), |rows| {
            for rows in parallel::pieces(rows, GROUP) {
                let hashes = index.hashes(ids, rows.clone());
                let mut any_repeat = false;
                for (row, hash) in rows.zip(hashes) {
                    any_repeat |= index.insert(row, hash);
                }
                if any_repeat {
                    repeats.store(true, Relaxed);
                }
            }
        });
        index.has_repeats = repeats.into_inner();
        index
    }

    /// Whether some id is in the list twice.
    pub fn has_repeats(&self) -> bool {
        self.has_repeats
    }

    /// The first row of each of `wanted`, or [`ABSENT`](Self::ABSENT).
    pub fn rows_of(&self, wanted: &LabelList) -> Vec<u32> {
        let mut found = vec![0; wanted.len()];
        parallel::fill(&mut found, TASK, |start, found| {
            for (start, found) in (start..).step_by(GROUP).zip(found.chunks_mut(GROUP)) {
                let hashes = self.hashes(wanted, start..start + found.len());
                // First find the row with the same hash bits and ask for its id, then compare the ids.
                for (row, &hash) in found.iter_mut().zip(&hashes) {
                    *row = self.find(hash, |_| true);
                    self.ids.prefetch(*row as usize);
                }
                if self.ids.has_long_text() {
                    for &row in found.iter() {
                        self.ids.prefetch_long_text(row as usize);
                    }
                }
                for ((index, row), hash) in (start..).zip(found).zip(hashes) {
                    let matches = |row: u32| self.ids.probe(row as usize).same(&wanted.probe(index));
                    if *row != Self::ABSENT && !matches(*row) {
                        *row = self.find(hash, matches);
                    }
                }
            }
        });
        found
    }

    #[inline]
    fn hashes(&self, ids: &LabelList, rows: std::ops::Range<usize>) -> [u64; GROUP] {
        let mut hashes = [0; GROUP];
        for (hash, row) in hashes.iter_mut().zip(rows) {
            *hash = ids.probe(row).hash();
            prefetch(&self.slots, self.home(*hash));
        }
        hashes
    }

    #[inline]
    fn home(&self, hash: u64) -> usize {
        ((u128::from(hash) * self.slots.len() as u128) >> 64) as usize
    }

    #[inline]
    fn next(&self, index: usize) -> usize {
        if index + 1 == self.slots.len() { 0 } else { index + 1 }
    }

    /// Returns whether the id was there already.
    #[inline]
    fn insert(&self, row: usize, hash: u64) -> bool {
        let entry = hash >> 32 << 32 | (row as u64 + 1);
        let mut index = self.home(hash);
        loop {
            let slot = &self.slots[index];
            let held = match slot.load(Relaxed) {
                0 => slot.compare_exchange(0, entry, Relaxed, Relaxed).unwrap_or_else(|held| held),
                held => held,
            };
            if held == 0 {
                return false;
            }
            if (held ^ hash) >> 32 == 0 && self.ids.probe(held as u32 as usize - 1).same(&self.ids.probe(row))
            {
                slot.fetch_min(entry, Relaxed);
                return true;
            }
            index = self.next(index);
        }
    }

    #[inline]
    fn find(&self, hash: u64, matches: impl Fn(u32) -> bool) -> u32 {
        let mut index = self.home(hash);
        loop {
            let held = self.slots[index].load(Relaxed);
            let row = (held as u32).wrapping_sub(1);
            if held == 0 || ((held ^ hash) >> 32 == 0 && matches(row)) {
                return row;
            }
            index = self.next(index);
        }
    }
}
