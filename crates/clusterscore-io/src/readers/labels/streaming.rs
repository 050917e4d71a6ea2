//! Counting rows that pair up in order, a round at a time, so that memory follows the table's cells.

use clusterscore::building::{Chunked, Counting, count_of};
use clusterscore::building::{job, parallel};
use clusterscore::{Column, Result, Side, Tally};

use crate::readers::labels::reader::{Reader, label_columns};

/// The first `rows` counts, if some file has them.
fn counts(
    readers: &[Reader],
    waiting: &[Vec<Chunked<'_>>],
    done: u64,
    rows: usize,
) -> Result<Option<Vec<u64>>> {
    let Some((reader, column)) =
        readers.iter().zip(waiting).find_map(|(reader, columns)| Some((reader, columns.get(reader.labels)?)))
    else {
        return Ok(None);
    };
    let count = |row| {
        let value = column.label(row);
        let spelled = matches!(value, clusterscore::Label::Text(_))
            .then(|| crate::table::rows::number(value))
            .flatten();
        count_of(spelled.map_or(value, Into::into))
            .map_err(|error| error.at(reader.schema().origin.place(done as usize + row)))
    };
    (0..rows).map(count).collect::<Result<_>>().map(Some)
}

enum Step<'a> {
    Read(&'a mut Reader),
    Count(&'a mut Counting, &'a dyn Column),
}

/// Reads to the end, and counts each prediction against the truth.
fn count(readers: &mut [Reader]) -> Result<Vec<Counting>> {
    let (columns, expected) = (label_columns(readers), readers[0].schema().rows);
    let mut countings: Vec<Counting> = columns[1..].iter().map(|_| Counting::new(expected)).collect();
    // The rows of each reader's columns that were read and not yet counted.
    let mut waiting: Vec<Vec<Chunked<'_>>> =
        readers.iter().map(|reader| reader.pending.iter().map(|_| Chunked::default()).collect()).collect();
    let mut done = readers[0].rows_read;
    loop {
        let rows = waiting.iter().map(|columns| columns[0].len()).min().unwrap_or(0);
        if readers.iter().zip(&waiting).any(|(reader, columns)| reader.ended && columns[0].is_empty()) {
            break;
        }
        let counts = counts(readers, &waiting, done, rows)?;
        // One round is counted while the next is read, so that no thread waits for a slow file or column.
        let hungry = readers
            .iter_mut()
            .zip(&waiting)
            .filter(|(reader, columns)| !reader.ended && columns[0].len() <= 2 * rows);
        let reads = hungry.map(|(reader, _)| Step::Read(reader));
        let adds = countings
            .iter_mut()
            .zip(&columns[1..])
            .map(|(counting, &(reader, column))| Step::Count(counting, &waiting[reader][column]));
        let steps: Vec<Step<'_>> = reads.chain(adds.filter(|_| rows > 0)).collect();
        let take = |step| match step {
            Step::Read(reader) => reader.read().map(drop),
            Step::Count(counting, pred) => counting.add(&waiting[0][0], pred, rows, counts.as_deref()),
        };
        parallel::map(steps, take).into_iter().collect::<Result<()>>()?;
        for (column, read) in
            waiting.iter_mut().flatten().zip(readers.iter_mut().flat_map(|reader| &mut reader.pending))
        {
            column.discard(rows);
            column.append(std::mem::take(read));
        }
        done += rows as u64;
    }
    for reader in readers.iter_mut() {
        while !reader.ended {
            reader.pending.fill_with(Default::default);
            reader.read()?;
        }
    }
    if let Some(odd) = readers.iter().find(|reader| reader.rows_read != readers[0].rows_read) {
        return Err(readers[0].schema().origin.lengths_differ(
            readers[0].rows_read,
            &odd.schema().origin,
            odd.rows_read,
        ));
    }
    Ok(countings)
}

/// As [`count`], where each thread can read and count a run of the rows by itself.
fn count_in_runs(runs: Vec<Reader>) -> Result<Vec<Counting>> {
    let mut counted = parallel::map(runs, |run| job::alone(|| count(&mut [run]))).into_iter();
    let mut all = counted.next().transpose()?.unwrap_or_default();
    for later in counted {
        all.iter_mut().zip(later?).try_for_each(|(counting, later)| counting.append(later))?;
    }
    Ok(all)
}

/// Each prediction's counts against the truth.
pub fn tallies(mut readers: Vec<Reader>) -> Result<Vec<Tally>> {
    let runs = if let [only] = &mut readers[..] { only.split(job::threads())? } else { Vec::new() };
    let countings = if runs.is_empty() { count(&mut readers)? } else { count_in_runs(runs)? };
    let columns = label_columns(&readers);
    let finish = |(counting, &pred): (Counting, &(usize, usize))| {
        let mut tally = counting.finish();
        for (side, (reader, column)) in Side::BOTH.into_iter().zip([columns[0], pred]) {
            let reader = &readers[reader];
            tally.origins[side] = reader.origin(column, reader.labels > 1);
            tally.respell(side, reader.schema().spelling());
        }
        tally
    };
    Ok(countings.into_iter().zip(&columns[1..]).map(finish).collect())
}
