//! A column held as codes, for work that returns to single items.

use std::hash::Hash;
use std::sync::Arc;

use super::spelling::Spelling;
use super::{Column, Dictionary, Label, MISSING};
use crate::base::{job, parallel};

const BLOCK: usize = 1 << 12;
const LEAST_SHARE: usize = 1 << 16;

/// An encoded column: four bytes an item, and each distinct label once.
#[derive(Clone, Debug, Default)]
pub struct Labels {
    pub(crate) codes: Vec<u32>,
    pub(crate) dictionary: Arc<Dictionary>,
}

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

    /// No labels yet, and room for about `items`.
    #[doc(hidden)]
    pub fn for_items(items: usize) -> Self {
        Self { codes: Vec::new(), dictionary: Arc::new(Dictionary::for_items(items)) }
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

    /// Merges the labels that are different spellings of one value.
    #[doc(hidden)]
    pub fn respell(&mut self, spelling: Spelling) {
        if let Some(respelling) = spelling.respelling(self.dictionary.unusual_labels()) {
            let translation = Arc::make_mut(&mut self.dictionary).respell(respelling);
            translate(&mut self.codes, &translation);
        }
    }

    /// Each distinct label, with the first row that has it.
    #[doc(hidden)]
    pub fn first_rows(&self) -> Vec<(Label<'_>, usize)> {
        let mut seen = vec![false; self.dictionary.codes()];
        let mut first_rows = Vec::new();
        for (row, &code) in self.codes.iter().enumerate() {
            if !std::mem::replace(&mut seen[code as usize], true) {
                first_rows.push((self.dictionary.label(code), row));
            }
        }
        first_rows
    }

    /// `items` labels, each from the row that `source` names, or missing if there is no such row.
    pub(crate) fn select(&self, items: usize, source: impl Fn(usize) -> usize + Sync) -> Self {
        let mut codes = vec![MISSING; items];
        parallel::fill(&mut codes, LEAST_SHARE, |start, codes| {
            for (row, code) in (start..).zip(codes) {
                *code = self.codes.get(source(row)).copied().unwrap_or(MISSING);
            }
        });
        Self { codes, dictionary: Arc::clone(&self.dictionary) }
    }

    /// The number of items that have each code.
    pub(crate) fn sizes(&self) -> Vec<u64> {
        let mut sizes = vec![0; self.dictionary.codes()];
        for &code in &self.codes {
            sizes[code as usize] += 1;
        }
        sizes
    }

    /// The rows that have no label.
    pub(crate) fn missing_rows(&self) -> Vec<u64> {
        (0..).zip(&self.codes).filter(|&(_, &code)| code == MISSING).map(|(row, _)| row).collect()
    }
}

fn used(codes: &[u32], dictionary: &Dictionary) -> Vec<bool> {
    let mut used = vec![false; dictionary.codes()];
    for &code in codes {
        used[code as usize] = true;
    }
    used
}

fn translate(codes: &mut [u32], translation: &[u32]) {
    parallel::fill(codes, LEAST_SHARE, |_, codes| {
        for code in codes {
            *code = translation[*code as usize];
        }
    });
}

impl Column for Labels {
    fn len(&self) -> usize {
        self.codes.len()
    }

    #[inline]
    fn label(&self, row: usize) -> Label<'_> {
        self.dictionary.label(self.codes[row])
    }

    fn as_labels(&self) -> Option<&Labels> {
        Some(self)
    }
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
