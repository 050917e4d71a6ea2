//! Arrow arrays as columns of labels, without a copy.

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{
    Array, ArrayRef, ArrowPrimitiveType, FixedSizeBinaryArray, GenericByteArray, GenericByteViewArray,
    PrimitiveArray,
};
use arrow_buffer::ArrowNativeType;
use arrow_schema::DataType;
use clusterscore::building::Dictionary;
use clusterscore::{Column, Error, ErrorKind, Label, LabelList, Labels, Result, ToLabel};

struct Numeric<T: ArrowPrimitiveType>(PrimitiveArray<T>);

impl<T: ArrowPrimitiveType<Native: ToLabel>> Column for Numeric<T> {
    fn len(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    fn label(&self, row: usize) -> Label<'_> {
        if self.0.is_null(row) { Label::Missing } else { self.0.values()[row].to_label() }
    }

    fn encode(&self, start: usize, dictionary: &mut Dictionary, codes: &mut [u32]) {
        if self.0.null_count() == 0 {
            (&self.0.values()[..]).encode(start, dictionary, codes);
        } else {
            dictionary.encode(
                #[inline(always)]
                |index| self.label(start + index),
                codes,
            );
        }
    }
}

/// An array of text or bytes.
trait Text: Array {
    /// For the rows from `start` on: each one's length, and the memory from its first byte on.
    fn texts<'a>(&'a self, start: usize) -> impl Fn(usize) -> (usize, &'a [u8]);
}

impl<T: ByteArrayType> Text for GenericByteArray<T> {
    #[inline(always)]
    fn texts<'a>(&'a self, start: usize) -> impl Fn(usize) -> (usize, &'a [u8]) {
        let (offsets, data) = (&self.value_offsets()[start..], self.value_data());
        move |row| ((offsets[row + 1] - offsets[row]).as_usize(), &data[offsets[row].as_usize()..])
    }
}

impl<T: ByteViewType> Text for GenericByteViewArray<T> {
    #[inline(always)]
    fn texts<'a>(&'a self, start: usize) -> impl Fn(usize) -> (usize, &'a [u8]) {
        const LONGEST_INLINE: usize = 12;
        let (views, buffers) = (&self.views()[start..], &self.data_buffers()[..]);
        move |row| {
            // A view is a length, then either the text or a prefix, a buffer and an offset.
            let [len, _, buffer, offset] =
                bytemuck::cast::<u128, [u32; 4]>(views[row]).map(|field| field as usize);
            (
                len,
                if len <= LONGEST_INLINE {
                    &bytemuck::cast_slice(&views[row..])[4..]
                } else {
                    &buffers[buffer][offset..]
                },
            )
        }
    }
}

impl Text for FixedSizeBinaryArray {
    fn texts<'a>(&'a self, start: usize) -> impl Fn(usize) -> (usize, &'a [u8]) {
        move |row| (self.value_length() as usize, self.value(start + row))
    }
}

struct Bytes<A>(A);

impl<A: Text> Column for Bytes<A> {
    fn len(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    fn label(&self, row: usize) -> Label<'_> {
        if self.0.is_null(row) {
            return Label::Missing;
        }
        let (len, bytes) = self.0.texts(row)(0);
        Label::Text(&bytes[..len])
    }

    fn encode(&self, start: usize, dictionary: &mut Dictionary, codes: &mut [u32]) {
        if self.0.null_count() == 0 {
            dictionary.encode_text(self.0.texts(start), codes);
        } else {
            dictionary.encode(|index| self.label(start + index), codes);
        }
    }
}

/// Keys into a list of values.
struct Keyed {
    keys: Box<dyn Column>,
    values: Box<dyn Column>,
}

impl Keyed {
    fn key(&self, row: usize) -> i64 {
        if let Label::Int(key) = self.keys.label(row) { key } else { -1 }
    }
}

impl Column for Keyed {
    fn len(&self) -> usize {
        self.keys.len()
    }

    fn label(&self, row: usize) -> Label<'_> {
        usize::try_from(self.key(row))
            .ok()
            .filter(|&key| key < self.values.len())
            .map_or(Label::Missing, |key| self.values.label(key))
    }
}

/// The labels of an array of numbers, text, dates or categories.
pub fn column(array: &dyn Array) -> Result<Box<dyn Column>> {
    fn numeric<T: ArrowPrimitiveType<Native: ToLabel>>(array: &dyn Array) -> Box<dyn Column> {
        Box::new(Numeric(array.as_primitive::<T>().clone()))
    }
    let refuse = |cause: String| Err(Error::new(ErrorKind::WrongType, cause));
    Ok(match array.data_type() {
        DataType::Int8 => numeric::<Int8Type>(array),
        DataType::Int16 => numeric::<Int16Type>(array),
        DataType::Int32 => numeric::<Int32Type>(array),
        DataType::Int64 => numeric::<Int64Type>(array),
        DataType::UInt8 => numeric::<UInt8Type>(array),
        DataType::UInt16 => numeric::<UInt16Type>(array),
        DataType::UInt32 => numeric::<UInt32Type>(array),
        DataType::UInt64 => numeric::<UInt64Type>(array),
        DataType::Float32 => numeric::<Float32Type>(array),
        DataType::Float64 => numeric::<Float64Type>(array),
        DataType::Float16 => {
            Box::new(array.as_primitive::<Float16Type>().iter().map(|x| x.map(f32::from)).collect::<Vec<_>>())
        }
        DataType::Boolean => Box::new(array.as_boolean().iter().collect::<Vec<_>>()),
        DataType::Null => Box::new(vec![None::<bool>; array.len()]),
        DataType::Utf8 => Box::new(Bytes(array.as_string::<i32>().clone())),
        DataType::LargeUtf8 => Box::new(Bytes(array.as_string::<i64>().clone())),
        DataType::Utf8View => Box::new(Bytes(array.as_string_view().clone())),
        DataType::Binary => Box::new(Bytes(array.as_binary::<i32>().clone())),
        DataType::LargeBinary => Box::new(Bytes(array.as_binary::<i64>().clone())),
        DataType::BinaryView => Box::new(Bytes(array.as_binary_view().clone())),
        DataType::FixedSizeBinary(_) => Box::new(Bytes(array.as_fixed_size_binary().clone())),
        &DataType::Decimal128(_, scale) => Box::new(decimals(array.as_primitive::<Decimal128Type>(), scale)),
        DataType::Dictionary(..) => {
            let dictionary = array.as_any_dictionary();
            let keyed = Keyed { keys: column(dictionary.keys())?, values: column(dictionary.values())? };
            // Encoding the values once pays unless they outnumber the rows, as in a slice of a large array.
            if keyed.values.len() > keyed.len() {
                Box::new(keyed)
            } else {
                Box::new(Labels::categorical(keyed.values.as_ref(), keyed.len(), |row| keyed.key(row)))
            }
        }
        kind if kind.is_temporal() && matches!(kind.primitive_width(), Some(4 | 8)) => {
            let whole = if kind.primitive_width() == Some(4) { DataType::Int32 } else { DataType::Int64 };
            let data = array.to_data().into_builder().data_type(whole).build();
            return data.map_or_else(
                |error| refuse(error.to_string()),
                |data| column(&arrow_array::make_array(data)),
            );
        }
        kind if kind.is_nested() => {
            return refuse(format!(
                "labels not one-dimensional: the type is {kind}. Give one label for each item."
            ));
        }
        kind => {
            return refuse(format!(
                "values of type {kind} cannot be labels. Convert them to integers or strings."
            ));
        }
    })
}

/// Databases export integer keys as decimals.
fn decimals(array: &PrimitiveArray<Decimal128Type>, scale: i8) -> LabelList {
    let (mut labels, unit) = (
        LabelList::with_capacity(array.len()),
        u32::try_from(scale).ok().and_then(|scale| 10i128.checked_pow(scale)),
    );
    for (row, value) in array.iter().enumerate() {
        let whole = value
            .zip(unit)
            .filter(|(value, unit)| value % unit == 0)
            .and_then(|(value, unit)| Label::from_integer(value / unit));
        match (value, whole) {
            (None, _) => labels.push(Label::Missing),
            (_, Some(whole)) => labels.push(whole),
            _ => labels.push(Label::Text(array.value_as_string(row).as_bytes())),
        }
    }
    labels
}

/// The values of an array of lists, and where each row's start and the last one's end; `None` for other arrays.
pub fn lists(array: &dyn Array) -> Option<(ArrayRef, Vec<usize>)> {
    Some(match *array.data_type() {
        DataType::List(_) => (
            array.as_list::<i32>().values().clone(),
            array.as_list::<i32>().offsets().iter().map(|&at| at as usize).collect(),
        ),
        DataType::LargeList(_) => (
            array.as_list::<i64>().values().clone(),
            array.as_list::<i64>().offsets().iter().map(|&at| at as usize).collect(),
        ),
        DataType::FixedSizeList(_, size) => (
            array.as_fixed_size_list().values().clone(),
            (0..=array.len()).map(|row| row * size as usize).collect(),
        ),
        _ => return None,
    })
}
