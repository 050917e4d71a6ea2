//! Disjoint sets.

use super::parallel::prefetch;

/// How many members ahead memory is asked for.
const AHEAD: usize = 16;

pub(crate) struct UnionFind {
    parents: Vec<u32>,
    sizes: Vec<u32>,
}

impl UnionFind {
    pub fn new(members: usize) -> Self {
        Self { parents: (0..members as u32).collect(), sizes: vec![1; members] }
    }

    #[inline]
    pub fn find(&mut self, mut member: u32) -> u32 {
        loop {
            let parent = self.parents[member as usize];
            let grandparent = self.parents[parent as usize];
            if parent == grandparent {
                return parent;
            }
            self.parents[member as usize] = grandparent;
            member = grandparent;
        }
    }

    pub fn size(&mut self, member: u32) -> u32 {
        let root = self.find(member);
        self.sizes[root as usize]
    }

    /// Joins the sets of two members. False if they are one set already.
    #[inline]
    pub fn join(&mut self, first: u32, second: u32) -> bool {
        let first = self.find(first);
        let second = self.find(second);
        if first == second {
            return false;
        }
        let first_stays = self.sizes[first as usize] >= self.sizes[second as usize];
        let (kept, gone) = if first_stays { (first, second) } else { (second, first) };
        self.parents[gone as usize] = kept;
        self.sizes[kept as usize] += self.sizes[gone as usize];
        true
    }

    /// Joins each of `firsts` with the one of `seconds` in the same place.
    pub fn join_each(&mut self, firsts: &[u32], seconds: &[u32]) {
        for (index, (&first, &second)) in firsts.iter().zip(seconds).enumerate() {
            self.prefetch_ahead(firsts, index);
            self.prefetch_ahead(seconds, index);
            self.join(first, second);
        }
    }

    /// Members in random order miss the cache twice: at their own entry, and then at their parent's.
    #[inline(always)]
    fn prefetch_ahead(&self, members: &[u32], index: usize) {
        if let Some(&far) = members.get(index + 2 * AHEAD) {
            prefetch(&self.parents, far as usize);
        }
        if let Some(&near) = members.get(index + AHEAD) {
            let parent = self.parents[near as usize] as usize;
            prefetch(&self.parents, parent);
            prefetch(&self.sizes, parent);
        }
    }

    /// The set of each member, numbered from 0 in order of appearance.
    pub fn numbered(&mut self) -> Vec<u32> {
        self.numbered_among(0..self.parents.len() as u32)
    }

    /// The same, for some of the members.
    pub fn numbered_among(&mut self, members: impl ExactSizeIterator<Item = u32>) -> Vec<u32> {
        let mut number_of_root = vec![u32::MAX; self.parents.len()];
        let mut numbers = Vec::with_capacity(members.len());
        let mut sets = 0;
        for member in members {
            let number = &mut number_of_root[self.find(member) as usize];
            if *number == u32::MAX {
                *number = sets;
                sets += 1;
            }
            numbers.push(*number);
        }
        numbers
    }
}
