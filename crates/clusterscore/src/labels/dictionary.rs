//! The two-way map between labels and codes.

use fearless_simd::{Level, dispatch};

use super::list::Probe;
use super::{Column, Label, LabelList};
use crate::parallel::prefetch;

pub(crate) const MISSING: u32 = 0;
/// The code of the label -1.
pub(crate) const NOISE: u32 = 1;
pub(crate) const FIRST_ORDINARY: u32 = 2;

/// Arrays indexed by code stay under this many entries, however large a label is.
const MOST_DIRECT: usize = 1 << 23;
/// Lookups whose cache misses overlap.
const GROUP: usize = 64;

/// Gives each distinct label a small code.
///
/// Most labels are small integers, and `v` has the code `v + 2` without any lookup. That direct range
/// grows until the first other label arrives; from then on new labels are numbered after it, in order of
/// appearance. Some direct codes may stand for labels that never occur.
#[derive(Clone, Debug)]
pub struct Dictionary {
    direct_end: u32,
    direct_limit: u32,
    others: LabelList,
    /// Open addressing: a slot is the top half of the hash, then the code; 0 is free.
    slots: Vec<u64>,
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
        Self { direct_end: FIRST_ORDINARY, direct_limit, others: LabelList::default(), slots: Vec::new() }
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
        self.direct(label).unwrap_or_else(|| {
            let probe = Probe::new(label);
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
        // Stands for "as the hashed label before", which spares sorted input most lookups.
        const REPEAT: u32 = u32::MAX;
        let mut pending = [(Probe::default(), 0, 0); GROUP];
        for (group, codes) in codes.chunks_mut(GROUP).enumerate() {
            let (mut waiting, mut repeats) = (0, false);
            for (index, code) in codes.iter_mut().enumerate() {
                let label = label(group * GROUP + index);
                if let Some(direct) = self.direct(label) {
                    *code = direct;
                    continue;
                }
                let probe = Probe::new(label);
                if waiting > 0 && pending[waiting - 1].0.same(&probe) {
                    (*code, repeats) = (REPEAT, true);
                    continue;
                }
                let hash = probe.hash();
                prefetch(&self.slots, self.home(hash));
                pending[waiting] = (probe, hash, index);
                waiting += 1;
            }
            if waiting == 0 {
                continue;
            }
            self.resolve(&pending[..waiting], codes);
            if repeats {
                let mut last = MISSING;
                let mut hashed = pending[..waiting].iter().map(|entry| entry.2).peekable();
                for (index, code) in codes.iter_mut().enumerate() {
                    if hashed.next_if_eq(&index).is_some() {
                        last = *code;
                    } else if *code == REPEAT {
                        *code = last;
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn direct(&mut self, label: Label<'_>) -> Option<u32> {
        match label {
            Label::Int(value) if (value.wrapping_add(1) as u64) < u64::from(self.direct_limit - 1) => {
                let code = (value + 2) as u32;
                self.direct_end = self.direct_end.max(code + 1);
                Some(code)
            }
            Label::Missing => Some(MISSING),
            _ => {
                self.direct_limit = self.direct_end;
                None
            }
        }
    }

    fn resolve(&mut self, pending: &[(Probe<'_>, u64, usize)], codes: &mut [u32]) {
        self.reserve(pending.len());
        // A small table is in the cache already.
        if self.slots.len() > 1 << 13 {
            let likely = |hash| (self.slots[self.home(hash)] as u32).wrapping_sub(self.direct_end) as usize;
            pending.iter().for_each(|entry| self.others.prefetch(likely(entry.1)));
            if self.others.has_long_text() {
                pending.iter().for_each(|entry| self.others.prefetch_long_text(likely(entry.1)));
            }
        }
        for (probe, hash, index) in pending {
            codes[*index] = self.intern(probe, *hash);
        }
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.slots.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    fn intern(&mut self, probe: &Probe<'_>, hash: u64) -> u32 {
        let mut index = self.home(hash);
        loop {
            let slot = self.slots[index];
            if (slot ^ hash) >> 32 == 0
                && slot != 0
                && self.others.probe((slot as u32 - self.direct_end) as usize).same(probe)
            {
                return slot as u32;
            }
            if slot == 0 {
                let code = self.codes() as u32;
                self.others.push_probe(probe);
                self.slots[index] = hash >> 32 << 32 | u64::from(code);
                return code;
            }
            index = (index + 1) & (self.slots.len() - 1);
        }
    }

    fn reserve(&mut self, more: usize) {
        let needed = 2 * (self.others.len() + more);
        if needed <= self.slots.len() {
            return;
        }
        let old = std::mem::replace(&mut self.slots, vec![0; needed.next_power_of_two()]);
        for slot in old.into_iter().filter(|&slot| slot != 0) {
            let mut index = self.home(slot);
            while self.slots[index] != 0 {
                index = (index + 1) & (self.slots.len() - 1);
            }
            self.slots[index] = slot;
        }
    }

    /// Takes in the labels of `other`, and returns the code here of each code there, or `None` if all are
    /// the same. `used` tells which codes there occur; it is called only if that matters.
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
        other.others.encode(0, self, &mut translation[other.direct_end as usize..]);
        Some(translation)
    }

    /// Renames the labels that are not small integers, and returns the new code of each old one.
    pub(crate) fn rename(&mut self, rename: impl Fn(Label<'_>) -> Label<'_>) -> Vec<u32> {
        let mut renamed = Self::for_items(self.codes());
        renamed.direct_end = self.direct_end;
        renamed.direct_limit = renamed.direct_limit.max(self.direct_end);
        let mut translation: Vec<u32> = (0..self.codes() as u32).collect();
        renamed
            .encode(|index| rename(self.others.label(index)), &mut translation[self.direct_end as usize..]);
        *self = renamed;
        translation
    }

    /// The labels that are not small integers.
    pub fn unusual_labels(&self) -> &LabelList {
        &self.others
    }
}

/// Returns the union of the shifted values' bits, and the largest code.
#[inline(always)]
fn shift_to_codes<T>(values: &[T], integer: &impl Fn(&T) -> i64, codes: &mut [u32]) -> (u64, u32) {
    let (mut bits, mut largest) = (0, 0);
    for (code, value) in codes.iter_mut().zip(values) {
        let shifted = integer(value).wrapping_add(1) as u64;
        bits |= shifted;
        *code = (shifted as u32).wrapping_add(1);
        largest = largest.max(*code);
    }
    (bits, largest)
}
