//! Extended BCubed (Amigó et al. 2009), for items that are in several clusters.
//!
//! Precision averages, over each item and each partner that shares a cluster with it,
//! min(shared clusters, shared classes) / shared clusters; recall swaps the roles. Items with the same
//! memberships are one weighted entry, and only partners that share both a class and a cluster are visited.

use hashbrown::HashMap;

use crate::base::buckets::Buckets;
use crate::base::fixed::Fixed;
use crate::base::origin::Origin;
use crate::dataset::{Census, Memberships, Rules, SideRule, note_coverage};
use crate::evidence::totals::Statistics;
use crate::labels::{MISSING, NOISE};
use crate::{Result, Side, job, parallel};

pub(crate) struct Overlap {
    pub statistics: Statistics,
    pub groups: [u64; 2],
    pub singletons: [u64; 2],
    pub notes: Vec<crate::Note>,
}

/// Distinct sorted sets of keys, each with a weight.
struct Sets {
    keys: Buckets<u32>,
    weights: Vec<u64>,
}

/// Numbers equal values alike, from 0; returns the numbers and the distinct values.
fn distinct<T: std::hash::Hash + Eq + Copy>(values: impl Iterator<Item = T>) -> (Vec<u32>, Vec<T>) {
    let (mut numbers, mut seen) = (HashMap::new(), Vec::new());
    let number = |value| {
        *numbers.entry(value).or_insert_with(|| {
            seen.push(value);
            seen.len() as u32 - 1
        })
    };
    (values.map(number).collect(), seen)
}

fn weights(numbers: &[u32], distinct: usize) -> Vec<u64> {
    let mut weights = vec![0; distinct];
    numbers.iter().for_each(|&number| weights[number as usize] += 1);
    weights
}

fn shared(first: &[u32], second: &[u32]) -> f64 {
    first.iter().filter(|key| second.binary_search(key).is_ok()).count() as f64
}

impl Sets {
    /// For each set, the weighted sum of `value(set, partner)` over the sets that share a key with it.
    /// `value` must be 1 where they share just one key, so the set's commonest key is never walked.
    fn sum_over_partners<const N: usize>(
        &self,
        value: impl Fn(usize, usize) -> [f64; N] + Sync,
    ) -> Vec<[f64; N]> {
        let keys = self.keys.values.iter().max().map_or(0, |&key| key as usize + 1);
        let entries =
            (0..).zip(self.keys.iter()).flat_map(|(set, keys)| keys.iter().map(move |&key| (key, set)));
        let holders: Buckets<u32> = Buckets::new(keys, entries);
        let key_weights: Vec<u64> =
            holders.iter().map(|sets| sets.iter().map(|&set| self.weights[set as usize]).sum()).collect();
        let mut sums = vec![[0.0; N]; self.weights.len()];
        let tasks = sums.chunks_mut(256).enumerate();
        // For each partner: the last set that met it, and in how many keys.
        let scratch = || (vec![(usize::MAX, 0u32); self.weights.len()], Vec::new());
        parallel::fold(tasks, scratch, |(met, partners), (task, sums)| {
            for (set, sum) in (task * 256..).zip(sums) {
                let own = &self.keys[set];
                let Some(&commonest) = own.iter().max_by_key(|&&key| holders[key as usize].len()) else {
                    continue;
                };
                *sum = [key_weights[commonest as usize] as f64; N];
                for &partner in
                    own.iter().filter(|&&key| key != commonest).flat_map(|&key| &holders[key as usize])
                {
                    let met = &mut met[partner as usize];
                    if met.0 != set {
                        *met = (set, 0);
                        partners.push(partner as usize);
                    }
                    met.1 += 1;
                }
                job::checkpoint();
                for partner in partners.drain(..) {
                    let counted = self.keys[partner].binary_search(&commonest).is_ok();
                    let values = if counted || met[partner].1 > 1 { value(set, partner) } else { [1.0; N] };
                    for (sum, value) in sum.iter_mut().zip(values) {
                        *sum += self.weights[partner] as f64 * (value - f64::from(counted));
                    }
                }
            }
        });
        sums
    }
}

/// Each item's sorted codes, with the rules applied; empty for an item that is left out.
fn apply_rules(
    side: Side,
    memberships: &Memberships,
    items: usize,
    rules: Rules,
    notes: &mut Vec<crate::Note>,
) -> Result<Buckets<u32>> {
    let labels = &memberships.labels;
    let census = Census::of_codes(labels.codes.len() as u64, &labels.sizes(), &labels.dictionary);
    let rule = SideRule::new(rules, side, census);
    let raw = Buckets::new(items, memberships.items.iter().copied().zip(labels.codes.iter().copied()));
    let (mut sets, mut codes) = (Buckets::empty(), Vec::new());
    let (mut fresh, mut unlabelled, mut noise) = (labels.dictionary.codes() as u32, Vec::new(), 0);
    for (item, given) in raw.iter().enumerate() {
        codes.extend(given.iter().filter(|&&code| code >= rule.first_group_code()));
        codes.sort_unstable();
        codes.dedup();
        if codes.is_empty() {
            let code = if given.contains(&NOISE) { NOISE } else { MISSING };
            if code == NOISE {
                noise += 1;
            } else {
                unlabelled.push(item as u64);
            }
            codes.extend((!rule.drops(code)).then_some(fresh));
            fresh += 1;
        }
        sets.push(codes.drain(..));
    }
    let census = Census { items: items as u64, missing: unlabelled.len() as u64, noise, ..census };
    let rule = SideRule::new(rules, side, census);
    if let Some(refusal) = rule.refusal(&Origin::in_memory(side.name()), || unlabelled) {
        return Err(refusal.into());
    }
    rule.note_fates(notes);
    Ok(sets)
}

pub(crate) fn extended_bcubed(sides: [&Memberships; 2], items: usize, rules: Rules) -> Result<Overlap> {
    let mut notes = Vec::new();
    let sets = [
        apply_rules(Side::Truth, sides[0], items, rules, &mut notes)?,
        apply_rules(Side::Pred, sides[1], items, rules, &mut notes)?,
    ];
    let kept: Vec<usize> =
        (0..items).filter(|&item| sets.iter().all(|side| !side[item].is_empty())).collect();
    note_coverage(kept.len() as u64, items as u64, &mut notes)?;

    let (mut groups, mut singletons) = ([0; 2], [0; 2]);
    let [(class_set, class_sets, class_partners), (cluster_set, cluster_sets, cluster_partners)] = [0, 1]
        .map(|side| {
            let (numbers, seen) = distinct(kept.iter().map(|&item| &sets[side][item]));
            let mut keys = Buckets::empty();
            seen.iter().for_each(|set| keys.push(set.iter().copied()));
            let sets = Sets { keys, weights: weights(&numbers, seen.len()) };
            let mut sizes = vec![0; sets.keys.values.iter().max().map_or(0, |&key| key as usize + 1)];
            for (keys, weight) in sets.keys.iter().zip(&sets.weights) {
                keys.iter().for_each(|&key| sizes[key as usize] += weight);
            }
            groups[side] = sizes.iter().filter(|&&size| size > 0).count() as u64;
            singletons[side] = sizes.iter().filter(|&&size| size == 1).count() as u64;
            let partners = sets.sum_over_partners(|_, _| [1.0]);
            (numbers, sets.keys, partners)
        });

    // An entry's keys are its cells: every (class, cluster) that it is in.
    let (numbers, entries) =
        distinct(class_set.iter().zip(&cluster_set).map(|(&a, &b)| (a as usize, b as usize)));
    let (mut cell_keys, mut keys, mut cells) = (HashMap::new(), Buckets::empty(), Vec::new());
    for &(classes, clusters) in &entries {
        for cell in
            class_sets[classes].iter().flat_map(|a| cluster_sets[clusters].iter().map(move |b| (*a, *b)))
        {
            let next = cell_keys.len() as u32;
            cells.push(*cell_keys.entry(cell).or_insert(next));
        }
        cells.sort_unstable();
        keys.push(cells.drain(..));
    }
    let sets = Sets { keys, weights: weights(&numbers, entries.len()) };
    let credits = sets.sum_over_partners(|entry, partner| {
        let (ours, theirs) = (entries[entry], entries[partner]);
        let classes = shared(&class_sets[ours.0], &class_sets[theirs.0]);
        let clusters = shared(&cluster_sets[ours.1], &cluster_sets[theirs.1]);
        [classes.min(clusters) / clusters, classes.min(clusters) / classes]
    });
    let mut losses = [Fixed::default(); 2];
    for ((&(classes, clusters), credit), &weight) in entries.iter().zip(credits).zip(&sets.weights) {
        losses[0] += Fixed::new(1.0 - credit[0] / cluster_partners[clusters][0]) * weight;
        losses[1] += Fixed::new(1.0 - credit[1] / class_partners[classes][0]) * weight;
    }
    let items = kept.len() as f64;
    let statistics = Statistics {
        items,
        gini_given_other: losses.map(|loss| loss.value() / items),
        ..Statistics::default()
    };
    Ok(Overlap { statistics, groups, singletons, notes })
}
