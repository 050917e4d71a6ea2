//! The merged clusters and split classes behind a loss.

use hashbrown::HashMap;

use super::{ExplainOptions, Rank};
use crate::base::fixed::Fixed;
use crate::base::side::Side;
use crate::dataset::Aligned;
use crate::evidence::class_sums::{Classes, Credit, statistics};
use crate::evidence::totals::{Impurity, ratio_or};
use crate::labels::Labels;
use crate::table::{Cell, Contingency};
use crate::{Metric, Parameters, Scores, parallel};

/// Parts listed for each fault.
const MOST_PARTS: usize = 6;

/// All the faults of one kind.
#[derive(Clone, Debug, Default)]
pub struct Faults {
    /// How many clusters are merged, or classes split.
    pub count: usize,
    /// All false, or missed, pairs.
    pub pairs: u128,
    /// All BCubed precision, or recall, lost.
    pub loss: f64,
    /// The worst, first.
    pub worst: Vec<Fault>,
}

/// A cluster that mixes classes, or a class that is spread over clusters.
#[derive(Clone, Debug)]
pub struct Fault {
    /// Its label.
    pub label: String,
    /// Its items.
    pub size: u64,
    /// The classes that it mixes, or its fragments.
    pub pieces: u64,
    /// Its false, or missed, pairs.
    pub pairs: u128,
    /// Their share of all such pairs.
    pub pair_share: f64,
    /// The BCubed precision, or recall, that it costs.
    pub loss: f64,
    /// That cost's share of the whole loss.
    pub loss_share: f64,
    /// The scores if it alone were fixed: a cluster cut into its classes, or a class gathered into a new cluster.
    pub if_fixed: Scores,
    /// Its largest pieces.
    pub parts: Vec<Part>,
}

/// The items of a fault that have one label on the other side.
#[derive(Clone, Debug)]
pub struct Part {
    /// That label: -1 or empty for items that are each a group of their own.
    pub label: String,
    /// How many items.
    pub items: u64,
    /// The ids of the first few.
    pub examples: Vec<String>,
}

pub(super) struct Blame<'a> {
    pub aligned: &'a Aligned,
    pub labels: [&'a Labels; 2],
    pub table: &'a Contingency,
    pub classes: &'a Classes,
    pub credits: &'a [Credit],
    pub total: Credit,
    pub options: &'a ExplainOptions,
    pub parameters: &'a Parameters,
}

impl Blame<'_> {
    /// The merged clusters, then the split classes.
    pub fn faults(&self) -> [Faults; 2] {
        let (table, pred) = (self.table, self.table.margins.each_ref()[Side::Pred]);
        let mut merged = Vec::new();
        for cells in table.cells.chunk_by(|a, b| a.cluster == b.cluster) {
            if table.overlap(&cells[0]) < pred.size(cells[0].cluster) {
                let mut sum = Impurity::default();
                cells.iter().for_each(|cell| sum += Credit::of(cell.count, table.kind(cell)).wrong[0]);
                merged.push((cells[0].cluster, sum));
            }
        }
        let mixed: HashMap<u32, u128> = merged.iter().map(|&(code, sum)| (code, sum.ordered_pairs)).collect();
        let split =
            self.classes.codes.iter().zip(self.credits).map(|(&code, credit)| (code, credit.wrong[1]));
        let split = split.filter(|entry| entry.1.ordered_pairs > 0).collect();
        let mut both = parallel::map([(Side::Pred, merged), (Side::Truth, split)], |(side, all)| {
            self.ranked(side, all, &mixed)
        });
        [both.remove(0), both.remove(0)]
    }

    fn ranked(&self, side: Side, mut all: Vec<(u32, Impurity)>, mixed: &HashMap<u32, u128>) -> Faults {
        let (table, margin, other) =
            (self.table, self.table.margins.each_ref()[side], self.table.margins.each_ref()[side.other()]);
        let order = |a: &(u32, Impurity), b: &(u32, Impurity)| {
            let (by_pairs, by_loss) = (b.1.ordered_pairs.cmp(&a.1.ordered_pairs), b.1.gini.cmp(&a.1.gini));
            let by_cost = if self.options.rank == Rank::Pairs {
                by_pairs.then(by_loss)
            } else {
                by_loss.then(by_pairs)
            };
            by_cost.then_with(|| margin.dictionary.label(a.0).order(&margin.dictionary.label(b.0)))
        };
        let count = all.len();
        if self.options.top < count {
            all.select_nth_unstable_by(self.options.top, order);
            all.truncate(self.options.top);
        }
        all.sort_unstable_by(order);

        let rows = Rows::new(margin.totals.len(), all.iter().map(|entry| entry.0));
        let mut cells: Vec<Vec<Cell>> = vec![Vec::new(); all.len()];
        table
            .cells
            .iter()
            .for_each(|cell| rows.get(cell.code(side)).into_iter().for_each(|row| cells[row].push(*cell)));
        for cells in &mut cells {
            let label = |cell: &Cell| other.dictionary.label(cell.code(side.other()));
            cells.sort_unstable_by(|a, b| b.count.cmp(&a.count).then_with(|| label(a).order(&label(b))));
        }
        let examples = self.examples(side, &rows, &cells);

        let whole = self.total.wrong[side.other() as usize];
        let metrics: Vec<_> =
            Metric::all().iter().copied().filter(|m| m.headline && m.has_interval()).collect();
        let fault = |((&(code, sum), cells), examples): ((&(u32, Impurity), &Vec<Cell>), Vec<_>)| {
            let fixed = if side == Side::Pred {
                self.with_cluster_cut(sum)
            } else {
                self.with_class_gathered(sum, cells, mixed)
            };
            let part = |(cell, examples): (&Cell, Vec<u32>)| Part {
                label: other.dictionary.label(cell.code(side.other())).to_string(),
                items: cell.count,
                examples: examples.iter().map(|&item| self.aligned.id(item as usize).to_string()).collect(),
            };
            Fault {
                label: margin.dictionary.label(code).to_string(),
                size: margin.size(code),
                pieces: cells.iter().map(|cell| table.real_cells(cell)).sum(),
                pairs: sum.ordered_pairs / 2,
                pair_share: sum.ordered_pairs as f64 / whole.ordered_pairs as f64,
                loss: sum.gini.value() / table.items as f64,
                loss_share: ratio_or(sum.gini.value(), whole.gini.value(), 0.0),
                if_fixed: Scores::new(&metrics, &statistics(&fixed.vector()), self.parameters),
                parts: cells.iter().zip(examples).map(part).collect(),
            }
        };
        let worst = all.iter().zip(&cells).zip(examples).map(fault).collect();
        Faults { count, pairs: whole.ordered_pairs / 2, loss: whole.gini.value() / table.items as f64, worst }
    }

    fn with_cluster_cut(&self, cluster: Impurity) -> Credit {
        let mut fixed = self.total;
        fixed.wrong[0] -= cluster;
        fixed
    }

    /// Taking a class out of its clusters also makes those purer. `mixed` has their ordered false pairs.
    fn with_class_gathered(&self, class: Impurity, cells: &[Cell], mixed: &HashMap<u32, u128>) -> Credit {
        let mut fixed = self.total;
        fixed.wrong[1] -= class;
        fixed.right_pairs += class.ordered_pairs;
        for (cell, &before) in cells.iter().filter_map(|cell| Some((cell, mixed.get(&cell.cluster)?))) {
            let size = self.table.margins.each_ref()[Side::Pred].size(cell.cluster);
            let rest = size - cell.count;
            let after = before - 2 * u128::from(cell.count) * u128::from(rest);
            fixed.wrong[0].ordered_pairs -= before - after;
            fixed.wrong[0].gini -=
                Fixed::new(before as f64 / size as f64) - Fixed::new(after as f64 / rest as f64);
        }
        fixed
    }

    /// For each row, the first items of each of its largest cells.
    fn examples(&self, side: Side, rows: &Rows, cells: &[Vec<Cell>]) -> Vec<Vec<Vec<u32>>> {
        let mut found: Vec<Vec<Vec<u32>>> =
            cells.iter().map(|cells| vec![Vec::new(); cells.len().min(MOST_PARTS)]).collect();
        let others = &self.labels[side.other() as usize].codes;
        for (item, &code) in self.labels[side as usize].codes.iter().enumerate() {
            let Some(row) = rows.get(code) else { continue };
            let part = cells[row]
                .iter()
                .zip(&mut found[row])
                .find(|(cell, _)| cell.code(side.other()) == others[item]);
            if let Some((_, examples)) = part.filter(|part| part.1.len() < self.options.examples) {
                examples.push(item as u32);
            }
        }
        found
    }
}

/// The row of each listed code. Most codes have none, and a bit that stays in the cache says so.
struct Rows {
    listed: Vec<u64>,
    rows: HashMap<u32, usize>,
}

impl Rows {
    fn new(codes: usize, listed_codes: impl Iterator<Item = u32>) -> Self {
        let rows: HashMap<u32, usize> = listed_codes.zip(0..).collect();
        let mut listed = vec![0u64; codes.div_ceil(64)];
        rows.keys().for_each(|&code| listed[code as usize / 64] |= 1 << (code % 64));
        Self { listed, rows }
    }

    #[inline(always)]
    fn get(&self, code: u32) -> Option<usize> {
        if self.listed[code as usize / 64] >> (code % 64) & 1 == 0 {
            None
        } else {
            self.rows.get(&code).copied()
        }
    }
}
