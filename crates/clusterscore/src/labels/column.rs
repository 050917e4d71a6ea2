//! Borrowed sequences of labels.

use super::{Dictionary, Label, LabelList, Labels};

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
    fn encode(&self, start: usize, dictionary: &mut Dictionary, codes: &mut [u32]) {
        dictionary.encode(
            #[inline(always)]
            |index| self.label(start + index),
            codes,
        );
    }

    /// The address of item `row` and the bytes from one item to the next, if they are evenly spaced. It is only a
    /// hint for prefetching, so `row` may be past the end.
    #[doc(hidden)]
    fn location(&self, _row: usize) -> Option<(*const u8, usize)> {
        None
    }

    /// A copy of the labels.
    fn to_list(&self) -> LabelList {
        (0..self.len()).map(|row| self.label(row)).collect()
    }

    /// The column itself, if it is a list.
    fn as_list(&self) -> Option<&LabelList> {
        None
    }

    /// The column itself, if it is encoded already.
    fn as_labels(&self) -> Option<&Labels> {
        None
    }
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

            fn location(&self, row: usize) -> Option<(*const u8, usize)> {
                Some((self.as_ptr().wrapping_add(row).cast(), size_of::<T>()))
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

    fn location(&self, row: usize) -> Option<(*const u8, usize)> {
        (**self).location(row)
    }
}

/// Several columns, end to end.
#[derive(Default)]
pub struct Chunked<'a> {
    /// Each part with the row at which it ends.
    parts: Vec<(Box<dyn Column + 'a>, usize)>,
    /// Rows at the start of the first part that were discarded.
    skipped: usize,
}

impl<'a> Chunked<'a> {
    /// Appends a column.
    pub fn push(&mut self, part: Box<dyn Column + 'a>) {
        let end = self.skipped + self.len() + part.len();
        if !part.is_empty() {
            self.parts.push((part, end));
        }
    }

    /// Appends the columns of `other`, none of whose rows was discarded.
    pub fn append(&mut self, other: Self) {
        other.parts.into_iter().for_each(|part| self.push(part.0));
    }

    /// Drops the first `rows` rows.
    pub fn discard(&mut self, rows: usize) {
        self.skipped += rows;
        let spent = self.parts.partition_point(|part| part.1 <= self.skipped);
        let shift = self.parts.drain(..spent).next_back().map_or(0, |part| part.1);
        self.skipped -= shift;
        self.parts.iter_mut().for_each(|part| part.1 -= shift);
    }

    fn find(&self, row: usize) -> (&dyn Column, usize) {
        let row = row + self.skipped;
        let (part, end) = &self.parts[self.parts.partition_point(|part| part.1 <= row)];
        (part.as_ref(), row + part.len() - end)
    }
}

impl Column for Chunked<'_> {
    fn len(&self) -> usize {
        self.parts.last().map_or(0, |part| part.1 - self.skipped)
    }

    fn label(&self, row: usize) -> Label<'_> {
        let (part, row) = self.find(row);
        part.label(row)
    }

    fn encode(&self, mut start: usize, dictionary: &mut Dictionary, mut codes: &mut [u32]) {
        while !codes.is_empty() {
            let (part, row) = self.find(start);
            let (now, later) = codes.split_at_mut(codes.len().min(part.len() - row));
            part.encode(row, dictionary, now);
            start += now.len();
            codes = later;
        }
    }
}
