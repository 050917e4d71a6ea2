//! The scores of some of the items, each judged against the whole clustering.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use hashbrown::HashMap;

use super::explanation::Slice;
use super::items::CellFinder;
use crate::base::error::Result;
use crate::base::note::Note;
use crate::base::origin::Origin;
use crate::base::side::Side;
use crate::base::words::grouped;
use crate::evidence::{Chances, ClassSums, WeightedSums};
use crate::labels::{Column, Label, Labels, MISSING};
use crate::metrics::{Metric, Parameters, Scores};
use crate::table::Contingency;
use crate::tasks::intervals::{Part, Resampler};

/// Each slice is resampled on its own, so only this many get intervals.
const MOST_WITH_INTERVALS: usize = 200;

/// The sums of a slice.
#[derive(Clone, Default)]
struct SliceSums {
    /// For a sampled truth, by the size of the class, which sets its weight. Otherwise there is one entry.
    by_class_size: BTreeMap<u64, ClassSums>,
    /// Its range, if it is a band of class size.
    class_sizes: Option<Range<u64>>,
    /// Otherwise its items in each cell, by class and cluster, if intervals need them.
    cells: HashMap<(u32, u32), u64>,
}

pub(super) struct Slicer<'a> {
    pub table: &'a Contingency,
    pub chances: Chances,
    pub parameters: &'a Parameters,
    pub resampler: Option<&'a Resampler<'a>>,
}

impl Slicer<'_> {
    #[inline]
    fn add(&self, slice: &mut SliceSums, class_size: u64, sums: ClassSums) {
        let key = if self.table.rules.sampled_truth.is_some() { class_size } else { 1 };
        *slice.by_class_size.entry(key).or_default() += sums;
    }

    fn slices(&self, named: Vec<(Label<'_>, SliceSums)>, notes: &mut Vec<Note>) -> Vec<Slice> {
        let metrics = Metric::all_where(|metric| metric.role.is_some());
        let slice = |(name, slice): &(Label<'_>, SliceSums)| {
            let mut weighted = WeightedSums::default();
            for (&class_size, sums) in &slice.by_class_size {
                weighted.add(&sums.weighted(), self.chances.of(class_size).recip());
            }
            let items = slice.by_class_size.values().map(|sums| sums.items).sum();
            Slice { name: (*name).into(), items, scores: Scores::new(&metrics, &weighted, self.parameters) }
        };
        let mut slices: Vec<Slice> = named.iter().map(slice).collect();

        let Some(resampler) = self.resampler else { return slices };
        let mut by_size: Vec<_> = slices.iter_mut().zip(&named).collect();
        by_size.sort_by_key(|(slice, _)| Reverse(slice.items));
        if by_size.len() > MOST_WITH_INTERVALS {
            notes.push(Note::IntervalsOfLargestSlices { largest: MOST_WITH_INTERVALS });
        }
        for (slice, (_, sums)) in by_size.into_iter().take(MOST_WITH_INTERVALS) {
            let part = sums.class_sizes.clone().map_or(Part::Cells(&sums.cells), Part::ClassSizes);
            resampler.add_to_scores(&mut slice.scores, Some(&part));
        }
        slices
    }

    /// Bands of class size: 1, 2-3, 4-9, 10-29, 30-99 and so on.
    pub fn by_size(
        &self,
        classes: &[ClassSums],
        implicit_singletons: ClassSums,
        notes: &mut Vec<Note>,
    ) -> Vec<Slice> {
        let mut starts = vec![1, 2, 4];
        for power in 1..=16 {
            starts.extend([10u64.pow(power), 3 * 10u64.pow(power)]);
        }
        let band_of = |size: u64| starts.partition_point(|&start| start <= size) - 1;
        let mut bands = vec![SliceSums::default(); starts.len()];
        if implicit_singletons.items > 0 {
            self.add(&mut bands[0], 1, implicit_singletons);
        }
        for class in classes {
            self.add(&mut bands[band_of(class.items)], class.items, *class);
        }
        for (band, &[start, next]) in bands.iter_mut().zip(starts.array_windows()) {
            band.class_sizes = Some(start..next);
        }

        let name = |&[start, next]: &[u64; 2]| {
            if start == 1 { "1".into() } else { format!("{}-{}", grouped(start), grouped(next - 1)) }
        };
        let names: Vec<String> = starts.array_windows().map(name).collect();
        let named = names.iter().map(|name| Label::Text(name.as_bytes())).zip(bands);
        self.slices(named.filter(|(_, band)| !band.by_class_size.is_empty()).collect(), notes)
    }

    /// A slice for each of `values`, which are in the truth's order. Items that only a prediction lists have none.
    pub fn by_value(
        &self,
        finder: &CellFinder<'_>,
        values: &Labels,
        notes: &mut Vec<Note>,
    ) -> Result<Vec<Slice>> {
        let items = finder.labels.truth.len();
        if values.len() > items {
            let truth = Origin::in_memory(Side::Truth.name());
            return Err(truth.lengths_differ(
                items as u64,
                &Origin::in_memory("the metadata"),
                values.len() as u64,
            ));
        }
        let mut of_code: HashMap<u32, SliceSums> = HashMap::new();
        for item in 0..items {
            let Some(kind) = finder.kind(self.table, item) else { continue };
            let slice = of_code.entry(values.codes.get(item).copied().unwrap_or(MISSING)).or_default();
            self.add(slice, kind.class_size, ClassSums::of(1, kind));
            if self.resampler.is_some() {
                *slice
                    .cells
                    .entry((finder.labels.truth.codes[item], finder.labels.pred.codes[item]))
                    .or_default() += 1;
            }
        }
        let mut named: Vec<_> =
            of_code.into_iter().map(|(code, sums)| (values.dictionary.label(code), sums)).collect();
        named.sort_unstable_by(|(value, _), (other, _)| value.order(other));
        Ok(self.slices(named, notes))
    }
}
