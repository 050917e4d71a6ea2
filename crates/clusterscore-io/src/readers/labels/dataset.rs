//! The truth and the predictions, from one table or from a file each.

use std::path::{Path, PathBuf};

use clusterscore::building::{Predictions, job, parallel};
use clusterscore::{Aligned, Clustering, Labels, PairList, Result, Rules, Side, align};

use crate::base::error::unreadable;
use crate::base::input::Input;
use crate::base::options::ReadOptions;
use crate::base::source::name_of;
use crate::open::TableSource;
use crate::readers::labels::error::LabelsError;
use crate::readers::labels::files::{File, Given, open_all};
use crate::readers::labels::pairs::ReadPairs;
use crate::readers::labels::reader::{FileLabels, Place, Reader, prediction_places};
use crate::readers::labels::streaming::{tallies, tallies_of_distinct_ids};
use crate::readers::labels::tables::{OtherIds, settle_tables};

/// One table with more rows than this is streamed, even if it has ids.
const MOST_ROWS_HELD: usize = 2_000_000;

/// Clusterings that were read whole and joined.
pub struct Dataset {
    /// The truth and the predictions.
    pub aligned: Aligned,
    /// The column that [`ReadOptions::by_column`] names.
    pub by: Option<Labels>,
}

/// The truth's table, which may hold `both` sides, and then the predictions'.
fn truth_first(sources: &[TableSource], both: bool) -> Vec<Given<'_>> {
    let mut given: Vec<Given<'_>> =
        sources.iter().map(|source| Given { source, sides: &[Side::Pred] }).collect();
    given[0].sides = if both { &Side::BOTH } else { &[Side::Truth] };
    given
}

/// Opens the truth and the predictions. With no `preds`, the truth's file holds both sides.
fn open_sides(truth: &Path, preds: &[PathBuf], options: &ReadOptions) -> Result<Vec<File>> {
    let paths = std::iter::once(truth).chain(preds.iter().map(PathBuf::as_path));
    let sources: Vec<TableSource> = paths.map(|path| TableSource::Path(path.into())).collect();
    let files = open_all(&truth_first(&sources, preds.is_empty()), options)?;
    refuse_idle_pair_options(&files, options)?;
    job::begin("Reading", readers(&files).map(|reader| reader.schema().rows as u64).sum());
    Ok(files)
}

fn readers(files: &[File]) -> impl Iterator<Item = &Reader> {
    files.iter().filter_map(File::labels)
}

/// A prediction is named by its column if there is one file, and otherwise by its file.
fn prediction_names(readers: &[Reader]) -> Vec<String> {
    let name = |place: Place| match readers {
        [only] => only.column_name(place.column),
        _ => readers[place.reader].origin(place.column).name.into_owned(),
    };
    prediction_places(readers).into_iter().map(name).collect()
}

/// Refuses options about pairs where no file is pairs.
pub fn refuse_idle_pair_options(files: &[File], options: &ReadOptions) -> Result<(), LabelsError> {
    let pairs = || files.iter().filter_map(File::pairs);
    if options.tables.is_some() && pairs().next().is_none() {
        return Err(LabelsError::TablesOfNoPairs);
    }
    if let Some((first, second)) = options.source_columns.first().zip(options.target_columns.first())
        && !pairs().any(|file| file.table.schema().find(first) == Ok(file.columns.ends.source[0]))
    {
        return Err(LabelsError::EndsOfNoPairs { first: first.clone(), second: second.clone() });
    }
    Ok(())
}

/// A file that was read to its end.
enum Contents {
    Labels { labels: FileLabels, input: Input, has_compound_ids: bool },
    Pairs(Box<ReadPairs>),
}

impl Contents {
    fn read(file: File, options: &ReadOptions) -> Result<Self> {
        Ok(match file {
            File::Labels(mut reader) => {
                let labels = reader.read_all(options)?;
                Self::Labels {
                    labels,
                    input: reader.description(),
                    has_compound_ids: reader.has_compound_ids(),
                }
            }
            File::Pairs(pairs) => Self::Pairs(Box::new(pairs.read()?)),
        })
    }

    fn finish(self) -> Result<(FileLabels, Input)> {
        match self {
            Self::Labels { labels, input, .. } => Ok((labels, input)),
            Self::Pairs(pairs) => {
                let input = pairs.description();
                let clusterings =
                    pairs.into_lists().into_iter().map(PairList::into_clustering).collect::<Result<_>>()?;
                Ok((FileLabels { clusterings, extra: None }, input))
            }
        }
    }
}

/// All that each file holds, and how it was read. `beside_labels` says that a clustering from elsewhere joins them.
fn read_whole(
    files: Vec<File>,
    beside_labels: bool,
    options: &ReadOptions,
) -> Result<Vec<(FileLabels, Input)>> {
    let mut contents =
        parallel::map(files, |file| Contents::read(file, options)).into_iter().collect::<Result<Vec<_>>>()?;
    let mut other_ids = if beside_labels { OtherIds::Plain } else { OtherIds::None };
    let mut pair_files = Vec::new();
    for file in &mut contents {
        match file {
            Contents::Pairs(pairs) => pair_files.push(pairs.as_mut()),
            Contents::Labels { labels, has_compound_ids, .. } => {
                let compound_ids = labels.clusterings[0].ids().filter(|_| *has_compound_ids);
                other_ids = compound_ids.map_or(OtherIds::Plain, OtherIds::WithTables);
            }
        }
    }
    settle_tables(&mut pair_files, &other_ids, options)?;
    parallel::map(contents, Contents::finish).into_iter().collect()
}

/// Reads every file whole, and joins them.
fn load(files: Vec<File>, options: &ReadOptions, rules: Rules, inputs: &mut Vec<Input>) -> Result<Dataset> {
    if let File::Pairs(pairs) = &files[0]
        && let Some(column) = &options.by_column
    {
        let name = pairs.table.schema().source_name();
        return Err(LabelsError::ColumnOfPairs { name, column: column.clone() }.into());
    }
    let column_names: Vec<String> = match &files[..] {
        [File::Labels(only)] => (1..only.clusterings()).map(|column| only.column_name(column)).collect(),
        _ => Vec::new(),
    };
    let (mut contents, described): (Vec<_>, Vec<_>) = read_whole(files, false, options)?.into_iter().unzip();
    let by = contents[0].extra.take();
    let mut clusterings: Vec<Clustering> = contents.into_iter().flat_map(|file| file.clusterings).collect();
    let truth = clusterings.remove(0);

    job::begin("Joining", 0);
    let mut aligned = align(truth, clusterings, rules)?;
    for (index, name) in column_names.into_iter().enumerate() {
        aligned.rename(index, name);
    }
    inputs.extend(described);
    Ok(Dataset { aligned, by })
}

/// Reads and joins the truth and the predictions. With no `preds`, `truth` is a table that holds both.
pub fn read_dataset(
    truth: &Path,
    preds: &[PathBuf],
    options: &ReadOptions,
    rules: Rules,
    inputs: &mut Vec<Input>,
) -> Result<Dataset> {
    load(open_sides(truth, preds, options)?, options, rules, inputs)
}

/// Reads the clusterings of one file.
pub fn read_clusterings(
    path: &Path,
    side: Side,
    options: &ReadOptions,
    inputs: &mut Vec<Input>,
) -> Result<Vec<Clustering>> {
    let mut files = open_all(&[Given { source: &TableSource::Path(path.into()), sides: &[side] }], options)?;
    refuse_idle_pair_options(&files, options)?;
    read_one(files.remove(0), options, inputs)
}

/// The clusterings of a file that is joined to points or edges.
pub fn read_one(file: File, options: &ReadOptions, inputs: &mut Vec<Input>) -> Result<Vec<Clustering>> {
    let (file, input) = read_whole(vec![file], true, options)?.remove(0);
    inputs.push(input);
    Ok(file.clusterings)
}

/// Reads tables together, and returns their clusterings in order. The first holds `first_sides`, and the others are
/// predictions. `beside_labels` says that a clustering from elsewhere joins them.
pub fn read_tables(
    sources: &[TableSource],
    first_sides: &[Side],
    beside_labels: bool,
    options: &ReadOptions,
) -> Result<Vec<Clustering>> {
    let mut files = Vec::new();
    if first_sides.contains(&Side::Truth) {
        files = open_all(&truth_first(sources, first_sides.len() > 1), options)?;
    } else {
        for source in sources {
            files.extend(open_all(&[Given { source, sides: &[Side::Pred] }], options)?);
        }
    }
    refuse_idle_pair_options(&files, options)?;
    Ok(read_whole(files, beside_labels, options)?
        .into_iter()
        .flat_map(|(file, _)| file.clusterings)
        .collect())
}

/// As [`read_dataset`], for scoring alone. Rows that pair up in order are counted as they are read, so memory
/// follows the cells of the table and not the items.
pub fn read_predictions(
    truth: &Path,
    preds: &[PathBuf],
    options: &ReadOptions,
    rules: Rules,
    inputs: &mut Vec<Input>,
) -> Result<Predictions> {
    let files = open_sides(truth, preds, options)?;
    if readers(&files).count() < files.len() {
        if options.count_column.is_some() {
            return Err(LabelsError::CountsWithIds.into());
        }
        return Ok(Predictions::Joined(Box::new(load(files, options, rules, inputs)?.aligned)));
    }
    let mut readers: Vec<Reader> = files.into_iter().filter_map(File::into_labels).collect();
    if let Some(column) = &options.count_column {
        check_counts(&readers, column)?;
        readers[0].ignore_ids();
    }
    let has_ids = readers.iter().any(Reader::has_ids);
    // A repeat is found by reading again, which a pipe does not allow.
    let is_on_disk = truth.is_file() || truth.is_dir();
    let is_long_table = preds.is_empty() && readers[0].schema().rows > MOST_ROWS_HELD;
    let streams_ids = is_long_table && is_on_disk && !options.overlapping;
    if has_ids && !streams_ids {
        let dataset = load(readers.into_iter().map(File::Labels).collect(), options, rules, inputs)?;
        return Ok(Predictions::Joined(Box::new(dataset.aligned)));
    }
    inputs.extend(readers.iter().map(Reader::description));
    let names = prediction_names(&readers);
    let tallies = if has_ids {
        let reopen = || {
            let reader = open_sides(truth, preds, options)?.pop().and_then(File::into_labels);
            reader.ok_or_else(|| unreadable(&name_of(truth), "it changed while it was read"))
        };
        tallies_of_distinct_ids(readers.remove(0), reopen)?
    } else {
        tallies(readers)?
    };
    Ok(Predictions::Counted(names.into_iter().zip(tallies).collect()))
}

/// Exactly one file must have the counts, and the rows must pair up in order.
fn check_counts(readers: &[Reader], column: &str) -> Result<(), LabelsError> {
    match readers.iter().filter(|reader| reader.has_extra_column()).count() {
        0 => Err(LabelsError::NoCounts { column: column.into() }),
        2.. => Err(LabelsError::SeveralCounts { column: column.into() }),
        1 if readers.len() > 1 && readers.iter().any(Reader::has_ids) => Err(LabelsError::CountsWithIds),
        1 => Ok(()),
    }
}
