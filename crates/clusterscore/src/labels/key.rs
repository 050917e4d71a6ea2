//! A label in sixteen bytes, as it is hashed and compared.

use std::hash::{BuildHasher, Hasher};
use std::sync::LazyLock;

use super::label::Label;

/// Numbers and short text lie in the key itself, so comparing them reads no other memory.
#[derive(Clone, Copy, Default)]
pub(crate) struct Key {
    /// A number's bits, the start of short text, or the hash of long text.
    pub low: u64,
    /// The top byte is the kind and, for short text, its length. The other bytes hold the rest of short text or,
    /// in a list, where long text starts in the arena.
    pub high: u64,
}

const LONGEST_INLINE: usize = 15;
pub(super) const INT: u8 = 0x10;
pub(super) const WIDE: u8 = 0x20;
pub(super) const FLOAT: u8 = 0x30;
pub(super) const TEXT: u8 = 0x40;
pub(super) const OBJECT: u8 = 0x50;
pub(super) const LONG: u8 = 0x80;
pub(super) const PLACE: u64 = (1 << 56) - 1;

/// Seeded at random, so that no input can be built to collide. No result depends on it.
static HASHER: LazyLock<foldhash::fast::RandomState> = LazyLock::new(Default::default);

/// What turns sixteen bytes into the key of text of one length.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct TextMask {
    /// The bits to keep of each word.
    low: u64,
    high: u64,
    /// The top byte to add.
    kind: u64,
}

const TEXT_MASKS: [TextMask; LONGEST_INLINE + 1] = {
    let mut masks = [TextMask { low: 0, high: 0, kind: 0 }; LONGEST_INLINE + 1];
    let mut len = 0;
    while len <= LONGEST_INLINE {
        let kept = (1u128 << (8 * len)) - 1;
        masks[len] =
            TextMask { low: kept as u64, high: (kept >> 64) as u64, kind: (TEXT as u64 | len as u64) << 56 };
        len += 1;
    }
    masks
};

/// A label in the form in which it is hashed and compared.
#[derive(Clone, Copy, Default)]
pub(crate) struct Probe<'a> {
    pub key: Key,
    /// Empty unless the text is long.
    pub long: &'a [u8],
}

impl<'a> Probe<'a> {
    #[inline(always)]
    pub fn new(label: Label<'a>) -> Self {
        let number =
            |kind: u8, bits: u64| Self { key: Key { low: bits, high: u64::from(kind) << 56 }, long: &[] };
        match label {
            Label::Missing => Self::default(),
            Label::Int(value) => number(INT, value as u64),
            Label::Wide(value) => number(WIDE, value),
            Label::Float(value) => number(FLOAT, value.to_bits()),
            Label::Text(bytes) => Self::bytes(TEXT, bytes),
            Label::Object(bytes) => Self::bytes(OBJECT, bytes),
        }
    }

    /// The first `len` of `bytes`.
    #[inline(always)]
    pub fn of_text((len, bytes): (usize, &'a [u8])) -> Self {
        match (TEXT_MASKS.get(len), bytes.first_chunk()) {
            (Some(mask), Some(word)) => {
                let word = u128::from_le_bytes(*word);
                let low = word as u64 & mask.low;
                let high = (word >> 64) as u64 & mask.high | mask.kind;
                Self { key: Key { low, high }, long: &[] }
            }
            _ => Self::bytes(TEXT, &bytes[..len]),
        }
    }

    #[inline(always)]
    fn bytes(kind: u8, bytes: &'a [u8]) -> Self {
        let len = bytes.len();
        if len > LONGEST_INLINE {
            let mut hasher = HASHER.build_hasher();
            hasher.write(bytes);
            return Self {
                key: Key { low: hasher.finish(), high: u64::from(kind | LONG) << 56 },
                long: bytes,
            };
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
        Self { key: Key { low, high: high | u64::from(kind | len as u8) << 56 }, long: &[] }
    }

    #[inline(always)]
    pub fn hash(&self) -> u64 {
        self.key.hash()
    }

    #[inline(always)]
    pub fn same(&self, other: &Self) -> bool {
        self.key.equals(other.key) && (self.long.is_empty() || self.long == other.long)
    }
}

impl Key {
    /// From the form in which a list keeps it.
    #[inline(always)]
    pub fn from_le([low, high]: [u64; 2]) -> Self {
        Self { low: u64::from_le(low), high: u64::from_le(high) }
    }

    #[inline(always)]
    pub fn to_le(self) -> [u64; 2] {
        [self.low.to_le(), self.high.to_le()]
    }

    /// Unlike the key of any label.
    pub const NONE: Self = Self { low: 1, high: 0 };

    #[inline(always)]
    pub fn equals(self, other: Self) -> bool {
        (self.low ^ other.low) | (self.high ^ other.high) == 0
    }

    #[inline(always)]
    pub fn kind(self) -> u8 {
        (self.high >> 56) as u8
    }

    #[inline(always)]
    pub fn is_long(self) -> bool {
        self.kind() & LONG != 0
    }

    /// The label if it is an integer or missing, and so might have a direct code.
    #[inline(always)]
    pub fn simple(self) -> Option<Label<'static>> {
        match self.kind() {
            INT => Some(Label::Int(self.low as i64)),
            0 => Some(Label::Missing),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn hash(self) -> u64 {
        let mixed = HASHER.hash_one((self.low, self.high));
        // Tables index by the top bits, which one folded multiplication leaves uneven on counting keys.
        (mixed ^ mixed >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}
