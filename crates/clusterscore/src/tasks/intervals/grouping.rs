//! Groups of classes whose errors are nearly independent of each other's, for resampling.
//!
//! A mixed cluster links its largest class, the host, with each other class in it, a guest. Following every link
//! would chain all classes into one group, so each link is treated by its strength:
//!
//! - A guest that lies mostly in the cluster is drawn with the host, since a wrong merge harms both. A cluster of
//!   many such guests is left to [`chains`](super::chains).
//! - Classes that exchange a few items are drawn together only in small groups, strongest links first.
//! - One misplaced item does not link two classes. Nearly all its errors are counted against its own class.

use std::cmp::Reverse;
use std::ops::Range;

use super::chains::{Chain, ChainWeights, LEAST_CLASSES};
use crate::base::parallel;
use crate::base::union_find::UnionFind;
use crate::evidence::CellKind;
use crate::table::Contingency;

/// A group of merged classes holds at most one in this many classes.
const FEWEST_GROUPS: usize = 25;
/// Longer chains of exchanges gather the worst classes together, which makes intervals too wide.
const MOST_EXCHANGING: u32 = 4;
/// However few the classes, this many may be drawn together if they are merged.
const MERGED_IN_ANY_CASE: usize = 3;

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
#[derive(Clone, Copy)]
pub(super) struct Stray {
    pub host: u32,
    pub guest: u32,
    pub host_cell: CellKind,
}

/// Some items of one class, in a cluster whose largest class is another.
struct Visit {
    host: Member,
    guest: Member,
    /// The places of the cluster's cells.
    cluster: Range<usize>,
}

/// Its cost is the BCubed precision that the host's items lose to the guest's.
fn link(is_exchange: bool, mut classes: [u32; 2], host_cell: CellKind, guest_items: u64) -> Link {
    let cost = host_cell.count as f64 * guest_items as f64 / host_cell.cluster_size as f64;
    classes.sort_unstable();
    Link { is_exchange, cost: Reverse(Cost(cost.to_bits())), classes }
}

/// A class that lies mostly in another's cluster.
#[derive(Clone)]
pub(super) struct Merged {
    host: u32,
    host_cell: CellKind,
    pub guest: u32,
    pub guest_items: u64,
    /// The places of the cluster's cells.
    pub cluster: Range<usize>,
}

/// The harm that classes do to others in one table, which drawing them together does not account for.
#[derive(Clone, Default)]
pub(super) struct Spill {
    pub strays: Vec<Stray>,
    /// In order of cluster. They are in a chain, or their host's group was full.
    pub merged: Vec<Merged>,
}

pub(super) struct Grouping {
    /// Numbered from 0.
    pub group_of_class: Vec<u32>,
    /// Those of each table.
    pub spills: Vec<Spill>,
    pub chains: ChainWeights,
}

/// `classes_in_cell` gives the classes, numbered below `classes`, of the cell at some place in a table.
pub(super) fn group_classes(
    tables: &[&Contingency],
    classes: usize,
    classes_in_cell: impl Fn(&Contingency, usize) -> Range<u32>,
) -> Grouping {
    let mut links = Vec::new();
    let mut spills = Vec::new();
    for table in tables {
        let mut strays = Vec::new();
        let mut merged = Vec::new();
        for_each_visit(
            table,
            |place| classes_in_cell(table, place),
            |visit| {
                let Visit { host, guest, cluster } = &visit;
                let is_merge = 2 * guest.cell.count > guest.cell.class_size;
                if is_merge {
                    merged.push(Merged {
                        host: host.class,
                        host_cell: host.cell,
                        guest: guest.class,
                        guest_items: guest.cell.count,
                        cluster: cluster.clone(),
                    });
                } else if guest.cell.count > 1 {
                    links.push(link(true, [host.class, guest.class], host.cell, guest.cell.count));
                } else {
                    strays.push(Stray { host: host.class, guest: guest.class, host_cell: host.cell });
                }
            },
        );
        links.extend(exchanges(&strays));
        for Merged { host, host_cell, guest, guest_items, .. } in
            by_cluster(&merged).filter(|guests| !is_chain(guests)).flatten()
        {
            links.push(link(false, [*host, *guest], *host_cell, *guest_items));
        }
        spills.push(Spill { strays, merged });
    }
    let chains = ChainWeights::new(spills.iter().map(|spill| chains(&spill.merged)).collect(), classes);
    let group_of_class = follow_links(links, classes);
    for spill in &mut spills {
        spill
            .merged
            .retain(|merged| group_of_class[merged.host as usize] != group_of_class[merged.guest as usize]);
    }
    Grouping { group_of_class, spills, chains }
}

/// The guests of each cluster in turn.
pub(super) fn by_cluster(merged: &[Merged]) -> impl Iterator<Item = &[Merged]> {
    merged.chunk_by(|a, b| a.cluster == b.cluster)
}

fn is_chain(guests: &[Merged]) -> bool {
    guests.len() + 1 >= LEAST_CLASSES
}

fn chains(merged: &[Merged]) -> Vec<Chain> {
    let chain = |guests: &[Merged]| {
        let classes = guests.iter().map(|merged| merged.guest).chain([guests[0].host]);
        Chain { cells: guests[0].cluster.clone(), classes: classes.collect() }
    };
    by_cluster(merged).filter(|guests| is_chain(guests)).map(chain).collect()
}

/// Two strays between the same classes are an exchange.
fn exchanges(strays: &[Stray]) -> Vec<Link> {
    let classes =
        |stray: &Stray| u64::from(stray.host.min(stray.guest)) << 32 | u64::from(stray.host.max(stray.guest));
    let mut sorted: Vec<(u64, usize)> = strays.iter().map(classes).zip(0..).collect();
    parallel::sort(&mut sorted);
    let repeats = sorted.array_windows().filter(|[(classes, _), (next, _)]| classes == next);
    let exchange = |&[_, (_, index)]: &[(u64, usize); 2]| {
        let stray: Stray = strays[index];
        link(true, [stray.host, stray.guest], stray.host_cell, 1)
    };
    repeats.map(exchange).collect()
}

fn follow_links(mut links: Vec<Link>, classes: usize) -> Vec<u32> {
    parallel::sort(&mut links);
    let most_merged = (classes / FEWEST_GROUPS).max(MERGED_IN_ANY_CASE.min(classes / 2)) as u32;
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
#[derive(Clone, Copy)]
struct Member {
    class: u32,
    cell: CellKind,
}

fn for_each_visit(
    table: &Contingency,
    classes_in_cell: impl Fn(usize) -> Range<u32>,
    mut take: impl FnMut(Visit),
) {
    let mut end = 0;
    for cells in table.cells_by_cluster() {
        let places = end..end + cells.len();
        end = places.end;
        let is_pure = cells.len() == 1 && table.real_cells(&cells[0]) == 1;
        if is_pure || table.margins.pred.is_implicit_singleton(cells[0].cluster) {
            continue;
        }
        let members = places.clone().flat_map(|place| {
            let cell = table.kind(&table.cells[place]);
            classes_in_cell(place).map(move |class| Member { class, cell })
        });
        let Some(host) = members.clone().max_by_key(|member| (member.cell.count, Reverse(member.class)))
        else {
            continue;
        };
        for guest in members.filter(|member| member.class != host.class) {
            take(Visit { host, guest, cluster: places.clone() });
        }
    }
}
