//! Opening the files of a dataset together, since each says how to read the others.

use std::path::Path;

use clusterscore::building::parallel;
use clusterscore::{Result, Side, Sides};

use crate::base::options::{Header, Hints, ReadOptions, RowLayout, Tables};
use crate::base::source::{Format, Source};
use crate::formats::json::lines::JsonLines;
use crate::formats::json::records::{lines_are_clusters, read_cluster_lines};
use crate::formats::members::{read_member_folders, read_member_lists, with_row_for_each_member};
use crate::guess::error::Unclear;
use crate::guess::first_row::refuse_doubtful_first_rows;
use crate::guess::json::is_json;
use crate::guess::labels::{LabelColumns, Reading};
use crate::guess::members::looks_like_member_lists;
use crate::guess::pairs::PairColumns;
use crate::guess::shared::{Alone, shared_key};
use crate::open::{TableSource, open_table, open_text};
use crate::readers::labels::error::LabelsError;
use crate::readers::labels::pairs::PairFile;
use crate::readers::labels::reader::Reader;
use crate::scan::file::TextFile;
use crate::table::rows::Table;

/// A table, and the sides that it holds.
#[derive(Clone, Copy)]
pub struct Given<'a> {
    pub source: &'a TableSource,
    pub sides: &'a [Side],
}

/// A file whose layout and columns are settled.
pub enum File {
    Labels(Reader),
    Pairs(PairFile),
}

impl File {
    pub fn labels(&self) -> Option<&Reader> {
        match self {
            Self::Labels(reader) => Some(reader),
            Self::Pairs(_) => None,
        }
    }

    pub fn into_labels(self) -> Option<Reader> {
        match self {
            Self::Labels(reader) => Some(reader),
            Self::Pairs(_) => None,
        }
    }

    pub fn pairs(&self) -> Option<&PairFile> {
        match self {
            Self::Labels(_) => None,
            Self::Pairs(pairs) => Some(pairs),
        }
    }
}

/// A table of labels or of memberships, or a table of pairs.
fn open(given: Given<'_>, options: &ReadOptions) -> Result<Box<dyn Table>> {
    let mut hints = options.hints(given.sides);
    let &[side] = given.sides else {
        let stated = || Side::BOTH.into_iter().filter_map(|side| options.layouts[side]);
        if !stated().all(|layout| layout == RowLayout::Labels) && !stated().all(RowLayout::is_pairs) {
            return Err(LabelsError::LayoutOfOneTable.into());
        }
        return given.source.open(&hints);
    };
    let layout = options.layouts[side];
    hints.layout = layout;
    hints.is_table |= layout.is_some_and(RowLayout::is_pairs);
    let mut table = match given.source.path() {
        Some(path) => open_one_side(path, side, &hints, options)?,
        None => given.source.open(&hints)?,
    };
    if options.label_columns_of(side).is_empty() || layout == Some(RowLayout::Clusters) {
        table = with_row_for_each_member(table, layout, options.label_columns_of(side).first())?;
    }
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
    } else if layout.is_none()
        && hints.delimiter.is_none()
        && options.label_columns_of(side).is_empty()
        && looks_like_member_lists(&file.head)
    {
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

/// Refuses readings that another file casts doubt on.
fn check_against_each_other(files: &[File], given: &[Given<'_>], options: &ReadOptions) -> Result<()> {
    let readings: Vec<Option<Reading<'_>>> =
        files.iter().map(|file| file.labels().map(Reader::reading)).collect();
    if options.header == Header::Auto {
        let of_labels: Vec<&Reading<'_>> = readings.iter().flatten().collect();
        let has_both_sides = of_labels.len() == files.len() && (files.len() > 1 || given[0].sides.len() > 1);
        refuse_doubtful_first_rows(&of_labels, has_both_sides)?;
    }
    for (index, (reading, given)) in readings.iter().zip(given).enumerate() {
        let Some(reading) = reading else { continue };
        let &[side] = given.sides else { continue };
        let is_asked = !options.label_columns_of(side).is_empty();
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
    Ok(())
}

/// Opens the files, and settles how each is read. The truth comes first.
pub fn open_all(given: &[Given<'_>], options: &ReadOptions) -> Result<Vec<File>> {
    if given.iter().filter(|given| given.source.path() == Some(Path::new("-"))).count() > 1 {
        return Err(LabelsError::StandardInputTwice.into());
    }
    let tables =
        parallel::map(given, |&given| open(given, options)).into_iter().collect::<Result<Vec<_>>>()?;
    let mut pairs = Vec::new();
    for (table, given) in tables.iter().zip(given) {
        pairs.push(match given.source {
            TableSource::Pairs(_) => Some(PairColumns::in_order(table.schema().columns)),
            _ => PairColumns::choose(table.as_ref(), given.sides, options)?,
        });
    }
    let of_labels = tables.iter().zip(&pairs).map(|(table, pairs)| pairs.is_none().then_some(table.as_ref()));
    let ids = shared_ids(&of_labels.collect::<Vec<_>>(), options)?;
    let pairs_name_sources = matches!(options.tables, Some(Tables::Two(_)))
        || pairs.iter().flatten().any(|pairs| pairs.ends.source.len() > 1);

    let mut files = Vec::new();
    for (index, (table, pairs)) in tables.into_iter().zip(pairs).enumerate() {
        files.push(match pairs {
            Some(columns) => File::Pairs(PairFile { table, columns }),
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
    check_against_each_other(&files, given, options)?;
    Ok(files)
}
