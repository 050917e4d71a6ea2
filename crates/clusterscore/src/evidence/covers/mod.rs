//! Clusterings in which an item may be in several clusters, and their extended BCubed (Amigó et al. 2009).
//!
//! An item's partners are the items that share a cluster with it. Its precision is the mean over them of
//! min(shared clusters, shared classes) / shared clusters. Recall swaps the roles.

mod sets;

use hashbrown::HashMap;
use sets::{WeightedSets, number_distinct};

use super::class_sums::BCubed;
use crate::base::buckets::Buckets;
use crate::base::error::Result;
use crate::base::fixed::Fixed;
use crate::base::note::Note;
use crate::base::origin::Origin;
use crate::base::side::{Side, Sides};
use crate::dataset::{Census, Memberships, Rules, SideRule, note_coverage};
use crate::labels::{MISSING, NOISE};

/// Two overlapping clusterings of the items that the rules keep.
pub(crate) struct Covers {
    sides: Sides<Cover>,
    /// The items that the prediction puts in no cluster, kept or not.
    pub noise: u64,
}

/// One side. Items with the same groups are taken together.
struct Cover {
    /// The distinct sets of groups, each weighted by the items that have it.
    sets: WeightedSets,
    set_of_item: Vec<u32>,
}

impl Cover {
    fn new<'a>(groups_of_items: impl Iterator<Item = &'a [u32]>) -> Self {
        let (set_of_item, distinct) = number_distinct(groups_of_items);
        let mut groups = Buckets::empty();
        for set in distinct {
            groups.push(set.iter().copied());
        }
        Self { sets: WeightedSets::new(groups, &set_of_item), set_of_item }
    }
}

impl Covers {
    pub fn new(
        memberships: Sides<&Memberships>,
        items: usize,
        rules: Rules,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let (truth, _) = groups_of_items(Side::Truth, memberships.truth, items, rules, notes)?;
        let (pred, noise) = groups_of_items(Side::Pred, memberships.pred, items, rules, notes)?;
        let groups = Sides { truth, pred };
        let is_kept = |&item: &usize| !groups.truth[item].is_empty() && !groups.pred[item].is_empty();
        let kept: Vec<usize> = (0..items).filter(is_kept).collect();
        note_coverage(kept.len() as u64, items as u64, notes)?;
        Ok(Self {
            sides: groups.each_ref().map(|groups| Cover::new(kept.iter().map(|&item| &groups[item]))),
            noise,
        })
    }

    pub fn items(&self) -> u64 {
        self.sides.truth.set_of_item.len() as u64
    }

    /// The numbers of classes and clusters.
    pub fn groups(&self) -> Sides<u64> {
        self.count_groups(|size| size > 0)
    }

    pub fn singletons(&self) -> Sides<u64> {
        self.count_groups(|size| size == 1)
    }

    fn count_groups(&self, has_size: impl Fn(u64) -> bool) -> Sides<u64> {
        self.sides
            .each_ref()
            .map(|cover| cover.sets.key_weights.iter().filter(|&&size| has_size(size)).count() as u64)
    }

    pub fn bcubed(&self) -> BCubed {
        let Sides { truth, pred } = &self.sides;
        let partners = self.sides.each_ref().map(|cover| cover.sets.sum_over_partners(|_, _| [1.0]));

        // A profile is a set of classes with a set of clusters. Only partners that share both a class and a cluster
        // add to a score, and those are the ones that share a cell.
        let of_items = truth.set_of_item.iter().zip(&pred.set_of_item);
        let (profile_of_item, profiles) = number_distinct(
            of_items.map(|(&classes, &clusters)| Sides { truth: classes as usize, pred: clusters as usize }),
        );
        let cells = WeightedSets::new(self.cells_of(&profiles), &profile_of_item);
        let sums = cells.sum_over_partners(|profile, partner| {
            let classes = truth.sets.shared_keys(profiles[profile].truth, profiles[partner].truth);
            let clusters = pred.sets.shared_keys(profiles[profile].pred, profiles[partner].pred);
            let right = classes.min(clusters);
            [right / clusters, right / classes]
        });

        let mut precision_loss = Fixed::default();
        let mut recall_loss = Fixed::default();
        for ((profile, [precision_sum, recall_sum]), &items) in profiles.iter().zip(sums).zip(&cells.weights)
        {
            let [in_clusters] = partners.pred[profile.pred];
            let [in_classes] = partners.truth[profile.truth];
            precision_loss += Fixed::new(1.0 - precision_sum / in_clusters) * items;
            recall_loss += Fixed::new(1.0 - recall_sum / in_classes) * items;
        }
        let items = self.items() as f64;
        BCubed::of_losses(precision_loss.value() / items, recall_loss.value() / items)
    }

    /// For each profile, the number of every (class, cluster) that it is in.
    fn cells_of(&self, profiles: &[Sides<usize>]) -> Buckets<u32> {
        let mut numbers = HashMap::new();
        let mut all = Buckets::empty();
        let mut cells = Vec::new();
        for profile in profiles {
            for &class in &self.sides.truth.sets.keys[profile.truth] {
                for &cluster in &self.sides.pred.sets.keys[profile.pred] {
                    let next = numbers.len() as u32;
                    cells.push(*numbers.entry((class, cluster)).or_insert(next));
                }
            }
            cells.sort_unstable();
            all.push(cells.drain(..));
        }
        all
    }
}

/// Each item's groups in order, with the rules applied. An item that is left out has none. Then the number of
/// items that are noise.
fn groups_of_items(
    side: Side,
    memberships: &Memberships,
    items: usize,
    rules: Rules,
    notes: &mut Vec<Note>,
) -> Result<(Buckets<u32>, u64)> {
    let labels = &memberships.labels;
    let of_memberships = Census::of_codes(labels.codes.len() as u64, &labels.sizes(), &labels.dictionary);
    let rule = SideRule::new(rules, side, of_memberships);
    let given = Buckets::new(items, memberships.items.iter().copied().zip(labels.codes.iter().copied()));

    let mut all = Buckets::empty();
    let mut groups = Vec::new();
    let mut next_singleton = labels.dictionary.codes() as u32;
    let mut unlabelled_items = Vec::new();
    let mut noise = 0;
    for (item, codes) in given.iter().enumerate() {
        groups.extend(codes.iter().filter(|&&code| code >= rule.first_group_code()));
        groups.sort_unstable();
        groups.dedup();
        // An item is noise or unlabelled only if it is in no real group.
        if groups.is_empty() {
            let code = if codes.contains(&NOISE) { NOISE } else { MISSING };
            if code == NOISE {
                noise += 1;
            } else {
                unlabelled_items.push(item as u64);
            }
            if !rule.drops(code) {
                groups.push(next_singleton);
                next_singleton += 1;
            }
        }
        all.push(groups.drain(..));
    }

    let of_items =
        Census { items: items as u64, missing: unlabelled_items.len() as u64, noise, ..of_memberships };
    let rule = SideRule::new(rules, side, of_items);
    if let Some(refusal) = rule.refusal(&Origin::in_memory(side.name()), || unlabelled_items) {
        return Err(refusal.into());
    }
    rule.note_fates(notes);
    Ok((all, noise))
}
