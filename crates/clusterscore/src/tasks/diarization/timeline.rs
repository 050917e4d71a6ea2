//! A recording as stretches of whole ticks, within each of which nothing changes.

use hashbrown::HashMap;

use super::turns::{Prepared, Span};
use crate::base::assignment::{Edge, best_matching};
use crate::base::buckets::Buckets;

const REGION: u8 = 2;
const COLLAR: u8 = 3;

struct Event {
    tick: i64,
    /// The speaker, on the layers of the reference (0) and the system (1).
    speaker: u32,
    layer: u8,
    starts: bool,
}

pub(super) struct Timeline {
    events: Vec<Event>,
    speakers: [usize; 2],
}

pub(super) struct Stretch<'a> {
    pub ticks: u64,
    /// The reference's and the system's speakers, in order.
    pub active: &'a [Vec<u32>; 2],
    pub in_collar: bool,
}

impl Timeline {
    /// `turn` and `region` give a span's ticks; `collar` ticks are marked on each side of a reference boundary.
    pub fn new(
        prepared: &Prepared<'_>,
        turn: impl Fn(Span) -> [i64; 2],
        region: impl Fn(Span) -> [i64; 2],
        collar: i64,
    ) -> Self {
        let turns: usize = prepared.speakers.iter().flatten().map(|speaker| speaker.1.len()).sum();
        let mut events = Vec::with_capacity(2 * (turns + prepared.regions.len()));
        let mut add = |layer, speaker, [start, end]: [i64; 2]| {
            if start < end {
                events.extend([(start, true), (end, false)].map(|(tick, starts)| Event {
                    tick,
                    speaker,
                    layer,
                    starts,
                }));
            }
        };
        prepared.regions.iter().for_each(|&span| add(REGION, 0, region(span)));
        for (layer, speakers) in (0..).zip(&prepared.speakers) {
            for (speaker, (_, spans)) in (0..).zip(speakers) {
                spans.iter().for_each(|&span| add(layer, speaker, turn(span)));
                if layer == 0 && collar > 0 {
                    spans
                        .iter()
                        .flat_map(|&span| turn(span))
                        .for_each(|tick| add(COLLAR, 0, [tick - collar, tick + collar]));
                }
            }
        }
        // Each speaker's events are a sorted run already, which a stable sort exploits.
        events.sort_by_key(|event| event.tick);
        Self { events, speakers: prepared.speakers.each_ref().map(Vec::len) }
    }

    /// Visits the stretches that lie in a region.
    pub fn walk(&self, mut visit: impl FnMut(Stretch<'_>)) {
        let mut depths = [vec![0i32; self.speakers[0]], vec![0; self.speakers[1]], vec![0], vec![0]];
        let (mut active, mut now) = ([Vec::new(), Vec::new()], i64::MIN);
        crate::job::checkpoint();
        for event in &self.events {
            if event.tick > now && depths[REGION as usize][0] > 0 {
                visit(Stretch {
                    ticks: (event.tick - now) as u64,
                    active: &active,
                    in_collar: depths[COLLAR as usize][0] > 0,
                });
            }
            now = event.tick;
            let depth = &mut depths[event.layer as usize][event.speaker as usize];
            *depth += if event.starts { 1 } else { -1 };
            if let Some(active) =
                active.get_mut(event.layer as usize).filter(|_| *depth == i32::from(event.starts))
            {
                match active.binary_search(&event.speaker) {
                    Ok(place) => drop(active.remove(place)),
                    Err(place) => active.insert(place, event.speaker),
                }
            }
        }
    }
}

/// The ticks that each reference speaker shares with each system speaker.
#[derive(Default)]
pub(super) struct Shared(HashMap<(u32, u32), u64>);

impl Shared {
    pub fn add(&mut self, reference: &[u32], system: &[u32], ticks: u64) {
        for &ours in reference {
            system.iter().for_each(|&theirs| *self.0.entry((ours, theirs)).or_default() += ticks);
        }
    }

    /// Each reference speaker's partner in the matching with the most `weight(reference, system, shared ticks)`.
    pub fn matching(
        &self,
        speakers: [usize; 2],
        weight: impl Fn(usize, usize, u64) -> u64,
    ) -> Vec<Option<Edge>> {
        let mut pairs: Vec<_> = self.0.iter().map(|(&pair, &ticks)| (pair, ticks)).collect();
        pairs.sort_unstable();
        let edges = pairs.iter().map(|&((row, column), ticks)| {
            (row, Edge { column, weight: weight(row as usize, column as usize, ticks) })
        });
        best_matching(&Buckets::new(speakers[0], edges), speakers[1])
    }
}
