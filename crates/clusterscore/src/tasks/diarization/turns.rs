//! Speaker turns and scoring regions, as they are given.

use hashbrown::HashMap;

use super::error::DiarizationError;
use crate::base::error::Result;
use crate::base::note::Note;

/// The latest time in seconds: its microseconds still fit 64 bits.
pub(super) const LATEST: f64 = 1e11;

/// Times that are written to two decimals may overlap by this many seconds where they only touch.
const ROUNDING: f64 = 0.02;

/// A stretch of time, in seconds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub onset: f64,
    pub offset: f64,
}

impl Span {
    /// `None` for a span of no length.
    fn checked(what: &'static str, onset: f64, offset: f64) -> Result<Option<Self>> {
        check_time("onset", onset)?;
        check_time("offset", offset)?;
        if offset < onset {
            return Err(DiarizationError::Backwards { what, onset, offset }.into());
        }
        Ok((onset < offset).then_some(Self { onset, offset }))
    }
}

fn check_time(what: &'static str, seconds: f64) -> Result<()> {
    if seconds < 0.0 {
        return Err(DiarizationError::NegativeTime { what, seconds }.into());
    }
    if seconds > LATEST || seconds.is_nan() {
        return Err(DiarizationError::TimeOutOfRange { what, seconds, latest: LATEST }.into());
    }
    Ok(())
}

/// Values by name, with a shortcut for input that repeats a name many times in a row.
#[derive(Clone, Debug, Default)]
struct Named<T> {
    places: HashMap<String, usize>,
    entries: Vec<(String, T)>,
    last: usize,
}

impl<T: Default> Named<T> {
    fn entry(&mut self, name: &str) -> &mut T {
        let is_repeat = self.entries.get(self.last).is_some_and(|(last_name, _)| last_name == name);
        if !is_repeat {
            self.last = *self.places.entry_ref(name).or_insert(self.entries.len());
            if self.last == self.entries.len() {
                self.entries.push((name.into(), T::default()));
            }
        }
        let (_, value) = &mut self.entries[self.last];
        value
    }

    fn get(&self, name: &str) -> Option<&T> {
        let (_, value) = &self.entries[*self.places.get(name)?];
        Some(value)
    }

    fn sorted_names(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.entries.iter().map(|(name, _)| name.as_str()).collect();
        names.sort_unstable();
        names
    }
}

impl Named<Vec<Span>> {
    fn spans(&self) -> impl Iterator<Item = &Span> {
        self.entries.iter().flat_map(|(_, spans)| spans)
    }
}

/// Who speaks when, in any number of recordings. Speakers are local to a recording.
#[derive(Clone, Debug, Default)]
pub struct Turns {
    recordings: Named<Named<Vec<Span>>>,
    /// What a reader should know about how they were read.
    #[doc(hidden)]
    pub notes: Vec<Note>,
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
        if let Some(span) = Span::checked("turn", onset, offset)? {
            self.recordings.entry(recording).entry(speaker).push(span);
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

    /// A recording that `other` covers a second time, which suggests two recordings with one id. A later stretch
    /// of it does not count, nor does one more speaker's own track.
    #[doc(hidden)]
    pub fn overlaid_by<'a>(&self, other: &'a Self) -> Option<&'a str> {
        let is_overlaid = |(recording, added): &&(String, Named<Vec<Span>>)| {
            let Some(known) = self.recordings.get(recording) else { return false };
            let is_new_track = matches!(&added.entries[..], [(speaker, _)] if known.get(speaker).is_none());
            let onset = added.spans().map(|span| span.onset).fold(f64::INFINITY, f64::min);
            let offset = added.spans().map(|span| span.offset).fold(0.0, f64::max);
            !is_new_track
                && known.spans().any(|span| span.onset + ROUNDING < offset && onset + ROUNDING < span.offset)
        };
        let (recording, _) = other.recordings.entries.iter().find(is_overlaid)?;
        Some(recording)
    }

    /// The recordings, in order.
    pub(super) fn names(&self) -> Vec<&str> {
        self.recordings.sorted_names()
    }

    /// Each speaker of a recording, with its turns.
    pub(super) fn speakers(&self, recording: &str) -> &[(String, Vec<Span>)] {
        self.recordings.get(recording).map_or(&[], |speakers| &speakers.entries)
    }
}

/// The parts of each recording to score, as a UEM file lists them.
#[derive(Clone, Debug, Default)]
pub struct Regions {
    recordings: Named<Vec<Span>>,
}

impl Regions {
    /// Adds a region.
    pub fn add(&mut self, recording: &str, onset: f64, offset: f64) -> Result<()> {
        let span = Span::checked("region", onset, offset)?;
        self.recordings.entry(recording).extend(span);
        Ok(())
    }

    /// The recordings, in order.
    pub(super) fn names(&self) -> Vec<&str> {
        self.recordings.sorted_names()
    }

    /// The same regions, with an id such as `call.wav` shortened to `call` where the turns have only that.
    pub(super) fn named_as_in(&self, turns: [&Turns; 2]) -> Self {
        let is_known = |name: &str| turns.iter().any(|turns| turns.recordings.get(name).is_some());
        let mut recordings: Named<Vec<Span>> = Named::default();
        for (name, spans) in &self.recordings.entries {
            let name = match name.rsplit_once('.') {
                Some((stem, _)) if !is_known(name) && is_known(stem) => stem,
                _ => name,
            };
            recordings.entry(name).extend(spans);
        }
        Self { recordings }
    }

    pub(super) fn of(&self, recording: &str) -> &[Span] {
        self.recordings.get(recording).map_or(&[], Vec::as_slice)
    }
}
