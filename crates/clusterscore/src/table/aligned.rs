//! The table of a joined dataset, with the counts of the pairs that a prediction lists.

use super::contingency::{Contingency, LinkCounts, Margin};
use super::error::TableError;
use super::tally::Tally;
use crate::base::error::Result;
use crate::base::note::Note;
use crate::base::parallel;
use crate::base::side::Sides;
use crate::dataset::{Aligned, Items, Links, Noise, Pair, Rules};
use crate::labels::compound::table_of;
use crate::labels::{LabelList, Labels};

const LEAST_SHARE: usize = 1 << 16;

impl Aligned {
    /// The table of prediction `index` against the truth.
    pub fn table(&self, index: usize) -> Result<Contingency> {
        self.partitions(index)?;
        self.table_of_listed(index)
    }

    /// The same, even if pairs on both sides leave out the items that match nothing.
    pub(crate) fn table_of_listed(&self, index: usize) -> Result<Contingency> {
        let labels = self.listed_partitions(index)?;
        let mut table =
            Tally::new(labels.truth, labels.pred)?.into_marked_table(self.rules, self.notes.clone())?;
        if let Some(links) = &self.preds[index].links {
            let mut counts = count_links(&links.pairs, labels.truth, &table);
            if let Some(tables) = linked_tables(links, &self.items) {
                let rules = Rules { noise: Noise::Cluster, ..self.rules };
                let by_table = Tally::new(labels.truth, &tables)?.into_marked_table(rules, Vec::new())?;
                let within_tables = by_table.cells.iter().map(|cell| pairs_among(by_table.overlap(cell)));
                counts.true_pairs -= within_tables.sum::<u128>();
                counts.all_pairs -= pairs_in_groups(&by_table.margins.pred);
                table.notes.push(Note::LinksAcrossTables);
            }
            table.links = Some(counts);
        }
        if self.shared.is_some() { self.keep_shared(&table, labels) } else { Ok(table) }
    }

    fn keep_shared(&self, table: &Contingency, labels: Sides<&Labels>) -> Result<Contingency> {
        let is_kept =
            |&item: &usize| self.is_shared(item) && !table.margins.truth.rule.drops(labels.truth.codes[item]);
        let kept: Vec<usize> = (0..self.items()).filter(is_kept).collect();
        if kept.is_empty() {
            return Err(TableError::NoSharedItems.into());
        }
        let Sides { truth, pred } = labels.map(|labels| labels.select(kept.len(), |row| kept[row]));
        let mut tally = Tally::new(&truth, &pred)?;
        tally.gather();
        let mut shared = table.with_only(tally.cells);
        shared.notes.retain(|note| !matches!(note, Note::Coverage { .. }));
        shared.notes.push(Note::SharedItems { scored: shared.items, given: self.items() as u64 });
        Ok(shared)
    }
}

/// `table` is that of the components of `pairs` against `truth`.
fn count_links(pairs: &[Pair], truth: &Labels, table: &Contingency) -> LinkCounts {
    let classes = &table.margins.truth;
    let classes_of = |pair: &Pair| pair.items().map(|item| truth.codes[item]);
    let is_kept = |codes: &[u32; 2]| !codes.iter().any(|&code| classes.rule.drops(code));
    let shares = parallel::map(parallel::shares(pairs.len(), LEAST_SHARE), |share| {
        let mut listed = 0;
        let mut right = 0;
        for [first, second] in pairs[share].iter().map(classes_of).filter(is_kept) {
            listed += 1;
            right += u64::from(first == second && !classes.is_implicit_singleton(first));
        }
        (listed, right)
    });
    LinkCounts {
        listed: shares.iter().map(|(listed, _)| listed).sum(),
        right: shares.iter().map(|(_, right)| right).sum(),
        true_pairs: pairs_in_groups(classes),
        all_pairs: pairs_among(table.items),
    }
}

/// Each item's table, if every link joins two tables. A link within one shows that such pairs were sought too.
fn linked_tables(links: &Links, items: &Items) -> Option<Labels> {
    let ids = items.ids.as_deref().filter(|_| links.names_tables)?;
    let tables = Labels::new(&ids.iter().map(table_of).collect::<Option<LabelList>>()?);
    let joins_two = |pair: &Pair| {
        let [first, second] = pair.items();
        tables.codes[first] != tables.codes[second]
    };
    links.pairs.iter().all(joins_two).then_some(tables)
}

fn pairs_among(items: u64) -> u128 {
    u128::from(items) * u128::from(items.saturating_sub(1)) / 2
}

fn pairs_in_groups(margin: &Margin) -> u128 {
    margin.totals[margin.first_group_code as usize..].iter().copied().map(pairs_among).sum()
}
