//! Counting rows that pair up in order, a round at a time, so that memory follows the contingency table's cells.

use std::collections::HashMap;

use clusterscore::building::compound::compound_ids;
use clusterscore::building::{Chunked, Counting, count_of, duplicate_id, job, missing_id, parallel};
use clusterscore::{Column, Label, LabelList, Result, Side, Tally};

use crate::readers::labels::error::LabelsError;
use crate::readers::labels::reader::{Place, Reader, prediction_places};
use crate::readers::labels::repeats::{Marker, Seen, suspects};
use crate::table::rows::{Batch, number};

/// The rows of one reader's columns that were read and not yet counted.
type Waiting = Vec<Chunked<'static>>;

/// How many items each of the next `rows` stands for, if some file says. They start at `first_row`.
fn item_counts(
    readers: &[Reader],
    waiting: &[Waiting],
    first_row: u64,
    rows: usize,
) -> Result<Option<Vec<u64>>> {
    let Some(index) = readers.iter().position(Reader::has_extra_column) else { return Ok(None) };
    let reader = &readers[index];
    let column = &waiting[index][reader.clusterings()];
    let count = |row| {
        let mut value = column.label(row);
        if let Label::Text(_) = value
            && let Some(number) = number(value)
        {
            value = number.into();
        }
        count_of(value).map_err(|error| error.at(reader.schema().origin.place(first_row as usize + row)))
    };
    (0..rows).map(count).collect::<Result<_>>().map(Some)
}

/// One thread's work in a round.
enum Step<'a> {
    Read(&'a mut Reader),
    Count { counting: &'a mut Counting, pred: &'a dyn Column },
}

/// Reads to the end, and counts each prediction against the truth.
fn count(readers: &mut [Reader]) -> Result<Vec<Counting>> {
    let preds = prediction_places(readers);
    let expected_rows = readers[0].schema().rows;
    let mut countings: Vec<Counting> = preds.iter().map(|_| Counting::new(expected_rows)).collect();
    let mut waiting: Vec<Waiting> =
        readers.iter().map(|reader| reader.pending.iter().map(|_| Chunked::default()).collect()).collect();
    let mut first_row = readers[0].rows_read;
    while !readers.iter().zip(&waiting).any(|(reader, columns)| reader.ended && columns[0].is_empty()) {
        let rows = waiting.iter().map(|columns| columns[0].len()).min().unwrap_or(0);
        let counts = item_counts(readers, &waiting, first_row, rows)?;

        // One round is counted while the next is read, so that no thread waits for a slow file or column.
        let mut steps = Vec::new();
        for (reader, columns) in readers.iter_mut().zip(&waiting) {
            let is_far_ahead = columns[0].len() > 2 * rows;
            if !reader.ended && !is_far_ahead {
                steps.push(Step::Read(reader));
            }
        }
        if rows > 0 {
            for (counting, place) in countings.iter_mut().zip(&preds) {
                steps.push(Step::Count { counting, pred: &waiting[place.reader][place.column] });
            }
        }
        let truth = &waiting[0][0];
        let run = |step| match step {
            Step::Read(reader) => reader.read().map(drop),
            Step::Count { counting, pred } => counting.add(truth, pred, rows, counts.as_deref()),
        };
        parallel::map(steps, run).into_iter().collect::<Result<()>>()?;

        for (columns, reader) in waiting.iter_mut().zip(readers.iter_mut()) {
            for (column, pending) in columns.iter_mut().zip(&mut reader.pending) {
                column.discard(rows);
                column.append(std::mem::take(pending));
            }
        }
        first_row += rows as u64;
    }
    check_lengths(readers)?;
    Ok(countings)
}

/// Reads what is left of each file, and refuses them unless all had the same number of rows.
fn check_lengths(readers: &mut [Reader]) -> Result<()> {
    for reader in readers.iter_mut() {
        while !reader.ended {
            reader.pending.fill_with(Default::default);
            reader.read()?;
        }
    }
    let truth = &readers[0];
    match readers.iter().find(|reader| reader.rows_read != truth.rows_read) {
        Some(odd) => {
            Err(truth.schema().origin.lengths_differ(truth.rows_read, &odd.schema().origin, odd.rows_read))
        }
        None => Ok(()),
    }
}

/// As [`count`], where each thread reads and counts a range of one table's rows by itself.
fn count_ranges(ranges: &mut [Reader]) -> Result<Vec<Counting>> {
    let mut counted =
        parallel::map(ranges, |range| job::alone(|| count(std::slice::from_mut(range)))).into_iter();
    let mut totals = counted.next().transpose()?.unwrap_or_default();
    for later in counted {
        for (total, later) in totals.iter_mut().zip(later?) {
            total.append(later)?;
        }
    }
    Ok(totals)
}

/// As [`tallies`], for one table of both sides whose ids must not repeat. `reopen` starts it again.
pub fn tallies_of_distinct_ids(
    mut reader: Reader,
    reopen: impl FnOnce() -> Result<Reader>,
) -> Result<Vec<Tally>> {
    let marker = Marker::new(reader.schema().rows);
    reader.seen = Some(Seen::new(marker.clone()));
    let (tallies, seen) = tallies_and_ids(vec![reader])?;
    let suspects = suspects(seen).map_err(LabelsError::NoRoomForIds)?;
    if !suspects.is_empty() {
        refuse_repeats(reopen()?, |parts, row| suspects.contains(&marker.mark(parts, row)))?;
    }
    Ok(tallies)
}

/// Refuses the first id among the suspects that is missing or repeated.
fn refuse_repeats(mut reader: Reader, is_suspect: impl Fn(&Batch, usize) -> bool) -> Result<()> {
    let mut first_rows = HashMap::new();
    let mut first_row = 0;
    while !reader.ended {
        reader.pending.fill_with(Default::default);
        for parts in reader.read()? {
            for row in (0..parts[0].len()).filter(|&row| is_suspect(&parts, row)) {
                let id =
                    compound_ids(parts.iter().map(|part| LabelList::from_iter([part.label(row)])).collect());
                let origin = &reader.schema().origin;
                if id.label(0) == Label::Missing {
                    return Err(missing_id(origin, first_row + row));
                }
                if let Some(earlier) = first_rows.insert(id.label(0).to_string(), first_row + row) {
                    return Err(duplicate_id(origin, id.label(0), earlier, first_row + row));
                }
            }
            first_row += parts[0].len();
        }
    }
    Ok(())
}

/// Each prediction's counts against the truth.
pub fn tallies(readers: Vec<Reader>) -> Result<Vec<Tally>> {
    Ok(tallies_and_ids(readers)?.0)
}

fn tallies_and_ids(mut readers: Vec<Reader>) -> Result<(Vec<Tally>, Vec<Seen>)> {
    let mut ranges = if let [only] = &mut readers[..] { only.split(job::threads())? } else { Vec::new() };
    let countings = if ranges.is_empty() { count(&mut readers)? } else { count_ranges(&mut ranges)? };
    let truth = Place { reader: 0, column: 0 };
    let mut tallies = Vec::new();
    for (counting, pred) in countings.into_iter().zip(prediction_places(&readers)) {
        let mut tally = counting.finish();
        for (side, place) in [(Side::Truth, truth), (Side::Pred, pred)] {
            let reader = &readers[place.reader];
            tally.origins[side] = reader.origin(place.column);
            tally.respell(side, reader.schema().spelling());
        }
        tallies.push(tally);
    }
    Ok((tallies, ranges.into_iter().chain(readers).filter_map(|reader| reader.seen).collect()))
}
