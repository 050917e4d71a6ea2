//! One label or item id.

use std::cmp::Ordering;
use std::fmt;

/// A label or an item id. Values of different variants are never equal: `1` is not `"1"`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Label<'a> {
    /// No label.
    Missing,
    /// An integer. -1 means "in no cluster".
    Int(i64),
    /// An integer above `i64::MAX`; make it with `Label::from(u64)`.
    Wide(u64),
    /// A number that is not a 64-bit integer; make it with `Label::from(f64)`.
    Float(f64),
    /// Text, kept as bytes so that two invalid sequences never merge.
    Text(&'a [u8]),
    /// A value of some other type, under a name that is unique to it.
    Object(&'a [u8]),
}

impl From<u64> for Label<'_> {
    #[inline]
    fn from(value: u64) -> Self {
        i64::try_from(value).map_or(Self::Wide(value), Self::Int)
    }
}

impl From<f64> for Label<'_> {
    /// Whole floats are integers, and NaN is missing.
    #[inline]
    fn from(value: f64) -> Self {
        const WIDE: f64 = (1u64 << 63) as f64;
        if (value as i64) as f64 == value && value < WIDE {
            Self::Int(value as i64)
        } else if (WIDE..2.0 * WIDE).contains(&value) {
            Self::Wide(value as u64)
        } else if value.is_nan() {
            Self::Missing
        } else {
            Self::Float(value)
        }
    }
}

impl Label<'_> {
    /// The label of an integer that fits 64 bits, signed or not.
    pub fn from_integer(value: i128) -> Option<Self> {
        i64::try_from(value).map(Self::Int).or(u64::try_from(value).map(Self::Wide)).ok()
    }

    /// A total order: numbers by value, then text, then objects, then missing.
    pub fn order(&self, other: &Self) -> Ordering {
        let ours = self.sort_key();
        let theirs = other.sort_key();
        (ours.kind.cmp(&theirs.kind))
            .then(ours.rounded.total_cmp(&theirs.rounded))
            .then(ours.exact.cmp(&theirs.exact))
            .then(ours.bytes.cmp(theirs.bytes))
    }

    fn sort_key(&self) -> SortKey<'_> {
        let number = |rounded, exact| SortKey { kind: 0, rounded, exact, bytes: &[] };
        let other = |kind, bytes| SortKey { kind, rounded: 0.0, exact: 0, bytes };
        match *self {
            Self::Int(value) => number(value as f64, value.into()),
            Self::Wide(value) => number(value as f64, value.into()),
            Self::Float(value) => number(value, value as i128),
            Self::Text(bytes) => other(1, bytes),
            Self::Object(bytes) => other(2, bytes),
            Self::Missing => other(3, &[]),
        }
    }
}

struct SortKey<'a> {
    kind: u8,
    rounded: f64,
    /// Tells apart large integers that round to the same float.
    exact: i128,
    bytes: &'a [u8],
}

impl fmt::Display for Label<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing => Ok(()),
            Self::Int(value) => value.fmt(out),
            Self::Wide(value) => value.fmt(out),
            Self::Float(value) => write!(out, "{value:?}"),
            Self::Text(bytes) | Self::Object(bytes) => bytes
                .utf8_chunks()
                .try_for_each(|chunk| write!(out, "{}{}", chunk.valid(), chunk.invalid().escape_ascii())),
        }
    }
}
