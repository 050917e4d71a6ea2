//! Clusters that chain many classes together, as connected components do.
//!
//! One wrong link can double such a cluster, so it varies between test sets far more than its classes, drawn one by one,
//! would suggest. Each therefore gets a weight of its own, which scales all that its items lose to the merge.

use std::cmp::Reverse;
use std::ops::Range;

use hashbrown::HashMap;

use super::ordered::Portion;
use super::terms::{Chosen, Lens, Terms};
use super::units::Units;
use crate::evidence::CellKind;

/// Fewer merged classes are common enough for a test set to show how they vary.
pub(super) const LEAST_CLASSES: usize = 5;
/// Of each run. Any smaller chains change little beside these.
const MOST_CHAINS: usize = 256;

/// A cluster that holds most of each of several classes.
#[derive(Clone)]
pub(super) struct Chain {
    /// The places of its cells.
    pub cells: Range<usize>,
    pub classes: Vec<u32>,
}

/// One run's chain, with the squared coefficient of variation of its false pairs.
#[derive(Clone)]
struct Varying {
    cells: Range<usize>,
    variance: f64,
}

/// For each weight, the chain that it scales in each run, if any.
#[derive(Default)]
pub(super) struct ChainWeights(Vec<[Option<Varying>; 2]>);

impl ChainWeights {
    /// From the chains of one or two `runs`, over so many `classes`.
    pub fn new(runs: Vec<Vec<Chain>>, classes: usize) -> Self {
        let classes = classes as f64;
        let mut weights: Vec<[Option<Varying>; 2]> = Vec::new();
        let mut first_run = FirstRun::default();
        for (run, mut chains) in runs.into_iter().enumerate() {
            let chained: usize = chains.iter().map(|chain| chain.classes.len()).sum();
            let room_to_grow = (1.0 - chained as f64 / classes).max(1.0 / classes);
            chains.sort_by_key(|chain| Reverse(chain.classes.len()));
            for chain in chains.into_iter().take(MOST_CHAINS) {
                // The false pairs of the giant component of a random graph vary by this much.
                let variance =
                    room_to_grow * (16.0 * classes * classes / (chain.classes.len() as f64).powi(3)).min(1.0);
                let twin = if run == 0 { None } else { first_run.twin_of(&chain, classes) };
                let place = twin.filter(|&place| weights[place][1].is_none()).unwrap_or_else(|| {
                    weights.push([None, None]);
                    weights.len() - 1
                });
                if run == 0 {
                    first_run.add(&chain);
                }
                weights[place][run] = Some(Varying { cells: chain.cells, variance });
            }
        }
        Self(weights)
    }

    /// Adds the weights to `units`, whose sums are over `parts` of the tables, or else over all of them.
    pub fn add_to(&self, units: &mut Units, lenses: &[Lens<'_>], parts: Option<&[Vec<Portion>]>) {
        for chains in &self.0 {
            let variance = chains.iter().flatten().map(|chain| chain.variance).fold(0.0, f64::max);
            let effect = |(run, lens): (usize, &Lens<'_>)| {
                let Some(chain) = &chains[run] else { return Terms::default() };
                let loss = loss_to_merge(lens, chain.cells.clone(), parts.map(|parts| &parts[run][..]));
                // False pairs go with the square of its size. The other losses go with its size, and vary half as much.
                let scale = (variance * chain.variance).sqrt();
                let mut effect = Terms::default().plus(&loss, scale / 2.0);
                effect.sums.pairs.false_positives *= 2.0;
                effect
            };
            units.add_free(variance.recip(), lenses.iter().enumerate().map(effect));
        }
    }
}

/// The chains of the first run, numbered from 0.
#[derive(Default)]
struct FirstRun {
    chain_of_class: HashMap<u32, usize>,
    sizes: Vec<usize>,
}

impl FirstRun {
    fn add(&mut self, chain: &Chain) {
        self.chain_of_class.extend(chain.classes.iter().map(|&class| (class, self.sizes.len())));
        self.sizes.push(chain.classes.len());
    }

    /// The chain that nearly holds this one of the second run, or nearly lies in it. The two come from the same links,
    /// as at two thresholds of one graph, and so vary together.
    fn twin_of(&self, chain: &Chain, classes: f64) -> Option<usize> {
        let mut shared = vec![0usize; self.sizes.len()];
        for &other in chain.classes.iter().filter_map(|class| self.chain_of_class.get(class)) {
            shared[other] += 1;
        }
        let (twin, &shared) = shared.iter().enumerate().max_by_key(|&(_, shared)| shared)?;
        let sizes = [self.sizes[twin] as f64, chain.classes.len() as f64];
        let outside = 1.0 - shared as f64 / sizes[0].min(sizes[1]);
        let outside_by_chance = 1.0 - sizes[0].max(sizes[1]) / classes;
        (outside <= 0.2 * outside_by_chance).then_some(twin)
    }
}

/// What the items of a cluster's `cells` lose by sharing it.
fn loss_to_merge(lens: &Lens<'_>, cells: Range<usize>, part: Option<&[Portion]>) -> Terms {
    let mut loss = Terms::default();
    for place in cells {
        let cell = &lens.table.cells[place];
        let items = match part {
            Some(part) => {
                part.binary_search_by_key(&place, |portion| portion.cell).map_or(0, |found| part[found].items)
            }
            None => cell.count,
        };
        let kind = lens.table.kind(cell);
        let apart = lens.of_item_in(CellKind { cluster_size: kind.count, ..kind }, Chosen::Always);
        loss.add(&lens.of_item(place).plus(&apart, -1.0), items as f64);
    }
    loss
}
