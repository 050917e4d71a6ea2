//! The nearest few of the points that are offered, for many points at once.

use crate::geometry::simd::Real;

/// A possible neighbour: the bits of its distance and then its row, so that keys order by distance.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key(u64);

impl Key {
    #[inline(always)]
    pub fn new(distance: f32, row: usize) -> Self {
        Self(u64::from(distance.to_bits()) << 32 | row as u64)
    }

    #[inline(always)]
    fn distance(self) -> f32 {
        f32::from_bits((self.0 >> 32) as u32)
    }

    #[inline(always)]
    pub fn row(self) -> usize {
        self.0 as u32 as usize
    }
}

/// A possible neighbour for one of the points.
pub(super) struct Offer {
    pub point: usize,
    pub key: Key,
}

/// For each point, an unsorted list that is cut back to the best `keep` whenever it fills up.
pub(super) struct Shortlists {
    keep: usize,
    /// The room in each list.
    capacity: usize,
    keys: Vec<Key>,
    lens: Vec<usize>,
    /// For each point, a key such that no worse one can be among the best.
    cutoffs: Vec<Key>,
}

impl Shortlists {
    pub fn new(points: usize, keep: usize) -> Self {
        let capacity = keep + keep / 2 + 8;
        Self {
            keep,
            capacity,
            keys: vec![Key::default(); points * capacity],
            lens: vec![0; points],
            cutoffs: vec![Key::new(f32::INFINITY, u32::MAX as usize); points],
        }
    }

    /// For each point, a distance beyond which an offer is of no use.
    pub fn limits<T: Real>(&self) -> Vec<T> {
        // A slightly larger distance may still round to the cutoff's.
        self.cutoffs.iter().map(|cutoff| T::of(cutoff.distance().next_up().into())).collect()
    }

    /// Takes the offers, leaving `offers` empty.
    pub fn add(&mut self, offers: &mut Vec<Offer>) {
        for Offer { point, key } in offers.drain(..) {
            if key < self.cutoffs[point] {
                self.keys[point * self.capacity + self.lens[point]] = key;
                self.lens[point] += 1;
                if self.lens[point] == self.capacity {
                    self.cut_to_best(point);
                }
            }
        }
    }

    /// Cuts a point's list back to the best, and returns them in no order.
    pub fn cut_to_best(&mut self, point: usize) -> &[Key] {
        let keys = &mut self.keys[point * self.capacity..][..self.lens[point]];
        if keys.len() > self.keep {
            let (_, worst_kept, _) = keys.select_nth_unstable(self.keep - 1);
            self.cutoffs[point] = *worst_kept;
            self.lens[point] = self.keep;
        }
        &keys[..self.lens[point]]
    }
}
