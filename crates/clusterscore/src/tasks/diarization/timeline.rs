//! A recording as stretches of whole ticks, within each of which nothing changes.

use std::ops::Range;

use hashbrown::HashMap;

use super::recording::Recording;
use super::turns::Span;
use crate::base::assignment::{Edge, best_matching};
use crate::base::buckets::Buckets;
use crate::base::job;
use crate::base::side::{Side, Sides};

/// What starts or ends.
#[derive(Clone, Copy)]
enum Subject {
    Speech(Side),
    Region,
    Collar,
}

struct Event {
    tick: i64,
    /// Who, if the subject is speech.
    speaker: u32,
    subject: Subject,
    starts: bool,
}

pub(super) struct Timeline {
    events: Vec<Event>,
    speakers: Sides<usize>,
}

pub(super) struct Stretch<'a> {
    pub ticks: u64,
    /// Who is speaking, in order.
    pub active: &'a Sides<Vec<u32>>,
    pub in_collar: bool,
}

impl Timeline {
    /// `collar` ticks are marked on each side of every reference boundary.
    pub fn new(
        recording: &Recording<'_>,
        ticks_of_turn: impl Fn(Span) -> Range<i64>,
        ticks_of_region: impl Fn(Span) -> Range<i64>,
        collar: i64,
    ) -> Self {
        let Sides { truth, pred } = &recording.speakers;
        let turns: usize = truth.iter().chain(pred).map(|speaker| speaker.turns.len()).sum();
        let mut events = Vec::with_capacity(2 * (turns + recording.regions.len()));
        let mut add = |subject, speaker, ticks: Range<i64>| {
            if !ticks.is_empty() {
                events.push(Event { tick: ticks.start, speaker, subject, starts: true });
                events.push(Event { tick: ticks.end, speaker, subject, starts: false });
            }
        };
        for &region in &recording.regions {
            add(Subject::Region, 0, ticks_of_region(region));
        }
        for side in Side::BOTH {
            for (number, speaker) in (0..).zip(&recording.speakers[side]) {
                for &turn in &speaker.turns {
                    add(Subject::Speech(side), number, ticks_of_turn(turn));
                }
                if side == Side::Truth && collar > 0 {
                    for ticks in speaker.turns.iter().map(|&turn| ticks_of_turn(turn)) {
                        add(Subject::Collar, 0, ticks.start - collar..ticks.start + collar);
                        add(Subject::Collar, 0, ticks.end - collar..ticks.end + collar);
                    }
                }
            }
        }
        // Each speaker's events are a sorted run already, which a stable sort exploits.
        events.sort_by_key(|event| event.tick);
        Self { events, speakers: recording.speaker_counts() }
    }

    /// Visits the stretches that lie in a region.
    pub fn walk(&self, mut visit: impl FnMut(Stretch<'_>)) {
        job::checkpoint();
        // Rounding can make one speaker's turns overlap, so each counts its open turns.
        let mut open_turns = self.speakers.map(|speakers| vec![0i32; speakers]);
        let mut open_regions = 0;
        let mut open_collars = 0;
        let mut active = Sides::<Vec<u32>>::default();
        let mut now = i64::MIN;
        for event in &self.events {
            if event.tick > now && open_regions > 0 {
                visit(Stretch {
                    ticks: (event.tick - now) as u64,
                    active: &active,
                    in_collar: open_collars > 0,
                });
            }
            now = event.tick;
            let change = if event.starts { 1 } else { -1 };
            match event.subject {
                Subject::Region => open_regions += change,
                Subject::Collar => open_collars += change,
                Subject::Speech(side) => {
                    let open = &mut open_turns[side][event.speaker as usize];
                    let was_speaking = *open > 0;
                    *open += change;
                    if was_speaking != (*open > 0) {
                        toggle(&mut active[side], event.speaker);
                    }
                }
            }
        }
    }
}

fn toggle(sorted: &mut Vec<u32>, speaker: u32) {
    match sorted.binary_search(&speaker) {
        Ok(place) => drop(sorted.remove(place)),
        Err(place) => sorted.insert(place, speaker),
    }
}

/// The ticks that each reference speaker shares with each system speaker.
#[derive(Default)]
pub(super) struct SharedTime {
    ticks: HashMap<(u32, u32), u64>,
}

impl SharedTime {
    pub fn add(&mut self, reference: &[u32], system: &[u32], ticks: u64) {
        for &ours in reference {
            for &theirs in system {
                *self.ticks.entry((ours, theirs)).or_default() += ticks;
            }
        }
    }

    /// Each reference speaker's partner in the matching with the most `weight(reference, system, shared ticks)`.
    pub fn matching(
        &self,
        speakers: Sides<usize>,
        weight: impl Fn(usize, usize, u64) -> u64,
    ) -> Vec<Option<Edge>> {
        // In order, so that ties are settled the same way every time.
        let mut pairs: Vec<_> = self.ticks.iter().map(|(&pair, &ticks)| (pair, ticks)).collect();
        pairs.sort_unstable();
        let edges = pairs.iter().map(|&((row, column), ticks)| {
            (row, Edge { column, weight: weight(row as usize, column as usize, ticks) })
        });
        best_matching(&Buckets::new(speakers.truth, edges), speakers.pred)
    }
}
