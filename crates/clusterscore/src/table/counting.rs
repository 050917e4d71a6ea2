//! Counting batches of labels on all threads.

use std::ops::Range;
use std::sync::Arc;

use super::counter::{BLOCK, Cell, Counter, Upcoming, gather};
use super::tally::{EXAMPLES, check_total};
use super::{Side, Tally};
use crate::labels::{Column, Dictionary, Labels, MISSING};
use crate::{Result, job, parallel};

const LEAST_SHARE: usize = 1 << 16;

/// A [`Tally`] in the making. Each thread keeps its own counts from batch to batch, and they are merged
/// once, at the end.
pub struct Counting {
    shards: Vec<Shard>,
    expected: usize,
    rows: u64,
    items: u64,
}

struct Shard {
    dictionaries: [Dictionary; 2],
    counter: Counter,
    missing_rows: [Vec<u64>; 2],
}

impl Shard {
    fn new(expected: usize) -> Self {
        let dictionaries = [(); 2].map(|()| Dictionary::for_items(expected));
        Self { dictionaries, counter: Counter::default(), missing_rows: Default::default() }
    }

    /// Keeps a few rows of a block that have no label on one side, for the refusal.
    fn note_missing(&mut self, side: usize, block: &[u32], first_row: u64) {
        let examples = &mut self.missing_rows[side];
        if examples.len() < EXAMPLES && block.contains(&MISSING) {
            let rows = (first_row..).zip(block).filter(|&(_, &code)| code == MISSING);
            examples.extend(rows.map(|(row, _)| row).take(EXAMPLES));
        }
    }

    fn count(
        &mut self,
        blocks: [&[u32]; 2],
        codes: [usize; 2],
        counts: Option<&[u64]>,
        expected: usize,
        upcoming: Upcoming,
    ) {
        match counts {
            None => self.counter.add(blocks, codes, expected, upcoming),
            Some(counts) => {
                let rows = blocks[0].iter().zip(blocks[1]).zip(counts);
                let cells = rows.map(|((&class, &cluster), &count)| Cell { class, cluster, count });
                self.counter.add_cells(cells, codes);
            }
        }
    }
}

impl Counting {
    /// Nothing counted yet. `expected` is a guess at the number of rows, and affects only speed.
    pub fn new(expected: usize) -> Self {
        Self { shards: Vec::new(), expected, rows: 0, items: 0 }
    }

    /// Counts the first `rows` rows. With `counts`, a row stands for that many items.
    pub fn add(
        &mut self,
        truth: &dyn Column,
        pred: &dyn Column,
        rows: usize,
        counts: Option<&[u64]>,
    ) -> Result<()> {
        let (first_row, expected) = (self.rows, self.expected);
        self.share_out(rows, counts, |shard, rows| {
            let mut buffer = vec![0; 2 * BLOCK.min(rows.len())];
            for block in parallel::pieces(rows, BLOCK) {
                job::checkpoint();
                let (classes, clusters) = buffer[..2 * block.len()].split_at_mut(block.len());
                truth.encode(block.start, &mut shard.dictionaries[0], classes);
                pred.encode(block.start, &mut shard.dictionaries[1], clusters);
                let codes = shard.dictionaries.each_ref().map(Dictionary::codes);
                let blocks = [&*classes, &*clusters];
                for (side, codes) in blocks.into_iter().enumerate() {
                    if shard.dictionaries[side].met_missing {
                        shard.note_missing(side, codes, first_row + block.start as u64);
                    }
                }
                let upcoming = [truth, pred].map(|side| side.location(block.end));
                shard.count(blocks, codes, counts.map(|counts| &counts[block]), expected, upcoming);
            }
        })
    }

    /// The tally of two encoded columns of one length, under their own codes.
    pub(super) fn of_labels(sides: [&Labels; 2], counts: Option<&[u64]>) -> Result<Tally> {
        let rows = sides[0].len();
        let codes = sides.map(|labels| labels.dictionary.codes());
        let mut counting = Self::new(rows);
        counting.share_out(rows, counts, |shard, share| {
            for block in parallel::pieces(share, BLOCK) {
                job::checkpoint();
                let blocks = sides.map(|labels| &labels.codes[block.clone()]);
                (0..2).for_each(|side| shard.note_missing(side, blocks[side], block.start as u64));
                shard.count(blocks, codes, counts.map(|counts| &counts[block]), rows, [None; 2]);
            }
        })?;
        Ok(counting.into_tally(sides.map(|labels| Arc::clone(&labels.dictionary))))
    }

    fn share_out(
        &mut self,
        rows: usize,
        counts: Option<&[u64]>,
        work: impl Fn(&mut Shard, Range<usize>) + Sync,
    ) -> Result<()> {
        let items = counts.map_or(rows as u128, |counts| counts[..rows].iter().map(|&n| u128::from(n)).sum());
        self.items = check_total(u128::from(self.items) + items)?;
        self.rows += rows as u64;
        let shares =
            parallel::shares(rows, if self.expected > 16 * LEAST_SHARE { 1 << 13 } else { LEAST_SHARE });
        let expected = self.expected;
        self.shards.resize_with(self.shards.len().max(shares.len()), || Shard::new(expected));
        parallel::each(self.shards.iter_mut().zip(shares), |(shard, rows)| work(shard, rows));
        Ok(())
    }

    /// Takes in the counts of the rows that follow these.
    pub fn append(&mut self, mut later: Self) -> Result<()> {
        self.items = check_total(u128::from(self.items) + u128::from(later.items))?;
        later
            .shards
            .iter_mut()
            .flat_map(|shard| &mut shard.missing_rows)
            .flatten()
            .for_each(|row| *row += self.rows);
        self.rows += later.rows;
        self.shards.append(&mut later.shards);
        Ok(())
    }

    /// Merges the threads' counts.
    pub fn finish(mut self) -> Tally {
        let Some((first, others)) = self.shards.split_first_mut() else { return Tally::default() };
        let mut dictionaries = std::mem::take(&mut first.dictionaries);
        for shard in others {
            let Shard { dictionaries: theirs, counter, .. } = shard;
            let counter = std::sync::Mutex::new(counter);
            let lock = || counter.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
            let translations = parallel::map(dictionaries.iter_mut().zip(Side::BOTH), |(ours, side)| {
                let theirs = &theirs[side as usize];
                ours.absorb(theirs, || used_codes(lock().settle(), side, theirs))
            });
            if translations.iter().any(Option::is_some) {
                lock().translate(&translations, dictionaries.each_ref().map(Dictionary::codes));
            }
        }
        self.into_tally(dictionaries.map(Arc::new))
    }

    fn into_tally(self, dictionaries: [Arc<Dictionary>; 2]) -> Tally {
        let missing_rows = [0, 1].map(|side| {
            let mut rows: Vec<u64> =
                self.shards.iter().flat_map(|shard| &shard.missing_rows[side]).copied().collect();
            rows.sort_unstable();
            rows.truncate(EXAMPLES);
            rows
        });
        let counters = self.shards.into_iter().map(|shard| shard.counter).collect();
        let cells = gather(counters, dictionaries.each_ref().map(|dictionary| dictionary.codes()));
        Tally::new_gathered(dictionaries, cells, self.items, missing_rows)
    }
}

pub(super) fn used_codes(cells: &[Cell], side: Side, dictionary: &Dictionary) -> Vec<bool> {
    let mut used = vec![false; dictionary.codes()];
    cells.iter().for_each(|cell| used[cell.code(side) as usize] = true);
    used
}

/// Applies each side's translation, if it has one.
pub(super) fn translate(cells: &mut [Cell], translations: &[Option<Vec<u32>>]) {
    for (side, translation) in Side::BOTH.into_iter().zip(translations) {
        if let Some(translation) = translation {
            cells.iter_mut().for_each(|cell| *cell.code_mut(side) = translation[cell.code(side) as usize]);
        }
    }
}
