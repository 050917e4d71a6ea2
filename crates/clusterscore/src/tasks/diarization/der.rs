//! The diarization error rate, on times rounded to milliseconds as dscore hands them to md-eval.

use super::DiarizationOptions;
use super::timeline::{Shared, Timeline};
use super::turns::Prepared;

/// Microseconds scored, missed, falsely detected and confused.
#[derive(Default)]
pub(super) struct Times([u128; 4]);

impl Times {
    pub fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, term)| *sum += term);
    }

    pub fn seconds(&self) -> [f64; 4] {
        self.0.map(|time| time as f64 / 1e6)
    }

    pub fn rate(&self) -> Option<f64> {
        let [scored, miss, false_alarm, confusion] = self.0;
        (scored > 0).then(|| (100 * (miss + false_alarm + confusion)) as f64 / scored as f64)
    }
}

/// Microseconds, at the nearest millisecond as printing with three decimals finds it.
fn rounded(seconds: f64) -> i64 {
    let product = seconds * 1e3;
    let below = product as i64;
    let fraction = product - below as f64;
    // The product was rounded too, which can fake a tie.
    let excess = if fraction == 0.5 { seconds.mul_add(1e3, -product) } else { fraction - 0.5 };
    1000 * (below + i64::from(excess > 0.0 || (excess == 0.0 && below % 2 == 1)))
}

pub(super) fn score(prepared: &Prepared<'_>, options: &DiarizationOptions) -> (Times, Vec<(String, String)>) {
    let turn = |[onset, offset]: [f64; 2]| [rounded(onset), rounded(onset) + rounded(offset - onset)];
    let timeline =
        Timeline::new(prepared, turn, |span| span.map(rounded), (options.collar * 1e6).round() as i64);
    let mut shared = Shared::default();
    timeline.walk(|stretch| shared.add(&stretch.active[0], &stretch.active[1], stretch.ticks));
    let partners = shared.matching(prepared.speakers.each_ref().map(Vec::len), |_, _, ticks| ticks);

    let mut times = Times::default();
    timeline.walk(|stretch| {
        let [reference, system] = stretch.active;
        if stretch.in_collar || (options.ignore_overlaps && reference.len() > 1) {
            return;
        }
        let is_found = |&&speaker: &&u32| {
            partners[speaker as usize].is_some_and(|edge| system.binary_search(&edge.column).is_ok())
        };
        let (paired, right) = (reference.len().min(system.len()), reference.iter().filter(is_found).count());
        let speakers = [reference.len(), reference.len() - paired, system.len() - paired, paired - right];
        times.add(&Times(speakers.map(|speakers| speakers as u128 * u128::from(stretch.ticks))));
    });
    let [reference, system] = &prepared.speakers;
    let named = reference
        .iter()
        .zip(partners)
        .filter_map(|(ours, edge)| Some((ours.0.into(), system[edge?.column as usize].0.into())));
    (times, named.collect())
}
