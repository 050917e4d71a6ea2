//! Scoring who spoke when, as dscore does: DER, JER and clustering metrics over frames.
//!
//! ```
//! use clusterscore::diarization::{DiarizationOptions, Turns, score};
//!
//! let (mut reference, mut system) = (Turns::default(), Turns::default());
//! reference.add("call", "ann", 0.0, 10.0)?;
//! system.add("call", "1", 0.0, 8.0)?;
//! let result = score(&reference, &system, None, &DiarizationOptions::default())?;
//! assert_eq!((result.overall.der, result.overall.miss), (Some(20.0), 2.0));
//! # Ok::<(), clusterscore::Error>(())
//! ```

mod der;
mod frames;
mod timeline;
mod turns;

pub use turns::{Regions, Turns};

use crate::base::words::{counted, listed, quoted};
use crate::evidence::table_stats::Profile;
use crate::{Metric, Parameters, Result, Scores, ensure, parallel};
use der::Times;
use frames::Frames;
use turns::{LATEST, Prepared};

/// dscore's frame-level columns, and the metrics that they are.
pub const FRAME_COLUMNS: [(&str, &str); 9] = [
    ("B3-Precision", "bcubed_precision"),
    ("B3-Recall", "bcubed_recall"),
    ("B3-F1", "bcubed_f"),
    ("GKT(ref, sys)", "gk_tau_pred_given_truth"),
    ("GKT(sys, ref)", "gk_tau_truth_given_pred"),
    ("H(ref|sys)", "entropy_truth_given_pred"),
    ("H(sys|ref)", "entropy_pred_given_truth"),
    ("MI", "mi"),
    ("NMI", "nmi_geometric"),
];

/// How to score. Times are in seconds.
#[derive(Clone, Copy, Debug)]
pub struct DiarizationOptions {
    /// DER skips this much on each side of every reference boundary.
    pub collar: f64,
    /// DER skips the time with two or more reference speakers.
    pub ignore_overlaps: bool,
    /// The length of a frame.
    pub step: f64,
    /// JER skips reference speakers who speak for less than this.
    pub jer_min_ref_dur: f64,
}

impl Default for DiarizationOptions {
    fn default() -> Self {
        Self { collar: 0.0, ignore_overlaps: false, step: 0.01, jer_min_ref_dur: 0.0 }
    }
}

impl DiarizationOptions {
    /// Refuses options that cannot be used, before any input is read.
    pub fn check(&self) -> Result<()> {
        let Self { collar, step, jer_min_ref_dur, .. } = *self;
        ensure!(
            (0.0..=LATEST).contains(&collar),
            "the collar is {collar}. Give the seconds to skip on each side, from 0 up."
        );
        ensure!(
            step > 0.0 && step.is_finite(),
            "the step is {step}. Give a frame length in seconds above 0, such as 0.01."
        );
        ensure!(
            jer_min_ref_dur >= 0.0,
            "the least reference duration for JER is {jer_min_ref_dur}. Give seconds from 0 up."
        );
        Ok(())
    }
}

/// The scores of one recording, or of all.
#[derive(Clone, Debug)]
pub struct Row {
    /// The recording's id; empty for the overall row.
    pub name: String,
    /// The diarization error rate in percent; `None` if no reference speech is scored.
    pub der: Option<f64>,
    /// The Jaccard error rate in percent.
    pub jer: f64,
    /// Seconds of reference speech that DER scores, once for each speaker.
    pub scored: f64,
    /// Seconds of it with too few system speakers.
    pub miss: f64,
    /// Seconds with too many system speakers.
    pub false_alarm: f64,
    /// Seconds given to the wrong speaker.
    pub confusion: f64,
    /// The metrics of [`FRAME_COLUMNS`], in bits.
    pub frame_scores: Scores,
    /// Each reference speaker that DER maps, with its system speaker.
    pub mapping: Vec<(String, String)>,
}

/// The scores of a system's output.
#[derive(Clone, Debug)]
pub struct Diarization {
    /// One row for each recording, by id.
    pub recordings: Vec<Row>,
    /// All recordings together.
    pub overall: Row,
    /// What a reader should know.
    pub notes: Vec<crate::Note>,
}

fn row(name: &str, times: &Times, frames: &Frames, mapping: Vec<(String, String)>) -> Result<Row> {
    let metrics = FRAME_COLUMNS.iter().map(|column| Metric::find(column.1)).collect::<Result<Vec<_>>>()?;
    let statistics = Profile::new(&frames.kinds)?.statistics(&metrics);
    let mut frame_scores =
        Scores::new(&metrics, &statistics, &Parameters { bits: true, ..Parameters::default() });
    if frames.kinds.is_empty() {
        frame_scores.0.iter_mut().for_each(|score| score.value = None);
    }
    let [scored, miss, false_alarm, confusion] = times.seconds();
    Ok(Row {
        name: name.into(),
        der: times.rate(),
        jer: frames.jer(),
        scored,
        miss,
        false_alarm,
        confusion,
        frame_scores,
        mapping,
    })
}

/// The recordings to score, in order.
fn choose<'a>(
    reference: &'a Turns,
    system: &Turns,
    regions: Option<&'a Regions>,
    notes: &mut Vec<crate::Note>,
) -> Result<Vec<&'a str>> {
    let some = |names: &[&str]| listed(names.iter().map(quoted), 3);
    let (ours, theirs) = (reference.names(), system.names());
    ensure!(!ours.is_empty(), "the reference has no speech turns, so there is nothing to score.");
    let (chosen, chooser) =
        regions.map_or((ours.clone(), "the reference"), |regions| (regions.names(), "the UEM"));
    let outside = |names: &[&str], all: &[&str]| -> Vec<String> {
        names.iter().filter(|name| all.binary_search(name).is_err()).map(quoted).collect()
    };
    ensure!(
        theirs.is_empty() || outside(&theirs, &ours).len() < theirs.len(),
        "no recording in common: the reference has {} and the system output has {}. Use the same recording ids in both.",
        some(&ours),
        some(&theirs)
    );
    ensure!(
        outside(&ours, &chosen).len() < ours.len(),
        "no recording in common: the reference has {} and the UEM has {}. Use the same recording ids in both.",
        some(&ours),
        if chosen.is_empty() { "none".into() } else { some(&chosen) }
    );
    let absent = [
        (outside(&ours, &chosen), format!("of the reference but not in {chooser}, so not scored")),
        (outside(&theirs, &chosen), format!("of the system output but not in {chooser}, so not scored")),
        (outside(&chosen, &theirs), "with no system output, so any speech is missed".into()),
    ];
    for (names, fate) in absent.into_iter().filter(|entry| !entry.0.is_empty()) {
        notes.push(format!("{} {fate}: {}.", counted(names.len(), "recording"), listed(names, 5)).into());
    }
    Ok(chosen)
}

/// Scores `system` against `reference`, within `regions` if given.
pub fn score(
    reference: &Turns,
    system: &Turns,
    regions: Option<&Regions>,
    options: &DiarizationOptions,
) -> Result<Diarization> {
    options.check()?;
    let mut notes = [&reference.notes[..], &system.notes[..]].concat();
    let names = choose(reference, system, regions, &mut notes)?;
    let scored = parallel::map(names, |name| {
        let prepared = Prepared::new(name, [reference, system], regions);
        let ((times, mapping), frames) = (der::score(&prepared, options), frames::score(&prepared, options)?);
        Ok((row(name, &times, &frames, mapping)?, times, frames))
    });
    let (mut recordings, mut all_times, mut all_frames) = (Vec::new(), Times::default(), Frames::default());
    for (row, times, frames) in scored.into_iter().collect::<Result<Vec<_>>>()? {
        all_times.add(&times);
        all_frames.add(frames);
        recordings.push(row);
    }
    let undefined = |is_undefined: fn(&&Row) -> bool| {
        listed(recordings.iter().filter(is_undefined).map(|row| quoted(&row.name)), 5)
    };
    let (silent, short) =
        (undefined(|row| row.der.is_none()), undefined(|row| row.frame_scores.0[0].value.is_none()));
    notes.extend(
        (!silent.is_empty())
            .then(|| format!("DER is undefined where no reference speech is scored: {silent}.").into()),
    );
    notes.extend(
        (!short.is_empty()).then(|| {
            format!("The frame metrics are undefined where no whole frame is scored: {short}.").into()
        }),
    );
    Ok(Diarization { overall: row("", &all_times, &all_frames, Vec::new())?, recordings, notes })
}
