//! Finding the merged clusters and split classes behind a loss.

use std::cmp::Ordering;

use hashbrown::HashMap;

use super::explanation::{ExplainOptions, Fault, FaultKind, Faults, Part, Rank};
use crate::base::fixed::{Fixed, ratio_or};
use crate::base::parallel;
use crate::base::side::{Side, Sides};
use crate::dataset::Items;
use crate::evidence::{Chances, ClassSums, Classes, Impurity, WeightedSums};
use crate::labels::Labels;
use crate::metrics::{Metric, Parameters, Scores};
use crate::table::{Cell, Contingency};

/// Parts listed for each fault.
const MOST_PARTS: usize = 6;

pub(super) struct Blame<'a> {
    pub items: &'a Items,
    pub labels: Sides<&'a Labels>,
    pub table: &'a Contingency,
    /// The sums of all the items that have a class.
    pub total: ClassSums,
    /// Only where the truth is a sample.
    pub estimate: Option<Estimate>,
    pub options: &'a ExplainOptions,
    pub parameters: &'a Parameters,
}

/// What the classes of a sampled truth stand for.
pub(super) struct Estimate {
    chances: Chances,
    total: WeightedSums,
}

impl Estimate {
    pub fn new(chances: Chances, classes: &[ClassSums], implicit_singletons: ClassSums) -> Self {
        let mut total = implicit_singletons.weighted().map(|sum| sum / chances.of(1));
        for class in classes {
            total.add(&class.weighted(), chances.of(class.items).recip());
        }
        Self { chances, total }
    }

    /// The BCubed precision or recall that the whole clustering loses to the faults that `sums` stand for.
    fn loss(&self, kind: FaultKind, sums: &WeightedSums) -> f64 {
        let loss = if kind == FaultKind::Merge { sums.precision_loss } else { sums.recall_loss };
        loss / self.total.items
    }

    fn sums_of(&self, table: &Contingency, cells: &[Cell]) -> WeightedSums {
        let mut sums = WeightedSums::default();
        for cell in cells.iter().filter(|cell| table.is_labelled(cell.class)) {
            let kind = table.kind(cell);
            sums.add(&ClassSums::of(cell.count, kind).weighted(), self.chances.of(kind.class_size).recip());
        }
        sums
    }
}

/// A cluster or a class that has a fault.
#[derive(Clone, Copy)]
struct Culprit {
    code: u32,
    cost: Impurity,
}

/// One of the worst culprits, with what is listed of it.
struct Listed {
    culprit: Culprit,
    /// Largest first.
    cells: Vec<Cell>,
    /// The first items of each of the largest cells.
    examples: Vec<Vec<u32>>,
}

/// The ordered false pairs of each merged cluster, by its code.
type FalsePairs = HashMap<u32, u128>;

impl Blame<'_> {
    /// The merged clusters, then the split classes.
    pub fn faults(&self, classes: &Classes, class_sums: &[ClassSums]) -> [Faults; 2] {
        let merged = self.merged_clusters();
        let false_pairs: FalsePairs =
            merged.iter().map(|cluster| (cluster.code, cluster.cost.ordered_pairs)).collect();
        let every_class =
            classes.codes.iter().zip(class_sums).map(|(&code, sums)| Culprit { code, cost: sums.split });
        let split = every_class.filter(|class| class.cost.ordered_pairs > 0).collect();

        let tasks = [(FaultKind::Merge, merged), (FaultKind::Split, split)];
        let mut both = parallel::map(tasks, |(kind, culprits)| self.describe(kind, culprits, &false_pairs));
        [both.remove(0), both.remove(0)]
    }

    fn merged_clusters(&self) -> Vec<Culprit> {
        let table = self.table;
        let mut merged = Vec::new();
        for cells in table.cells_by_cluster() {
            let code = cells[0].cluster;
            if table.overlap(&cells[0]) < table.margins.pred.size(code) {
                let mut cost = Impurity::default();
                for cell in cells {
                    if table.is_labelled(cell.class) {
                        cost += ClassSums::of(cell.count, table.kind(cell)).merged;
                    } else {
                        // These differ from every labelled item. Whether they differ from each other is unknown.
                        let labelled = table.margins.pred.size(code) - cell.count;
                        cost.ordered_pairs += u128::from(cell.count) * u128::from(labelled);
                    }
                }
                if cost.ordered_pairs > 0 {
                    merged.push(Culprit { code, cost });
                }
            }
        }
        merged
    }

    fn describe(&self, kind: FaultKind, culprits: Vec<Culprit>, false_pairs: &FalsePairs) -> Faults {
        let table = self.table;
        let side = kind.side();
        let count = culprits.len();
        let all_pairs: u128 = culprits.iter().map(|culprit| culprit.cost.ordered_pairs).sum();
        let all_loss = match (&self.estimate, kind) {
            (Some(estimate), _) => estimate.loss(kind, &estimate.total),
            (None, FaultKind::Merge) => self.total.merged.gini.value() / table.items as f64,
            (None, FaultKind::Split) => self.total.split.gini.value() / table.items as f64,
        };
        let fault = |listed: Listed| {
            let Culprit { code, cost } = listed.culprit;
            let loss = match &self.estimate {
                Some(estimate) => estimate.loss(kind, &estimate.sums_of(table, &listed.cells)),
                None => cost.gini.value() / table.items as f64,
            };
            let pieces = |cell: &Cell| if table.is_labelled(cell.class) { table.real_cells(cell) } else { 1 };
            Fault {
                kind,
                label: table.margins[side].label(code).into(),
                size: table.margins[side].size(code),
                pieces: listed.cells.iter().map(pieces).sum(),
                pairs: cost.ordered_pairs / 2,
                pair_share: cost.ordered_pairs as f64 / all_pairs as f64,
                loss,
                loss_share: ratio_or(loss, all_loss, 0.0),
                if_fixed: self.scores_if_fixed(kind, &listed, false_pairs),
                parts: self.parts(side.other(), &listed),
            }
        };
        let worst = self.list(side, self.worst(side, culprits)).into_iter().map(fault).collect();
        Faults { kind, count, pairs: all_pairs / 2, loss: all_loss, worst }
    }

    /// None for a sampled truth, where a fault stands for others that would stay.
    fn scores_if_fixed(&self, kind: FaultKind, listed: &Listed, false_pairs: &FalsePairs) -> Scores {
        if self.estimate.is_some() {
            return Scores::default();
        }
        let cost = listed.culprit.cost;
        let fixed = match kind {
            FaultKind::Merge => self.with_cluster_cut(cost),
            FaultKind::Split => self.with_class_gathered(cost, &listed.cells, false_pairs),
        };
        Scores::new(&Metric::all_where(|metric| metric.shown_if_fixed), &fixed.weighted(), self.parameters)
    }

    fn parts(&self, side_of_parts: Side, listed: &Listed) -> Vec<Part> {
        let part = |(cell, examples): (&Cell, &Vec<u32>)| Part {
            label: self.table.margins[side_of_parts].label(cell.code(side_of_parts)).into(),
            items: cell.count,
            examples: examples.iter().map(|&item| self.items.id(item as usize).into()).collect(),
        };
        listed.cells.iter().zip(&listed.examples).map(part).collect()
    }

    /// As many culprits as were asked for, worst first.
    fn worst(&self, side: Side, mut culprits: Vec<Culprit>) -> Vec<Culprit> {
        let margin = &self.table.margins[side];
        let order = |a: &Culprit, b: &Culprit| -> Ordering {
            let by_pairs = b.cost.ordered_pairs.cmp(&a.cost.ordered_pairs);
            let by_loss = b.cost.gini.cmp(&a.cost.gini);
            let by_cost = match self.options.rank {
                Rank::Pairs => by_pairs.then(by_loss),
                Rank::BCubed => by_loss.then(by_pairs),
            };
            by_cost.then_with(|| margin.label(a.code).order(&margin.label(b.code)))
        };
        if self.options.top < culprits.len() {
            culprits.select_nth_unstable_by(self.options.top, order);
            culprits.truncate(self.options.top);
        }
        culprits.sort_unstable_by(order);
        culprits
    }

    /// Finds the cells and the example items of each culprit.
    fn list(&self, side: Side, culprits: Vec<Culprit>) -> Vec<Listed> {
        let other = side.other();
        let places = Places::new(self.table.margins[side].totals.len(), &culprits);
        let mut all: Vec<Listed> = culprits
            .into_iter()
            .map(|culprit| Listed { culprit, cells: Vec::new(), examples: Vec::new() })
            .collect();
        for cell in &self.table.cells {
            if let Some(place) = places.get(cell.code(side)) {
                all[place].cells.push(*cell);
            }
        }
        let label = |cell: &Cell| self.table.margins[other].label(cell.code(other));
        for listed in &mut all {
            listed
                .cells
                .sort_unstable_by(|a, b| b.count.cmp(&a.count).then_with(|| label(a).order(&label(b))));
            listed.examples = vec![Vec::new(); listed.cells.len().min(MOST_PARTS)];
        }

        let other_codes = &self.labels[other].codes;
        for (item, &code) in self.labels[side].codes.iter().enumerate() {
            let Some(place) = places.get(code) else { continue };
            let Listed { cells, examples, .. } = &mut all[place];
            let part = cells.iter().zip(examples).find(|(cell, _)| cell.code(other) == other_codes[item]);
            if let Some((_, examples)) = part
                && examples.len() < self.options.examples
            {
                examples.push(item as u32);
            }
        }
        all
    }

    fn with_cluster_cut(&self, cost: Impurity) -> ClassSums {
        let mut fixed = self.total;
        fixed.merged -= cost;
        fixed
    }

    /// Taking a class out of its clusters also makes those purer.
    fn with_class_gathered(&self, cost: Impurity, cells: &[Cell], false_pairs: &FalsePairs) -> ClassSums {
        let mut fixed = self.total;
        fixed.split -= cost;
        fixed.right_pairs += cost.ordered_pairs;
        for cell in cells {
            let Some(&pairs_before) = false_pairs.get(&cell.cluster) else { continue };
            let size_before = self.table.margins.pred.size(cell.cluster);
            let size_after = size_before - cell.count;
            let pairs_after = pairs_before - 2 * u128::from(cell.count) * u128::from(size_after);
            fixed.merged.ordered_pairs -= pairs_before - pairs_after;
            fixed.merged.gini -= Fixed::new(pairs_before as f64 / size_before as f64);
            fixed.merged.gini += Fixed::new(pairs_after as f64 / size_after as f64);
        }
        fixed
    }
}

/// The place of each listed culprit, by its code. Most codes are not listed, and one bit in the cache says so.
struct Places {
    is_listed: Vec<u64>,
    places: HashMap<u32, usize>,
}

impl Places {
    fn new(codes: usize, culprits: &[Culprit]) -> Self {
        let mut is_listed = vec![0u64; codes.div_ceil(64)];
        for Culprit { code, .. } in culprits {
            is_listed[*code as usize / 64] |= 1 << (code % 64);
        }
        Self { is_listed, places: culprits.iter().map(|culprit| culprit.code).zip(0..).collect() }
    }

    #[inline(always)]
    fn get(&self, code: u32) -> Option<usize> {
        let is_listed = self.is_listed[code as usize / 64] >> (code % 64) & 1 == 1;
        if is_listed { self.places.get(&code).copied() } else { None }
    }
}
