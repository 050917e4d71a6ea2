//! An owned list of labels, sixteen bytes each.

use super::key::{FLOAT, INT, Key, OBJECT, PLACE, Probe, TEXT, WIDE};
use super::{Column, Dictionary, Label};

/// An owned list of labels of any mix of types.
#[derive(Clone, Debug, Default)]
pub struct LabelList {
    /// Little-endian words, so that short text can be borrowed from them.
    keys: Vec<[u64; 2]>,
    /// Long text, each piece led by its length.
    arena: Vec<u8>,
}

impl LabelList {
    /// An empty list with room for `labels`.
    pub fn with_capacity(labels: usize) -> Self {
        Self { keys: Vec::with_capacity(labels), arena: Vec::new() }
    }

    /// Appends a label.
    #[inline(always)]
    pub fn push(&mut self, label: Label<'_>) {
        self.push_probe(&Probe::new(label));
    }

    #[inline(always)]
    pub(crate) fn push_probe(&mut self, probe: &Probe<'_>) {
        let mut key = probe.key.0;
        if !probe.long.is_empty() {
            key[1] |= self.arena.len() as u64;
            self.arena.extend_from_slice(&(probe.long.len() as u64).to_le_bytes());
            self.arena.extend_from_slice(probe.long);
        }
        self.keys.push(key.map(u64::to_le));
    }

    /// Appends another list.
    pub fn append(&mut self, other: &Self) {
        let shift = self.arena.len() as u64;
        self.keys.extend(other.keys.iter().map(|&[low, high]| {
            let high = u64::from_le(high);
            [low, (high + if is_long(high) { shift } else { 0 }).to_le()]
        }));
        self.arena.extend_from_slice(&other.arena);
    }

    /// The texts whose first byte is one of these. It is much quicker than reading every label.
    pub fn starting_with(&self, bytes: [u8; 2]) -> impl Iterator<Item = Label<'_>> {
        let may_start = move |key: &[u64; 2]| {
            let [low, high] = key.map(u64::from_le);
            bytes.contains(&(low as u8)) | is_long(high)
        };
        let rows = self.keys.iter().enumerate().filter(move |entry| may_start(entry.1));
        rows.map(|entry| self.label(entry.0))
            .filter(move |label| matches!(label, Label::Text([first, ..]) if bytes.contains(first)))
    }

    /// The labels in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Label<'_>> + Clone {
        (0..self.keys.len()).map(|row| self.label(row))
    }

    #[inline(always)]
    pub(crate) fn probe(&self, row: usize) -> Probe<'_> {
        let [low, high] = self.keys[row].map(u64::from_le);
        if !is_long(high) {
            return Probe { key: Key([low, high]), long: &[] };
        }
        let (len, rest) = self.arena[(high & PLACE) as usize..].split_first_chunk().unwrap_or((&[0; 8], &[]));
        Probe { key: Key([low, high & !PLACE]), long: &rest[..u64::from_le_bytes(*len) as usize] }
    }

    /// Whether there is such a row, and it has this label.
    #[inline(always)]
    pub(crate) fn holds(&self, row: usize, probe: &Probe<'_>) -> bool {
        match self.keys.get(row) {
            Some(key) if probe.long.is_empty() => Key(key.map(u64::from_le)).equals(probe.key),
            found => found.is_some() && probe.same(&self.probe(row)),
        }
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self, row: usize) {
        crate::parallel::prefetch(&self.keys, row);
    }

    pub(crate) fn has_long_text(&self) -> bool {
        !self.arena.is_empty()
    }

    #[inline(always)]
    pub(crate) fn prefetch_long_text(&self, row: usize) {
        if let Some(high) = self.keys.get(row).map(|key| u64::from_le(key[1])).filter(|&high| is_long(high)) {
            crate::parallel::prefetch(&self.arena, (high & PLACE) as usize);
            crate::parallel::prefetch(&self.arena, (high & PLACE) as usize + 40);
        }
    }
}

#[inline(always)]
fn is_long(high: u64) -> bool {
    Key([0, high]).is_long()
}

impl Column for LabelList {
    fn as_list(&self) -> Option<&LabelList> {
        Some(self)
    }

    fn len(&self) -> usize {
        self.keys.len()
    }

    fn encode(&self, start: usize, dictionary: &mut Dictionary, codes: &mut [u32]) {
        dictionary.encode_probes(
            #[inline(always)]
            |index| self.probe(start + index),
            codes,
        );
    }

    #[inline(always)]
    fn label(&self, row: usize) -> Label<'_> {
        let Probe { key: Key([low, high]), long } = self.probe(row);
        let tag = (high >> 56) as u8;
        let bytes = || match is_long(high) {
            true => long,
            false => &bytemuck::bytes_of(&self.keys[row])[..usize::from(tag & 0x0f)],
        };
        match tag & 0x70 {
            INT => Label::Int(low as i64),
            WIDE => Label::Wide(low),
            FLOAT => Label::Float(f64::from_bits(low)),
            TEXT => Label::Text(bytes()),
            OBJECT => Label::Object(bytes()),
            _ => Label::Missing,
        }
    }
}

impl<'a> FromIterator<Label<'a>> for LabelList {
    fn from_iter<I: IntoIterator<Item = Label<'a>>>(labels: I) -> Self {
        let labels = labels.into_iter();
        let mut list = Self::with_capacity(labels.size_hint().0);
        labels.for_each(|label| list.push(label));
        list
    }
}
