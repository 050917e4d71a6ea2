//! Opening the files of a dataset together, since each says how to read the others.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clusterscore::building::{Origin, parallel};
use clusterscore::{Column, Result, Side, Sides};

use crate::base::options::{Hints, ReadOptions, RowLayout};
use crate::base::source::{Format, Source};
use crate::formats::json::lines::JsonLines;
use crate::formats::json::records::{lines_are_clusters, read_cluster_lines};
use crate::formats::members::{read_member_folders, read_member_lists};
use crate::guess::error::Unclear;
use crate::guess::json::is_json;
use crate::guess::labels::{LabelColumns, Reading};
use crate::guess::members::looks_like_member_lists;
use crate::guess::rows::pair_columns;
use crate::guess::shared::{Alone, shared_key};
use crate::guess::zero_header::refuse_zero_headers;
use crate::open::{open_table, open_text};
use crate::readers::labels::error::LabelsError;
use crate::readers::labels::pairs::Pairs;
use crate::readers::labels::reader::Reader;
use crate::scan::file::TextFile;
use crate::table::memory::MemoryTable;
use crate::table::rows::Table;
use crate::table::schema::Schema;

/// Where a table is.
pub enum TableSource {
    /// In a file or a folder.
    Path(PathBuf),
    /// In memory. It is read as the Parquet file that it would be saved to.
    Memory(Box<MemoryTable>),
}

impl TableSource {
    /// A table of named columns. One that could not be read matters only if it is wanted.
    pub fn of_columns(name: String, names: Vec<String>, columns: Vec<Result<Arc<dyn Column>>>) -> Self {
        let rows = columns.iter().flatten().next().map_or(0, |column| column.len());
        let schema = Schema::typed(names, "a table", Origin::in_memory(name), rows);
        Self::Memory(Box::new(MemoryTable { schema, columns }))
    }

    fn path(&self) -> Option<&Path> {
        match self {
            Self::Path(path) => Some(path),
            Self::Memory(_) => None,
        }
    }

    fn open(&self, hints: &Hints<'_>) -> Result<Box<dyn Table>> {
        match self {
            Self::Path(path) => open_table(Source::open(path)?, hints),
            Self::Memory(table) => Ok(table.clone()),
        }
    }
}

/// A table, and the sides that it holds.
#[derive(Clone, Copy)]
pub struct Given<'a> {
    pub source: &'a TableSource,
    pub sides: &'a [Side],
}

/// A file whose layout and columns are settled.
pub enum File {
    Labels(Reader),
    Pairs(Pairs),
}

impl File {
    pub fn labels(&self) -> Option<&Reader> {
        match self {
            Self::Labels(reader) => Some(reader),
            Self::Pairs(_) => None,
        }
    }
}

/// A table of labels or of memberships, or a table of pairs.
fn open(given: Given<'_>, options: &ReadOptions) -> Result<Box<dyn Table>> {
    let mut hints = options.hints(given.sides);
    let &[side] = given.sides else {
        if options.layouts.truth.or(options.layouts.pred).is_some_and(|layout| layout != RowLayout::Labels) {
            return Err(LabelsError::LayoutOfOneTable.into());
        }
        return given.source.open(&hints);
    };
    let layout = options.layouts[side];
    hints.layout = layout;
    hints.is_table |= layout == Some(RowLayout::Pairs);
    let table = match given.source.path() {
        Some(path) => open_one_side(path, side, &hints, options)?,
        None => given.source.open(&hints)?,
    };
    let schema = table.schema();
    match layout {
        Some(layout) if (layout == RowLayout::Clusters) != schema.cluster_lists => {
            Err(LabelsError::OtherLayout {
                name: schema.source_name(),
                format: schema.format.clone(),
                layout,
            }
            .into())
        }
        _ => Ok(table),
    }
}

/// A file of one side, which may list the members of each cluster.
fn open_one_side(
    path: &Path,
    side: Side,
    hints: &Hints<'_>,
    options: &ReadOptions,
) -> Result<Box<dyn Table>> {
    let layout = hints.layout;
    if matches!(layout, None | Some(RowLayout::Clusters))
        && path.is_dir()
        && let Some(table) = read_member_folders(path, options.overlapping)?
    {
        return Ok(Box::new(table));
    }
    let source = Source::open(path)?;
    if source.format != Format::Text {
        return open_table(source, hints);
    }
    let file = TextFile::read(source)?;
    if is_json(&file.extension, &file.head) {
        if JsonLines::fits(&file) && lines_are_clusters(&file.head, layout) {
            return Ok(Box::new(read_cluster_lines(file)?));
        }
    } else if layout == Some(RowLayout::Clusters) {
        return Ok(Box::new(read_member_lists(file)?));
    } else if layout.is_none() && hints.delimiter.is_none() && looks_like_member_lists(&file.head) {
        return Err(Unclear::Layout { name: file.name, side, rival: RowLayout::Clusters }.into());
    }
    open_text(file, hints)
}

/// What is made of a table alone. Where that is unclear, only the columns that the user named are known.
fn alone<'a>(table: &'a dyn Table, side: Side, options: &ReadOptions) -> Alone<'a> {
    let asked = options.label_columns_of(side);
    let reserved = asked.iter().filter_map(|asked| table.schema().find(asked).ok()).collect();
    match LabelColumns::choose(table, &[side], options, &[]) {
        Ok(LabelColumns { ids, labels, .. }) => Alone { table, reserved, ids, labels },
        Err(_) => Alone { table, reserved, ids: Vec::new(), labels: Vec::new() },
    }
}

/// The id columns that each table of labels shares with the truth's, which comes first. `None` is a file of pairs.
fn shared_ids(tables: &[Option<&dyn Table>], options: &ReadOptions) -> Result<Vec<Vec<usize>>> {
    let mut ids = vec![Vec::new(); tables.len()];
    let is_stated = !options.id_columns_of(&Side::BOTH).is_empty() || options.by_position;
    if is_stated || options.overlapping || options.count_column.is_some() {
        return Ok(ids);
    }
    let Some(truth) = tables[0] else { return Ok(ids) };
    for (index, pred) in tables.iter().enumerate().skip(1) {
        let Some(pred) = *pred else { continue };
        let mut files =
            Sides { truth: alone(truth, Side::Truth, options), pred: alone(pred, Side::Pred, options) };
        // The truth has one id for all predictions.
        if !ids[0].is_empty() {
            files.truth.reserved =
                (0..truth.schema().columns).filter(|column| !ids[0].contains(column)).collect();
        }
        if let Some(key) = shared_key(&files)?
            && (ids[0].is_empty() || ids[0] == key.truth)
        {
            ids[0] = key.truth;
            ids[index] = key.pred;
        }
    }
    Ok(ids)
}

/// A file of labels with ids of one column shows that pairs need no source tables to name their items.
fn drop_needless_sources(files: &mut [File]) {
    if files.iter().any(|file| file.labels().is_some_and(|reader| reader.reading().columns.ids.len() == 1)) {
        for file in files {
            if let File::Pairs(pairs) = file {
                pairs.ends = pairs.ends.without_sources();
            }
        }
    }
}

/// Refuses readings that another file casts doubt on.
fn check_against_each_other(files: &[File], given: &[Given<'_>], options: &ReadOptions) -> Result<()> {
    let readings: Vec<Option<Reading<'_>>> =
        files.iter().map(|file| file.labels().map(Reader::reading)).collect();
    for (index, (reading, given)) in readings.iter().zip(given).enumerate() {
        let Some(reading) = reading else { continue };
        let &[side] = given.sides else { continue };
        let is_asked = !options.label_columns_of(side).is_empty();
        if options.layouts[side].is_none() {
            reading.refuse_column_of_members()?;
        }
        if options.layouts[side].is_none() && !is_asked {
            let others = readings.iter().enumerate().filter(|&(other, _)| other != index);
            let others: Vec<&Reading<'_>> = others.filter_map(|(_, other)| other.as_ref()).collect();
            reading.refuse_possible_pairs(side, &others)?;
            reading.refuse_several_labels_in_a_cell()?;
        }
        if index > 0
            && let Some(truth) = &readings[0]
        {
            if !is_asked {
                reading.refuse_copy_of(Side::Pred, truth)?;
            }
            if options.truth_column.is_none() {
                truth.refuse_copy_of(Side::Truth, reading)?;
            }
        }
    }

    // A file of labels shows that an id means one item. Without one, 7 may be an item of each of two tables.
    if readings.iter().any(Option::is_some) {
        return Ok(());
    }
    for (file, given) in files.iter().zip(given) {
        let side = given.sides[0];
        if let File::Pairs(pairs) = file
            && options.source_columns.is_empty()
            && pairs.shares_numbers()
            && (options.layouts[side].is_none() || pairs.looks_like_two_tables())
        {
            return Err(Unclear::SourceTables { name: pairs.table.schema().source_name(), side }.into());
        }
    }
    Ok(())
}

/// Opens the files, and settles how each is read. The truth comes first.
pub fn open_all(given: &[Given<'_>], options: &ReadOptions) -> Result<Vec<File>> {
    if given.iter().filter(|given| given.source.path() == Some(Path::new("-"))).count() > 1 {
        return Err(LabelsError::StandardInputTwice.into());
    }
    let tables =
        parallel::map(given, |&given| open(given, options)).into_iter().collect::<Result<Vec<_>>>()?;
    refuse_zero_headers(&tables)?;
    let mut ends = Vec::new();
    for (table, given) in tables.iter().zip(given) {
        ends.push(match *given.sides {
            [side] => pair_columns(table.as_ref(), side, options)?,
            _ => None,
        });
    }
    let of_labels = tables.iter().zip(&ends).map(|(table, ends)| ends.is_none().then_some(table.as_ref()));
    let ids = shared_ids(&of_labels.collect::<Vec<_>>(), options)?;
    let pairs_name_sources = ends.iter().flatten().any(|ends| ends.source.len() > 1);

    let mut files = Vec::new();
    for (index, (table, ends)) in tables.into_iter().zip(ends).enumerate() {
        files.push(match ends {
            Some(ends) => File::Pairs(Pairs { table, ends }),
            None => {
                let mut columns =
                    LabelColumns::choose(table.as_ref(), given[index].sides, options, &ids[index])?;
                if given[index].sides.len() == 1 && columns.ids.is_empty() {
                    table.schema().require_order()?;
                }
                columns.source_if_needed &= !pairs_name_sources;
                File::Labels(Reader::new(table, columns, 0))
            }
        });
    }
    if options.source_columns.is_empty() {
        drop_needless_sources(&mut files);
    }
    check_against_each_other(&files, given, options)?;
    Ok(files)
}
