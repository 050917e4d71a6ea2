//! The truth and the predictions, from one table or from a file each.

use std::path::{Path, PathBuf};

use clusterscore::building::{Predictions, job, parallel};
use clusterscore::{Aligned, Clustering, Labels, Result, Rules, Side, align};

use crate::base::input::Input;
use crate::base::options::ReadOptions;
use crate::readers::labels::error::LabelsError;
use crate::readers::labels::reader::{Place, Reader, prediction_places};
use crate::readers::labels::streaming::tallies;

/// One table with more rows than this is streamed, so its ids are checked for repeats only if asked.
const MOST_ROWS_CHECKED: usize = 2_000_000;

/// Clusterings that were read whole and joined.
pub struct Dataset {
    /// The truth and the predictions.
    pub aligned: Aligned,
    /// The column that [`ReadOptions::by_column`] names.
    pub by: Option<Labels>,
}

/// A reader for each file, the truth's first. With no `preds`, the truth's file holds both sides.
fn open_all(truth: &Path, preds: &[PathBuf], options: &ReadOptions) -> Result<Vec<Reader>> {
    let truth_sides: &[Side] = if preds.is_empty() { &Side::BOTH } else { &[Side::Truth] };
    let mut files = vec![(truth, truth_sides)];
    for pred in preds {
        files.push((pred, &[Side::Pred]));
    }
    if files.iter().filter(|(path, _)| *path == Path::new("-")).count() > 1 {
        return Err(LabelsError::StandardInputTwice.into());
    }
    let readers = parallel::map(files, |(path, sides)| Reader::open(path, sides, options));
    let readers = readers.into_iter().collect::<Result<Vec<_>>>()?;
    if options.pred_columns.is_empty() {
        for pred in &readers[1..] {
            pred.reading().refuse_copy_of(&readers[0].reading())?;
        }
    }
    job::begin("Reading", readers.iter().map(|reader| reader.schema().rows as u64).sum());
    Ok(readers)
}

/// A prediction is named by its column if there is one file, and otherwise by its file.
fn prediction_names(readers: &[Reader]) -> Vec<String> {
    let name = |place: Place| match readers {
        [only] => only.column_name(place.column),
        _ => readers[place.reader].origin(place.column).name.into_owned(),
    };
    prediction_places(readers).into_iter().map(name).collect()
}

/// Reads every file whole, and joins them.
fn load(
    mut readers: Vec<Reader>,
    options: &ReadOptions,
    rules: Rules,
    inputs: &mut Vec<Input>,
) -> Result<Dataset> {
    let files = parallel::map(&mut readers, |reader| reader.read_all(options));
    let mut files = files.into_iter().collect::<Result<Vec<_>>>()?;
    let by = files[0].extra.take();
    let mut clusterings: Vec<Clustering> = files.into_iter().flat_map(|file| file.clusterings).collect();
    let truth = clusterings.remove(0);

    job::begin("Joining", 0);
    let mut aligned = align(truth, clusterings, rules)?;
    for (index, name) in prediction_names(&readers).into_iter().enumerate() {
        aligned.rename(index, name);
    }
    inputs.extend(readers.iter().map(Reader::description));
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
    load(open_all(truth, preds, options)?, options, rules, inputs)
}

/// Reads the clusterings of one file.
pub fn read_clusterings(
    path: &Path,
    side: Side,
    options: &ReadOptions,
    inputs: &mut Vec<Input>,
) -> Result<Vec<Clustering>> {
    let mut reader = Reader::open(path, &[side], options)?;
    let file = reader.read_all(options)?;
    inputs.push(reader.description());
    Ok(file.clusterings)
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
    let mut readers = open_all(truth, preds, options)?;
    // The size of a pipe is unknown, so its rows are only a guess.
    let is_on_disk = truth.is_file() || truth.is_dir();
    if let [only] = &mut readers[..]
        && only.schema().rows > MOST_ROWS_CHECKED
        && is_on_disk
        && options.id_column.is_none()
        && !options.overlapping
    {
        only.ignore_ids();
    }
    if let Some(column) = &options.count_column {
        check_counts(&readers, column)?;
        readers[0].ignore_ids();
    }
    if readers.iter().any(Reader::has_ids) {
        let dataset = load(readers, options, rules, inputs)?;
        return Ok(Predictions::Joined(Box::new(dataset.aligned)));
    }
    inputs.extend(readers.iter().map(Reader::description));
    let names = prediction_names(&readers);
    Ok(Predictions::Counted(names.into_iter().zip(tallies(readers)?).collect()))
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
