//! Scoring on judged pairs alone.

use super::error::TaskError;
use super::evaluation::Evaluation;
use super::options::Options;
use crate::base::error::Result;
use crate::base::note::Note;
use crate::base::side::{Side, Sides};
use crate::base::union_find::UnionFind;
use crate::base::words::quoted;
use crate::dataset::{Aligned, Judgements, Labeling, Missing, Pair, Partition, Rules, UNSCORED};
use crate::evidence::JoinedPairs;
use crate::metrics::{Scope, Scores};

/// One side, as something that says whether two items are the same.
enum Judge<'a> {
    Answers(&'a Judgements),
    Groups(Partition),
}

impl<'a> Judge<'a> {
    fn new(labeling: &'a Labeling, rules: Rules, side: Side, notes: &mut Vec<Note>) -> Result<Self> {
        let Some(judgements) = labeling.judgements() else {
            return Partition::new(&labeling.to_clustering()?, rules, side, notes).map(Self::Groups);
        };
        if judgements.unsure > 0 {
            notes.push(Note::UnsurePairs { side, pairs: judgements.unsure });
        }
        Ok(Self::Answers(judgements))
    }

    /// `None` if the pair has no answer, or if the rules leave out one of its items.
    fn is_same(&self, pair: Pair) -> Option<bool> {
        match self {
            Self::Answers(Judgements { answers, .. }) => {
                let at = answers.binary_search_by_key(&pair, |&(pair, _)| pair).ok()?;
                Some(answers[at].1)
            }
            Self::Groups(partition) => {
                let [first, second] = pair.items().map(|item| partition.group_of[item]);
                (first != UNSCORED && second != UNSCORED).then_some(first == second)
            }
        }
    }
}

/// A pair, and whether each side calls it the same.
struct Scored {
    pair: Pair,
    same: Sides<bool>,
}

impl Aligned {
    /// Scores prediction `index` on the pairs that are `judged`: the truth's if it has answers, or else its own.
    pub(super) fn evaluate_judged(
        &self,
        index: usize,
        judged: &Judgements,
        options: &Options,
    ) -> Result<Evaluation> {
        options.check_settings(self.rules)?;
        if options.confidence.is_some() || self.rules.sampled_truth.is_some() {
            return Err(TaskError::IntervalOfJudgedPairs.into());
        }
        let metrics = options.metrics.resolve(Scope::JudgedPairs)?;
        let mut notes = self.notes.clone();
        let scored = self.score_pairs(index, judged, &mut notes)?;

        let count =
            |truth, pred| scored.iter().filter(|one| one.same == Sides { truth, pred }).count() as f64;
        let pairs = JoinedPairs {
            true_positives: count(true, true),
            false_positives: count(false, true),
            false_negatives: count(true, false),
        };
        let matches = scored.iter().filter(|one| one.same.truth).count();
        notes.push(Note::JudgedPairs { pairs: scored.len() as u64, matches: matches as u64 });

        let sizes = Sides::from_fn(|side| group_sizes(&scored, side, self.items()));
        let items = sizes.truth.iter().map(|&size| u64::from(size)).sum();
        let groups = sizes.each_ref().map(|sizes| sizes.len() as u64);
        let singletons = sizes.map(|sizes| sizes.iter().filter(|&&size| size == 1).count() as u64);
        Ok(Evaluation::new(
            items,
            groups,
            singletons,
            Scores::new(&metrics, &pairs, &options.parameters),
            notes,
        ))
    }

    fn score_pairs(&self, index: usize, judged: &Judgements, notes: &mut Vec<Note>) -> Result<Vec<Scored>> {
        let truth = Judge::new(&self.truth, self.rules, Side::Truth, notes)?;
        let pred = Judge::new(&self.preds[index], self.rules, Side::Pred, notes)?;
        let mut scored = Vec::new();
        let mut unanswered = Vec::new();
        for &(pair, _) in &judged.answers {
            let Some(in_truth) = truth.is_same(pair) else { continue };
            let mut in_pred = pred.is_same(pair);
            if in_pred.is_none() && matches!(pred, Judge::Answers(_)) {
                unanswered.push(pair);
                in_pred = (self.rules.missing == Missing::Singletons).then_some(false);
            }
            scored.extend(
                in_pred.map(|in_pred| Scored { pair, same: Sides { truth: in_truth, pred: in_pred } }),
            );
        }

        if let Some(first) = unanswered.first() {
            let pairs = unanswered.len() as u64;
            if self.rules.missing == Missing::Error {
                let example = first.items().map(|item| quoted(self.id(item))).join(" with ");
                return Err(
                    TaskError::UnansweredPairs { name: self.name(index).into(), pairs, example }.into()
                );
            }
            notes.push(Note::UnansweredPairs { pairs, dropped: self.rules.missing == Missing::Drop });
        }
        if scored.is_empty() {
            return Err(TaskError::NoJudgedPairs.into());
        }
        Ok(scored)
    }
}

/// The sizes of the groups into which one side's answers join the items of the scored pairs.
fn group_sizes(scored: &[Scored], side: Side, items: usize) -> Vec<u32> {
    let mut groups = UnionFind::new(items);
    let mut is_scored = vec![false; items];
    for Scored { pair, same } in scored {
        let [first, second] = pair.items();
        is_scored[first] = true;
        is_scored[second] = true;
        if same[side] {
            groups.join(first as u32, second as u32);
        }
    }
    let mut sizes = Vec::new();
    for item in (0..items as u32).filter(|&item| is_scored[item as usize]) {
        if groups.find(item) == item {
            sizes.push(groups.size(item));
        }
    }
    sizes
}
