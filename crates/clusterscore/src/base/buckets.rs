//! Values grouped by a small integer key, in two flat arrays.

use std::ops::{Index, Range};

/// Bucket `key` is `values[starts[key]..starts[key + 1]]`.
#[derive(Clone, Debug)]
pub(crate) struct Buckets<T> {
    starts: Vec<usize>,
    pub values: Vec<T>,
}

impl<T: Copy + Default> Buckets<T> {
    /// A counting sort: it reads `entries` twice, and keeps their order within a bucket.
    pub fn new(keys: usize, entries: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        // `for_each` is much quicker than `for` on the flattened iterators that callers pass.
        let mut starts = vec![0; keys + 2];
        entries.clone().for_each(|(key, _)| starts[key as usize + 2] += 1);
        for key in 2..starts.len() {
            starts[key] += starts[key - 1];
        }
        let mut values = vec![T::default(); starts[keys + 1]];
        entries.for_each(|(key, value)| {
            let next = &mut starts[key as usize + 1];
            values[*next] = value;
            *next += 1;
        });
        starts.pop();
        Self { starts, values }
    }
}

impl<T> Buckets<T> {
    /// No buckets yet.
    pub fn empty() -> Self {
        Self { starts: vec![0], values: Vec::new() }
    }

    /// Appends a bucket.
    pub fn push(&mut self, values: impl IntoIterator<Item = T>) {
        self.values.extend(values);
        self.starts.push(self.values.len());
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn range(&self, key: usize) -> Range<usize> {
        self.starts[key]..self.starts[key + 1]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> + Clone {
        self.starts.windows(2).map(|ends| &self.values[ends[0]..ends[1]])
    }
}

impl<T> Index<usize> for Buckets<T> {
    type Output = [T];
    fn index(&self, key: usize) -> &[T] {
        &self.values[self.range(key)]
    }
}
