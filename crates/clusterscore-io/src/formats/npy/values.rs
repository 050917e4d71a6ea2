//! The numbers and strings of NumPy arrays.

use std::borrow::Cow;

use clusterscore::building::Dictionary;
use clusterscore::{Column, Label, LabelList};

/// The values of a numeric array, in a type that holds them exactly.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "each variant is named by its type")]
pub enum Numbers<'a> {
    I32(Cow<'a, [i32]>),
    I64(Cow<'a, [i64]>),
    U64(Cow<'a, [u64]>),
    F32(Cow<'a, [f32]>),
    F64(Cow<'a, [f64]>),
}

macro_rules! each_type {
    ($numbers:expr, $values:ident => $work:expr) => {
        match $numbers {
            Numbers::I32($values) => $work,
            Numbers::I64($values) => $work,
            Numbers::U64($values) => $work,
            Numbers::F32($values) => $work,
            Numbers::F64($values) => $work,
        }
    };
}

impl Numbers<'_> {
    /// Replaces `out` with the values of `range` as floats.
    #[inline(always)]
    #[allow(clippy::unnecessary_cast, reason = "one arm is f64 already")]
    pub fn read(&self, range: std::ops::Range<usize>, out: &mut Vec<f64>) {
        out.clear();
        each_type!(self, values => out.extend(values[range].iter().map(|&value| value as f64)));
    }

    /// Reorders the values of an array of this shape from Fortran's order to C's.
    pub(crate) fn make_row_major(&mut self, shape: &[usize]) {
        each_type!(self, values => *values = row_major(values, shape).into());
    }

    /// All values as floats.
    pub fn to_f64(&self) -> Vec<f64> {
        let mut values = Vec::new();
        self.read(0..self.len(), &mut values);
        values
    }
}

impl Column for Numbers<'_> {
    fn len(&self) -> usize {
        each_type!(self, values => values.len())
    }

    fn label(&self, row: usize) -> Label<'_> {
        each_type!(self, values => clusterscore::ToLabel::to_label(&values[row]))
    }

    fn encode(&self, start: usize, dictionary: &mut Dictionary, codes: &mut [u32]) {
        each_type!(self, values => (&values[..]).encode(start, dictionary, codes));
    }
}

/// Appends NumPy's fixed-width byte strings, which are padded with zeros.
pub fn push_byte_strings(bytes: &[u8], width: usize, labels: &mut LabelList) {
    for text in bytes.chunks_exact(width) {
        labels.push(Label::Text(without_padding(text)));
    }
}

/// Appends NumPy's fixed-width Unicode strings, as UTF-8.
pub fn push_unicode_strings(code_points: &[u32], width: usize, labels: &mut LabelList) {
    let mut text = Vec::new();
    for points in code_points.chunks_exact(width) {
        text.clear();
        for &point in without_padding(points) {
            match char::from_u32(point) {
                Some(character) if character.is_ascii() => text.push(point as u8),
                Some(character) => text.extend(character.encode_utf8(&mut [0; 4]).bytes()),
                // A lone surrogate must stay unlike every other text.
                None => text.extend([0xff].into_iter().chain(point.to_be_bytes())),
            }
        }
        labels.push(Label::Text(&text));
    }
}

fn without_padding<T: Default + PartialEq>(text: &[T]) -> &[T] {
    let last = text.iter().rposition(|unit| *unit != T::default());
    &text[..last.map_or(0, |last| last + 1)]
}

fn row_major<T: Copy>(values: &[T], shape: &[usize]) -> Vec<T> {
    let mut strides = Vec::new();
    let mut stride = 1;
    for side in shape {
        strides.push(stride);
        stride *= side;
    }
    let source = |mut index: usize| {
        let mut source = 0;
        for (side, stride) in shape.iter().zip(&strides).rev() {
            source += index % side * stride;
            index /= side;
        }
        source
    };
    (0..values.len()).map(|index| values[source(index)]).collect()
}
