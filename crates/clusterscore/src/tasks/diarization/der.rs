//! The diarization error rate, on times rounded to milliseconds as dscore hands them to md-eval.

use super::options::DiarizationOptions;
use super::recording::Recording;
use super::timeline::{SharedTime, Timeline};
use super::turns::Span;
use crate::base::side::Sides;

/// The parts of DER, in microseconds. Each counts once for every speaker.
#[derive(Default)]
pub(super) struct Times {
    pub scored: u128,
    pub miss: u128,
    pub false_alarm: u128,
    pub confusion: u128,
}

impl Times {
    pub fn add(&mut self, other: &Self) {
        self.scored += other.scored;
        self.miss += other.miss;
        self.false_alarm += other.false_alarm;
        self.confusion += other.confusion;
    }

    /// In percent; `None` if no speech is scored.
    pub fn error_rate(&self) -> Option<f64> {
        let errors = self.miss + self.false_alarm + self.confusion;
        (self.scored > 0).then(|| (100 * errors) as f64 / self.scored as f64)
    }
}

/// Microseconds, at the nearest millisecond as printing with three decimals finds it.
fn rounded(seconds: f64) -> i64 {
    let product = seconds * 1e3;
    let below = product as i64;
    let fraction = product - below as f64;
    // The product was rounded too, which can fake a tie. Its rounding error then decides.
    let excess = if fraction == 0.5 { seconds.mul_add(1e3, -product) } else { fraction - 0.5 };
    let rounds_up = excess > 0.0 || (excess == 0.0 && below % 2 == 1);
    1000 * (below + i64::from(rounds_up))
}

/// The times, and each mapped reference speaker with its system speaker.
pub(super) fn score(
    recording: &Recording<'_>,
    options: &DiarizationOptions,
) -> (Times, Vec<(String, String)>) {
    // An RTTM line holds an onset and a duration, so those two are what is rounded.
    let ticks_of_turn =
        |turn: Span| rounded(turn.onset)..rounded(turn.onset) + rounded(turn.offset - turn.onset);
    let ticks_of_region = |region: Span| rounded(region.onset)..rounded(region.offset);
    let collar = (options.collar * 1e6).round() as i64;
    let timeline = Timeline::new(recording, ticks_of_turn, ticks_of_region, collar);

    let mut shared = SharedTime::default();
    timeline.walk(|stretch| shared.add(&stretch.active.truth, &stretch.active.pred, stretch.ticks));
    let partners = shared.matching(recording.speaker_counts(), |_, _, ticks| ticks);

    let mut times = Times::default();
    timeline.walk(|stretch| {
        let Sides { truth: reference, pred: system } = stretch.active;
        if stretch.in_collar || (options.ignore_overlaps && reference.len() > 1) {
            return;
        }
        let is_found = |&&speaker: &&u32| {
            partners[speaker as usize].is_some_and(|edge| system.binary_search(&edge.column).is_ok())
        };
        let found = reference.iter().filter(is_found).count();
        let paired = reference.len().min(system.len());
        let time_of = |speakers: usize| speakers as u128 * u128::from(stretch.ticks);
        times.scored += time_of(reference.len());
        times.miss += time_of(reference.len() - paired);
        times.false_alarm += time_of(system.len() - paired);
        times.confusion += time_of(paired - found);
    });

    let mut mapping = Vec::new();
    for (speaker, partner) in recording.speakers.truth.iter().zip(partners) {
        if let Some(edge) = partner {
            mapping.push((speaker.name.into(), recording.speakers.pred[edge.column as usize].name.into()));
        }
    }
    (times, mapping)
}
