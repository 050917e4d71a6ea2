//! Groups of classes whose errors are nearly independent of each other's, for resampling.
//!
//! A mixed cluster links its largest class, the host, with each other class in it, a guest. Following every link
//! would chain all classes into one group, so each link is treated by its strength:
//!
//! - A guest that lies mostly in the cluster is drawn with the host, since a wrong merge harms both.
//! - Classes that exchange a few items are drawn together only in small groups, strongest links first.
//! - One misplaced item does not link two classes. Nearly all its errors are counted against its own class.

use std::cmp::Reverse;
use std::ops::Range;

use crate::base::parallel;
use crate::base::side::Sides;
use crate::base::union_find::UnionFind;
use crate::evidence::{JoinedPairs, WeightedSums};
use crate::table::{Cell, Contingency};

/// A group of merged classes holds at most one in this many classes.
const FEWEST_GROUPS: usize = 25;
/// Longer chains of exchanges gather the worst classes together, which makes intervals too wide.
const MOST_EXCHANGING: u32 = 4;
/// The share of a host's loss that moves to the class of its stray. In simulations, all of it makes the intervals
/// too wide where neighbours trade strays, and much less makes them too narrow where strays are random.
const CHARGED: f64 = 0.9;

/// A cost from 0 up, which can be sorted: the bits of such floats order as the floats do.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cost(u64);

/// A reason to draw two classes together. Links sort with merges first, and then the costliest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Link {
    is_exchange: bool,
    cost: Reverse<Cost>,
    classes: [u32; 2],
}

/// One item in another class's cluster.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Stray {
    classes: [u32; 2],
    host: u32,
    host_items: u64,
    cost: Cost,
}

/// Some items of one class, in a cluster whose largest class is another.
struct Visit {
    host: u32,
    guest: u32,
    /// The items of each in the cluster.
    host_items: u64,
    guest_items: u64,
    /// All the items of the guest's class.
    guest_size: u64,
    cluster_size: u64,
}

impl Visit {
    /// The BCubed precision that the host's items lose to the guest's.
    fn cost(&self) -> Cost {
        Cost((self.host_items as f64 * self.guest_items as f64 / self.cluster_size as f64).to_bits())
    }

    /// The two classes, the lower first.
    fn classes(&self) -> [u32; 2] {
        [self.host.min(self.guest), self.host.max(self.guest)]
    }
}

/// The group of each class, numbered from 0.
///
/// `classes` holds each one's sums under each table. Those change as strays are charged, but their total does not.
pub(super) fn group_classes<const N: usize>(
    tables: [&Contingency; N],
    classes: &mut [[WeightedSums; N]],
    classes_of_cell: impl Fn(&Cell) -> Range<u32>,
) -> Vec<u32> {
    let mut links = Vec::new();
    for (run, table) in tables.into_iter().enumerate() {
        let mut strays = Vec::new();
        for_each_visit(table, &classes_of_cell, |visit| {
            let is_merge = 2 * visit.guest_items > visit.guest_size;
            if is_merge || visit.guest_items > 1 {
                links.push(Link {
                    is_exchange: !is_merge,
                    cost: Reverse(visit.cost()),
                    classes: visit.classes(),
                });
            } else {
                let Visit { host, host_items, .. } = visit;
                strays.push(Stray { classes: visit.classes(), host, host_items, cost: visit.cost() });
            }
        });
        // In this order the sums do not depend on how the clusters were numbered.
        parallel::sort(&mut strays);
        for stray in &strays {
            let [first, second] = stray.classes;
            let guest = if stray.host == first { second } else { first };
            let loss = stray.host_loss();
            classes[stray.host as usize][run].add(&loss, -CHARGED);
            classes[guest as usize][run].add(&loss, CHARGED);
        }
        // Two strays between the same classes are an exchange.
        for [stray, next] in strays.array_windows() {
            if stray.classes == next.classes {
                links.push(Link { is_exchange: true, cost: Reverse(next.cost), classes: next.classes });
            }
        }
    }
    follow_links(links, classes.len())
}

impl Stray {
    /// What the host's items lose to it.
    fn host_loss(&self) -> WeightedSums {
        let Cost(cost) = self.cost;
        let pairs = JoinedPairs { false_positives: self.host_items as f64 / 2.0, ..JoinedPairs::default() };
        WeightedSums { pairs, precision_loss: f64::from_bits(cost), ..WeightedSums::default() }
    }
}

fn follow_links(mut links: Vec<Link>, classes: usize) -> Vec<u32> {
    parallel::sort(&mut links);
    let most_merged = (classes / FEWEST_GROUPS) as u32;
    let mut groups = UnionFind::new(classes);
    for Link { is_exchange, classes: [first, second], .. } in links {
        let most = if is_exchange { MOST_EXCHANGING.min(most_merged) } else { most_merged };
        if groups.size(first) + groups.size(second) <= most {
            groups.join(first, second);
        }
    }
    groups.numbered()
}

/// One class's items in a cluster.
struct Member {
    class: u32,
    items: u64,
    class_size: u64,
}

fn for_each_visit(
    table: &Contingency,
    classes_of_cell: impl Fn(&Cell) -> Range<u32>,
    mut take: impl FnMut(Visit),
) {
    let Sides { truth, pred } = &table.margins;
    for cells in table.cells_by_cluster() {
        let cluster = cells[0].cluster;
        let is_pure = cells.len() == 1 && table.real_cells(&cells[0]) == 1;
        if is_pure || pred.is_implicit_singleton(cluster) {
            continue;
        }
        let members = cells.iter().flat_map(|cell| {
            let member =
                |class| Member { class, items: table.overlap(cell), class_size: truth.size(cell.class) };
            classes_of_cell(cell).map(member)
        });
        let Some(host) = members.clone().max_by_key(|member| (member.items, Reverse(member.class))) else {
            continue;
        };
        for guest in members.filter(|member| member.class != host.class) {
            take(Visit {
                host: host.class,
                guest: guest.class,
                host_items: host.items,
                guest_items: guest.items,
                guest_size: guest.class_size,
                cluster_size: pred.size(cluster),
            });
        }
    }
}
