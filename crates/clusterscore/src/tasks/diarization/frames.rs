//! JER and the table of frame labels. Frames are counted between boundaries, never listed.

use hashbrown::HashMap;

use super::DiarizationOptions;
use super::timeline::{Shared, Timeline};
use super::turns::Prepared;
use crate::evidence::table_stats::CellKind;
use crate::{Result, Rules, Tally, ensure};

/// The most frames in a recording; thousands of such recordings still fit one table.
const MOST_FRAMES: f64 = 1e12;
/// Jaccard indices are matched as integers, in these units.
const WHOLE: u128 = 1 << 60;

/// The frames of one recording, or of several side by side.
#[derive(Default)]
pub(super) struct Frames {
    pub kinds: Vec<CellKind>,
    speakers: [usize; 2],
    /// The sum of the matched speakers' Jaccard indices.
    matched: u128,
}

impl Frames {
    pub fn add(&mut self, other: Self) {
        self.kinds.extend(other.kinds);
        self.speakers = [0, 1].map(|side| self.speakers[side] + other.speakers[side]);
        self.matched += other.matched;
    }

    pub fn jer(&self) -> f64 {
        let most = self.speakers[0] as u128 * WHOLE;
        match self.speakers {
            [0, 0] => 0.0,
            [0, _] => 100.0,
            _ => 100.0 * ((most - self.matched) as f64 / most as f64),
        }
    }
}

/// The first of `frames` whose time, as the float `step * frame`, is not before `time`.
fn first_frame_from(time: f64, step: f64, frames: i64) -> i64 {
    let guess = ((time / step) as i64 - 1).clamp(0, frames);
    (guess..frames).find(|&frame| step * frame as f64 >= time).unwrap_or(frames)
}

pub(super) fn score(prepared: &Prepared<'_>, options: &DiarizationOptions) -> Result<Frames> {
    let (step, end) = (options.step, prepared.regions.last().map_or(0.0, |region| region[1]));
    ensure!(
        end / step <= MOST_FRAMES,
        "{end} s in steps of {step:?} s is more than 1e12 frames, which is the limit. Use a longer step."
    );
    let frames = |span: [f64; 2]| span.map(|time| first_frame_from(time, step, (end / step) as i64));

    // A frame's label is its set of speakers.
    let mut labels: [HashMap<Vec<u32>, u32>; 2] = Default::default();
    let (mut codes, mut counts) = ([Vec::new(), Vec::new()], Vec::new());
    Timeline::new(prepared, frames, frames, 0).walk(|stretch| {
        for ((labels, codes), active) in labels.iter_mut().zip(&mut codes).zip(stretch.active) {
            let next = labels.len() as u32;
            codes.push(*labels.entry_ref(active.as_slice()).or_insert(next));
        }
        counts.push(stretch.ticks);
    });
    let mut speakers = prepared.speakers.each_ref().map(Vec::len);
    if counts.is_empty() {
        return Ok(Frames { speakers, ..Frames::default() });
    }
    let table = Tally::with_counts(&codes[0], &codes[1], Some(&counts))?.into_table(Rules::default())?;

    let sets = labels.map(|labels| {
        let mut sets = vec![Vec::new(); labels.len()];
        labels.into_iter().for_each(|(set, code)| sets[code as usize] = set);
        sets
    });
    let (mut shared, mut spoken) = (Shared::default(), speakers.map(|speakers| vec![0; speakers]));
    for (class, cluster, count) in table.cells() {
        let (crate::Label::Int(class), crate::Label::Int(cluster)) = (class, cluster) else { continue };
        let active = [&sets[0][class as usize], &sets[1][cluster as usize]];
        shared.add(active[0], active[1], count);
        for (spoken, active) in spoken.iter_mut().zip(active) {
            active.iter().for_each(|&speaker| spoken[speaker as usize] += count);
        }
    }
    let counts_for_jer =
        |speaker: usize| spoken[0][speaker] as f64 >= (options.jer_min_ref_dur / step).trunc();
    let jaccard = |ours: usize, theirs: usize, both: u64| match counts_for_jer(ours) {
        true => (u128::from(both) * WHOLE / u128::from(spoken[0][ours] + spoken[1][theirs] - both)) as u64,
        false => 0,
    };
    let matched =
        shared.matching(speakers, jaccard).into_iter().flatten().map(|edge| u128::from(edge.weight)).sum();
    speakers[0] = (0..speakers[0]).filter(|&speaker| counts_for_jer(speaker)).count();
    Ok(Frames { kinds: table.kinds(&table.cells).collect(), speakers, matched })
}
