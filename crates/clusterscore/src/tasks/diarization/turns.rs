//! Speaker turns and scoring regions, as given and as prepared for scoring.

use hashbrown::HashMap;

use crate::{Result, ensure};

/// The latest time in seconds: its microseconds still fit 64 bits.
pub(super) const LATEST: f64 = 1e11;

/// From an onset to an offset.
pub(super) type Span = [f64; 2];

/// Values by name, with a shortcut for input that repeats a name many times in a row.
#[derive(Clone, Debug, Default)]
struct Named<T> {
    places: HashMap<String, usize>,
    entries: Vec<(String, T)>,
    last: usize,
}

impl<T: Default> Named<T> {
    fn entry(&mut self, name: &str) -> &mut T {
        if self.entries.get(self.last).is_none_or(|entry| entry.0 != name) {
            self.last = *self.places.entry_ref(name).or_insert(self.entries.len());
            if self.last == self.entries.len() {
                self.entries.push((name.into(), T::default()));
            }
        }
        &mut self.entries[self.last].1
    }

    fn get(&self, name: &str) -> Option<&T> {
        self.places.get(name).map(|&place| &self.entries[place].1)
    }

    fn names(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.entries.iter().map(|entry| entry.0.as_str()).collect();
        names.sort_unstable();
        names
    }
}

fn check_time(what: &str, seconds: f64) -> Result<()> {
    ensure!(
        seconds >= 0.0 || seconds.is_nan(),
        "the {what} is negative ({seconds}). Times are seconds from 0 up."
    );
    ensure!(seconds <= LATEST, "the {what} is {seconds:?}. Give a number of seconds up to {LATEST:e}.");
    Ok(())
}

fn check_span(what: &str, onset: f64, offset: f64) -> Result<()> {
    check_time("onset", onset)?;
    check_time("offset", offset)?;
    ensure!(
        onset <= offset,
        "the {what} ends ({offset}) before it starts ({onset}). Give its onset, then its offset."
    );
    Ok(())
}

/// Who speaks when, in any number of recordings. Speakers are local to a recording.
#[derive(Clone, Debug, Default)]
pub struct Turns {
    recordings: Named<Named<Vec<Span>>>,
    /// What a reader should know about how they were read.
    pub notes: Vec<crate::Note>,
}

impl Turns {
    /// Adds a turn. One of no length is skipped.
    pub fn add(&mut self, recording: &str, speaker: &str, onset: f64, duration: f64) -> Result<()> {
        check_time("onset", onset)?;
        check_time("duration", duration)?;
        self.add_between(recording, speaker, onset, onset + duration)
    }

    /// As [`add`](Self::add), for a turn given by its two ends.
    pub fn add_between(&mut self, recording: &str, speaker: &str, onset: f64, offset: f64) -> Result<()> {
        check_span("turn", onset, offset)?;
        if onset < offset {
            self.recordings.entry(recording).entry(speaker).push([onset, offset]);
        }
        Ok(())
    }

    /// Adds the turns of `other`.
    pub fn append(&mut self, other: Self) {
        self.notes.extend(other.notes);
        for (recording, speakers) in other.recordings.entries {
            for (speaker, spans) in speakers.entries {
                self.recordings.entry(&recording).entry(&speaker).extend(spans);
            }
        }
    }

    pub(super) fn names(&self) -> Vec<&str> {
        self.recordings.names()
    }
}

/// The parts of each recording to score, as a UEM file lists them.
#[derive(Clone, Debug, Default)]
pub struct Regions(Named<Vec<Span>>);

impl Regions {
    /// Adds a region.
    pub fn add(&mut self, recording: &str, onset: f64, offset: f64) -> Result<()> {
        check_span("region", onset, offset)?;
        self.0.entry(recording).extend((onset < offset).then_some([onset, offset]));
        Ok(())
    }

    pub(super) fn names(&self) -> Vec<&str> {
        self.0.names()
    }
}

/// One recording, clipped to its regions, with no speaker overlapping itself.
pub(super) struct Prepared<'a> {
    pub regions: Vec<Span>,
    /// For the reference and the system: each speaker that is left, by name, with its turns.
    pub speakers: [Vec<(&'a str, Vec<Span>)>; 2],
}

/// Spans that only touch stay apart, since collars depend on it.
fn merged(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
    spans.dedup_by(|next, kept| {
        let overlaps = next[0] < kept[1];
        if overlaps {
            kept[1] = kept[1].max(next[1]);
        }
        overlaps
    });
    spans
}

impl<'a> Prepared<'a> {
    pub fn new(name: &str, sides: [&'a Turns; 2], regions: Option<&Regions>) -> Self {
        let given =
            sides.map(|turns| turns.recordings.get(name).map_or(&[][..], |speakers| &speakers.entries));
        let regions = match regions {
            Some(regions) => merged(regions.0.get(name).cloned().unwrap_or_default()),
            None => {
                let spans = given.into_iter().flatten().flat_map(|speaker| &speaker.1).copied();
                spans.reduce(|all, span| [all[0].min(span[0]), all[1].max(span[1])]).into_iter().collect()
            }
        };
        let clip = |&[onset, offset]: &Span| {
            let touched = regions[regions.partition_point(|region| region[1] <= onset)..].iter();
            touched
                .take_while(move |region| region[0] < offset)
                .map(move |region| [onset.max(region[0]), offset.min(region[1])])
        };
        let speakers = given.map(|speakers| {
            let clipped = speakers
                .iter()
                .map(|(name, spans)| (name.as_str(), merged(spans.iter().flat_map(clip).collect())));
            let mut left: Vec<_> = clipped.filter(|speaker| !speaker.1.is_empty()).collect();
            left.sort_unstable_by_key(|speaker| speaker.0);
            left
        });
        Self { regions, speakers }
    }
}
