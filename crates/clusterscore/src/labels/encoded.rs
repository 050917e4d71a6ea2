//! A column held as codes, for work that returns to single items.

use std::sync::Arc;

use super::dictionary::{Dictionary, MISSING};
use super::label::Label;
use super::spelling::Spelling;
use crate::base::parallel;

pub(super) const LEAST_SHARE: usize = 1 << 16;

/// An encoded column: four bytes an item, and each distinct label once.
#[derive(Clone, Debug, Default)]
pub struct Labels {
    pub(crate) codes: Vec<u32>,
    pub(crate) dictionary: Arc<Dictionary>,
}

impl Labels {
    /// No labels yet, and room for about `items`.
    #[doc(hidden)]
    pub fn for_items(items: usize) -> Self {
        Self { codes: Vec::new(), dictionary: Arc::new(Dictionary::for_items(items)) }
    }

    /// Merges the labels that are different spellings of one value.
    #[doc(hidden)]
    pub fn respell(&mut self, spelling: Spelling) {
        let Some(respelling) = spelling.respelling(self.dictionary.unusual_labels()) else { return };
        let translation = Arc::make_mut(&mut self.dictionary).respell(respelling);
        translate(&mut self.codes, &translation);
    }

    /// Gives the label -1 to the items that have any of these.
    pub(crate) fn merge_into_noise(&mut self, labels: &[&str]) {
        if !labels.is_empty() {
            let translation = Arc::make_mut(&mut self.dictionary).merge_into_noise(labels);
            translate(&mut self.codes, &translation);
        }
    }

    /// Each distinct label, with the first row that has it.
    #[doc(hidden)]
    pub fn first_rows(&self) -> Vec<(Label<'_>, usize)> {
        self.first_codes().map(|(row, code)| (self.dictionary.label(code), row)).collect()
    }

    /// The rows at which a code first appears, each with that code.
    pub(crate) fn first_codes(&self) -> impl Iterator<Item = (usize, u32)> {
        // A bit for each code stays in the cache. Whether a code is new cannot be predicted, so nothing branches on it.
        let mut seen = vec![0u64; self.dictionary.codes().div_ceil(64)];
        let mut rows = vec![0; self.dictionary.codes().min(self.codes.len()) + 1];
        let mut found = 0;
        for (row, &code) in self.codes.iter().enumerate() {
            let word = &mut seen[code as usize / 64];
            let bit = 1 << (code % 64);
            rows[found] = row;
            found += usize::from(*word & bit == 0);
            *word |= bit;
        }
        rows.into_iter().take(found).map(|row| (row, self.codes[row]))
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

pub(super) fn translate(codes: &mut [u32], translation: &[u32]) {
    parallel::fill(codes, LEAST_SHARE, |_, codes| {
        for code in codes {
            *code = translation[*code as usize];
        }
    });
}
