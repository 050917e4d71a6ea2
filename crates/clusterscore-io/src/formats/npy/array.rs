//! NumPy's `.npy` and `.npz`. Nothing is ever unpickled.

use std::borrow::Cow;
use std::io::Read;
use std::sync::Arc;

use bytemuck::Pod;
use clusterscore::building::Dictionary;
use clusterscore::building::words::{grouped, printable};
use clusterscore::building::{Origin, job};
use clusterscore::{Column, Label, LabelList, Result, ensure, invalid};
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};

use crate::base::error::{SourceError, unreadable};
use crate::base::source::{Seekable, Source};
use crate::table::memory::MemoryTable;
use crate::table::schema::Schema;

const LONGEST_HEADER: u32 = 1 << 16;
const CHUNK_BYTES: usize = 1 << 20;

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
        labels
            .push(Label::Text(&text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)]));
    }
}

/// Appends NumPy's fixed-width Unicode strings, as UTF-8.
pub fn push_unicode_strings(code_points: &[u32], width: usize, labels: &mut LabelList) {
    let mut text = Vec::new();
    for points in code_points.chunks_exact(width) {
        let points = &points[..points.iter().rposition(|&point| point != 0).map_or(0, |last| last + 1)];
        text.clear();
        for &point in points {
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

pub(crate) enum Values {
    Numbers(Numbers<'static>),
    Text(LabelList),
}

/// An array in row-major order.
pub(crate) struct Array {
    pub name: String,
    pub shape: Vec<usize>,
    pub values: Values,
}

/// The bytes after a header.
pub(crate) struct Body<'a> {
    pub stream: &'a mut dyn Read,
    pub name: &'a str,
    pub count: usize,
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
                std::io::ErrorKind::UnexpectedEof => invalid!(
                    "{} is truncated: its header promises {} values, and the data ends early. Write or copy it again.",
                    self.name,
                    grouped(self.count)
                ),
                _ => unreadable(self.name, error),
            })?;
            if self.swapped {
                bytemuck::cast_slice_mut::<T, u8>(values)
                    .chunks_exact_mut(size_of::<T>())
                    .for_each(<[u8]>::reverse);
            }
            take(values);
        }
        // Reading to the end makes an archive check its checksum.
        let extra = self.stream.read(&mut [0]).map_err(|error| unreadable(self.name, error))?;
        ensure!(extra == 0, "{} goes on after its array ends. Save one array in each file.", self.name);
        Ok(())
    }

    pub fn read<T: Pod, U: From<T> + Clone>(&mut self) -> Result<Cow<'static, [U]>> {
        let mut values = Vec::with_capacity(self.count.min(self.available as usize / size_of::<T>()));
        self.chunks(1, |chunk: &[T]| values.extend(chunk.iter().map(|&value| U::from(value))))?;
        Ok(values.into())
    }
}

fn read_header(stream: &mut dyn Read, name: &str) -> Result<NpyHeader> {
    let mut start = [0; 12];
    stream
        .read_exact(&mut start)
        .map_err(|_| invalid!("{name} is truncated: it ends within its header. Write or copy it again."))?;
    let claimed =
        if start[6] == 1 { 0 } else { u32::from_le_bytes([start[8], start[9], start[10], start[11]]) };
    ensure!(
        start.starts_with(b"\x93NUMPY") && claimed <= LONGEST_HEADER,
        "{name} does not start as a NumPy array does. Save it with `numpy.save`."
    );
    let claimed =
        if claimed == 0 { u16::from_le_bytes([start[8], start[9]]) as usize } else { claimed as usize + 2 };
    let mut header = start.to_vec();
    stream
        .take(claimed.saturating_sub(2) as u64)
        .read_to_end(&mut header)
        .map_err(|error| unreadable(name, error))?;
    // The parser backtracks and recurses on brackets, and a plain array's header has two.
    ensure!(
        header[10..].iter().filter(|byte| b"([{".contains(byte)).count() <= 4,
        "{name} holds a structured array. Save the one field that you need."
    );
    let shape = header
        .split(|&byte| byte == b'(')
        .next_back()
        .unwrap_or_default()
        .split(|byte| !byte.is_ascii_digit());
    let values = shape
        .filter_map(|digits| String::from_utf8_lossy(digits).parse::<f64>().ok())
        .fold(1.0, |all, side| all * side.max(1.0));
    ensure!(
        values < 1e15,
        "{name} is truncated: its header promises {values:e} values. Write or copy it again."
    );
    NpyHeader::from_reader(&header[..]).map_err(|error| {
        unreadable(
            name,
            format!("its header is malformed ({})", clusterscore::building::words::quoted(error)),
        )
    })
}

fn row_major<T: Copy>(values: &[T], shape: &[usize]) -> Vec<T> {
    let strides: Vec<usize> =
        shape.iter().scan(1, |stride, side| Some(std::mem::replace(stride, *stride * side))).collect();
    let source = |index: usize| {
        shape
            .iter()
            .zip(&strides)
            .rev()
            .fold((index, 0), |(rest, at), (side, stride)| (rest / side, at + rest % side * stride))
            .1
    };
    (0..values.len()).map(|index| values[source(index)]).collect()
}

impl Array {
    pub fn read(stream: &mut dyn Read, name: &str, available: u64) -> Result<Self> {
        let header = read_header(stream, name)?;
        let DType::Plain(kind) = header.dtype() else {
            return Err(invalid!("{name} holds a structured array. Save the one field that you need."));
        };
        let shape: Vec<usize> = header.shape().iter().map(|&side| side as usize).collect();
        let swapped = ![Endianness::of_machine(), Endianness::Irrelevant].contains(&kind.endianness());
        let mut body = Body { stream, name, count: shape.iter().product(), swapped, available };
        let mut text = LabelList::default();
        let numbers = match (kind.type_char(), kind.size_field() as usize) {
            (TypeChar::Object, _) => return Err(SourceError::Pickled { name: name.into() }.into()),
            (TypeChar::Bool | TypeChar::Uint, 1) => Some(Numbers::I32(body.read::<u8, _>()?)),
            (TypeChar::Uint, 2) => Some(Numbers::I32(body.read::<u16, _>()?)),
            (TypeChar::Uint, 4) => Some(Numbers::I64(body.read::<u32, _>()?)),
            (TypeChar::Uint, 8) => Some(Numbers::U64(body.read::<u64, _>()?)),
            (TypeChar::Int, 1) => Some(Numbers::I32(body.read::<i8, _>()?)),
            (TypeChar::Int, 2) => Some(Numbers::I32(body.read::<i16, _>()?)),
            (TypeChar::Int, 4) => Some(Numbers::I32(body.read::<i32, _>()?)),
            (TypeChar::Int, 8) => Some(Numbers::I64(body.read::<i64, _>()?)),
            (TypeChar::Float, 2) => Some(Numbers::F32(body.read::<half::f16, _>()?)),
            (TypeChar::Float, 4) => Some(Numbers::F32(body.read::<f32, _>()?)),
            (TypeChar::Float, 8) => Some(Numbers::F64(body.read::<f64, _>()?)),
            (TypeChar::ByteStr, width @ 1..=CHUNK_BYTES) => {
                body.chunks(width, |chunk| push_byte_strings(chunk, width, &mut text)).map(|()| None)?
            }
            (TypeChar::UnicodeStr, width @ 1..=CHUNK_BYTES) => {
                body.chunks(width, |chunk| push_unicode_strings(chunk, width, &mut text)).map(|()| None)?
            }
            _ => {
                return Err(invalid!(
                    "{name} has the type {kind}, which cannot be read. Convert it to integers, float64 or strings."
                ));
            }
        };
        let mut values = numbers.map_or(Values::Text(text), Values::Numbers);
        if let (Values::Numbers(numbers), Order::Fortran) = (&mut values, header.order()) {
            each_type!(numbers, values => *values = row_major(values, &shape).into());
        }
        Ok(Self { name: name.into(), shape, values })
    }

    /// The shape as NumPy prints it.
    pub fn shape_text(&self) -> String {
        format!("({})", clusterscore::building::words::listed(&self.shape, 8))
    }

    pub fn into_numbers(self) -> Result<Numbers<'static>> {
        match self.values {
            Values::Numbers(numbers) => Ok(numbers),
            Values::Text(_) => Err(invalid!("{} holds text where numbers are needed.", self.name)),
        }
    }

    pub fn is_list(&self) -> bool {
        !self.shape.is_empty() && self.shape.iter().filter(|&&side| side != 1).count() <= 1
    }

    pub fn into_column(self) -> Result<Arc<dyn Column>> {
        ensure!(
            self.is_list(),
            "{}: labels not one-dimensional: the shape is {}. Give one label for each item, as N or N x 1.",
            self.name,
            self.shape_text()
        );
        Ok(match self.values {
            Values::Numbers(numbers) => Arc::new(numbers),
            Values::Text(text) => Arc::new(text),
        })
    }
}

/// An `.npz` file, whose arrays are read when asked for.
pub(crate) struct Archive {
    pub name: String,
    pub keys: Vec<String>,
    zip: zip::ZipArchive<std::fs::File>,
    size: u64,
    _copy: Option<tempfile::TempPath>,
}

impl Archive {
    pub fn open(source: Source) -> Result<Self> {
        let (name, size) = (source.name.clone(), source.size);
        let Seekable { path, copy: _copy } = source.seekable()?;
        let file = std::fs::File::open(path).map_err(|error| unreadable(&name, error))?;
        let zip = zip::ZipArchive::new(file).map_err(|error| unreadable(&name, error))?;
        let members: Vec<String> = zip.file_names().flatten().map(String::from).collect();
        if members.iter().any(|member| member.ends_with(".pkl")) {
            return Err(SourceError::Pickled { name }.into());
        }
        let keys: Vec<String> =
            members.iter().filter_map(|member| member.strip_suffix(".npy")).map(String::from).collect();
        ensure!(
            !keys.is_empty(),
            "{name} is a zip archive or spreadsheet with no NumPy array in it. Unpack it, or save it as CSV."
        );
        Ok(Self { name, keys, zip, size, _copy })
    }

    pub fn has(&self, key: &str) -> bool {
        self.keys.iter().any(|known| known == key)
    }

    /// The first of `keys` that it has.
    pub fn first_of(&self, keys: &[&'static str]) -> Option<&'static str> {
        keys.iter().copied().find(|key| self.has(key))
    }

    pub fn read(&mut self, key: &str) -> Result<Array> {
        let name = format!("{}:{}", self.name, printable(key));
        let mut member = self.zip.by_name(&format!("{key}.npy")).map_err(|error| unreadable(&name, error))?;
        Array::read(&mut member, &name, self.size.saturating_mul(4))
    }

    /// The shape of an array, from its header alone; empty if that is unreadable.
    pub fn shape(&mut self, key: &str) -> Vec<u64> {
        let header = self
            .zip
            .by_name(&format!("{key}.npy"))
            .ok()
            .and_then(|mut member| read_header(&mut member, key).ok());
        header.map_or_else(Vec::new, |header| header.shape().into())
    }

    pub fn listing(&self) -> String {
        clusterscore::building::words::listed(self.keys.iter().map(clusterscore::building::words::quoted), 12)
    }
}

pub(crate) fn origin(name: String) -> Origin {
    Origin::in_memory(name).with_unit(clusterscore::building::RowUnit::Row)
}

pub(crate) fn table(mut source: Source) -> Result<MemoryTable> {
    let column = Array::read(&mut source.stream, &source.name, source.size)?.into_column()?;
    Ok(MemoryTable {
        schema: Schema::typed(Vec::new(), "a NumPy array", origin(source.name), column.len()),
        columns: vec![Ok(column)],
    })
}

/// Each list in the archive is a column.
pub(crate) fn archive_table(source: Source) -> Result<MemoryTable> {
    archive_lists(Archive::open(source)?)
}

pub(crate) fn archive_lists(mut archive: Archive) -> Result<MemoryTable> {
    let mut keys = archive.keys.clone();
    keys.retain(|key| archive.keys.len() == 1 || matches!(archive.shape(key)[..], [_] | [_, 1] | [1, _]));
    ensure!(
        !keys.is_empty(),
        "{} holds no list of labels. Its arrays are {}.",
        archive.name,
        archive.listing()
    );
    let columns: Vec<_> = keys.iter().map(|key| archive.read(key)?.into_column()).collect();
    let rows = columns.iter().flatten().map(|column| column.len()).max().unwrap_or(0);
    Ok(MemoryTable { schema: Schema::typed(keys, "NumPy arrays", origin(archive.name), rows), columns })
}
