//! One array, as an `.npy` file holds it.

use std::borrow::Cow;
use std::io::Read;
use std::sync::Arc;

use bytemuck::Pod;
use clusterscore::building::words::listed;
use clusterscore::building::{Origin, RowUnit, job};
use clusterscore::{Column, LabelList, Result};
use npyz::{DType, Endianness, Order, TypeChar};

use crate::base::error::{SourceError, unreadable};
use crate::base::source::Source;
use crate::formats::npy::error::NpyError;
use crate::formats::npy::header::read_header;
use crate::formats::npy::values::{Numbers, push_byte_strings, push_unicode_strings};
use crate::table::memory::MemoryTable;
use crate::table::schema::Schema;

const CHUNK_BYTES: usize = 1 << 20;

pub enum Values {
    Numbers(Numbers<'static>),
    Text(LabelList),
}

/// An array in row-major order.
pub struct Array {
    pub name: String,
    pub shape: Vec<usize>,
    pub values: Values,
}

/// The bytes after a header.
pub struct Body<'a> {
    pub stream: &'a mut dyn Read,
    pub name: &'a str,
    pub count: usize,
    /// Whether the byte order is not this machine's.
    pub swapped: bool,
    /// Bytes that are known to exist, so that a false header cannot claim memory.
    pub available: u64,
}

impl Body<'_> {
    /// Hands on the values in chunks of whole groups of `group`.
    fn chunks<T: Pod>(&mut self, group: usize, mut take: impl FnMut(&[T])) -> Result<()> {
        let per_chunk = (CHUNK_BYTES / size_of::<T>() / group).max(1);
        let mut buffer: Vec<T> = bytemuck::zeroed_vec(per_chunk.min(self.count) * group);
        for done in (0..self.count).step_by(per_chunk) {
            job::checkpoint();
            let values = &mut buffer[..per_chunk.min(self.count - done) * group];
            self.stream.read_exact(bytemuck::cast_slice_mut(values)).map_err(|error| match error.kind() {
                std::io::ErrorKind::UnexpectedEof => {
                    NpyError::TruncatedData { name: self.name.into(), values: self.count }.into()
                }
                _ => unreadable(self.name, error),
            })?;
            if self.swapped {
                for value in bytemuck::cast_slice_mut::<T, u8>(values).chunks_exact_mut(size_of::<T>()) {
                    value.reverse();
                }
            }
            take(values);
        }
        // Reading to the end makes an archive check its checksum.
        let extra = self.stream.read(&mut [0]).map_err(|error| unreadable(self.name, error))?;
        if extra > 0 {
            return Err(NpyError::TrailingData { name: self.name.into() }.into());
        }
        Ok(())
    }

    fn read_text<T: Pod>(
        &mut self,
        width: usize,
        push: impl Fn(&[T], usize, &mut LabelList),
    ) -> Result<Values> {
        let mut text = LabelList::default();
        self.chunks(width, |chunk| push(chunk, width, &mut text))?;
        Ok(Values::Text(text))
    }

    pub fn read<T: Pod, U: From<T> + Clone>(&mut self) -> Result<Cow<'static, [U]>> {
        let mut values = Vec::with_capacity(self.count.min(self.available as usize / size_of::<T>()));
        self.chunks(1, |chunk: &[T]| values.extend(chunk.iter().map(|&value| U::from(value))))?;
        Ok(values.into())
    }
}

impl Array {
    pub fn open(mut source: Source) -> Result<Self> {
        Self::read(&mut source.stream, &source.name, source.size)
    }

    pub fn read(stream: &mut dyn Read, name: &str, available: u64) -> Result<Self> {
        let header = read_header(stream, name)?;
        let DType::Plain(kind) = header.dtype() else {
            return Err(NpyError::Structured { name: name.into() }.into());
        };
        let shape: Vec<usize> = header.shape().iter().map(|&side| side as usize).collect();
        let swapped = ![Endianness::of_machine(), Endianness::Irrelevant].contains(&kind.endianness());
        let mut body = Body { stream, name, count: shape.iter().product(), swapped, available };
        let mut values = match (kind.type_char(), kind.size_field() as usize) {
            (TypeChar::Object, _) => return Err(SourceError::Pickled { name: name.into() }.into()),
            (TypeChar::Bool | TypeChar::Uint, 1) => Values::Numbers(Numbers::I32(body.read::<u8, _>()?)),
            (TypeChar::Uint, 2) => Values::Numbers(Numbers::I32(body.read::<u16, _>()?)),
            (TypeChar::Uint, 4) => Values::Numbers(Numbers::I64(body.read::<u32, _>()?)),
            (TypeChar::Uint, 8) => Values::Numbers(Numbers::U64(body.read::<u64, _>()?)),
            (TypeChar::Int, 1) => Values::Numbers(Numbers::I32(body.read::<i8, _>()?)),
            (TypeChar::Int, 2) => Values::Numbers(Numbers::I32(body.read::<i16, _>()?)),
            (TypeChar::Int, 4) => Values::Numbers(Numbers::I32(body.read::<i32, _>()?)),
            (TypeChar::Int, 8) => Values::Numbers(Numbers::I64(body.read::<i64, _>()?)),
            (TypeChar::Float, 2) => Values::Numbers(Numbers::F32(body.read::<half::f16, _>()?)),
            (TypeChar::Float, 4) => Values::Numbers(Numbers::F32(body.read::<f32, _>()?)),
            (TypeChar::Float, 8) => Values::Numbers(Numbers::F64(body.read::<f64, _>()?)),
            (TypeChar::ByteStr, width @ 1..=CHUNK_BYTES) => body.read_text(width, push_byte_strings)?,
            (TypeChar::UnicodeStr, width @ 1..=CHUNK_BYTES) => body.read_text(width, push_unicode_strings)?,
            _ => return Err(NpyError::UnsupportedType { name: name.into(), dtype: kind.to_string() }.into()),
        };
        if let Values::Numbers(numbers) = &mut values
            && header.order() == Order::Fortran
        {
            numbers.make_row_major(&shape);
        }
        Ok(Self { name: name.into(), shape, values })
    }

    /// The shape as NumPy prints it.
    pub fn shape_text(&self) -> String {
        format!("({})", listed(&self.shape, 8))
    }

    pub fn into_numbers(self) -> Result<Numbers<'static>> {
        match self.values {
            Values::Numbers(numbers) => Ok(numbers),
            Values::Text(_) => Err(NpyError::NotNumbers { name: self.name }.into()),
        }
    }

    pub fn is_list(&self) -> bool {
        !self.shape.is_empty() && self.shape.iter().filter(|&&side| side != 1).count() <= 1
    }

    pub fn into_column(self) -> Result<Arc<dyn Column>> {
        if !self.is_list() {
            return Err(NpyError::NotAList { shape: self.shape_text(), name: self.name }.into());
        }
        Ok(match self.values {
            Values::Numbers(numbers) => Arc::new(numbers),
            Values::Text(text) => Arc::new(text),
        })
    }
}

/// The origin of an array's rows, which count from 0.
pub fn array_origin(name: String) -> Origin {
    Origin::in_memory(name).with_unit(RowUnit::Row)
}

/// An `.npy` file as a table of one column.
pub fn array_table(source: Source) -> Result<MemoryTable> {
    let name = source.name.clone();
    let column = Array::open(source)?.into_column()?;
    let schema = Schema::typed(Vec::new(), "a NumPy array", array_origin(name), column.len());
    Ok(MemoryTable::new(schema, vec![Ok(column)]))
}
