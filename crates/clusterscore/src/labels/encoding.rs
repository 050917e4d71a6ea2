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

/// `values` as a slice of `U`, if that is their type but for its lifetimes.
///
/// # Safety
///
/// `U` must be covariant in its lifetimes, and have none that outlasts the borrow of `values`.
unsafe fn cast_slice<T, U>(values: &[T]) -> Option<&[U]> {
    if typeid::of::<T>() != typeid::of::<U>() {
        return None;
    }
    // SAFETY: the types differ only in lifetimes. Those of `T` outlast the borrow, so those of `U` are no longer.
    Some(unsafe { std::slice::from_raw_parts(values.as_ptr().cast(), values.len()) })
}

/// Lends a slice of any hashable type as a column.
///
/// Integers and strings keep their values, also behind a reference or in an `Option`, so -1 is noise and `None` is
/// missing. Rust cannot look inside any other type, whose values are all ordinary labels.
pub(crate) fn with_column<'a, T: Hash + Eq, R>(values: &'a [T], work: impl FnOnce(&dyn Column) -> R) -> R {
    macro_rules! lend_as {
        ($($type:ty),+) => {$(
            // SAFETY: each type is made of integers, strings, `Option` and shared references for `'a`.
            if let Some(values) = unsafe { cast_slice::<T, $type>(values) } {
                return work(&values);
            }
        )+};
    }
    macro_rules! lend_each_form_of {
        ($($type:ty),+) => {$(
            lend_as!($type, &'a $type, Option<$type>, Option<&'a $type>, &'a Option<$type>);
        )+};
    }
    lend_each_form_of!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize, String, &'a str);
    work(&Labels::hashed(values))
}
