//! Borrowed sequences of labels.

use super::dictionary::Dictionary;
use super::encoded::Labels;
use super::label::Label;
use super::list::LabelList;
use super::spelling;

/// One label for each item. Slices, vectors and arrays of integers, floats and strings are columns.
pub trait Column: Send + Sync {
    /// The number of items.
    fn len(&self) -> usize;

    /// The label of item `row`.
    fn label(&self, row: usize) -> Label<'_>;

    /// Whether there are no items.
    fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Fills `codes` with the codes of the items from `start` on.
    #[doc(hidden)]
    fn encode(&self, start: usize, dictionary: &mut Dictionary, codes: &mut [u32]) {
        dictionary.encode(
            #[inline(always)]
            |index| self.label(start + index),
            codes,
        );
    }

    /// Where item `row` lies, if the items are evenly spaced. It is only a hint, so `row` may be past the end.
    #[doc(hidden)]
    fn location(&self, _row: usize) -> Option<Location> {
        None
    }

    /// A copy of the labels.
    fn to_list(&self) -> LabelList {
        (0..self.len()).map(|row| self.label(row)).collect()
    }

    /// A copy of the labels, in the one form in which ids are compared.
    #[doc(hidden)]
    fn to_ids(&self) -> LabelList {
        (0..self.len()).map(|row| spelling::id(self.label(row))).collect()
    }

    /// The column itself, if it is a list.
    #[doc(hidden)]
    fn as_list(&self) -> Option<&LabelList> {
        None
    }

    /// The column itself, if it is encoded already.
    #[doc(hidden)]
    fn as_labels(&self) -> Option<&Labels> {
        None
    }
}

/// Where some labels lie in memory, for prefetching.
#[derive(Clone, Copy, Debug)]
pub struct Location {
    pub(crate) address: *const u8,
    /// The bytes from one label to the next.
    pub(crate) spacing: usize,
}

/// A type whose values are labels.
pub trait ToLabel: Send + Sync {
    /// This value as a label.
    fn to_label(&self) -> Label<'_>;
}

macro_rules! to_label {
    ($($type:ty),+ => |$value:ident| $label:expr) => {$(
        impl ToLabel for $type {
            #[inline(always)]
            #[allow(clippy::unnecessary_cast, reason = "one type of each kind needs no cast")]
            fn to_label(&self) -> Label<'_> {
                let $value = self;
                $label
            }
        }
    )+};
}

to_label!(bool, i8, i16, i32, i64, isize, u8, u16, u32 => |value| Label::Int(*value as i64));
to_label!(u64, usize => |value| Label::from(*value as u64));
to_label!(f32, f64 => |value| Label::from(*value as f64));
to_label!(str, String => |value| Label::Text(value.as_bytes()));
to_label!(Label<'_> => |value| *value);

impl<T: ToLabel + ?Sized> ToLabel for &T {
    #[inline(always)]
    fn to_label(&self) -> Label<'_> {
        (**self).to_label()
    }
}

impl<T: ToLabel> ToLabel for Option<T> {
    #[inline(always)]
    fn to_label(&self) -> Label<'_> {
        self.as_ref().map_or(Label::Missing, T::to_label)
    }
}

fn encode_slice<T: ToLabel>(values: &[T], dictionary: &mut Dictionary, codes: &mut [u32]) {
    let integer = |value: &T| if let Label::Int(value) = value.to_label() { value } else { i64::MIN };
    if !dictionary.encode_small(values, integer, codes) {
        dictionary.encode(
            #[inline(always)]
            |index| values[index].to_label(),
            codes,
        );
    }
}

macro_rules! sequence_column {
    ($(impl<$($size:ident)?> for $type:ty;)+) => {$(
        impl<T: ToLabel $(, const $size: usize)?> Column for $type {
            fn len(&self) -> usize {
                <[T]>::len(self)
            }

            fn label(&self, row: usize) -> Label<'_> {
                self[row].to_label()
            }

            fn encode(&self, start: usize, dictionary: &mut Dictionary, codes: &mut [u32]) {
                encode_slice(&self[start..start + codes.len()], dictionary, codes);
            }

            fn location(&self, row: usize) -> Option<Location> {
                Some(Location { address: self.as_ptr().wrapping_add(row).cast(), spacing: size_of::<T>() })
            }
        }
    )+};
}

sequence_column! {
    impl<> for &[T];
    impl<> for Vec<T>;
    impl<N> for [T; N];
}

impl Column for std::sync::Arc<dyn Column> {
    fn len(&self) -> usize {
        (**self).len()
    }

    fn label(&self, row: usize) -> Label<'_> {
        (**self).label(row)
    }

    fn encode(&self, start: usize, dictionary: &mut Dictionary, codes: &mut [u32]) {
        (**self).encode(start, dictionary, codes);
    }

    fn location(&self, row: usize) -> Option<Location> {
        (**self).location(row)
    }
}

impl Column for LabelList {
    fn as_list(&self) -> Option<&LabelList> {
        Some(self)
    }

    fn len(&self) -> usize {
        LabelList::len(self)
    }

    fn encode(&self, start: usize, dictionary: &mut Dictionary, codes: &mut [u32]) {
        dictionary.encode_list(self, start, codes);
    }

    #[inline(always)]
    fn label(&self, row: usize) -> Label<'_> {
        LabelList::label(self, row)
    }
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
