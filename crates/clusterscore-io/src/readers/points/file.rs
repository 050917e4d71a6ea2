//! Files of points.

use std::path::Path;

use clusterscore::building::job;
use clusterscore::building::words::counted;
use clusterscore::internal::Points;
use clusterscore::{Clustering, Result, Side};

use crate::base::input::Input;
use crate::base::options::{Hints, ReadOptions};
use crate::base::source::{Format, Source};
use crate::formats::npy::archive::Archive;
use crate::formats::npy::array::{Array, array_origin};
use crate::formats::parquet::table::ParquetTable;
use crate::open::open_table;
use crate::readers::points::arrays::{of_archive, of_array, of_raw};
use crate::readers::points::error::PointsError;
use crate::readers::points::loaded::Loaded;
use crate::readers::points::tables::{of_parquet, of_text};

/// Reads the points that `labelings` label. A column that holds their labels or their ids is no coordinate.
///
/// `dim` is the width of a headerless float32 file; without it, the number of labels must determine that.
pub fn read_features(
    path: &Path,
    dim: Option<usize>,
    labelings: &[Clustering],
    options: &ReadOptions,
    inputs: &mut Vec<Input>,
) -> Result<Points<'static>> {
    job::begin("Reading features", 0);
    let raw = Source::open_raw(path)?;
    let is_raw = matches!(raw.extension.as_str(), "bin" | "raw" | "f32" | "dat");
    // Raw floats can start with any bytes, so only a name shows that they are compressed.
    let is_named_plain = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(&raw.extension));
    let source = if is_raw && is_named_plain { raw } else { Source::open(path)? };
    let name = source.name.clone();
    let items = labelings.first().map_or(0, Clustering::len);
    let Loaded { mut points, ids, description } = match source.format {
        Format::Text if is_raw => Loaded::without_ids(of_raw(source, dim, items)?, "headerless float32"),
        Format::Npy => Loaded::without_ids(of_array(Array::open(source)?)?, "a NumPy array"),
        Format::Npz => of_archive(Archive::open(source)?)?,
        Format::Parquet => {
            of_parquet(ParquetTable::open(source)?.without_partition_columns(), labelings, options)?
        }
        Format::Text | Format::Workbook => {
            let hints = Hints { is_table: true, ..options.hints(&[Side::Truth]) };
            of_text(open_table(source, &hints)?, labelings, options)?
        }
    };
    if let Some(asked) = dim
        && asked != points.dim()
    {
        return Err(PointsError::OtherWidth { name, found: points.dim(), asked }.into());
    }
    if points.items.origin.name != name {
        points.items.origin = array_origin(name.clone());
    }
    let input = format!(
        "{name}: {description}, {} of {}",
        counted(points.rows(), "row"),
        counted(points.dim(), "value")
    );
    inputs.push(Input::new(input, Vec::new()));
    match ids {
        Some(ids) if !options.by_position => points.with_ids(ids),
        _ => Ok(points),
    }
}
