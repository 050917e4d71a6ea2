//! Turning columns into [`Labels`], on all threads.

use std::hash::Hash;
use std::sync::Arc;

use super::column::Column;
use super::dictionary::{Dictionary, MISSING};
use super::encoded::{LEAST_SHARE, Labels, translate};
use crate::base::{job, parallel};

const BLOCK: usize = 1 << 12;

impl Labels {
    /// Encodes a column.
    pub fn new(column: &dyn Column) -> Self {
        if let Some(labels) = column.as_labels() {
            return labels.clone();
        }
        let mut labels = Self::for_items(column.len());
        labels.extend(column);
        labels
    }

    /// Numbers values of any hashable type from 0, in order of appearance.
    pub fn hashed<T: Hash + Eq>(values: &[T]) -> Self {
        let mut numbers = hashbrown::HashMap::new();
        let number = |value| {
            let next = numbers.len() as u32;
            *numbers.entry(value).or_insert(next)
        };
        Self::new(&values.iter().map(number).collect::<Vec<u32>>())
    }

    /// Labels given as positions in `categories`. A position that is negative or too large is missing.
    #[doc(hidden)]
    pub fn categorical(
        categories: &dyn Column,
        items: usize,
        position: impl Fn(usize) -> i64 + Sync,
    ) -> Self {
        Self::new(categories).select(items, |row| position(row) as usize)
    }

    /// Appends a column.
    pub fn extend(&mut self, column: &dyn Column) {
        let offset = self.codes.len();
        self.codes.resize(offset + column.len(), MISSING);
        let dictionary = Arc::make_mut(&mut self.dictionary);
        let share = parallel::shares(column.len(), LEAST_SHARE).next().map_or(1, |rows| rows.len());
        let threads = column.len().div_ceil(share).max(1);
        // The first thread uses the dictionary itself. The others fill their own, which are then merged into it.
        let mut dictionaries = vec![Dictionary::for_items(offset + column.len()); threads];
        std::mem::swap(dictionary, &mut dictionaries[0]);
        let shares = self.codes[offset..].chunks_mut(share).zip(&mut dictionaries).enumerate();
        parallel::each(shares, |(index, (codes, dictionary))| {
            for (block, codes) in codes.chunks_mut(BLOCK).enumerate() {
                job::checkpoint();
                column.encode(index * share + block * BLOCK, dictionary, codes);
            }
        });
        std::mem::swap(dictionary, &mut dictionaries[0]);
        for (codes, other) in self.codes[offset..].chunks_mut(share).zip(&dictionaries).skip(1) {
            if let Some(translation) = dictionary.absorb(other, || used(codes, other)) {
                translate(codes, &translation);
            }
        }
    }
}

fn used(codes: &[u32], dictionary: &Dictionary) -> Vec<bool> {
    let mut used = vec![false; dictionary.codes()];
    for &code in codes {
        used[code as usize] = true;
    }
    used
}

/// Lends a slice of any hashable type as a column. Integers keep their values, and so the meaning of -1.
pub(crate) fn with_column<T: Hash + Eq, R>(values: &[T], work: impl FnOnce(&dyn Column) -> R) -> R {
    macro_rules! borrow_if {
        ($($type:ty),+) => {$(
            if let Ok(values) = castaway::cast!(values, &[$type]) {
                return work(&values);
            }
        )+};
    }
    borrow_if!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize, String);
    borrow_if!(Option<i8>, Option<i16>, Option<i32>, Option<i64>, Option<isize>, Option<String>);
    borrow_if!(Option<u8>, Option<u16>, Option<u32>, Option<u64>, Option<usize>);
    work(&Labels::hashed(values))
}
