//! Counting pairs of codes on one thread, and gathering the threads' counts into cells.

use std::ops::Range;

use super::cell::{Cell, Translations, translate};
use crate::base::buckets::Buckets;
use crate::base::job;
use crate::base::parallel::{self, prefetch, prefetch_at};
use crate::base::side::{Side, Sides};
use crate::labels::Location;

/// The first class seen in a cluster in the high half, and its count in the low half; 0 if there is none.
type Slot = u64;

#[derive(Clone, Copy)]
struct Stray {
    class: u32,
    cluster: u32,
}

/// Where each side's next labels are, as `Column::location` gives it.
pub(super) type Upcoming = [Option<Location>; 2];

/// Items counted at a time: both sides' codes stay in the first-level cache.
pub(super) const BLOCK: usize = 1 << 11;
/// The largest grid: four megabytes.
const MOST_GRID_BITS: u32 = 20;
/// Strays are not worth gathering until there are this many.
const LEAST_STRAYS: usize = 1 << 20;

/// Counts in three tiers. While there are few labels, a dense grid. After that, one slot a cluster, since
/// most clusters meet only one class; the items that miss their slot are listed, and grouped in bulk.
#[derive(Default)]
pub(super) struct Counter {
    grid: Vec<u32>,
    /// Bits of a class and of a cluster in an index of the grid.
    grid_bits: Sides<u32>,
    slots: Vec<Slot>,
    /// The items that missed their slot.
    strays: Vec<Stray>,
    cells: Vec<Cell>,
    /// How long `cells` was when it last had no repeats.
    distinct: usize,
    /// Items in the 32-bit tiers.
    items: u64,
    /// Every code so far is below these.
    codes: Sides<usize>,
    /// About how many rows will come. A grid much larger than that would take longer to empty than to fill.
    expected_rows: usize,
}

impl Counter {
    pub fn expecting(expected_rows: usize) -> Self {
        Self { expected_rows, ..Self::default() }
    }

    pub fn from_cells(cells: Vec<Cell>) -> Self {
        Self { cells, ..Self::default() }
    }

    /// Counts at most a [`BLOCK`] of items, whose codes are below `codes`.
    pub fn add(&mut self, block: Sides<&[u32]>, codes: Sides<usize>, upcoming: Upcoming) {
        let Sides { truth: classes, pred: clusters } = block;
        self.codes = codes;
        if self.items + classes.len() as u64 > u64::from(u32::MAX) {
            self.settle();
        }
        self.items += classes.len() as u64;
        let bits = codes.map(|codes| codes.next_power_of_two().trailing_zeros());
        if bits != self.grid_bits {
            self.empty_grid();
            self.grid_bits = bits;
        }
        let grid_bits = bits.truth + bits.pred;
        if grid_bits <= MOST_GRID_BITS && 1 << grid_bits <= 4 * self.expected_rows {
            self.grid.resize(1 << grid_bits, 0);
            self.add_to_grid(classes, clusters, upcoming);
        } else {
            self.add_to_slots(classes, clusters);
            self.gather_if_large();
        }
    }

    /// Counting leaves the memory bus idle, so it fetches the next block's labels meanwhile.
    fn add_to_grid(&mut self, classes: &[u32], clusters: &[u32], upcoming: Upcoming) {
        const STEP: usize = 8;
        let Sides { truth: class_bits, pred: cluster_bits } = self.grid_bits;
        let mask = (1 << (class_bits + cluster_bits)) - 1;
        let grid = &mut self.grid[..mask + 1];
        let mut count =
            |(&class, &cluster): (&u32, &u32)| grid[(cluster << class_bits | class) as usize & mask] += 1;
        // A side with no location asks for memory that is in the cache already, which spares the loop a branch.
        let mut upcoming =
            upcoming.map(|side| side.unwrap_or(Location { address: classes.as_ptr().cast(), spacing: 0 }));
        let (class_steps, last_classes) = classes.as_chunks::<STEP>();
        let (cluster_steps, last_clusters) = clusters.as_chunks::<STEP>();
        for (classes, clusters) in class_steps.iter().zip(cluster_steps) {
            for Location { address, spacing } in &mut upcoming {
                prefetch_at(*address);
                *address = address.wrapping_add(STEP * *spacing);
            }
            classes.iter().zip(clusters).for_each(&mut count);
        }
        last_classes.iter().zip(last_clusters).for_each(count);
    }

    /// Has no branch on the data: whether an item hits its slot cannot be predicted.
    fn add_to_slots(&mut self, classes: &[u32], clusters: &[u32]) {
        const AHEAD: usize = 8;
        const PART: usize = BLOCK / 4;
        self.slots.resize(self.codes.pred, 0);
        let slots = self.slots.as_mut_slice();
        // A bit for each item that misses its slot.
        let mut missed = [0u64; BLOCK / 64];
        let mut misses = |class: u32, cluster: u32, later: u32| {
            prefetch(slots, later as usize);
            let slot = &mut slots[cluster as usize];
            let own = Slot::from(class) << 32;
            let held = std::hint::select_unpredictable(*slot == 0, own, *slot);
            let hit = u64::from((held ^ own) >> 32 == 0);
            *slot = held + hit;
            hit ^ 1
        };
        if let (Some(classes), Some(clusters)) =
            (classes.first_chunk::<BLOCK>(), clusters.first_chunk::<BLOCK>())
        {
            // In sorted input each item would wait for the one before it, so four parts take turns.
            for word in 0..PART / 64 {
                let mut bits = [0u64; 4];
                for at in 64 * word..64 * word + 64 {
                    for (part, bits) in bits.iter_mut().enumerate() {
                        let at = at + part * PART;
                        *bits = 2 * *bits + misses(classes[at], clusters[at], clusters[(at + AHEAD) % BLOCK]);
                    }
                }
                for (part, bits) in bits.into_iter().enumerate() {
                    missed[word + part * (PART / 64)] = bits.reverse_bits();
                }
            }
        } else {
            for (at, (&class, &cluster)) in classes.iter().zip(clusters).enumerate() {
                missed[at / 64] |= misses(class, cluster, cluster) << (at % 64);
            }
        }
        for (word, mut bits) in missed.into_iter().enumerate().take(classes.len().div_ceil(64)) {
            self.strays.extend((0..bits.count_ones()).map(|_| {
                let at = 64 * word + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                Stray { class: classes[at], cluster: clusters[at] }
            }));
        }
    }

    /// Applies each side's translation, if it has one. No two codes in use may become one.
    pub fn translate(&mut self, translations: &Translations, codes: Sides<usize>) {
        self.empty_grid();
        translate(&mut self.cells, translations);
        let new = |side: Side, code: u32| translations[side].as_ref().map_or(code, |new| new[code as usize]);
        for stray in &mut self.strays {
            *stray = Stray { class: new(Side::Truth, stray.class), cluster: new(Side::Pred, stray.cluster) };
        }
        let slots = if self.slots.is_empty() { 0 } else { codes.pred };
        for (cluster, slot) in (0..).zip(std::mem::replace(&mut self.slots, vec![0; slots])) {
            if slot != 0 {
                let class = new(Side::Truth, (slot >> 32) as u32);
                self.slots[new(Side::Pred, cluster) as usize] =
                    Slot::from(class) << 32 | Slot::from(slot as u32);
            }
        }
        self.codes = codes;
    }

    /// Adds cells that carry their own counts.
    pub fn add_cells(&mut self, cells: impl Iterator<Item = Cell>, codes: Sides<usize>) {
        self.codes = codes;
        self.cells.extend(cells.filter(|cell| cell.count > 0));
        self.gather_if_large();
    }

    /// Keeps memory in proportion to the number of distinct cells.
    fn gather_if_large(&mut self) {
        let listed = self.strays.len() + self.cells.len();
        if listed > LEAST_STRAYS.max(4 * self.distinct + self.codes.pred) {
            // The slots go on counting, so they stay out of the gathered cells.
            let slots = std::mem::take(&mut self.slots);
            self.cells = gather_range(std::slice::from_ref(self), self.codes, 0..self.codes.pred);
            self.slots = slots;
            self.distinct = self.cells.len();
            self.strays.clear();
        }
    }

    fn empty_grid(&mut self) {
        let class_bits = self.grid_bits.truth;
        let filled = (0u32..).zip(self.grid.drain(..)).filter(|&(_, count)| count > 0);
        self.cells.extend(filled.map(|(index, count)| Cell {
            class: index & ((1 << class_bits) - 1),
            cluster: index >> class_bits,
            count: count.into(),
        }));
    }

    /// Moves every count into `cells`.
    pub fn settle(&mut self) -> &mut [Cell] {
        self.empty_grid();
        let cells = gather_range(std::slice::from_ref(self), self.codes, 0..self.codes.pred);
        *self =
            Self { distinct: cells.len(), cells, codes: self.codes, ..Self::expecting(self.expected_rows) };
        &mut self.cells
    }
}

/// The distinct cells of counters that share their codes, in order of cluster.
pub(super) fn gather(mut counters: Vec<Counter>, codes: Sides<usize>) -> Vec<Cell> {
    if let [only] = counters.as_mut_slice()
        && only.slots.is_empty()
        && only.cells.is_empty()
    {
        only.cells.reserve(only.grid.len().min(only.items as usize));
        only.empty_grid();
        return std::mem::take(&mut only.cells);
    }
    counters.iter_mut().for_each(Counter::empty_grid);
    let entries: usize = counters.iter().map(|c| c.slots.len() + c.strays.len() + c.cells.len()).sum();
    // Each task reads every list, so more tasks than this would only add work.
    let tasks = if entries < 1 << 16 { 1 } else { job::threads().min(8) };
    let ranges = parallel::pieces(0..codes.pred, codes.pred.div_ceil(tasks));
    let parts = parallel::map(ranges, |clusters| gather_range(&counters, codes, clusters));
    drop(counters);
    let mut parts = parts.into_iter();
    let mut cells = parts.next().unwrap_or_default();
    for part in parts {
        cells.extend_from_slice(&part);
    }
    cells
}

/// The distinct cells of some clusters.
fn gather_range(counters: &[Counter], codes: Sides<usize>, clusters: Range<usize>) -> Vec<Cell> {
    let key = |cluster: u32| {
        Some(cluster.wrapping_sub(clusters.start as u32)).filter(|&key| (key as usize) < clusters.len())
    };
    let strays = counters.iter().flat_map(|counter| &counter.strays);
    let strays = strays.filter_map(|&Stray { class, cluster }| Some((key(cluster)?, class)));
    let listed = counters.iter().flat_map(|counter| &counter.cells);
    let listed = listed.filter_map(|cell| Some((key(cell.cluster)?, (cell.class, cell.count))));
    let strays = counters.iter().any(|c| !c.strays.is_empty()).then(|| Buckets::new(clusters.len(), strays));
    let listed = counters.iter().any(|c| !c.cells.is_empty()).then(|| Buckets::new(clusters.len(), listed));

    let slots = counters.iter().map(|counter| counter.slots.len().min(clusters.len())).max().unwrap_or(0);
    let others: usize =
        strays.iter().map(|all| all.values.len()).chain(listed.iter().map(|all| all.values.len())).sum();
    let mut cells: Vec<Cell> =
        Vec::with_capacity(slots + others.min(clusters.len().saturating_mul(codes.truth)));
    // Where in `cells` each class was last put, plus one. A place before the current cluster's first cell
    // belongs to an earlier cluster, so the array never needs clearing.
    let mut places = vec![0usize; codes.truth];
    for (key, cluster) in clusters.enumerate() {
        let first = cells.len();
        let mut add = |class: u32, count: u64| {
            let place = &mut places[class as usize];
            if *place > first {
                cells[*place - 1].count += count;
            } else {
                cells.push(Cell { class, cluster: cluster as u32, count });
                *place = cells.len();
            }
        };
        for slot in counters.iter().filter_map(|counter| counter.slots.get(cluster)) {
            if *slot != 0 {
                add((slot >> 32) as u32, (*slot as u32).into());
            }
        }
        if let Some(strays) = &strays {
            for &class in &strays[key] {
                add(class, 1);
            }
        }
        if let Some(listed) = &listed {
            for &(class, count) in &listed[key] {
                add(class, count);
            }
        }
    }
    cells
}
