//! What it takes to draw the same classes or items for two runs.

use std::sync::Arc;

use hashbrown::HashMap;

use crate::base::error::Result;
use crate::base::parallel;
use crate::dataset::{Aligned, Assignment, Noise};
use crate::labels::{Label, NOISE};
use crate::table::Contingency;
use crate::tasks::intervals::JointCell;

impl Aligned {
    /// The truth's implicit singletons share one code, so two tables cannot tell which is which. If `table` has any,
    /// this is the dataset in which each has a label of its own.
    pub(super) fn with_named_classes(&self, table: &Contingency) -> Result<Option<Self>> {
        let classes = &table.margins.truth;
        if classes.implicit_singletons() == table.unsampled_items() {
            return Ok(None);
        }
        let needs_label = |code| {
            classes.is_implicit_singleton(code) && !classes.rule.drops(code) && table.is_labelled(code)
        };
        let mut truth = self.truth.partition()?.clone();
        let dictionary = Arc::make_mut(&mut truth.dictionary);
        for (item, code) in truth.codes.iter_mut().enumerate().filter(|(_, code)| needs_label(**code)) {
            *code = dictionary.code(Label::Object(&(item as u64).to_be_bytes()));
        }
        let mut named = self.clone();
        named.truth.assignment = Assignment::Partition(truth);
        // The new labels would hide that the others are only -1 and +1.
        if !classes.is_implicit_singleton(NOISE) {
            named.rules.truth_noise = Noise::Cluster;
        }
        Ok(Some(named))
    }

    /// The scored items, by their class and their cluster under each of two predictions. `table` is either one's.
    pub(super) fn joint_cells(&self, [a, b]: [usize; 2], table: &Contingency) -> Result<Vec<JointCell>> {
        let classes = &self.truth.partition()?.codes;
        let clusters = [&self.preds[a].partition()?.codes, &self.preds[b].partition()?.codes];
        let is_scored =
            |&item: &usize| self.is_shared(item) && !table.margins.truth.rule.drops(classes[item]);
        let shares = parallel::map(parallel::shares(self.items(), 1 << 16), |share| {
            let mut counts: HashMap<(u32, [u32; 2]), u64> = HashMap::new();
            for item in share.filter(is_scored) {
                *counts.entry((classes[item], clusters.map(|codes| codes[item]))).or_default() += 1;
            }
            counts
        });
        let mut counts: HashMap<_, u64> = HashMap::new();
        for (codes, count) in shares.into_iter().flatten() {
            *counts.entry(codes).or_default() += count;
        }
        Ok(counts
            .into_iter()
            .map(|((class, clusters), count)| JointCell { class, clusters, count })
            .collect())
    }
}
