//! JER and the table of frame labels. Frames are counted between boundaries, never listed.

use hashbrown::HashMap;

use super::error::DiarizationError;
use super::options::DiarizationOptions;
use super::recording::Recording;
use super::timeline::{SharedTime, Timeline};
use super::turns::Span;
use crate::base::error::Result;
use crate::base::side::{Side, Sides};
use crate::dataset::Rules;
use crate::evidence::CellKind;
use crate::labels::Label;
use crate::table::{Contingency, Tally};

/// The most frames in a recording; thousands of such recordings still fit one table.
const MOST_FRAMES: f64 = 1e12;
/// Jaccard indices are matched as integers, in these units.
const WHOLE: u128 = 1 << 60;

/// The frames of one recording, or of several side by side.
#[derive(Default)]
pub(super) struct Frames {
    pub kinds: Vec<CellKind>,
    /// The speakers that JER counts.
    speakers: Sides<usize>,
    /// The sum of the matched speakers' Jaccard indices.
    matched: u128,
}

impl Frames {
    pub fn add(&mut self, other: Self) {
        self.kinds.extend(other.kinds);
        self.speakers.truth += other.speakers.truth;
        self.speakers.pred += other.speakers.pred;
        self.matched += other.matched;
    }

    pub fn jer(&self) -> f64 {
        if self.speakers.truth == 0 {
            return if self.speakers.pred == 0 { 0.0 } else { 100.0 };
        }
        let most = self.speakers.truth as u128 * WHOLE;
        100.0 * ((most - self.matched) as f64 / most as f64)
    }
}

/// A frame's label is the set of those who speak in it. Sets are numbered in order of appearance.
#[derive(Default)]
struct SpeakerSets {
    numbers: HashMap<Vec<u32>, u32>,
    sets: Vec<Vec<u32>>,
}

impl SpeakerSets {
    fn number(&mut self, speakers: &[u32]) -> u32 {
        *self.numbers.entry_ref(speakers).or_insert_with(|| {
            self.sets.push(speakers.to_vec());
            self.sets.len() as u32 - 1
        })
    }

    fn speakers(&self, label: Label<'_>) -> &[u32] {
        let Label::Int(number) = label else { unreachable!("the labels of frames are numbers") };
        &self.sets[number as usize]
    }
}

/// The first of `frames` whose time, as the float `step * frame`, is not before `time`.
fn first_frame_from(time: f64, step: f64, frames: i64) -> i64 {
    let guess = ((time / step) as i64 - 1).clamp(0, frames);
    (guess..frames).find(|&frame| step * frame as f64 >= time).unwrap_or(frames)
}

pub(super) fn score(recording: &Recording<'_>, options: &DiarizationOptions) -> Result<Frames> {
    let step = options.step;
    let end = recording.regions.last().map_or(0.0, |region| region.offset);
    if end / step > MOST_FRAMES {
        return Err(DiarizationError::TooManyFrames { end, step }.into());
    }
    let frame_at = |time| first_frame_from(time, step, (end / step) as i64);
    let frames_of = |span: Span| frame_at(span.onset)..frame_at(span.offset);

    let mut sets = Sides::<SpeakerSets>::default();
    let mut labels = Sides::<Vec<u32>>::default();
    let mut counts = Vec::new();
    Timeline::new(recording, frames_of, frames_of, 0).walk(|stretch| {
        for side in Side::BOTH {
            labels[side].push(sets[side].number(&stretch.active[side]));
        }
        counts.push(stretch.ticks);
    });
    if counts.is_empty() {
        return Ok(Frames { speakers: recording.speaker_counts(), ..Frames::default() });
    }
    let table =
        Tally::with_counts(&labels.truth, &labels.pred, Some(&counts))?.into_table(Rules::default())?;
    let least_frames = (options.jer_min_ref_dur / step).trunc();
    Ok(match_speakers(&table, &sets, recording.speaker_counts(), least_frames))
}

/// Matches the speakers by Jaccard index. Reference speakers with fewer than `least_frames` do not count.
fn match_speakers(
    table: &Contingency,
    sets: &Sides<SpeakerSets>,
    speakers: Sides<usize>,
    least_frames: f64,
) -> Frames {
    let mut shared = SharedTime::default();
    let mut spoken = speakers.map(|speakers| vec![0; speakers]);
    for (class, cluster, frames) in table.cells() {
        let active = Sides { truth: sets.truth.speakers(class), pred: sets.pred.speakers(cluster) };
        shared.add(active.truth, active.pred, frames);
        for side in Side::BOTH {
            for &speaker in active[side] {
                spoken[side][speaker as usize] += frames;
            }
        }
    }
    let counts = |speaker: usize| spoken.truth[speaker] as f64 >= least_frames;
    let jaccard = |reference: usize, system: usize, both: u64| {
        let either = spoken.truth[reference] + spoken.pred[system] - both;
        if counts(reference) { (u128::from(both) * WHOLE / u128::from(either)) as u64 } else { 0 }
    };
    let matched =
        shared.matching(speakers, jaccard).into_iter().flatten().map(|edge| u128::from(edge.weight)).sum();
    let counted = Sides { truth: (0..speakers.truth).filter(|&speaker| counts(speaker)).count(), ..speakers };
    Frames { kinds: table.kinds(&table.cells).collect(), speakers: counted, matched }
}
