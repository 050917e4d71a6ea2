//! Groups of classes whose errors are nearly independent of each other's, for resampling.
//!
//! A cluster ties each class in it to its largest class. Following every tie would chain all classes into one
//! component, so each is treated by its strength:
//!
//! - A class that lies mostly in the cluster is drawn with the largest: a wrong merge harms both.
//! - Classes that exchange a few items are drawn together only in small groups, strongest ties first.
//! - A single stray item ties nothing. Nearly all its cost is charged to its own class.

use std::cmp::Reverse;
use std::ops::Range;

use crate::base::union_find::UnionFind;
use crate::evidence::class_sums::{Vector, add_scaled, false_pairs};
use crate::parallel;
use crate::table::{Cell, Contingency};

/// A group of merged classes holds at most one in this many classes.
const FEWEST_GROUPS: usize = 25;
/// Longer chains of exchanges gather the worst classes together, which makes intervals too wide.
const MOST_EXCHANGING: u32 = 4;
/// The share of a host's loss that moves to its stray. In simulations, all of it makes the intervals too wide
/// where neighbours trade strays, and much less makes them too narrow where strays are random.
const CHARGED: f64 = 0.9;

/// Whether it is an exchange and not a merge, the BCubed precision that it costs, and its two classes.
type Tie = (bool, Reverse<u64>, [u32; 2]);

/// Each class's group, and the number of groups. `classes` holds each one's sums under each table, and `unit`
/// gives the classes of a cell. The sums change as strays are charged; their total does not.
pub(super) fn group<const N: usize>(
    tables: [&Contingency; N],
    classes: &mut [[Vector; N]],
    unit: impl Fn(&Cell) -> Range<u32>,
) -> (Vec<u32>, usize) {
    let mut ties = Vec::new();
    for (run, table) in tables.into_iter().enumerate() {
        let mut strays = Vec::new();
        for_each_tie(table, &unit, |tie| {
            let (cost, ends) = (tie.cost(), [tie.host.min(tie.guest), tie.host.max(tie.guest)]);
            let is_merge = 2 * tie.guests > tie.guest_size;
            if is_merge || tie.guests > 1 {
                return ties.push((!is_merge, Reverse(cost.to_bits()), ends));
            }
            strays.push((ends, tie.host, tie.hosts, cost.to_bits()));
        });
        // In this order the sums do not depend on how the clusters were numbered.
        parallel::sort(&mut strays);
        for &([first, second], host, hosts, cost) in &strays {
            let hosts_part = false_pairs(hosts as f64 / 2.0, f64::from_bits(cost));
            add_scaled(&mut classes[host as usize][run], &hosts_part, -CHARGED);
            add_scaled(
                &mut classes[if host == first { second } else { first } as usize][run],
                &hosts_part,
                CHARGED,
            );
        }
        // Two strays between the same classes are an exchange.
        let repeated = strays.windows(2).filter(|pair| pair[0].0 == pair[1].0);
        ties.extend(repeated.map(|pair| (true, Reverse(pair[1].3), pair[1].0)));
    }
    parallel::sort::<Tie>(&mut ties);
    let (mut groups, most_merged) = (UnionFind::new(classes.len()), (classes.len() / FEWEST_GROUPS) as u32);
    for (is_exchange, _, [first, second]) in ties {
        let most = if is_exchange { MOST_EXCHANGING.min(most_merged) } else { most_merged };
        if groups.size(first) + groups.size(second) <= most {
            groups.join(first, second);
        }
    }
    let numbers = groups.numbered();
    let count = numbers.iter().max().map_or(0, |&last| last as usize + 1);
    (numbers, count)
}

/// Some items of one class, in a cluster whose largest class is another.
struct Visit {
    host: u32,
    guest: u32,
    /// The items of each in the cluster.
    hosts: u64,
    guests: u64,
    guest_size: u64,
    cluster_size: u64,
}

impl Visit {
    /// The BCubed precision that the hosts lose to the guests.
    fn cost(&self) -> f64 {
        self.hosts as f64 * self.guests as f64 / self.cluster_size as f64
    }
}

fn for_each_tie(table: &Contingency, unit: impl Fn(&Cell) -> Range<u32>, mut take: impl FnMut(Visit)) {
    let crate::Sides { truth, pred } = &table.margins;
    for cells in table.cells.chunk_by(|a, b| a.cluster == b.cluster) {
        if pred.is_implicit_singleton(cells[0].cluster)
            || (cells.len() == 1 && table.real_cells(&cells[0]) == 1)
        {
            continue;
        }
        let members = cells.iter().flat_map(|cell| {
            unit(cell).map(|unit| (table.overlap(cell), Reverse(unit), truth.size(cell.class)))
        });
        let Some((hosts, Reverse(host), _)) = members.clone().max() else { continue };
        let cluster_size = pred.size(cells[0].cluster);
        for (guests, Reverse(guest), guest_size) in members.filter(|member| member.1.0 != host) {
            take(Visit { host, guest, hosts, guests, guest_size, cluster_size });
        }
    }
}
