//! Scoring who spoke when. The reference is the truth, and the system's output is the prediction.

mod der;
mod error;
mod frames;
mod options;
mod recording;
mod result;
mod timeline;
mod turns;

use der::Times;
use error::DiarizationError;
use frames::Frames;
pub use options::DiarizationOptions;
use recording::Recording;
pub use result::{Diarization, FRAME_COLUMNS, FrameColumn, Row};
pub use turns::{Regions, Turns};

use crate::base::error::Result;
use crate::base::note::Note;
use crate::base::parallel;
use crate::base::side::Sides;
use crate::base::words::{listed, quoted};
use crate::evidence::TableStats;
use crate::metrics::{Metric, Parameters, Score, Scores};

const REFERENCE: &str = "the reference";
const SYSTEM: &str = "the system output";
const UEM: &str = "the UEM";

/// Scores `system` against `reference`, within `regions` if given.
pub fn score(
    reference: &Turns,
    system: &Turns,
    regions: Option<&Regions>,
    options: &DiarizationOptions,
) -> Result<Diarization> {
    options.check()?;
    let mut notes = [&reference.notes[..], &system.notes[..]].concat();
    let regions = regions.map(|regions| regions.named_as_in([reference, system]));
    let regions = regions.as_ref();
    let names = recordings_to_score(reference, system, regions, &mut notes)?;
    let scored = parallel::map(names, |name| -> Result<_> {
        let recording = Recording::new(name, Sides { truth: reference, pred: system }, regions);
        let (times, mapping) = der::score(&recording, options);
        let frames = frames::score(&recording, options)?;
        Ok((row(name, &times, &frames, mapping)?, times, frames))
    });

    let mut recordings = Vec::new();
    let mut all_times = Times::default();
    let mut all_frames = Frames::default();
    let mut without_speech = Vec::new();
    let mut without_frames = Vec::new();
    for result in scored {
        let (row, times, frames) = result?;
        if row.der.is_none() {
            without_speech.push(row.name.clone());
        }
        if frames.kinds.is_empty() {
            without_frames.push(row.name.clone());
        }
        all_times.add(&times);
        all_frames.add(frames);
        recordings.push(row);
    }
    if !without_speech.is_empty() {
        notes.push(Note::NoReferenceSpeech { recordings: without_speech });
    }
    if !without_frames.is_empty() {
        notes.push(Note::NoWholeFrame { recordings: without_frames });
    }
    Ok(Diarization { overall: row("", &all_times, &all_frames, Vec::new())?, recordings, notes })
}

fn row(name: &str, times: &Times, frames: &Frames, mapping: Vec<(String, String)>) -> Result<Row> {
    let metrics =
        FRAME_COLUMNS.iter().map(|column| Metric::find(column.metric)).collect::<Result<Vec<_>>>()?;
    let frame_scores = if frames.kinds.is_empty() {
        Scores(metrics.into_iter().map(|metric| Score::new(metric, f64::NAN)).collect())
    } else {
        Scores::new(
            &metrics,
            &TableStats::of_kinds(&frames.kinds)?,
            &Parameters { bits: true, ..Parameters::default() },
        )
    };
    let seconds = |microseconds: u128| microseconds as f64 / 1e6;
    Ok(Row {
        name: name.into(),
        der: times.error_rate(),
        jer: frames.jer(),
        scored: seconds(times.scored),
        miss: seconds(times.miss),
        false_alarm: seconds(times.false_alarm),
        confusion: seconds(times.confusion),
        frame_scores,
        mapping,
    })
}

/// Those of the UEM if there is one, and otherwise those of the reference, in order.
fn recordings_to_score<'a>(
    reference: &'a Turns,
    system: &Turns,
    regions: Option<&'a Regions>,
    notes: &mut Vec<Note>,
) -> Result<Vec<&'a str>> {
    let in_reference = reference.names();
    let in_system = system.names();
    if in_reference.is_empty() {
        return Err(DiarizationError::NoSpeech.into());
    }
    let (chosen, listed_in) = match regions {
        Some(regions) => (regions.names(), UEM),
        None => (in_reference.clone(), REFERENCE),
    };
    if !in_system.is_empty() {
        check_any_in_common(&in_reference, SYSTEM, &in_system)?;
    }
    check_any_in_common(&in_reference, listed_in, &chosen)?;

    for (of, names) in [(REFERENCE, &in_reference), (SYSTEM, &in_system)] {
        let recordings = outside(names, &chosen);
        if !recordings.is_empty() {
            notes.push(Note::RecordingsNotScored { recordings, of, listed_in });
        }
    }
    let recordings = outside(&chosen, &in_system);
    if !recordings.is_empty() {
        notes.push(Note::RecordingsWithoutOutput { recordings });
    }
    Ok(chosen)
}

/// Those of `names` that are not in the sorted list `known`.
fn outside(names: &[&str], known: &[&str]) -> Vec<String> {
    names.iter().filter(|name| known.binary_search(name).is_err()).map(ToString::to_string).collect()
}

fn check_any_in_common(in_reference: &[&str], other: &'static str, in_other: &[&str]) -> Result<()> {
    if in_other.iter().any(|name| in_reference.binary_search(name).is_ok()) {
        return Ok(());
    }
    let some_of =
        |names: &[&str]| if names.is_empty() { "none".into() } else { listed(names.iter().map(quoted), 3) };
    Err(DiarizationError::NoCommonRecording {
        in_reference: some_of(in_reference),
        other,
        in_other: some_of(in_other),
    }
    .into())
}
