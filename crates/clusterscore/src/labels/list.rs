//! An owned list of labels, sixteen bytes each.

use super::key::{FLOAT, INT, Key, OBJECT, PLACE, Probe, TEXT, WIDE};
use super::label::Label;
use crate::base::parallel::prefetch;

/// An owned list of labels of any mix of types.
#[derive(Clone, Debug, Default)]
pub struct LabelList {
    /// Little-endian words, so that short text can be borrowed from them.
    keys: Vec<[u64; 2]>,
    /// Long text, each piece led by its length.
    arena: Vec<u8>,
}

/// Which kinds of label a list holds.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Kinds {
    pub missing: bool,
    pub integers: bool,
    pub text: bool,
}

impl LabelList {
    /// An empty list with room for `labels`.
    pub fn with_capacity(labels: usize) -> Self {
        Self { keys: Vec::with_capacity(labels), arena: Vec::new() }
    }

    /// The number of labels.
    #[inline]
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    /// Whether there are no labels.
    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// The label in a row.
    #[inline(always)]
    pub fn label(&self, row: usize) -> Label<'_> {
        const LENGTH_BITS: u8 = 0x0f;
        const KIND_BITS: u8 = 0x70;
        let Probe { key, long } = self.probe(row);
        let bytes = || {
            let short_len = usize::from(key.kind() & LENGTH_BITS);
            if key.is_long() { long } else { &bytemuck::bytes_of(&self.keys[row])[..short_len] }
        };
        match key.kind() & KIND_BITS {
            INT => Label::Int(key.low as i64),
            WIDE => Label::Wide(key.low),
            FLOAT => Label::Float(f64::from_bits(key.low)),
            TEXT => Label::Text(bytes()),
            OBJECT => Label::Object(bytes()),
            _ => Label::Missing,
        }
    }

    /// Appends a label.
    #[inline(always)]
    pub fn push(&mut self, label: Label<'_>) {
        self.push_probe(&Probe::new(label));
    }

    #[inline(always)]
    pub(crate) fn push_probe(&mut self, probe: &Probe<'_>) {
        let mut key = probe.key;
        if !probe.long.is_empty() {
            key.high |= self.arena.len() as u64;
            self.arena.extend_from_slice(&(probe.long.len() as u64).to_le_bytes());
            self.arena.extend_from_slice(probe.long);
        }
        self.keys.push(key.to_le());
    }

    /// Appends another list.
    pub fn append(&mut self, other: &Self) {
        let shift = self.arena.len() as u64;
        self.keys.extend(other.keys.iter().map(|&stored| {
            let mut key = Key::from_le(stored);
            key.high += if key.is_long() { shift } else { 0 };
            key.to_le()
        }));
        self.arena.extend_from_slice(&other.arena);
    }

    /// The texts whose first byte is one of these. It is much quicker than reading every label.
    pub(crate) fn starting_with(&self, bytes: [u8; 2]) -> impl Iterator<Item = Label<'_>> {
        let may_start = move |key: Key| bytes.contains(&(key.low as u8)) | key.is_long();
        let rows = self.keys.iter().enumerate().filter(move |&(_, &key)| may_start(Key::from_le(key)));
        rows.map(|(row, _)| self.label(row))
            .filter(move |label| matches!(label, Label::Text([first, ..]) if bytes.contains(first)))
    }

    /// Which kinds of label it holds. It is much quicker than reading every label.
    pub(crate) fn kinds(&self) -> Kinds {
        let bit = |kind: u8| 1u8 << (kind >> 4 & 7);
        let seen = self.keys.iter().fold(0, |seen, &key| seen | bit(Key::from_le(key).kind()));
        Kinds {
            missing: seen & bit(0) != 0,
            integers: seen & (bit(INT) | bit(WIDE)) != 0,
            text: seen & bit(TEXT) != 0,
        }
    }

    /// The labels in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Label<'_>> + Clone {
        (0..self.keys.len()).map(|row| self.label(row))
    }

    #[inline(always)]
    pub(crate) fn probe(&self, row: usize) -> Probe<'_> {
        let key = Key::from_le(self.keys[row]);
        if !key.is_long() {
            return Probe { key, long: &[] };
        }
        let start = (key.high & PLACE) as usize;
        let (len, rest) = self.arena[start..].split_first_chunk().unwrap_or((&[0; 8], &[]));
        Probe {
            key: Key { high: key.high & !PLACE, ..key },
            long: &rest[..u64::from_le_bytes(*len) as usize],
        }
    }

    /// Whether there is such a row, and it has this label.
    #[inline(always)]
    pub(crate) fn holds(&self, row: usize, probe: &Probe<'_>) -> bool {
        match self.keys.get(row) {
            Some(&key) if probe.long.is_empty() => Key::from_le(key).equals(probe.key),
            found => found.is_some() && probe.same(&self.probe(row)),
        }
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, row: usize) {
        prefetch(&self.keys, row);
    }

    pub(crate) fn has_long_text(&self) -> bool {
        !self.arena.is_empty()
    }

    #[inline(always)]
    pub(crate) fn prefetch_long_text(&self, row: usize) {
        if let Some(key) = self.keys.get(row).copied().map(Key::from_le)
            && key.is_long()
        {
            let start = (key.high & PLACE) as usize;
            prefetch(&self.arena, start);
            // Ids such as paths often reach into the next cache line.
            prefetch(&self.arena, start + 40);
        }
    }
}

impl<'a> FromIterator<Label<'a>> for LabelList {
    fn from_iter<I: IntoIterator<Item = Label<'a>>>(labels: I) -> Self {
        let labels = labels.into_iter();
        let mut list = Self::with_capacity(labels.size_hint().0);
        for label in labels {
            list.push(label);
        }
        list
    }
}
