//! Points in arrays: raw floats, `.npy` and `.npz`.

use clusterscore::building::words::quoted;
use clusterscore::internal::Points;
use clusterscore::{Label, Result};

use crate::base::error::unreadable;
use crate::base::source::{Seekable, Source};
use crate::formats::npy::archive::Archive;
use crate::formats::npy::array::{Array, Body, Values};
use crate::formats::npy::values::Numbers;
use crate::guess::error::Unclear;
use crate::readers::points::error::PointsError;
use crate::readers::points::loaded::Loaded;

/// Headerless float32. The size of the file must be that of one row for each item.
pub fn of_raw(source: Source, dim: Option<usize>, items: usize) -> Result<Points<'static>> {
    let name = source.name.clone();
    let Seekable { path, copy: _copy } = source.seekable()?;
    let mut file = std::fs::File::open(path).map_err(|error| unreadable(&name, error))?;
    let bytes = file.metadata().map_err(|error| unreadable(&name, error))?.len() as usize;
    let fitting = bytes / 4 / items.max(1);
    if fitting == 0 || fitting * 4 * items != bytes {
        return Err(PointsError::RawSize { name, bytes, items, asked: dim }.into());
    }
    if let Some(asked) = dim
        && asked != fitting
    {
        return Err(PointsError::RawOtherWidth { name, bytes, items, asked, fitting }.into());
    }
    let mut body = Body {
        stream: &mut file,
        name: &name,
        count: bytes / 4,
        swapped: cfg!(target_endian = "big"),
        available: bytes as u64,
    };
    Points::from_f32(body.read::<f32, f32>()?, fitting)
}

pub fn of_array(array: Array) -> Result<Points<'static>> {
    let dim = match array.shape[..] {
        [_] => 1,
        [_, dim] | [_, 1, dim] => dim,
        _ => return Err(PointsError::Shape { shape: array.shape_text(), name: array.name }.into()),
    };
    match array.into_numbers()? {
        Numbers::F32(values) => Points::from_f32(values, dim),
        Numbers::F64(values) => Points::from_f64(values, dim),
        integers => Points::from_f64(integers.to_f64(), dim),
    }
}

/// Points from SciPy's `indptr`, `indices` and `data` of a CSR matrix with `dim` columns.
pub fn sparse_points([starts, columns, values]: [Numbers<'_>; 3], dim: usize) -> Result<Points<'static>> {
    // A cast would turn a negative number into 0. This turns it into one that is refused as too large.
    let position = |at: f64| if at < 0.0 { usize::MAX } else { at as usize };
    let starts = starts.to_f64().into_iter().map(position).collect();
    let column = |at: f64| u32::try_from(position(at)).map_err(|_| PointsError::SparseColumn { column: at });
    let columns = columns.to_f64().into_iter().map(column).collect::<Result<_, _>>()?;
    Points::from_sparse(starts, columns, values.to_f64(), dim)
}

fn of_sparse(mut archive: Archive) -> Result<Points<'static>> {
    let format = archive.read("format")?.values;
    if !matches!(&format, Values::Text(text) if text.iter().next() == Some(Label::Text(b"csr"))) {
        return Err(PointsError::NotCsr { name: archive.name }.into());
    }
    let dim = archive.numbers("shape")?.to_f64().pop().unwrap_or(0.0) as usize;
    let arrays = [archive.numbers("indptr")?, archive.numbers("indices")?, archive.numbers("data")?];
    sparse_points(arrays, dim).map_err(|error| error.at(&archive.name))
}

pub fn of_archive(mut archive: Archive) -> Result<Loaded> {
    let contents = archive.contents.clone();
    if contents.is_sparse_points() {
        return Ok(Loaded::without_ids(of_sparse(archive)?, "a SciPy sparse matrix"));
    }
    let Some(key) = contents.points() else {
        return Err(Unclear::PointArray { name: archive.name, listing: contents.listing() }.into());
    };
    let points = of_array(archive.read(key)?)?;
    let mut description = format!("the NumPy array {}", quoted(key));
    let mut ids = None;
    if let Some(key) = contents.point_ids(points.rows()) {
        description += &format!(", ids in {}", quoted(key));
        ids = Some(archive.read(key)?.into_column()?.to_ids());
    }
    Ok(Loaded { points, ids, description })
}
