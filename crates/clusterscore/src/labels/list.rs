//! An owned list of labels, sixteen bytes each.

use std::hash::{BuildHasher, Hasher};
use std::sync::LazyLock;

use super::{Column, Label};

/// Numbers and short text lie in the key itself, so comparing them reads no other memory. The top byte is
/// the kind and, for short text, its length. Long text has its hash in the low word, and its place in the
/// list's arena in the high word.
pub(crate) type Key = [u64; 2];

const LONGEST_INLINE: usize = 15;
const INT: u8 = 0x10;
const WIDE: u8 = 0x20;
const FLOAT: u8 = 0x30;
const TEXT: u8 = 0x40;
const OBJECT: u8 = 0x50;
const LONG: u8 = 0x80;
const PLACE: u64 = (1 << 56) - 1;

/// Seeded at random, so that no input can be built to collide. No result depends on it.
static HASHER: LazyLock<foldhash::fast::RandomState> = LazyLock::new(Default::default);

/// A label in the form in which it is hashed and compared.
#[derive(Clone, Copy, Default)]
pub(crate) struct Probe<'a> {
    key: Key,
    long: &'a [u8],
}

impl<'a> Probe<'a> {
    #[inline(always)]
    pub fn new(label: Label<'a>) -> Self {
        let number = |kind: u8, bits: u64| Self { key: [bits, u64::from(kind) << 56], long: &[] };
        match label {
            Label::Missing => Self::default(),
            Label::Int(value) => number(INT, value as u64),
            Label::Wide(value) => number(WIDE, value),
            Label::Float(value) => number(FLOAT, value.to_bits()),
            Label::Text(bytes) => Self::bytes(TEXT, bytes),
            Label::Object(bytes) => Self::bytes(OBJECT, bytes),
        }
    }

    #[inline(always)]
    fn bytes(kind: u8, bytes: &'a [u8]) -> Self {
        let len = bytes.len();
        if len > LONGEST_INLINE {
            let mut hasher = HASHER.build_hasher();
            hasher.write(bytes);
            return Self { key: [hasher.finish(), u64::from(kind | LONG) << 56], long: bytes };
        }
        // Two overlapping loads are much quicker than a copy of variable length.
        let (low, high) = if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
            (u64::from_le_bytes(*first), u64::from_le_bytes(*last) >> 8 >> (8 * (LONGEST_INLINE - len)))
        } else if let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) {
            let [first, last] = [first, last].map(|word| u64::from(u32::from_le_bytes(*word)));
            (first | last << (8 * (len - 4)), 0)
        } else {
            (bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)), 0)
        };
        Self { key: [low, high | u64::from(kind | len as u8) << 56], long: &[] }
    }

    #[inline(always)]
    pub fn hash(&self) -> u64 {
        let mixed = HASHER.hash_one((self.key[0], self.key[1]));
        // Tables index by the top bits, which one folded multiplication leaves uneven on counting keys.
        (mixed ^ mixed >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    #[inline(always)]
    pub fn same(&self, other: &Self) -> bool {
        self.key == other.key && (self.long.is_empty() || self.long == other.long)
    }
}

/// An owned list of labels of any mix of types.
#[derive(Clone, Debug, Default)]
pub struct LabelList {
    /// Little-endian words, so that short text can be borrowed from them.
    keys: Vec<Key>,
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
        let mut key = probe.key;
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

    /// The labels in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Label<'_>> + Clone {
        (0..self.keys.len()).map(|row| self.label(row))
    }

    #[inline(always)]
    pub(crate) fn probe(&self, row: usize) -> Probe<'_> {
        let [low, high] = self.keys[row].map(u64::from_le);
        if !is_long(high) {
            return Probe { key: [low, high], long: &[] };
        }
        let (len, rest) = self.arena[(high & PLACE) as usize..].split_first_chunk().unwrap_or((&[0; 8], &[]));
        Probe { key: [low, high & !PLACE], long: &rest[..u64::from_le_bytes(*len) as usize] }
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
    (high >> 56) as u8 & LONG != 0
}

impl Column for LabelList {
    fn as_list(&self) -> Option<&LabelList> {
        Some(self)
    }

    fn len(&self) -> usize {
        self.keys.len()
    }

    #[inline(always)]
    fn label(&self, row: usize) -> Label<'_> {
        let Probe { key: [low, high], long } = self.probe(row);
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
