//! Serialising the numbers that JSON cannot hold.

use serde::{Serialize, Serializer};

/// A float that may be infinite or undefined. In text formats, infinity is the string "inf". NaN is null.
#[derive(Clone, Copy)]
pub struct Real(pub f64);

impl Serialize for Real {
    #[inline]
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self(value) = *self;
        if value.is_nan() {
            out.serialize_none()
        } else if value.is_infinite() && out.is_human_readable() {
            out.collect_str(&value)
        } else {
            out.serialize_f64(value)
        }
    }
}

/// For `serialize_with`, on an `f64` or an `Option<f64>`.
pub(crate) fn real<S: Serializer>(
    value: &(impl Into<Option<f64>> + Copy),
    out: S,
) -> Result<S::Ok, S::Error> {
    (*value).into().map(Real).serialize(out)
}

/// For `serialize_with`, on the two ends of a range.
pub(crate) fn ends<S: Serializer>(&(first, last): &(f64, f64), out: S) -> Result<S::Ok, S::Error> {
    [Real(first), Real(last)].serialize(out)
}

/// A number of pairs. Past 64 bits it becomes a float.
pub(crate) struct WideCount(pub u128);

impl Serialize for WideCount {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self(count) = *self;
        match u64::try_from(count) {
            Ok(count) => out.serialize_u64(count),
            Err(_) => out.serialize_f64(count as f64),
        }
    }
}

/// Serialises the (key, value) pairs of an iterator as a map.
pub(crate) struct MapOf<I>(pub I);

impl<I: Iterator<Item = (K, V)> + Clone, K: Serialize, V: Serialize> Serialize for MapOf<I> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        // Some formats need the length first, and a filtered iterator does not know it.
        let entries: Vec<(K, V)> = self.0.clone().collect();
        out.collect_map(entries)
    }
}

/// Serialises the entries of an iterator as a list, without collecting them.
pub(crate) struct ListOf<I>(pub I);

impl<I: ExactSizeIterator<Item: Serialize> + Clone> Serialize for ListOf<I> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.0.clone())
    }
}
