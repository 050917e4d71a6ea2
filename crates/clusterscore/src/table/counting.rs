//! Counting batches of labels on all threads.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use super::cell::{Cell, Translations, used_codes};
use super::counter::{BLOCK, Counter, Upcoming, gather};
use super::tally::{EXAMPLES, Tally, check_total};
use crate::base::error::Result;
use crate::base::origin::Origin;
use crate::base::side::{Side, Sides};
use crate::base::{job, parallel};
use crate::labels::{Column, Dictionary, Labels, MISSING};

/// The fewest rows that are worth a thread of their own.
const LEAST_SHARE: usize = 1 << 16;
/// The same for one batch of a long input, whose threads are awake already.
const LEAST_STREAMED_SHARE: usize = 1 << 13;

/// A [`Tally`] in the making. Each thread keeps its own counts from batch to batch, and they are merged
/// once, at the end.
pub struct Counting {
    shards: Vec<Shard>,
    expected_rows: usize,
    rows: u64,
    items: u64,
}

/// One thread's counts.
struct Shard {
    dictionaries: Sides<Dictionary>,
    counter: Counter,
    missing_rows: Sides<Vec<u64>>,
}

impl Shard {
    fn new(expected_rows: usize) -> Self {
        Self {
            dictionaries: Sides::from_fn(|_| Dictionary::for_items(expected_rows)),
            counter: Counter::expecting(expected_rows),
            missing_rows: Sides::default(),
        }
    }

    /// Keeps a few rows of a block that have no label on one side, for the refusal.
    fn note_missing(&mut self, side: Side, block: &[u32], first_row: u64) {
        let examples = &mut self.missing_rows[side];
        if examples.len() < EXAMPLES && block.contains(&MISSING) {
            let rows = (first_row..).zip(block).filter(|&(_, &code)| code == MISSING);
            examples.extend(rows.map(|(row, _)| row).take(EXAMPLES));
        }
    }

    fn count(
        &mut self,
        block: Sides<&[u32]>,
        codes: Sides<usize>,
        counts: Option<&[u64]>,
        upcoming: Upcoming,
    ) {
        match counts {
            None => self.counter.add(block, codes, upcoming),
            Some(counts) => {
                let rows = block.truth.iter().zip(block.pred).zip(counts);
                let cells = rows.map(|((&class, &cluster), &count)| Cell { class, cluster, count });
                self.counter.add_cells(cells, codes);
            }
        }
    }

    /// Adds its labels to `merged`, and moves its counts to the codes that they have there.
    fn adopt_codes(&mut self, merged: &mut Sides<Dictionary>) {
        let counter = Mutex::new(&mut self.counter);
        let lock = || counter.lock().unwrap_or_else(PoisonError::into_inner);
        let mut translations = Translations::default();
        let tasks = merged.entries_mut().into_iter().zip(translations.entries_mut());
        parallel::each(tasks, |((side, merged), (_, translation))| {
            let own = &self.dictionaries[side];
            *translation = merged.absorb(own, || used_codes(lock().settle(), side, own));
        });
        if translations.truth.is_some() || translations.pred.is_some() {
            lock().translate(&translations, merged.each_ref().map(Dictionary::codes));
        }
    }
}

impl Counting {
    /// Nothing counted yet. `expected_rows` is a guess, and affects only speed.
    pub fn new(expected_rows: usize) -> Self {
        Self { shards: Vec::new(), expected_rows, rows: 0, items: 0 }
    }

    /// Counts the first `rows` rows. With `counts`, a row stands for that many items.
    pub fn add(
        &mut self,
        truth: &dyn Column,
        pred: &dyn Column,
        rows: usize,
        counts: Option<&[u64]>,
    ) -> Result<()> {
        let first_row = self.rows;
        self.share_out(rows, counts, |shard, share| {
            let mut buffer = vec![0; 2 * BLOCK.min(share.len())];
            for rows in parallel::pieces(share, BLOCK) {
                job::checkpoint();
                let (classes, clusters) = buffer[..2 * rows.len()].split_at_mut(rows.len());
                truth.encode(rows.start, &mut shard.dictionaries.truth, classes);
                pred.encode(rows.start, &mut shard.dictionaries.pred, clusters);
                let block = Sides { truth: &*classes, pred: &*clusters };
                for side in Side::BOTH {
                    if shard.dictionaries[side].met_missing {
                        shard.note_missing(side, block[side], first_row + rows.start as u64);
                    }
                }
                let codes = shard.dictionaries.each_ref().map(Dictionary::codes);
                let upcoming = [truth.location(rows.end), pred.location(rows.end)];
                shard.count(block, codes, counts.map(|counts| &counts[rows]), upcoming);
            }
        })
    }

    /// The tally of two encoded columns of one length, under their own codes.
    fn of_labels(labels: Sides<&Labels>, counts: Option<&[u64]>) -> Result<Tally> {
        let codes = labels.map(|labels| labels.dictionary.codes());
        let mut counting = Self::new(labels.truth.len());
        counting.share_out(labels.truth.len(), counts, |shard, share| {
            for rows in parallel::pieces(share, BLOCK) {
                job::checkpoint();
                let block = labels.map(|labels| &labels.codes[rows.clone()]);
                for side in Side::BOTH {
                    shard.note_missing(side, block[side], rows.start as u64);
                }
                shard.count(block, codes, counts.map(|counts| &counts[rows]), [None; 2]);
            }
        })?;
        Ok(counting.into_tally(labels.map(|labels| Arc::clone(&labels.dictionary))))
    }

    /// Gives each thread its shard and a share of the rows.
    fn share_out(
        &mut self,
        rows: usize,
        counts: Option<&[u64]>,
        work: impl Fn(&mut Shard, Range<usize>) + Sync,
    ) -> Result<()> {
        let items = match counts {
            Some(counts) => counts[..rows].iter().map(|&count| u128::from(count)).sum(),
            None => rows as u128,
        };
        self.items = check_total(u128::from(self.items) + items)?;
        self.rows += rows as u64;
        let is_long = self.expected_rows > 16 * LEAST_SHARE;
        let shares = parallel::shares(rows, if is_long { LEAST_STREAMED_SHARE } else { LEAST_SHARE });
        while self.shards.len() < shares.len() {
            self.shards.push(Shard::new(self.expected_rows));
        }
        parallel::each(self.shards.iter_mut().zip(shares), |(shard, share)| work(shard, share));
        Ok(())
    }

    /// Takes in the counts of the rows that follow these.
    pub fn append(&mut self, mut later: Self) -> Result<()> {
        self.items = check_total(u128::from(self.items) + u128::from(later.items))?;
        for shard in &mut later.shards {
            for row in shard.missing_rows.truth.iter_mut().chain(&mut shard.missing_rows.pred) {
                *row += self.rows;
            }
        }
        self.rows += later.rows;
        self.shards.append(&mut later.shards);
        Ok(())
    }

    /// Merges the threads' counts.
    pub fn finish(mut self) -> Tally {
        let Some((first, others)) = self.shards.split_first_mut() else { return Tally::default() };
        let mut dictionaries = std::mem::take(&mut first.dictionaries);
        for shard in others {
            shard.adopt_codes(&mut dictionaries);
        }
        self.into_tally(dictionaries.map(Arc::new))
    }

    fn into_tally(self, dictionaries: Sides<Arc<Dictionary>>) -> Tally {
        let missing_rows = Sides::from_fn(|side| {
            let mut rows: Vec<u64> =
                self.shards.iter().flat_map(|shard| &shard.missing_rows[side]).copied().collect();
            rows.sort_unstable();
            rows.truncate(EXAMPLES);
            rows
        });
        let counters = self.shards.into_iter().map(|shard| shard.counter).collect();
        let cells = gather(counters, dictionaries.each_ref().map(|dictionary| dictionary.codes()));
        Tally::of_gathered(dictionaries, cells, self.items, missing_rows)
    }
}

impl Tally {
    /// Counts two columns that list the same items in the same order.
    pub fn new(truth: &dyn Column, pred: &dyn Column) -> Result<Self> {
        Self::with_counts(truth, pred, None)
    }

    /// As [`new`](Self::new), where each row may stand for a number of items.
    pub fn with_counts(truth: &dyn Column, pred: &dyn Column, counts: Option<&[u64]>) -> Result<Self> {
        let rows = truth.len();
        check_length(rows, Side::Pred.name(), pred.len())?;
        if let Some(counts) = counts {
            check_length(rows, "the counts", counts.len())?;
        }
        match (truth.as_labels(), pred.as_labels()) {
            (Some(truth), Some(pred)) => Counting::of_labels(Sides { truth, pred }, counts),
            (Some(truth), None) => Counting::of_labels(Sides { truth, pred: &Labels::new(pred) }, counts),
            (None, Some(pred)) => Counting::of_labels(Sides { truth: &Labels::new(truth), pred }, counts),
            (None, None) => {
                let mut counting = Counting::new(rows);
                counting.add(truth, pred, rows, counts)?;
                Ok(counting.finish())
            }
        }
    }
}

fn check_length(truth_rows: usize, name: &'static str, rows: usize) -> Result<()> {
    if rows != truth_rows {
        let truth = Origin::in_memory(Side::Truth.name());
        return Err(truth.lengths_differ(truth_rows as u64, &Origin::in_memory(name), rows as u64));
    }
    Ok(())
}
