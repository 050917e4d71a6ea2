//! The two-way map between labels and codes.

use fearless_simd::{Level, dispatch};

use super::key::{Key, Probe};
use super::label::Label;
use super::list::LabelList;
use super::spelling::{Respelling, as_number};
use crate::base::parallel::prefetch;

pub(crate) const MISSING: u32 = 0;
/// The code of the label -1.
pub(crate) const NOISE: u32 = 1;
pub(crate) const FIRST_ORDINARY: u32 = 2;

/// Arrays indexed by code stay under this many entries, however large a label is.
const MOST_DIRECT: usize = 1 << 23;
/// Lookups whose cache misses overlap.
const GROUP: usize = 128;
/// Slots that share a starting point, and a cache line.
const BUCKET: usize = 8;

/// Working space for the runs of equal labels among [`GROUP`] items.
struct Group {
    keys: [Key; GROUP],
    rows: [u32; GROUP],
    codes: [u32; GROUP],
    lookups: [Lookup; GROUP],
}

/// The search for a label that has no direct code.
#[derive(Clone, Copy, Default)]
struct Lookup {
    hash: u64,
    run: u32,
    /// The place among the other labels whose slot has the same hash bits.
    likely: u32,
}

impl Default for Group {
    fn default() -> Self {
        Self {
            keys: [Key::default(); GROUP],
            rows: [0; GROUP],
            codes: [0; GROUP],
            lookups: [Lookup::default(); GROUP],
        }
    }
}

/// Gives each distinct label a small code.
///
/// Most labels are small integers, and `v` has the code `v + 2` without any lookup. That direct range
/// grows until the first other label arrives; from then on new labels are numbered after it, in order of
/// appearance. Some direct codes may stand for labels that never occur.
#[derive(Clone, Debug)]
pub struct Dictionary {
    direct_end: u32,
    direct_limit: u32,
    /// Whether a missing label was encoded.
    pub(crate) met_missing: bool,
    /// Whether other labels were merged into -1, which is then noise for certain.
    pub(crate) has_merged_noise: bool,
    others: LabelList,
    /// Open addressing. A slot's low bits, as many as number the slots, hold a place in `others` plus one; the
    /// rest hold bits of the hash. 0 is free.
    slots: Vec<u32>,
}

impl Default for Dictionary {
    fn default() -> Self {
        Self::for_items(0)
    }
}

impl Dictionary {
    /// An empty dictionary, sized for about `items` items.
    pub fn for_items(items: usize) -> Self {
        let direct_limit = items.saturating_mul(2).clamp(1 << 10, MOST_DIRECT) as u32;
        Self {
            direct_end: FIRST_ORDINARY,
            direct_limit,
            met_missing: false,
            has_merged_noise: false,
            others: LabelList::default(),
            slots: Vec::new(),
        }
    }

    /// One more than the largest code.
    pub(crate) fn codes(&self) -> usize {
        self.direct_end as usize + self.others.len()
    }

    /// The label that has `code`.
    #[inline]
    pub fn label(&self, code: u32) -> Label<'_> {
        match code.checked_sub(self.direct_end) {
            Some(index) => self.others.label(index as usize),
            None if code == MISSING => Label::Missing,
            None => Label::Int(i64::from(code) - 2),
        }
    }

    /// Every label that is not a small integer, with its code.
    pub(crate) fn others(&self) -> impl Iterator<Item = (u32, Label<'_>)> + Clone {
        (self.direct_end..).zip(self.others.iter())
    }

    /// The code of one label.
    pub fn code(&mut self, label: Label<'_>) -> u32 {
        let probe = Probe::new(label);
        self.direct(probe.key).unwrap_or_else(|| {
            self.reserve(1);
            self.intern(&probe, probe.hash())
        })
    }

    /// Encodes a block of integers at vector speed. False, with `codes` spoilt, unless all are small.
    #[inline]
    pub fn encode_small<T>(&mut self, values: &[T], integer: impl Fn(&T) -> i64, codes: &mut [u32]) -> bool {
        let limit = u64::from(self.direct_limit - 1);
        if values.first().is_some_and(|first| integer(first).wrapping_add(1) as u64 >= limit) {
            return false;
        }
        let (bits, largest) = dispatch!(Level::new(), _simd => shift_to_codes(values, &integer, codes));
        let small = bits >> 31 == 0 && largest < self.direct_limit;
        if small {
            self.direct_end = self.direct_end.max(largest + 1);
        }
        small
    }

    /// Sets each `codes[i]` to the code of `label(i)`.
    #[inline(always)]
    pub fn encode<'a>(&mut self, label: impl Fn(usize) -> Label<'a>, codes: &mut [u32]) {
        self.encode_probes(
            #[inline(always)]
            |index| Probe::new(label(index)),
            codes,
        );
    }

    /// As [`encode`](Self::encode) for text, given as a length and the bytes from its start on. Text that has
    /// more bytes after it is read as one word.
    #[inline(always)]
    pub fn encode_text<'a>(&mut self, text: impl Fn(usize) -> (usize, &'a [u8]), codes: &mut [u32]) {
        self.encode_probes(
            #[inline(always)]
            |index| Probe::of_text(text(index)),
            codes,
        );
    }

    /// Fills `codes` with the codes of a list's labels from `start` on.
    pub(super) fn encode_list(&mut self, list: &LabelList, start: usize, codes: &mut [u32]) {
        self.encode_probes(
            #[inline(always)]
            |index| list.probe(start + index),
            codes,
        );
    }

    #[inline(always)]
    pub(super) fn encode_probes<'a>(&mut self, probe: impl Fn(usize) -> Probe<'a>, codes: &mut [u32]) {
        let mut group = Group::default();
        for (start, codes) in (0..).step_by(GROUP).zip(codes.chunks_mut(GROUP)) {
            // A label that repeats the one before it shares its lookup, which spares sorted input most of them.
            let mut runs = 0;
            let mut last = Key::NONE;
            for (index, run) in codes.iter_mut().enumerate() {
                let key = probe(start + index).key;
                // Equal keys of long text show only that the hashes are equal.
                let is_new = !key.equals(last) | key.is_long();
                group.keys[runs % GROUP] = key;
                group.rows[runs % GROUP] = (start + index) as u32;
                last = key;
                runs += usize::from(is_new);
                *run = runs as u32 - 1;
            }
            self.resolve(&mut group, runs, &probe);
            codes.iter_mut().for_each(|code| *code = group.codes[*code as usize % GROUP]);
        }
    }

    #[inline(always)]
    fn direct(&mut self, key: Key) -> Option<u32> {
        match key.simple() {
            Some(Label::Int(value)) if (value.wrapping_add(1) as u64) < u64::from(self.direct_limit - 1) => {
                let code = (value + 2) as u32;
                self.direct_end = self.direct_end.max(code + 1);
                Some(code)
            }
            Some(Label::Missing) => {
                self.met_missing = true;
                Some(MISSING)
            }
            _ => {
                self.direct_limit = self.direct_end;
                None
            }
        }
    }

    /// Finds the codes of the first `runs` keys. Each pass asks for the memory that the next one reads.
    fn resolve<'a>(&mut self, group: &mut Group, runs: usize, probe: &dyn Fn(usize) -> Probe<'a>) {
        let mut hashed = 0;
        for (run, &key) in group.keys[..runs].iter().enumerate() {
            if let Some(code) = self.direct(key) {
                group.codes[run] = code;
            } else {
                let hash = key.hash();
                prefetch(&self.slots, self.home(hash));
                group.lookups[hashed % GROUP] = Lookup { hash, run: run as u32, likely: 0 };
                hashed += 1;
            }
        }
        if hashed == 0 {
            return;
        }
        self.reserve(hashed);
        let mask = self.mask();
        for Lookup { hash, likely, .. } in &mut group.lookups[..hashed] {
            // Nearly every label is in its home bucket. Testing all its slots spares a branch that mispredicts.
            let tag = *hash as u32 & !mask;
            let place = |slot: &u32| if (slot ^ tag) & !mask == 0 { slot & mask } else { 0 };
            let bucket = &self.slots[self.home(*hash)..][..BUCKET];
            *likely = bucket.iter().fold(0, |found, slot| found | place(slot)).wrapping_sub(1);
            self.others.prefetch((*likely as usize).min(self.others.len()));
        }
        if self.others.has_long_text() {
            for lookup in &group.lookups[..hashed] {
                self.others.prefetch_long_text(lookup.likely as usize);
            }
        }
        for &Lookup { hash, run, likely } in &group.lookups[..hashed] {
            let key = group.keys[run as usize % GROUP];
            let row = group.rows[run as usize % GROUP];
            let probe = if key.is_long() { probe(row as usize) } else { Probe { key, long: &[] } };
            let is_likely = self.others.holds(likely as usize, &probe);
            group.codes[run as usize % GROUP] =
                if is_likely { likely + self.direct_end } else { self.intern(&probe, hash) };
        }
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.slots.len() as u64) >> 32) as usize / BUCKET * BUCKET
    }

    #[inline(always)]
    fn mask(&self) -> u32 {
        (self.slots.len() - 1) as u32
    }

    #[inline(always)]
    fn intern(&mut self, probe: &Probe<'_>, hash: u64) -> u32 {
        let mut index = self.home(hash);
        let mask = self.mask();
        loop {
            let slot = self.slots[index];
            if slot == 0 {
                self.others.push_probe(probe);
                self.slots[index] = hash as u32 & !mask | self.others.len() as u32;
                return self.codes() as u32 - 1;
            }
            if (slot ^ hash as u32) & !mask == 0 && self.others.holds((slot & mask) as usize - 1, probe) {
                return self.direct_end + (slot & mask) - 1;
            }
            index = (index + 1) & mask as usize;
        }
    }

    /// Labels go back in order of appearance, so the commonest stay in their home buckets.
    fn reserve(&mut self, more: usize) {
        let needed = (self.others.len() + more) * 5 / 4 + BUCKET;
        if needed <= self.slots.len() {
            return;
        }
        let growth = if needed < 1 << 17 { 4 } else { 2 };
        self.slots = vec![0; needed.next_power_of_two().max(growth * self.slots.len())];
        let mask = self.mask();
        // How full each bucket is. Looking that up is quicker than searching for a free slot.
        let mut filled = vec![0u8; self.slots.len() / BUCKET];
        for place in 0..self.others.len() {
            let hash = self.others.probe(place).hash();
            let mut bucket = self.home(hash) / BUCKET;
            while usize::from(filled[bucket]) == BUCKET {
                bucket = (bucket + 1) % filled.len();
            }
            self.slots[bucket * BUCKET + usize::from(filled[bucket])] =
                hash as u32 & !mask | (place as u32 + 1);
            filled[bucket] += 1;
        }
    }

    /// Adds the labels of `other`, and returns the new code for each of its codes, or `None` if none changes.
    /// `used` tells which of its codes occur, and is called only if that matters.
    pub(crate) fn absorb(&mut self, other: &Self, used: impl FnOnce() -> Vec<bool>) -> Option<Vec<u32>> {
        let mut translation: Vec<u32>;
        if other.direct_end <= self.direct_limit || self.others.is_empty() {
            self.direct_end = self.direct_end.max(other.direct_end);
            self.direct_limit = self.direct_limit.max(other.direct_end);
            if other.others.is_empty() {
                return None;
            }
            translation = (0..other.direct_end).collect();
        } else {
            let used = used();
            let label = |code: usize| if used[code] { other.label(code as u32) } else { Label::Missing };
            translation = vec![0; other.direct_end as usize];
            self.encode(label, &mut translation);
        }
        translation.resize(other.codes(), MISSING);
        self.encode_list(&other.others, 0, &mut translation[other.direct_end as usize..]);
        Some(translation)
    }

    /// Respells the labels that are not small integers, and returns the new code of each old one.
    pub(crate) fn respell(&mut self, respelling: Respelling) -> Vec<u32> {
        let mut renamed = Self::for_items(self.codes());
        renamed.direct_end = self.direct_end;
        renamed.direct_limit = renamed.direct_limit.max(self.direct_end);
        let mut translation: Vec<u32> = (0..self.codes() as u32).collect();
        renamed.encode(
            |index| respelling(self.others.label(index)),
            &mut translation[self.direct_end as usize..],
        );
        *self = renamed;
        translation
    }

    /// The codes of this text, and of the number that it spells.
    pub(crate) fn codes_spelled<'a>(&'a self, text: &'a str) -> impl Iterator<Item = u32> + 'a {
        let text = Label::Text(text.as_bytes());
        let number = as_number(text);
        let direct = match number {
            Label::Int(value @ 0..) if value < i64::from(self.direct_end) - 2 => Some(value as u32 + 2),
            _ => None,
        };
        let others = self.others().filter(move |&(_, label)| label == text || label == number);
        direct.into_iter().chain(others.map(|(code, _)| code))
    }

    /// The least of the integers that have no direct code.
    pub(crate) fn least_unusual_integer(&self) -> Option<i64> {
        let labels = self.others.kinds().integers.then(|| self.others.iter()).into_iter().flatten();
        labels.filter_map(|label| if let Label::Int(value) = label { Some(value) } else { None }).min()
    }

    /// Returns the new code of each old one, where these labels become -1.
    pub(crate) fn merge_into_noise(&mut self, labels: &[&str]) -> Vec<u32> {
        self.has_merged_noise = true;
        let mut translation: Vec<u32> = (0..self.codes() as u32).collect();
        for code in labels.iter().flat_map(|label| self.codes_spelled(label)) {
            translation[code as usize] = NOISE;
        }
        translation
    }

    /// The labels that are not small integers.
    pub(crate) fn unusual_labels(&self) -> &LabelList {
        &self.others
    }
}

/// Returns the union of the shifted values' bits, and the largest code.
#[inline(always)]
fn shift_to_codes<T>(values: &[T], integer: &impl Fn(&T) -> i64, codes: &mut [u32]) -> (u64, u32) {
    let mut bits = 0;
    let mut largest = 0;
    for (code, value) in codes.iter_mut().zip(values) {
        let shifted = integer(value).wrapping_add(1) as u64;
        bits |= shifted;
        *code = (shifted as u32).wrapping_add(1);
        largest = largest.max(*code);
    }
    (bits, largest)
}
