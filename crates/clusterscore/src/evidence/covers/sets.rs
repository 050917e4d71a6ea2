//! Sums over the pairs of sets that share a key.

use std::hash::Hash;

use hashbrown::HashMap;

use crate::base::buckets::Buckets;
use crate::base::{job, parallel};

const SETS_A_TASK: usize = 256;

/// Numbers equal values alike, from 0. Returns each value's number, and the distinct values.
pub(super) fn number_distinct<T: Hash + Eq + Copy>(values: impl Iterator<Item = T>) -> (Vec<u32>, Vec<T>) {
    let mut numbers = HashMap::new();
    let mut distinct = Vec::new();
    let number = |value| {
        *numbers.entry(value).or_insert_with(|| {
            distinct.push(value);
            distinct.len() as u32 - 1
        })
    };
    (values.map(number).collect(), distinct)
}

/// Distinct sets of keys, each with a weight.
pub(super) struct WeightedSets {
    /// The keys of each set, in order.
    pub keys: Buckets<u32>,
    pub weights: Vec<u64>,
    /// The total weight of the sets that hold each key.
    pub key_weights: Vec<u64>,
    /// The sets that hold each key.
    holders: Buckets<u32>,
}

/// One thread's record of the partners of the set that it is working on.
struct Meetings {
    /// For every set: the set that it was last a partner of.
    last_met_by: Vec<usize>,
    /// In how many keys the two met.
    times: Vec<u32>,
    partners: Vec<usize>,
}

impl WeightedSets {
    /// A set weighs as many as the items that have it.
    pub fn new(keys: Buckets<u32>, set_of_item: &[u32]) -> Self {
        let mut weights = vec![0; keys.len()];
        for &set in set_of_item {
            weights[set as usize] += 1;
        }
        let key_count = keys.values.iter().max().map_or(0, |&key| key as usize + 1);
        let memberships =
            (0..).zip(keys.iter()).flat_map(|(set, keys)| keys.iter().map(move |&key| (key, set)));
        let holders: Buckets<u32> = Buckets::new(key_count, memberships);
        let key_weights =
            holders.iter().map(|sets| sets.iter().map(|&set| weights[set as usize]).sum()).collect();
        Self { keys, weights, key_weights, holders }
    }

    pub fn shared_keys(&self, set: usize, other: usize) -> f64 {
        self.keys[set].iter().filter(|key| self.keys[other].binary_search(key).is_ok()).count() as f64
    }

    /// For each set, the weighted sum of `value(set, partner)` over the sets that share a key with it, itself
    /// included. `value` must be 1 where they share just one key.
    pub fn sum_over_partners<const N: usize>(
        &self,
        value: impl Fn(usize, usize) -> [f64; N] + Sync,
    ) -> Vec<[f64; N]> {
        let sets = self.weights.len();
        let mut sums = vec![[0.0; N]; sets];
        let new_meetings =
            || Meetings { last_met_by: vec![usize::MAX; sets], times: vec![0; sets], partners: Vec::new() };
        parallel::fold(sums.chunks_mut(SETS_A_TASK).enumerate(), new_meetings, |meetings, (task, sums)| {
            for (set, sum) in (task * SETS_A_TASK..).zip(sums) {
                job::checkpoint();
                *sum = self.sum_for(set, meetings, &value);
            }
        });
        sums
    }

    /// Walking the holders of the set's commonest key would cost most, so they are all counted as 1 at first. Those
    /// that share another key too are then met through that key, and corrected.
    fn sum_for<const N: usize>(
        &self,
        set: usize,
        meetings: &mut Meetings,
        value: impl Fn(usize, usize) -> [f64; N],
    ) -> [f64; N] {
        let own_keys = &self.keys[set];
        let Some(&commonest) = own_keys.iter().max_by_key(|&&key| self.holders[key as usize].len()) else {
            return [0.0; N];
        };
        for &key in own_keys.iter().filter(|&&key| key != commonest) {
            for &partner in &self.holders[key as usize] {
                let partner = partner as usize;
                if meetings.last_met_by[partner] != set {
                    meetings.last_met_by[partner] = set;
                    meetings.times[partner] = 0;
                    meetings.partners.push(partner);
                }
                meetings.times[partner] += 1;
            }
        }
        let mut sums = [self.key_weights[commonest as usize] as f64; N];
        for partner in meetings.partners.drain(..) {
            let is_counted = self.keys[partner].binary_search(&commonest).is_ok();
            let shares_several = is_counted || meetings.times[partner] > 1;
            let values = if shares_several { value(set, partner) } else { [1.0; N] };
            for (sum, value) in sums.iter_mut().zip(values) {
                *sum += self.weights[partner] as f64 * (value - f64::from(is_counted));
            }
        }
        sums
    }
}
