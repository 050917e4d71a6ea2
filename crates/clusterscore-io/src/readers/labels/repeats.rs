//! Finding a repeated id in a table that is streamed, in little memory.
//!
//! Small whole numbers are marked in a bitmap. Other ids are hashed, and the hashes go to a temporary file when they
//! grow many. Equal hashes make only a suspect, which a second reading of the table confirms or clears.

use std::collections::HashSet;
use std::fs::File;
use std::hash::{BuildHasher, Hasher};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::Mutex;

use clusterscore::building::{parallel, spelling};
use clusterscore::{Column, Label};

use crate::table::rows::Batch;

const BUCKETS: usize = 256;
/// The most hashes that one reader keeps in memory.
const MOST_HELD: usize = 1 << 22;
/// More suspects than this are never all chance.
const MOST_SUSPECTS: usize = 1 << 10;

/// What stands for an id. Equal ids have equal marks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    Missing,
    Small(u32),
    Hash(u64),
}

/// Turns ids into marks.
#[derive(Clone)]
pub struct Marker {
    /// Whole numbers below this are their own marks.
    small_limit: u32,
    hasher: foldhash::quality::RandomState,
}

impl Marker {
    /// For a table of about this many `rows`. The bitmap then takes at most a byte a row.
    pub fn new(rows: usize) -> Self {
        Self { small_limit: rows.saturating_mul(8).min(1 << 31) as u32, hasher: Default::default() }
    }

    #[inline]
    pub fn mark(&self, parts: &[Box<dyn Column>], row: usize) -> Mark {
        let mut hasher = self.hasher.build_hasher();
        for part in parts {
            match spelling::id(part.label(row)) {
                Label::Missing => return Mark::Missing,
                Label::Int(id) if parts.len() == 1 && (0..self.small_limit.into()).contains(&id) => {
                    return Mark::Small(id as u32);
                }
                Label::Int(id) => hasher.write_i64(id),
                Label::Wide(id) => hasher.write_u64(id),
                Label::Float(id) => hasher.write_u64(id.to_bits()),
                Label::Text(id) | Label::Object(id) => hasher.write(id),
            }
        }
        Mark::Hash(hasher.finish())
    }
}

/// The marks of the ids that one reader has read.
pub struct Seen {
    pub marker: Marker,
    small: Vec<u64>,
    /// Hashes by their first byte, so that each bucket can be searched alone.
    buckets: Vec<Bucket>,
    held: usize,
    spilled: Option<Mutex<File>>,
    suspects: HashSet<Mark>,
}

#[derive(Clone, Default)]
struct Bucket {
    held: Vec<u64>,
    /// Where the rest are in the temporary file, in bytes.
    spilled: Vec<Range<u64>>,
}

impl Seen {
    pub fn new(marker: Marker) -> Self {
        let buckets = vec![Bucket::default(); BUCKETS];
        Self { marker, small: Vec::new(), buckets, held: 0, spilled: None, suspects: HashSet::new() }
    }

    /// Takes the parts of the ids of some batches.
    pub fn add(&mut self, batches: &[Batch]) -> io::Result<()> {
        for parts in batches {
            for row in 0..parts[0].len() {
                match self.marker.mark(parts, row) {
                    Mark::Missing => self.suspect(Mark::Missing),
                    Mark::Small(id) => self.add_small(id as usize / 64, 1 << (id % 64)),
                    Mark::Hash(hash) => {
                        self.buckets[(hash >> 56) as usize].held.push(hash);
                        self.held += 1;
                    }
                }
            }
        }
        if self.held > MOST_HELD { self.spill() } else { Ok(()) }
    }

    #[inline]
    fn add_small(&mut self, word: usize, bits: u64) {
        if word >= self.small.len() {
            self.small.resize(word + 1, 0);
        }
        let repeats = self.small[word] & bits;
        self.small[word] |= bits;
        if repeats != 0 {
            self.suspect(Mark::Small(64 * word as u32 + repeats.trailing_zeros()));
        }
    }

    #[cold]
    fn suspect(&mut self, mark: Mark) {
        if self.suspects.len() < MOST_SUSPECTS {
            self.suspects.insert(mark);
        }
    }

    fn spill(&mut self) -> io::Result<()> {
        let mut file = match self.spilled.take() {
            Some(file) => file.into_inner().map_err(|_| io::ErrorKind::Other)?,
            None => tempfile::tempfile()?,
        };
        for bucket in &mut self.buckets {
            let start = file.stream_position()?;
            file.write_all(bytemuck::cast_slice(&bucket.held))?;
            bucket.spilled.push(start..file.stream_position()?);
            bucket.held.clear();
        }
        self.held = 0;
        self.spilled = Some(Mutex::new(file));
        Ok(())
    }

    fn append_bucket(&self, index: usize, hashes: &mut Vec<u64>) -> io::Result<()> {
        let bucket = &self.buckets[index];
        hashes.extend(&bucket.held);
        let Some(file) = &self.spilled else { return Ok(()) };
        let mut file = file.lock().map_err(|_| io::ErrorKind::Other)?;
        for bytes in &bucket.spilled {
            let start = hashes.len();
            hashes.resize(start + (bytes.end - bytes.start) as usize / size_of::<u64>(), 0);
            file.seek(SeekFrom::Start(bytes.start))?;
            file.read_exact(bytemuck::cast_slice_mut(&mut hashes[start..]))?;
        }
        Ok(())
    }
}

/// Some marks that are missing, or that the readers of one table have seen twice between them.
pub fn suspects(mut all: Vec<Seen>) -> io::Result<HashSet<Mark>> {
    let repeats_in_bucket = |hashes: &mut Vec<u64>, index| -> io::Result<Vec<u64>> {
        hashes.clear();
        all.iter().try_for_each(|seen| seen.append_bucket(index, hashes))?;
        hashes.sort_unstable();
        let repeats = hashes.array_windows().filter(|[hash, next]| hash == next);
        Ok(repeats.map(|[hash, _]| *hash).take(MOST_SUSPECTS).collect())
    };
    let repeats = parallel::map_with(0..BUCKETS, Vec::new, repeats_in_bucket);

    let Some(mut merged) = all.pop() else { return Ok(HashSet::new()) };
    for seen in all {
        merged.suspects.extend(seen.suspects);
        for (word, bits) in seen.small.into_iter().enumerate() {
            merged.add_small(word, bits);
        }
    }
    for hashes in repeats {
        hashes?.into_iter().for_each(|hash| merged.suspect(Mark::Hash(hash)));
    }
    Ok(merged.suspects)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_are_found_across_readers_and_spills() {
        let marker = Marker::new(10);
        let batch = |ids: &[&'static str]| -> Batch { vec![Box::new(ids.to_vec())] };
        let seen_of = |ids: &[&'static str]| {
            let mut seen = Seen::new(marker.clone());
            for id in ids {
                seen.spill().unwrap();
                seen.add(&[batch(&[id])]).unwrap();
            }
            seen
        };
        let found =
            suspects(vec![seen_of(&["a", "7", "b", "900", "b"]), seen_of(&["8", "900", "c", "7", "07"])]);
        let repeated = batch(&["b", "7", "900"]);
        assert_eq!(found.unwrap(), (0..3).map(|row| marker.mark(&repeated, row)).collect());
    }
}
