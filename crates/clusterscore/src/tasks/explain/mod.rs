//! Which clusters and classes cost the score.

mod baselines;
mod blame;
mod explanation;
mod items;
mod slices;

use blame::{Blame, Estimate};
pub use explanation::{Baseline, ExplainOptions, Explanation, Fault, FaultKind, Faults, Part, Rank, Slice};
use items::CellFinder;
pub use items::{ItemScore, ItemScores};
use slices::Slicer;

use super::evaluation::Run;
use super::options::Options;
use crate::base::error::Result;
use crate::base::note::Note;
use crate::base::side::Sides;
use crate::dataset::Aligned;
use crate::evidence::{ClassSums, Classes, TableStats};
use crate::table::Contingency;

impl Aligned {
    /// Explains the score of prediction `index`.
    ///
    /// ```
    /// use clusterscore::{Clustering, Options, Rules, align};
    ///
    /// let truth = Clustering::new("truth", &["ann", "ann", "bob", "bob"]);
    /// let aligned = align(truth, vec![Clustering::new("run", &[7, 7, 7, 8])], Rules::default())?;
    /// let explanation = aligned.explain(0, &Options::default(), &Default::default())?;
    /// assert_eq!(explanation.merged.worst[0].label, "7");
    /// assert_eq!(explanation.split.worst[0].label, "bob");
    /// # Ok::<(), clusterscore::Error>(())
    /// ```
    pub fn explain(&self, index: usize, options: &Options, explain: &ExplainOptions) -> Result<Explanation> {
        let parameters = &options.parameters;
        let labels = self.partitions(index)?;
        let table = self.table(index)?;
        let stats = TableStats::of_table(&table);
        let mut evaluation = table.evaluate_plainly(&stats, options)?;
        let resampler = table.resampler(&stats, options)?;
        if let Some(resampler) = &resampler {
            resampler.add_intervals(&mut evaluation);
        }

        let classes = Classes::new(&[&table]);
        let class_sums = classes.sums(&table);
        let singleton_sums = sums_of_implicit_singletons(&table);
        let chances = table.chances(&stats)?;
        let mut total = singleton_sums;
        for sums in &class_sums {
            total += *sums;
        }
        let mut estimate = None;
        let mut baselines = Vec::new();
        if self.rules.sampled_truth.is_some() {
            estimate = Some(Estimate::new(chances, &class_sums, singleton_sums));
            evaluation.notes.push(Note::FaultsOfSample);
        } else {
            baselines = baselines::of(&stats, &options.metrics_of(&table)?, parameters)?;
        }
        let blame = Blame {
            items: &self.items,
            labels,
            table: &table,
            total,
            estimate,
            options: explain,
            parameters,
        };
        let [merged, split] = blame.faults(&classes, &class_sums);

        let slicer = Slicer { table: &table, chances, parameters, resampler: resampler.as_ref() };
        let by_size = slicer.by_size(&class_sums, singleton_sums, &mut evaluation.notes);
        let by_value = match &explain.by {
            Some(values) => {
                slicer.by_value(&CellFinder::new(self, &table, labels), values, &mut evaluation.notes)?
            }
            None => Vec::new(),
        };
        Ok(Explanation {
            evaluation: Run::new(self.name(index), evaluation),
            baselines,
            merged,
            split,
            by_size,
            by_value,
            sizes: Sides { truth: table.labelled_sizes(&stats), pred: stats.sizes.pred.clone() },
        })
    }
}

/// The sums of the items that the rules make classes of their own.
fn sums_of_implicit_singletons(table: &Contingency) -> ClassSums {
    let classes = &table.margins.truth;
    let mut sums = ClassSums::default();
    if classes.implicit_singletons() > 0 {
        for cell in table
            .cells
            .iter()
            .filter(|cell| classes.is_implicit_singleton(cell.class) && table.is_labelled(cell.class))
        {
            sums += ClassSums::of(cell.count, table.kind(cell));
        }
    }
    sums
}
