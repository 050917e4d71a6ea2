//! One recording, prepared for scoring.

use super::turns::{Regions, Span, Turns};
use crate::base::side::Sides;

pub(super) struct Speaker<'a> {
    pub name: &'a str,
    /// In order, and with no two overlapping.
    pub turns: Vec<Span>,
}

/// One recording, with its turns clipped to the regions that are scored.
pub(super) struct Recording<'a> {
    /// In order, and with no two overlapping.
    pub regions: Vec<Span>,
    /// Those who speak within the regions, in order of name.
    pub speakers: Sides<Vec<Speaker<'a>>>,
}

impl<'a> Recording<'a> {
    /// Without `regions`, it is scored from the first turn of either side to the last.
    pub fn new(name: &str, turns: Sides<&'a Turns>, regions: Option<&Regions>) -> Self {
        let given = turns.map(|turns| turns.speakers(name));
        let regions = match regions {
            Some(regions) => merged(regions.of(name).to_vec()),
            None => {
                let spans = given.truth.iter().chain(given.pred).flat_map(|(_, turns)| turns).copied();
                let cover = |all: Span, span: Span| Span {
                    onset: all.onset.min(span.onset),
                    offset: all.offset.max(span.offset),
                };
                spans.reduce(cover).into_iter().collect()
            }
        };
        let speakers = given.map(|given| {
            let mut speakers = Vec::new();
            for (name, turns) in given {
                let turns = merged(turns.iter().flat_map(|&turn| clipped(turn, &regions)).collect());
                if !turns.is_empty() {
                    speakers.push(Speaker { name, turns });
                }
            }
            speakers.sort_unstable_by_key(|speaker| speaker.name);
            speakers
        });
        Self { regions, speakers }
    }

    pub fn speaker_counts(&self) -> Sides<usize> {
        self.speakers.each_ref().map(Vec::len)
    }
}

/// The parts of a turn that lie within the regions.
fn clipped(turn: Span, regions: &[Span]) -> impl Iterator<Item = Span> {
    let first = regions.partition_point(|region| region.offset <= turn.onset);
    let touched = regions[first..].iter().take_while(move |region| region.onset < turn.offset);
    touched.map(move |region| Span {
        onset: turn.onset.max(region.onset),
        offset: turn.offset.min(region.offset),
    })
}

/// Joins the spans that overlap. Those that only touch stay apart, since collars depend on it.
fn merged(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_by(|a, b| a.onset.total_cmp(&b.onset));
    spans.dedup_by(|next, kept| {
        let overlaps = next.onset < kept.offset;
        if overlaps {
            kept.offset = kept.offset.max(next.offset);
        }
        overlaps
    });
    spans
}
