//! Arrow arrays as columns of labels, without a copy.

use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{
    Array, ArrayRef, ArrowPrimitiveType, FixedSizeBinaryArray, GenericByteArray, GenericByteViewArray,
    OffsetSizeTrait, PrimitiveArray,
};
use arrow_buffer::ArrowNativeType;
use arrow_schema::DataType;
use clusterscore::building::{Cause, Dictionary};
use clusterscore::{Column, ErrorKind, Label, LabelList, Labels, Result, ToLabel};
use uuid::Uuid;

#[derive(Debug, thiserror::Error)]
enum ArrowError {
    #[error("labels not one-dimensional: the type is {data_type}. Give one label for each item.")]
    Nested { data_type: DataType },
    #[error("values of type {data_type} cannot be labels. Convert them to integers or strings.")]
    Unsupported { data_type: DataType },
    #[error(transparent)]
    Malformed(arrow_schema::ArrowError),
}

impl Cause for ArrowError {
    fn kind(&self) -> ErrorKind {
        ErrorKind::WrongType
    }
}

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
    /// That memory runs past the text, so that short texts can be loaded as whole words.
    fn texts<'a>(&'a self, start: usize) -> impl Fn(usize) -> (usize, &'a [u8]);
}

impl<T: ByteArrayType> Text for GenericByteArray<T> {
    #[inline(always)]
    fn texts<'a>(&'a self, start: usize) -> impl Fn(usize) -> (usize, &'a [u8]) {
        let offsets = &self.value_offsets()[start..];
        let data = self.value_data();
        move |row| ((offsets[row + 1] - offsets[row]).as_usize(), &data[offsets[row].as_usize()..])
    }
}

impl<T: ByteViewType> Text for GenericByteViewArray<T> {
    #[inline(always)]
    fn texts<'a>(&'a self, start: usize) -> impl Fn(usize) -> (usize, &'a [u8]) {
        const LONGEST_INLINE: usize = 12;
        let views = &self.views()[start..];
        let buffers = &self.data_buffers()[..];
        move |row| {
            // A view is a length, then either the text or a prefix, a buffer and an offset.
            let [len, _, buffer, offset] =
                bytemuck::cast::<u128, [u32; 4]>(views[row]).map(|field| field as usize);
            let bytes = if len <= LONGEST_INLINE {
                &bytemuck::cast_slice(&views[row..])[4..]
            } else {
                &buffers[buffer][offset..]
            };
            (len, bytes)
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

/// A dictionary array: each row is a key into a list of values.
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
        DataType::FixedSizeBinary(16) => Box::new(uuids(array.as_fixed_size_binary())),
        DataType::FixedSizeBinary(_) => Box::new(Bytes(array.as_fixed_size_binary().clone())),
        &DataType::Decimal128(_, scale) => Box::new(decimals(array.as_primitive::<Decimal128Type>(), scale)),
        DataType::Dictionary(..) => categories(array)?,
        kind if kind.is_temporal() && kind.primitive_width() == Some(4) => {
            reinterpreted(array, DataType::Int32)?
        }
        kind if kind.is_temporal() && kind.primitive_width() == Some(8) => {
            reinterpreted(array, DataType::Int64)?
        }
        kind if kind.is_nested() => return Err(ArrowError::Nested { data_type: kind.clone() }.into()),
        kind => return Err(ArrowError::Unsupported { data_type: kind.clone() }.into()),
    })
}

fn categories(array: &dyn Array) -> Result<Box<dyn Column>> {
    let dictionary = array.as_any_dictionary();
    let keyed = Keyed { keys: column(dictionary.keys())?, values: column(dictionary.values())? };
    // Encoding the values once pays unless they outnumber the rows, as in a slice of a large array.
    if keyed.values.len() > keyed.len() {
        return Ok(Box::new(keyed));
    }
    Ok(Box::new(Labels::categorical(keyed.values.as_ref(), keyed.len(), |row| keyed.key(row))))
}

/// Dates and times are read as the integers that store them.
fn reinterpreted(array: &dyn Array, integer_type: DataType) -> Result<Box<dyn Column>> {
    let data =
        array.to_data().into_builder().data_type(integer_type).build().map_err(ArrowError::Malformed)?;
    column(&arrow_array::make_array(data))
}

/// Parquet and Arrow store a UUID as 16 bytes. It is read as its usual text, to join the same id in a text file.
fn uuids(array: &FixedSizeBinaryArray) -> LabelList {
    let mut labels = LabelList::with_capacity(array.len());
    let mut text = Uuid::encode_buffer();
    for bytes in array {
        match bytes.and_then(|bytes| Uuid::from_slice(bytes).ok()) {
            Some(uuid) => labels.push(Label::Text(uuid.hyphenated().encode_lower(&mut text).as_bytes())),
            None => labels.push(Label::Missing),
        }
    }
    labels
}

/// Databases export integer keys as decimals, so whole decimals are integers. The others are text.
fn decimals(array: &PrimitiveArray<Decimal128Type>, scale: i8) -> LabelList {
    let unit = u32::try_from(scale).ok().and_then(|scale| 10i128.checked_pow(scale));
    let mut labels = LabelList::with_capacity(array.len());
    for (row, value) in array.iter().enumerate() {
        let Some(value) = value else {
            labels.push(Label::Missing);
            continue;
        };
        if let Some(unit) = unit
            && value % unit == 0
            && let Some(whole) = Label::from_integer(value / unit)
        {
            labels.push(whole);
        } else {
            labels.push(Label::Text(array.value_as_string(row).as_bytes()));
        }
    }
    labels
}

/// The values of an array of lists, and the offset of each row and of the end; `None` for other arrays.
pub fn lists(array: &dyn Array) -> Option<(ArrayRef, Vec<usize>)> {
    fn with_offsets<O: OffsetSizeTrait>(array: &dyn Array) -> (ArrayRef, Vec<usize>) {
        let lists = array.as_list::<O>();
        (lists.values().clone(), lists.offsets().iter().map(|offset| offset.as_usize()).collect())
    }
    match *array.data_type() {
        DataType::List(_) => Some(with_offsets::<i32>(array)),
        DataType::LargeList(_) => Some(with_offsets::<i64>(array)),
        DataType::FixedSizeList(_, size) => {
            let offsets = (0..=array.len()).map(|row| row * size as usize).collect();
            Some((array.as_fixed_size_list().values().clone(), offsets))
        }
        _ => None,
    }
}
