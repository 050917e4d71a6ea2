//! NumPy arrays, read in place.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::sync::OnceLock;

use bytemuck::Pod;
use clusterscore::building::{Dictionary, Location, parallel};
use clusterscore::{Column, Label, LabelList, ToLabel};
use clusterscore_io::npy::{Numbers, push_byte_strings, push_unicode_strings};
use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::errors::BindingError;

/// The elements of an array in row-major order, evenly spaced in memory that the array keeps alive.
pub struct Elements {
    _owner: Py<PyUntypedArray>,
    address: usize,
    stride: isize,
    size: usize,
    len: usize,
    swapped: bool,
    kind: u8,
}

impl Elements {
    /// `None` unless the array has one dimension or is C-contiguous.
    pub fn new(array: &Bound<'_, PyUntypedArray>) -> Option<Self> {
        let dtype = array.dtype();
        let stride = match array.strides() {
            _ if array.is_c_contiguous() => dtype.itemsize() as isize,
            &[stride] => stride,
            _ => return None,
        };
        Some(Self {
            _owner: array.clone().unbind(),
            // SAFETY: the pointer is that of a live array object.
            address: unsafe { (*numpy::npyffi::_PyArray_GET_ITEM_DATA(array.as_array_ptr())).data } as usize,
            stride,
            size: dtype.itemsize(),
            len: array.len(),
            swapped: dtype.is_native_byteorder() == Some(false),
            kind: dtype.kind(),
        })
    }

    /// The bytes of `count` elements from `row` on, which must be adjacent.
    #[inline(always)]
    fn bytes(&self, row: usize, count: usize) -> &[u8] {
        assert!(row + count <= self.len && (count < 2 || self.stride == self.size as isize));
        if count * self.size == 0 {
            return &[];
        }
        let start = self.address.wrapping_add_signed(row as isize * self.stride) as *const u8;
        // SAFETY: these are elements of the array, by the check above, and NumPy neither frees nor moves the
        // data of an array that is referenced.
        unsafe { std::slice::from_raw_parts(start, count * self.size) }
    }

    /// All elements, if their memory is just that of a slice.
    fn slice<T: Pod>(&self) -> Option<&[T]> {
        let is_plain = self.stride == self.size as isize && !self.swapped;
        if self.len == 0 {
            Some(&[])
        } else {
            bytemuck::try_cast_slice(is_plain.then(|| self.bytes(0, self.len))?).ok()
        }
    }

    #[inline(always)]
    fn decode<T: Pod>(&self, bytes: &[u8]) -> T {
        let mut value: T = bytemuck::pod_read_unaligned(bytes);
        if self.swapped {
            bytemuck::bytes_of_mut(&mut value).reverse();
        }
        value
    }

    fn values<T: Pod>(&self, rows: std::ops::Range<usize>) -> Cow<'_, [T]> {
        match self.slice() {
            Some(all) => Cow::Borrowed(&all[rows]),
            None => rows.map(|row| self.decode(self.bytes(row, 1))).collect(),
        }
    }

    /// An array of floats, or of integers of four or eight bytes.
    pub fn numbers(&self) -> clusterscore::Result<Numbers<'_>> {
        Ok(match (self.kind, self.size) {
            (b'i', 4) => Numbers::I32(self.values(0..self.len)),
            (b'i', 8) => Numbers::I64(self.values(0..self.len)),
            (b'u', 8) => Numbers::U64(self.values(0..self.len)),
            (b'f', 4) => Numbers::F32(self.values(0..self.len)),
            (b'f', 8) => Numbers::F64(self.values(0..self.len)),
            _ => return Err(BindingError::NotNumbers.into()),
        })
    }

    /// `None` for a type that must be converted first.
    pub fn into_column(self) -> Option<Box<dyn Column>> {
        fn numeric<T: Pod + ToLabel>(elements: Elements) -> Box<dyn Column> {
            Box::new(Numeric::<T> { elements, kind: PhantomData })
        }
        Some(match (self.kind, self.size) {
            (b'i', 1) => numeric::<i8>(self),
            (b'i', 2) => numeric::<i16>(self),
            (b'i', 4) => numeric::<i32>(self),
            (b'i', 8) => numeric::<i64>(self),
            (b'u' | b'b', 1) => numeric::<u8>(self),
            (b'u', 2) => numeric::<u16>(self),
            (b'u', 4) => numeric::<u32>(self),
            (b'u', 8) => numeric::<u64>(self),
            (b'f', 4) => numeric::<f32>(self),
            (b'f', 8) => numeric::<f64>(self),
            (b'S' | b'U', 1..) => Box::new(Strings { elements: self, decoded: OnceLock::new() }),
            _ => return None,
        })
    }
}

impl<'py> FromPyObject<'_, 'py> for Elements {
    type Error = PyErr;

    fn extract(array: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Self::new(&*array.cast()?).ok_or_else(|| PyTypeError::new_err("the array must be C-contiguous."))
    }
}

struct Numeric<T> {
    elements: Elements,
    kind: PhantomData<T>,
}

impl<T: Pod + ToLabel> Column for Numeric<T> {
    fn len(&self) -> usize {
        self.elements.len
    }

    #[inline]
    fn label(&self, row: usize) -> Label<'_> {
        match self.elements.decode::<T>(self.elements.bytes(row, 1)).to_label() {
            Label::Int(value) => Label::Int(value),
            Label::Wide(value) => Label::Wide(value),
            Label::Float(value) => Label::Float(value),
            _ => Label::Missing,
        }
    }

    fn encode(&self, start: usize, dictionary: &mut Dictionary, codes: &mut [u32]) {
        (&self.elements.values::<T>(start..start + codes.len())[..]).encode(0, dictionary, codes);
    }

    fn location(&self, row: usize) -> Option<Location> {
        self.elements.slice::<T>()?.location(row)
    }
}

/// Fixed-width strings. They are decoded a block at a time, and whole only if single labels are asked for.
struct Strings {
    elements: Elements,
    decoded: OnceLock<LabelList>,
}

impl Strings {
    fn decode(&self, rows: std::ops::Range<usize>) -> LabelList {
        let elements = &self.elements;
        let mut labels = LabelList::with_capacity(rows.len());
        let mut points = Vec::new();
        let is_adjacent = elements.stride == elements.size as isize;
        for rows in parallel::pieces(rows, if is_adjacent { 256 } else { 1 }) {
            let bytes = elements.bytes(rows.start, rows.len());
            if elements.kind == b'S' {
                push_byte_strings(bytes, elements.size, &mut labels);
            } else {
                points.clear();
                points.extend(bytes.chunks_exact(4).map(|point| elements.decode::<u32>(point)));
                push_unicode_strings(&points, elements.size / 4, &mut labels);
            }
        }
        labels
    }
}

impl Column for Strings {
    fn len(&self) -> usize {
        self.elements.len
    }

    fn label(&self, row: usize) -> Label<'_> {
        self.decoded.get_or_init(|| self.decode(0..self.elements.len)).label(row)
    }

    fn encode(&self, start: usize, dictionary: &mut Dictionary, codes: &mut [u32]) {
        self.decode(start..start + codes.len()).encode(0, dictionary, codes);
    }
}
