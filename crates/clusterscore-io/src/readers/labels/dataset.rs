//! The truth and the predictions, from one table or from a file each.

use std::path::{Path, PathBuf};

use clusterscore::building::{Predictions, job, parallel};
use clusterscore::{Aligned, Clustering, Labels, Result, Rules, Side, align, ensure};

use crate::base::input::Input;
use crate::base::options::ReadOptions;
use crate::readers::labels::reader::{Reader, label_columns};
use crate::readers::labels::streaming;

/// One table with more rows than this is streamed, so its ids are checked for repeats only if asked.
const MOST_ROWS_CHECKED: usize = 2_000_000;

/// Clusterings that were read whole and joined.
pub struct Dataset {
    /// The truth and the predictions.
    pub aligned: Aligned,
    /// The column that [`ReadOptions::by_column`] names.
    pub by: Option<Labels>,
}

/// With no `preds`, the truth's file holds both sides.
fn open(truth: &Path, preds: &[PathBuf], options: &ReadOptions) -> Result<Vec<Reader>> {
    let paths: Vec<&Path> = [truth].into_iter().chain(preds.iter().map(PathBuf::as_path)).collect();
    ensure!(
        paths.iter().filter(|path| **path == Path::new("-")).count() < 2,
        "standard input can be read only once. Give the others as files."
    );
    let sides = |index: usize| match index {
        _ if preds.is_empty() => &Side::BOTH[..],
        0 => &[Side::Truth],
        _ => &[Side::Pred],
    };
    let readers = parallel::map(paths.into_iter().enumerate(), |(index, path)| {
        Reader::open(path, sides(index), options)
    });
    let readers = readers.into_iter().collect::<Result<Vec<_>>>()?;
    if options.pred_columns.is_empty() {
        readers[1..].iter().try_for_each(|reader| reader.refuse_copy_of(&readers[0]))?;
    }
    job::begin("Reading", readers.iter().map(|reader| reader.schema().rows as u64).sum());
    Ok(readers)
}

fn names(readers: &[Reader]) -> Vec<String> {
    let name = |&(reader, column): &(usize, usize)| match readers {
        [only] => only.column_name(column),
        _ => readers[reader].origin(column, readers[reader].labels > 1).name.into_owned(),
    };
    label_columns(readers)[1..].iter().map(name).collect()
}

fn load(
    mut readers: Vec<Reader>,
    options: &ReadOptions,
    rules: Rules,
    inputs: &mut Vec<Input>,
) -> Result<Dataset> {
    let read = parallel::map(&mut readers, |reader| reader.read_all(options))
        .into_iter()
        .collect::<Result<Vec<_>>>()?;
    let (clusterings, by): (Vec<_>, Vec<_>) = read.into_iter().unzip();
    let mut preds: Vec<Clustering> = clusterings.into_iter().flatten().collect();
    job::begin("Joining", 0);
    let mut aligned = align(preds.remove(0), preds, rules)?;
    for (index, name) in names(&readers).into_iter().enumerate() {
        aligned.rename(index, name);
    }
    inputs.extend(readers.iter().map(Reader::description));
    Ok(Dataset { aligned, by: by.into_iter().next().flatten() })
}

/// Reads and joins the truth and the predictions. With no `preds`, `truth` is a table that holds both.
pub fn read_dataset(
    truth: &Path,
    preds: &[PathBuf],
    options: &ReadOptions,
    rules: Rules,
    inputs: &mut Vec<Input>,
) -> Result<Dataset> {
    load(open(truth, preds, options)?, options, rules, inputs)
}

/// Reads the clusterings of one file.
pub fn read_clusterings(
    path: &Path,
    side: Side,
    options: &ReadOptions,
    inputs: &mut Vec<Input>,
) -> Result<Vec<Clustering>> {
    let mut reader = Reader::open(path, &[side], options)?;
    let (clusterings, _) = reader.read_all(options)?;
    inputs.push(reader.description());
    Ok(clusterings)
}

/// As [`read_dataset`], for scoring alone. Rows that pair up in order are counted as they are read, so memory
/// follows the cells of the table and not the items.
pub fn read_predictions(
    truth: &Path,
    preds: &[PathBuf],
    read: &ReadOptions,
    rules: Rules,
    inputs: &mut Vec<Input>,
) -> Result<Predictions> {
    let mut readers = open(truth, preds, read)?;
    if let [only] = &mut readers[..]
        && only.schema().rows > MOST_ROWS_CHECKED
        && (truth.is_file() || truth.is_dir())
        && read.id_column.is_none()
        && !read.overlapping
    {
        only.ignore_ids();
    }
    if read.count_column.is_some() {
        let counted = readers.iter().filter(|reader| reader.pending.len() > reader.labels).count();
        ensure!(counted > 0, "no file has the column that `--count-column` names. Check its spelling.");
        ensure!(
            counted == 1,
            "several files have the column that `--count-column` names. Keep it in only one."
        );
        ensure!(
            readers.len() == 1 || !readers.iter().any(Reader::has_ids),
            "rows with counts cannot be joined by id. Put both sides in one table."
        );
        readers[0].ignore_ids();
    }
    if readers.iter().any(Reader::has_ids) {
        return Ok(Predictions::Joined(Box::new(load(readers, read, rules, inputs)?.aligned)));
    }
    inputs.extend(readers.iter().map(Reader::description));
    let names = names(&readers);
    Ok(Predictions::Counted(names.into_iter().zip(streaming::tallies(readers)?).collect()))
}
