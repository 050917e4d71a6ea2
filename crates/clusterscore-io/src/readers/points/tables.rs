//! Points in tables: a column for each coordinate, or one column of lists.

use arrow_array::cast::AsArray;
use arrow_array::types::Float32Type;
use arrow_schema::DataType;
use clusterscore::building::compound::compound_ids;
use clusterscore::building::words::listed;
use clusterscore::building::{counts_from, parallel};
use clusterscore::internal::Points;
use clusterscore::{Clustering, Label, LabelList, Result};

use crate::base::options::ReadOptions;
use crate::formats::arrow;
use crate::formats::parquet::table::ParquetTable;
use crate::guess::index::restarts;
use crate::guess::points::{Declared, PointColumns, may_hold_labels};
use crate::readers::points::error::PointsError;
use crate::readers::points::loaded::Loaded;
use crate::table::rows::{Batch, Role, Table, Wanted, append_ids, number};
use crate::table::schema::{RangeIndex, Schema};

fn describe(schema: &Schema, columns: &PointColumns) -> String {
    let is_plain_list = schema.columns == 1 && !schema.typed;
    let mut parts = vec![if is_plain_list { "one value a line".into() } else { schema.format.clone() }];
    if !columns.ids.is_empty() {
        let plural = if columns.ids.len() > 1 { "s" } else { "" };
        let titles = listed(columns.ids.iter().map(|&column| schema.title(column)), 8);
        parts.push(format!("ids in column{plural} {titles}"));
    } else if schema.index.is_some() {
        parts.push("ids in the pandas index".into());
    }
    let is_unused =
        |column: &usize| !columns.ids.contains(column) && columns.coordinates.binary_search(column).is_err();
    let unused: Vec<String> =
        (0..schema.columns).filter(is_unused).map(|column| schema.title(column)).collect();
    if !unused.is_empty() {
        parts.push(format!("without {}", listed(unused, 5)));
    }
    parts.join(", ")
}

fn finish(
    points: Result<Points<'static>>,
    id_parts: Vec<LabelList>,
    schema: &Schema,
    columns: &PointColumns,
) -> Result<Loaded> {
    let mut points = points.map_err(|error| error.at(&schema.origin.name))?;
    points.items.origin = schema.origin.clone();
    let ids = compound_ids(id_parts);
    // A column with no name that only counts the rows says nothing about the items.
    let is_named = columns.ids.iter().filter_map(|&column| schema.name(column)).any(|name| !name.is_empty());
    let has_ids = !ids.is_empty() && (is_named || (counts_from(&ids).is_none() && !restarts(&ids)));
    let ids = match schema.index {
        _ if has_ids => Some(ids),
        Some(RangeIndex { start, step }) => {
            let id = |row: i64| Label::Int(start.wrapping_add(row.wrapping_mul(step)));
            Some((0..points.rows() as i64).map(id).collect())
        }
        None => None,
    };
    if ids.is_none() {
        schema.require_order()?;
    }
    Ok(Loaded { points, ids, description: describe(schema, columns) })
}

/// Copies a batch that starts at `first_row` into `values`, a row at a time.
fn fill(
    values: &mut [f64],
    batch: &Batch,
    first_row: usize,
    schema: &Schema,
    coordinates: &[usize],
) -> Result<()> {
    for (row, values) in values.chunks_mut(coordinates.len()).enumerate() {
        for ((value, cells), &column) in values.iter_mut().zip(batch).zip(coordinates) {
            *value = number(cells.label(row)).ok_or_else(|| PointsError::NotANumber {
                place: schema.origin.place(first_row + row),
                column: schema.title(column),
                value: cells.label(row).to_string(),
            })?;
        }
    }
    Ok(())
}

/// A table whose format says nothing of its columns.
pub fn of_text(table: Box<dyn Table>, labelings: &[Clustering], options: &ReadOptions) -> Result<Loaded> {
    let columns = PointColumns::choose(table.as_ref(), &Declared::default(), labelings, options);
    of_columns(table, columns, labelings, options)
}

/// Each column is a coordinate.
fn of_columns(
    mut table: Box<dyn Table>,
    mut columns: PointColumns,
    labelings: &[Clustering],
    options: &ReadOptions,
) -> Result<Loaded> {
    let dim = columns.coordinates.len();
    if dim == 0 {
        let schema = table.schema();
        return Err(
            PointsError::NoCoordinates { name: schema.source_name(), listing: schema.listing() }.into()
        );
    }
    let mut wanted: Vec<_> =
        columns.coordinates.iter().map(|&column| Wanted { column, role: Role::Number }).collect();
    wanted.extend(columns.ids.iter().map(|&column| Wanted { column, role: Role::Id }));
    let mut values = Vec::new();
    let mut id_parts = vec![LabelList::default(); columns.ids.len()];
    while let batches = table.next(&wanted)?
        && !batches.is_empty()
    {
        let mut first_row = values.len() / dim;
        let new_rows: usize = batches.iter().map(|batch| batch[0].len()).sum();
        values.resize(values.len() + dim * new_rows, 0.0);
        let mut unfilled = &mut values[first_row * dim..];
        let mut tasks = Vec::new();
        for batch in &batches {
            tasks.push((
                unfilled.split_off_mut(..batch[0].len() * dim).unwrap_or_default(),
                batch,
                first_row,
            ));
            first_row += batch[0].len();
            append_ids(&mut id_parts, &batch[dim..], table.schema());
        }
        let schema = table.schema();
        let filled = parallel::map(tasks, |(values, batch, first_row)| {
            fill(values, batch, first_row, schema, &columns.coordinates)
        });
        filled.into_iter().collect::<Result<()>>()?;
    }

    // Columns that were stored as float32 were widened on the way, and are narrowed again.
    let all_single = table.schema().typed
        && values.iter().any(|value| value.fract() != 0.0)
        && values.iter().all(|&value| f64::from(value as f32) == value);
    let points = if all_single {
        Points::from_f32(values.into_iter().map(|value| value as f32).collect::<Vec<_>>(), dim)
    } else {
        Points::from_f64(values, dim)
    };
    let schema = table.schema();
    let Loaded { mut points, ids, .. } = finish(points, id_parts, schema, &columns)?;
    if let Some(ids) = ids.filter(|_| !options.by_position) {
        points = points.with_ids(ids)?;
    }
    let may_hold = |place: usize, labeling: &Clustering| {
        may_hold_labels(schema, columns.coordinates[place], labeling, options)
    };
    let (points, removed) = points.without_labels(labelings, may_hold);
    for &place in removed.iter().rev() {
        columns.coordinates.remove(place);
    }
    Ok(Loaded { points, ids: None, description: describe(schema, &columns) })
}

/// One column of lists holds whole points; otherwise each column is a coordinate.
pub fn of_parquet(table: ParquetTable, labelings: &[Clustering], options: &ReadOptions) -> Result<Loaded> {
    if options.by_position || labelings.iter().any(|labeling| labeling.ids().is_none()) {
        table.schema().require_order()?;
    }
    let times = (0..table.schema().columns).filter(|&column| table.data_type(column).is_temporal());
    let declared = Declared { index: table.index_columns(), times: times.collect() };
    let columns = PointColumns::choose(&table, &declared, labelings, options);
    let mut lists = columns.coordinates.clone();
    lists.retain(|&column| table.data_type(column).is_nested());
    match lists.len() {
        0 => of_columns(Box::new(table), columns, labelings, options),
        1 => of_lists(table, &PointColumns { coordinates: lists, ..columns }),
        _ => Err(PointsError::SeveralLists { name: table.schema().source_name() }.into()),
    }
}

fn of_lists(mut table: ParquetTable, columns: &PointColumns) -> Result<Loaded> {
    /// Sizes the first round, before any list is seen.
    const ASSUMED_DIM: usize = 1024;
    let origin = table.schema().origin.clone();
    let wanted: Vec<usize> = columns.coordinates.iter().chain(&columns.ids).copied().collect();
    let mut singles = Vec::new();
    let mut doubles = Vec::new();
    let mut id_parts = vec![LabelList::default(); columns.ids.len()];
    let mut dim = None;
    let mut rows = 0;
    while let batches = table.next_arrays(&wanted, dim.unwrap_or(ASSUMED_DIM).max(1), |_, array| Ok(array))?
        && !batches.is_empty()
    {
        for batch in batches {
            let (values, starts) = arrow::lists(&batch[0])
                .ok_or_else(|| PointsError::NoLists { name: origin.name.to_string() })?;
            let dim = *dim.get_or_insert(starts[1] - starts[0]);
            if let Some(row) = starts.windows(2).position(|ends| ends[1] - ends[0] != dim) {
                let found = starts[row + 1] - starts[row];
                return Err(PointsError::Ragged { place: origin.place(rows + row), found, dim }.into());
            }
            let range = starts[0]..starts[starts.len() - 1];
            if *values.data_type() == DataType::Float32 {
                let values = values.as_primitive::<Float32Type>().slice(range.start, range.len());
                singles.extend(values.iter().map(|value| value.unwrap_or(f32::NAN)));
            } else {
                let cells = arrow::column(&values).map_err(|error| error.at(&origin.name))?;
                doubles.extend(range.map(|at| number(cells.label(at)).unwrap_or(f64::NAN)));
            }
            rows += starts.len() - 1;
            for (ids, array) in id_parts.iter_mut().zip(&batch[1..]) {
                ids.append(&arrow::column(array)?.to_ids());
            }
        }
    }
    let points = if doubles.is_empty() {
        Points::from_f32(singles, dim.unwrap_or(0))
    } else {
        Points::from_f64(doubles, dim.unwrap_or(0))
    };
    finish(points, id_parts, table.schema(), columns)
}
