//! Which clusters and classes cost the score.

pub(crate) mod baselines;
pub(crate) mod faults;
pub(crate) mod items;

use crate::base::origin::Origin;
use crate::base::side::Side;
use crate::base::words::grouped;
use crate::dataset::Aligned;
use crate::evidence::class_sums::{Classes, Credit, statistics};
use crate::labels::{Column, Label, Labels};
use crate::table::Contingency;
use crate::{Evaluation, Metric, Options, Parameters, Result, Scores, choice, ensure};
use baselines::{Baseline, baselines};
use faults::{Blame, Faults};
use items::CellFinder;

choice! {
    /// What makes a fault worse than another.
    #[derive(Default)]
    Rank, "ranking" {
        /// More false or missed pairs.
        #[default]
        Pairs = "pairs",
        /// More BCubed precision or recall lost.
        BCubed = "bcubed",
    }
}

/// What an explanation lists.
#[derive(Clone, Debug)]
pub struct ExplainOptions {
    /// How many merged clusters, and split classes.
    pub top: usize,
    /// Their order.
    pub rank: Rank,
    /// Item ids for each part of a fault.
    pub examples: usize,
    /// A value for each item, in the truth's order, to break the scores down by.
    pub by: Option<Labels>,
}

impl Default for ExplainOptions {
    fn default() -> Self {
        Self { top: 10, rank: Rank::Pairs, examples: 3, by: None }
    }
}

/// The scores of some of the items, each judged against the whole clustering.
#[derive(Clone, Debug)]
pub struct Slice {
    /// A range of class sizes, or a metadata value.
    pub name: String,
    /// The items in it.
    pub items: u64,
    /// Pairwise and BCubed precision, recall and F.
    pub scores: Scores,
}

/// Where a clustering loses its score.
#[derive(Clone, Debug)]
pub struct Explanation {
    /// The scores being explained.
    pub evaluation: Evaluation,
    /// What clusterings that know nothing would score.
    pub baselines: Vec<Baseline>,
    /// Clusters that mix classes.
    pub merged: Faults,
    /// Classes that are spread over clusters.
    pub split: Faults,
    /// Scores by class size.
    pub by_size: Vec<Slice>,
    /// Scores by [`ExplainOptions::by`].
    pub by_value: Vec<Slice>,
    /// For the truth and the prediction: (size, number of groups of that size), by rising size.
    pub sizes: [Vec<(u64, u64)>; 2],
}

fn slices(named: impl Iterator<Item = (String, Credit)>, parameters: &Parameters) -> Vec<Slice> {
    let metrics = Metric::precision_recall_f();
    let slice = |(name, credit): (String, Credit)| Slice {
        name,
        items: credit.items,
        scores: Scores::new(&metrics, &statistics(&credit.vector()), parameters),
    };
    named.filter(|(_, credit)| credit.items > 0).map(slice).collect()
}

/// Bands of class size: 1, 2-3, 4-9, 10-29, 30-99 and so on.
fn by_size(credits: &[Credit], loose: Credit, parameters: &Parameters) -> Vec<Slice> {
    let starts: Vec<u64> = [1, 2, 4]
        .into_iter()
        .chain((1..=16).flat_map(|power| [1, 3].map(|lead| lead * 10u64.pow(power))))
        .collect();
    let mut bands = vec![Credit::default(); starts.len()];
    bands[0] = loose;
    credits
        .iter()
        .for_each(|credit| bands[starts.partition_point(|&start| start <= credit.items) - 1] += *credit);
    let name = |ends: &[u64]| {
        if ends[0] == 1 { "1".into() } else { format!("{}-{}", grouped(ends[0]), grouped(ends[1] - 1)) }
    };
    slices(
        starts.windows(2).zip(bands).filter(|band| band.1.items > 0).map(|(ends, band)| (name(ends), band)),
        parameters,
    )
}

fn by_value(
    table: &Contingency,
    labels: [&Labels; 2],
    values: &Labels,
    parameters: &Parameters,
) -> Result<Vec<Slice>> {
    if values.len() > labels[0].len() {
        let truth = Origin::in_memory(Side::Truth.name());
        return Err(truth.lengths_differ(
            labels[0].len() as u64,
            &Origin::in_memory("the metadata"),
            values.len() as u64,
        ));
    }
    let finder = CellFinder::new(table, labels);
    let mut credits: hashbrown::HashMap<u32, Credit> = hashbrown::HashMap::new();
    for (item, kind) in (0..labels[0].len()).filter_map(|item| Some((item, finder.kind(table, item)?))) {
        *credits.entry(values.codes.get(item).copied().unwrap_or_default()).or_default() +=
            Credit::of(1, kind);
    }
    let mut named: Vec<(Label<'_>, Credit)> =
        credits.into_iter().map(|(code, sum)| (values.dictionary.label(code), sum)).collect();
    named.sort_unstable_by(|a, b| a.0.order(&b.0));
    Ok(slices(named.into_iter().map(|(label, credit)| (label.to_string(), credit)), parameters))
}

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
        ensure!(
            self.rules.sampled_truth.is_none(),
            "an explanation needs the class of every item, not a sampled truth."
        );
        let (table, labels) = (self.table(index)?, [self.truth.partition()?, self.preds[index].partition()?]);
        let (profile, parameters) = (table.profile(), &options.parameters);
        let evaluation = table.evaluate_profile(&profile, options)?;
        let classes = Classes::new(&[&table]);
        let credits = classes.credits(&table);
        let mut loose = Credit::default();
        if table.margins.truth.implicit_singletons() > 0 {
            let cells =
                table.cells.iter().filter(|cell| table.margins.truth.is_implicit_singleton(cell.class));
            cells.for_each(|cell| loose += Credit::of(cell.count, table.kind(cell)));
        }
        let mut total = loose;
        credits.iter().for_each(|credit| total += *credit);
        let blame = Blame {
            aligned: self,
            labels,
            table: &table,
            classes: &classes,
            credits: &credits,
            total,
            options: explain,
            parameters,
        };
        let [merged, split] = blame.faults();
        Ok(Explanation {
            baselines: baselines(&profile, &options.label_metrics()?, parameters)?,
            evaluation,
            merged,
            split,
            by_size: by_size(&credits, loose, parameters),
            by_value: explain
                .by
                .as_ref()
                .map_or(Ok(Vec::new()), |values| by_value(&table, labels, values, parameters))?,
            sizes: profile.sizes,
        })
    }
}
