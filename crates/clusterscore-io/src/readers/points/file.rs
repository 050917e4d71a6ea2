//! Files of points.

use std::path::Path;

use arrow_array::cast::AsArray;
use arrow_array::types::Float32Type;
use arrow_schema::DataType;
use clusterscore::building::spelling;
use clusterscore::building::words::{counted, grouped, quoted};
use clusterscore::building::{Origin, job, parallel};
use clusterscore::internal::Points;
use clusterscore::{Column, Label, LabelList, Result, ensure, invalid};

use crate::base::error::unreadable;
use crate::base::input::Input;
use crate::base::options::ReadOptions;
use crate::base::source::{Format, Seekable, Source};
use crate::formats::npy::array as npy;
use crate::formats::npy::array::{Archive, Array, Body, Numbers};
use crate::formats::parquet::table::ParquetTable;
use crate::guess::names::{is_index, names_coordinate, names_labels, names_point_ids};
use crate::guess::picker::ColumnPicker;
use crate::open::open_table;
use crate::table::rows::{Role, Table, Wanted, number};

/// Reads points. `dim` is the width of a headerless float32 file; without it, `items` must determine that.
pub fn read_features(
    path: &Path,
    dim: Option<usize>,
    items: usize,
    options: &ReadOptions,
    inputs: &mut Vec<Input>,
) -> Result<Points<'static>> {
    job::begin("Reading features", 0);
    let raw = Source::open_raw(path)?;
    let is_raw = matches!(raw.extension.as_str(), "bin" | "raw" | "f32" | "dat");
    // Raw floats can start with any bytes, so only a name shows that they are compressed.
    let is_named_plain = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(&raw.extension));
    let mut source = if is_raw && is_named_plain { raw } else { Source::open(path)? };
    let name = source.name.clone();
    let (mut points, ids, how) = match source.format {
        Format::Text if is_raw => (of_raw(source, dim, items)?, None, "headerless float32".into()),
        Format::Npy => {
            (of_array(Array::read(&mut source.stream, &name, source.size)?)?, None, "a NumPy array".into())
        }
        Format::Npz => of_archive(Archive::open(source)?)?,
        Format::Parquet => of_parquet(ParquetTable::open(source)?, options)?,
        Format::Text => of_table(
            open_table(
                source,
                &crate::base::options::Hints {
                    is_table: true,
                    ..options.hints(&[clusterscore::Side::Truth])
                },
            )?,
            options,
        )?,
    };
    ensure!(
        dim.is_none_or(|dim| dim == points.dim()),
        "{name} has rows of {}, which is not what `--dim` says. Leave `--dim` out.",
        grouped(points.dim())
    );
    if points.items.origin.name != name {
        points.items.origin = npy::origin(name.clone());
    }
    let input =
        format!("{name}: {how}, {} of {}", counted(points.rows(), "row"), counted(points.dim(), "value"));
    inputs.push(Input::new(input, Vec::new()));
    match ids {
        Some(ids) if !options.by_position => points.with_ids(ids),
        _ => Ok(points),
    }
}

type Read = (Points<'static>, Option<LabelList>, String);

fn of_raw(source: Source, dim: Option<usize>, items: usize) -> Result<Points<'static>> {
    let name = source.name.clone();
    let Seekable { path, copy: _copy } = source.seekable()?;
    let mut file = std::fs::File::open(path).map_err(|error| unreadable(&name, error))?;
    let bytes = file.metadata().map_err(|error| unreadable(&name, error))?.len() as usize;
    let fitting = Some(bytes / 4 / items.max(1)).filter(|&dim| dim > 0 && dim * 4 * items == bytes);
    let Some(dim) = fitting.filter(|&fitting| dim.is_none_or(|dim| dim == fitting)) else {
        let width = dim.map_or("whole rows".into(), |dim| format!("rows of {} float32 values", grouped(dim)));
        let remedy = fitting.map_or(
            "Check that the labels belong to these features, and that those are float32.".into(),
            |dim| format!("`--dim {dim}` would fit."),
        );
        return Err(invalid!(
            "{name} has {}, which is not the size of {width} for {}. {remedy}",
            counted(bytes, "byte"),
            counted(items, "label")
        ));
    };
    let mut body = Body {
        stream: &mut file,
        name: &name,
        count: bytes / 4,
        swapped: cfg!(target_endian = "big"),
        available: bytes as u64,
    };
    Points::from_f32(body.read::<f32, f32>()?, dim)
}

fn of_array(array: Array) -> Result<Points<'static>> {
    let dim = match array.shape[..] {
        [_] => 1,
        [_, dim] | [_, 1, dim] => dim,
        _ => {
            return Err(invalid!(
                "{} has the shape {}. Give one row of coordinates for each item.",
                array.name,
                array.shape_text()
            ));
        }
    };
    match array.into_numbers()? {
        Numbers::F32(values) => Points::from_f32(values, dim),
        Numbers::F64(values) => Points::from_f64(values, dim),
        integers => Points::from_f64(integers.to_f64(), dim),
    }
}

/// Points from SciPy's `indptr`, `indices` and `data` of a CSR matrix with `dim` columns.
pub fn sparse_points([starts, columns, values]: [Numbers<'_>; 3], dim: usize) -> Result<Points<'static>> {
    let starts = starts.to_f64().into_iter().map(|at| at as usize).collect();
    Points::from_sparse(
        starts,
        columns.to_f64().into_iter().map(|at| at as u32).collect(),
        values.to_f64(),
        dim,
    )
}

fn of_archive(mut archive: Archive) -> Result<Read> {
    if archive.has("indptr") && archive.has("format") {
        let format = archive.read("format")?.values;
        let is_csr =
            matches!(&format, npy::Values::Text(text) if text.iter().next() == Some(Label::Text(b"csr")));
        ensure!(
            is_csr,
            "{} holds a sparse matrix that is not in CSR form. Save `matrix.tocsr()`.",
            archive.name
        );
        let mut numbers = |key| archive.read(key)?.into_numbers();
        let dim = numbers("shape")?.to_f64().pop().unwrap_or(0.0) as usize;
        let points = sparse_points([numbers("indptr")?, numbers("indices")?, numbers("data")?], dim);
        return Ok((points.map_err(|error| error.at(&archive.name))?, None, "a SciPy sparse matrix".into()));
    }
    let mut matrices = archive.keys.clone();
    matrices.retain(|key| archive.keys.len() == 1 || matches!(archive.shape(key)[..], [_, (2..)]));
    let usual = archive
        .first_of(&["features", "embeddings", "X", "x", "feats", "points", "data"])
        .filter(|key| matrices.iter().any(|matrix| matrix == key));
    let Some(key) = usual.or(matrices.first().filter(|_| matrices.len() == 1).map(String::as_str)) else {
        return Err(invalid!(
            "{}: it is unclear which array holds the points. Its arrays are {}; name that one \"features\".",
            archive.name,
            archive.listing()
        ));
    };
    let (points, mut how) = (of_array(archive.read(key)?)?, format!("the NumPy array {}", quoted(key)));
    let lists = archive.keys.clone().into_iter().filter(|key| names_point_ids(key));
    let ids = lists.into_iter().find(|key| archive.shape(key) == [points.rows() as u64]);
    how.extend(ids.as_ref().map(|key| format!(", ids in {}", quoted(key))));
    let ids = ids.map(|key| archive.read(&key)?.into_column()).transpose()?;
    Ok((points, ids.map(|ids| spelling::ids(ids.as_ref())), how))
}

/// The id column, and the columns that are not ids, labels, words or an index.
fn choose(table: &dyn Table, options: &ReadOptions) -> (Option<usize>, Vec<usize>) {
    let (schema, mut spare) = (table.schema(), ColumnPicker::new(table));
    let asked = [&options.truth_column].into_iter().flatten().chain(&options.pred_columns);
    asked.filter(|asked| asked.parse::<usize>().is_err()).for_each(|asked| drop(spare.named(asked)));
    let is_text = |column: usize| {
        table.preview(column).iter().any(|value| !matches!(value, Label::Missing))
            && table.preview(column).iter().all(|value| value == Label::Missing || number(value).is_none())
    };
    let name = |column: usize| schema.names.get(column).map_or("x", String::as_str);
    // pandas writes its index even where it writes no header.
    let counts_rows = schema.names.is_empty() && schema.columns > 2 && {
        let first = table.preview(0);
        first.len() >= 10 && clusterscore::building::counts_from(&first).is_some()
    };
    let is_id = |&column: &usize| {
        names_point_ids(name(column))
            || (column == 0 && !names_labels(name(0)) && (counts_rows || is_text(0)))
    };
    let named = options.id_column.as_ref().and_then(|asked| spare.named(asked).ok());
    let ids = named
        .or_else(|| spare.free().iter().copied().find(is_id))
        .or_else(|| spare.free().iter().copied().find(|&column| is_index(name(column))));
    let is_words = |column: usize| {
        let starts_with_letter =
            |value: Label<'_>| value.to_string().chars().next().is_none_or(char::is_alphabetic);
        is_text(column) && table.preview(column).iter().all(starts_with_letter)
    };
    let coordinates = spare.free().iter().copied().filter(|&column| {
        Some(column) != ids && !is_id(&column) && names_coordinate(name(column)) && !is_words(column)
    });
    (ids, coordinates.collect())
}

fn description(table: &dyn Table, ids: Option<usize>, coordinates: &[usize]) -> Result<String> {
    let schema = table.schema();
    ensure!(
        !coordinates.is_empty(),
        "{} has no column of coordinates. {}",
        schema.origin.name,
        schema.listing()
    );
    let mut parts = vec![if schema.columns == 1 && !schema.typed {
        "one value a line".into()
    } else {
        schema.format.clone()
    }];
    parts.extend(ids.map(|ids| format!("ids in column {}", schema.title(ids))));
    let unused: Vec<usize> = (0..schema.names.len())
        .filter(|&column| Some(column) != ids && coordinates.binary_search(&column).is_err())
        .collect();
    parts.extend((!unused.is_empty()).then(|| {
        format!(
            "without {}",
            clusterscore::building::words::listed(unused.iter().map(|&column| schema.title(column)), 5)
        )
    }));
    Ok(parts.join(", "))
}

fn finish(points: Result<Points<'static>>, origin: &Origin, ids: LabelList, how: String) -> Result<Read> {
    let mut points = points.map_err(|error| error.at(&origin.name))?;
    points.items.origin = origin.clone();
    let named = !ids.is_empty()
        && (clusterscore::building::counts_from(&ids).is_none() || how.contains("ids in column \""));
    Ok((points, named.then_some(ids), how))
}

fn of_table(mut table: Box<dyn Table>, options: &ReadOptions) -> Result<Read> {
    let (id_column, coordinates) = choose(table.as_ref(), options);
    let (how, dim) = (description(table.as_ref(), id_column, &coordinates)?, coordinates.len());
    let wanted: Vec<_> = coordinates
        .iter()
        .map(|&column| Wanted { column: column, role: Role::Number })
        .chain(id_column.map(|ids| Wanted { column: ids, role: Role::Id }))
        .collect();
    let (mut values, mut ids) = (Vec::new(), LabelList::default());
    while let batches = table.next(&wanted)?
        && !batches.is_empty()
    {
        let (schema, mut first) = (table.schema(), values.len() / dim);
        values.resize(values.len() + dim * batches.iter().map(|batch| batch[0].len()).sum::<usize>(), 0.0);
        let (mut rest, mut tasks) = (&mut values[first * dim..], Vec::new());
        for batch in &batches {
            tasks.push((batch, first, rest.split_off_mut(..batch[0].len() * dim).unwrap_or_default()));
            first += batch[0].len();
            batch.get(dim).into_iter().for_each(|column| ids.append(&spelling::ids(column.as_ref())));
        }
        let filled = parallel::map(tasks, |(batch, first, values)| {
            for (row, values) in values.chunks_mut(dim).enumerate() {
                for ((value, cells), &column) in values.iter_mut().zip(batch).zip(&coordinates) {
                    *value = number(cells.label(row)).ok_or_else(|| {
                        let (place, title) = (schema.origin.place(first + row), schema.title(column));
                        invalid!("{place}: {} in column {title} is not a number. Remove the column, or name it with `--id-column`.", quoted(cells.label(row)))
                    })?;
                }
            }
            Ok(())
        });
        filled.into_iter().collect::<Result<()>>()?;
    }
    let all_single = table.schema().typed
        && values.iter().any(|value| value.fract() != 0.0)
        && values.iter().all(|&value| f64::from(value as f32) == value);
    let points = if all_single {
        Points::from_f32(values.into_iter().map(|value| value as f32).collect::<Vec<_>>(), dim)
    } else {
        Points::from_f64(values, dim)
    };
    finish(points, &table.schema().origin, ids, how)
}

/// One column of lists holds whole points; otherwise each column is a coordinate.
fn of_parquet(mut table: ParquetTable, options: &ReadOptions) -> Result<Read> {
    let (id_column, mut coordinates) = choose(&table, options);
    coordinates.retain(|&column| table.data_type(column).is_nested());
    let (&[column], origin) = (&coordinates[..], table.schema().origin.clone()) else {
        ensure!(
            coordinates.is_empty(),
            "{} has several columns of lists. Keep only the one that holds the points.",
            table.schema().origin.name
        );
        return of_table(Box::new(table), options);
    };
    let how = description(&table, id_column, &coordinates)?;
    let columns: Vec<usize> = [column].into_iter().chain(id_column).collect();
    let (mut singles, mut doubles, mut ids, mut dim, mut rows) =
        (Vec::new(), Vec::new(), LabelList::default(), None, 0);
    while let batches = table.next_arrays(&columns, dim.unwrap_or(1024usize).max(1), |_, array| Ok(array))?
        && !batches.is_empty()
    {
        for batch in batches {
            let (values, starts) = crate::formats::arrow::lists(&batch[0])
                .ok_or_else(|| invalid!("{} holds no lists of numbers.", origin.name))?;
            let dim = *dim.get_or_insert(starts[1] - starts[0]);
            if let Some(row) = starts.windows(2).position(|ends| ends[1] - ends[0] != dim) {
                let found = counted(starts[row + 1] - starts[row], "value");
                return Err(invalid!(
                    "{}: ragged row: it has {found} where the first has {dim}. Give every point the same length.",
                    origin.place(rows + row)
                ));
            }
            let range = starts[0]..starts[starts.len() - 1];
            if *values.data_type() == DataType::Float32 {
                let values = values.as_primitive::<Float32Type>().slice(range.start, range.len());
                singles.extend(values.iter().map(|value| value.unwrap_or(f32::NAN)));
            } else {
                let cells = crate::formats::arrow::column(&values).map_err(|error| error.at(&origin.name))?;
                doubles.extend(range.map(|at| number(cells.label(at)).unwrap_or(f64::NAN)));
            }
            rows += starts.len() - 1;
            if let Some(array) = batch.get(1) {
                ids.append(&spelling::ids(crate::formats::arrow::column(array)?.as_ref()));
            }
        }
    }
    let points = if doubles.is_empty() {
        Points::from_f32(singles, dim.unwrap_or(0))
    } else {
        Points::from_f64(doubles, dim.unwrap_or(0))
    };
    finish(points, &origin, ids, how)
}
