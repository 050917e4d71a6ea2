//! What a reader of a result should know about the input and the values.

use std::cell::Cell;
use std::fmt;

use serde::{Serialize, Serializer};

use super::advice::{Advice, LibraryWording, Setting, Wording, with_advice};
use super::error::Error;
use super::side::Side;
use super::words::{counted, grouped, listed, quoted};

/// A fact about a result. `Display` puts it in words.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's own line says what its fields are")]
pub enum Note {
    /// Some `items` have no label. They were `dropped`, or else made singletons.
    MissingLabels { side: Side, items: u64, dropped: bool },
    /// Some `items` have the label -1. They were `dropped`, or else made singletons.
    Noise { side: Side, items: u64, dropped: bool },
    /// A prediction's labels -2 and -3 were taken as -1.
    OutlierCodes,
    /// A `label` that the user named was taken as -1.
    NoiseLabel { side: Side, label: &'static str },
    /// No item has a `label` that the user named as noise.
    UnusedNoiseLabel { label: &'static str },
    /// The labels are exactly -1 and +1, so -1 is not noise.
    SignLabels { side: Side },
    /// The labels are numbers, but for a few `words`.
    WordsAmongNumbers { side: Side, words: usize, example: String },
    /// Some labels are not whole numbers.
    FractionalLabels { side: Side, example: f64 },
    /// The text "-1" was taken as an ordinary label.
    TextIsNotNoise { side: Side },
    /// Only some of the items that were `given` are `scored`.
    Coverage { scored: u64, given: u64 },
    /// The ids of the input `named` were taken as row numbers of the input `unnamed`.
    IdsAsRowNumbers { named: String, unnamed: String, first: i64 },
    /// Only the input `named` has ids, so the rows were paired in order.
    PairedInOrder { named: String, unnamed: String },
    /// Some items are in several clusters.
    Overlapping,
    /// Both sides are matching pairs, so the items that match nothing are unknown.
    OnlyPairs,
    /// Every listed pair joins two source tables, so the link metrics count no pair within one.
    LinksAcrossTables,
    /// The scores are those of some judged `pairs`, among which the truth has some `matches`.
    JudgedPairs { pairs: u64, matches: u64 },
    /// Some judged `pairs` are blank or unsure, and so have no answer.
    UnsurePairs { side: Side, pairs: u64 },
    /// The prediction has no answer for some judged `pairs`. They were `dropped`, or else taken as different.
    UnansweredPairs { pairs: u64, dropped: bool },
    /// A `metric` has no value.
    Undefined { metric: &'static str, reason: &'static str },
    /// One class of `size` items holds a large `share` of the true pairs.
    DominantClass { size: u64, share: f64 },
    /// The prediction is no better than shuffled labels.
    NoBetterThanChance,
    /// Several runs leave out different items, so each is `scored` on those that all keep, of the `given`.
    SharedItems { scored: u64, given: u64 },
    /// Items were resampled, but classes for one `metric`.
    ClassesResampled { metric: &'static str },
    /// Intervals were asked for, and some `metrics` have none.
    NoInterval { metrics: Vec<&'static str> },
    /// The scores are estimated from some `classes`, which hold the `labelled` ones of the `items`. Those are an
    /// excerpt, if there is a `population`.
    SampledTruth { classes: u64, by_size: bool, labelled: u64, items: u64, population: Option<u64> },
    /// The silhouette is estimated from a `sample` of the `points`.
    SampledPoints { sample: usize, points: usize },
    /// Some `points` are noise, and so score 0 and are nobody's neighbours.
    Unassigned { points: usize },
    /// A labeling has fewer than two clusters, or no cluster of two.
    TooFewClusters,
    /// The faults are those that involve a labelled item of a sampled truth.
    FaultsOfSample,
    /// Only the `largest` of many slices have intervals.
    IntervalsOfLargestSlices { largest: usize },
    /// Most clusters hold one point.
    MostlySingletons,
    /// A `column` of the points holds the labels, and was left out.
    LabelsAmongPoints { column: String },
    /// One `coordinate` of the points equals the labels.
    CoordinateEqualsLabels { coordinate: usize },
    /// A report has no silhouette plot for a run.
    NoSilhouettePlot { cause: Error },
    /// The scores of the edges were taken as `asked`, though they look `apparent`.
    ScoresOverruled { asked: String, apparent: String },
    /// Some `recordings` of one input are not `listed_in` the other, which chooses what is scored.
    RecordingsNotScored { recordings: Vec<String>, of: &'static str, listed_in: &'static str },
    /// Some `recordings` have no system output.
    RecordingsWithoutOutput { recordings: Vec<String> },
    /// Some `recordings` have no reference speech to score.
    NoReferenceSpeech { recordings: Vec<String> },
    /// Some `recordings` are shorter than a frame.
    NoWholeFrame { recordings: Vec<String> },
    /// Some `lines` of RTTM `files` are not speech.
    NotSpeech { lines: usize, files: Vec<String> },
    /// A `note` about only one of several runs.
    OfRun { name: String, note: Box<Note> },
    /// A note that a front end has put in words itself.
    Text(String),
}

fn fate(dropped: bool) -> &'static str {
    if dropped { "left out" } else { "counted as a cluster of its own" }
}

fn some_of(recordings: &[String]) -> String {
    listed(recordings.iter().map(quoted), 5)
}

impl Note {
    /// The note, with options named as a front end names them.
    pub fn worded(&self, wording: &dyn Wording) -> String {
        with_advice(self.statement(wording), &self.advice(), wording)
    }

    /// The options that would change what the note describes.
    pub fn advice(&self) -> Vec<Advice> {
        let setting = match self {
            Self::Noise { side: Side::Truth, .. } => Setting::TruthNoise,
            Self::Noise { side: Side::Pred, .. } | Self::Unassigned { .. } => Setting::Noise,
            Self::OfRun { note, .. } => return note.advice(),
            Self::MissingLabels { side: Side::Truth, dropped: true, .. } => {
                let sentence = "That hides their false merges. If only some classes are labelled, {} estimates the real scores.";
                return vec![Advice::new(sentence, Setting::SampledTruth)];
            }
            Self::SampledTruth { population: None, .. } => {
                return vec![Advice::new(
                    "If the items are an excerpt of larger data, give the number of items in that data as {}.",
                    Setting::Population,
                )];
            }
            _ => return Vec::new(),
        };
        vec![Advice::new("{} makes -1 an ordinary label.", setting.to("cluster"))]
    }

    fn statement(&self, wording: &dyn Wording) -> String {
        match self {
            Self::MissingLabels { side, items, dropped } => {
                format!(
                    "No label in {} for {}: each is {}.",
                    side.name(),
                    counted(items, "item"),
                    fate(*dropped)
                )
            }
            Self::Noise { side, items, dropped } => format!(
                "Label -1 (in no cluster) marks {} in {}: each is {}.",
                counted(items, "item"),
                side.name(),
                fate(*dropped)
            ),
            Self::OutlierCodes => {
                "The predicted labels -2 and -3, which HDBSCAN gives to outliers, count as -1.".into()
            }
            Self::NoiseLabel { side, label } => {
                format!("The label {} in {} counts as -1.", quoted(label), side.name())
            }
            Self::UnusedNoiseLabel { label } => format!("No item has the noise label {}.", quoted(label)),
            Self::SignLabels { side } => {
                format!("The labels of {} are exactly -1 and +1, so -1 is an ordinary class.", side.name())
            }
            Self::WordsAmongNumbers { side, words, example } => format!(
                "The labels of {} are numbers, but for {} such as {}: each is an ordinary label. Write -1 for \
                 \"in no cluster\".",
                side.name(),
                counted(words, "word"),
                quoted(example)
            ),
            Self::FractionalLabels { side, example } => format!(
                "Some labels in {} are fractional, such as {example}: each distinct value is a cluster. Check that \
                 they are labels and not scores.",
                side.name()
            ),
            Self::TextIsNotNoise { side } => format!(
                "The text \"-1\" in {} is an ordinary label; only the number -1 means \"in no cluster\".",
                side.name()
            ),
            Self::Coverage { scored, given } => {
                format!("The scores cover {} of {}.", grouped(scored), counted(given, "item"))
            }
            Self::IdsAsRowNumbers { named, unnamed, first } => {
                format!("The ids in {named} are taken as row numbers of {unnamed}, counted from {first}.")
            }
            Self::PairedInOrder { named, unnamed } => {
                format!(
                    "Of {named} and {unnamed}, only one gives item ids, so their rows are paired in order."
                )
            }
            Self::OnlyPairs => {
                "Both sides are pairs, which leave out the items that match nothing. So only the \
                metrics that do not depend on those are given."
                    .into()
            }
            Self::LinksAcrossTables => {
                "Every listed pair joins two tables, so the link metrics count only pairs across tables."
                    .into()
            }
            Self::JudgedPairs { pairs, matches } => format!(
                "The scores cover only the {}, of which the truth calls {} the same. No other pair is counted.",
                counted(pairs, "judged pair"),
                grouped(matches)
            ),
            Self::UnsurePairs { side, pairs } => {
                format!("The answer is blank or unsure for {} in {}.", counted(pairs, "pair"), side.name())
            }
            Self::UnansweredPairs { pairs, dropped } => format!(
                "No answer in the prediction for {}: each is {}.",
                counted(pairs, "judged pair"),
                if *dropped { "left out" } else { "taken as different" }
            ),
            Self::Overlapping => {
                "Some items are in several clusters, so this is extended BCubed; every other \
                                  metric needs a partition."
                    .into()
            }
            Self::Undefined { metric, reason } => format!("{metric} is undefined: {reason}."),
            Self::DominantClass { size, share } => format!(
                "One class, of {}, holds {:.0}% of the true pairs, so the pairwise scores are mostly about it. \
                 BCubed weighs every item alike.",
                counted(size, "item"),
                100.0 * share
            ),
            Self::NoBetterThanChance => {
                "The prediction agrees with the truth no more than chance would. Check \
                                         that both list the same items in the same order."
                    .into()
            }
            Self::SharedItems { scored, given } => format!(
                "Every run is scored on the same {} of {}: those that none of them leaves out.",
                grouped(scored),
                counted(given, "item")
            ),
            Self::ClassesResampled { metric } => format!("{metric} counts whole classes, so its interval is from resampling those."),
            Self::NoInterval { metrics } => format!("There is no interval for {}.", listed(metrics, 5)),
            Self::SampledTruth { classes, by_size, labelled, items, population } => format!(
                "These are estimates from {} sampled {}, which hold {} of the {}{}. Each class must be labelled \
                 completely.",
                counted(classes, "class"),
                if *by_size { "by size" } else { "uniformly" },
                grouped(labelled),
                counted(items, "item"),
                population.map(|all| format!(", an excerpt of {}", grouped(all))).unwrap_or_default()
            ),
            Self::SampledPoints { sample, points } => format!(
                "The silhouette is estimated from {} of {}, each scored against all the data.",
                grouped(sample),
                counted(points, "point")
            ),
            Self::Unassigned { points } => format!(
                "Label -1 (in no cluster) marks {}. Each has the silhouette 0 and is nobody's neighbour, and the other \
                 indices leave it out.",
                counted(points, "point")
            ),
            Self::TooFewClusters => {
                "The indices that compare clusters are undefined: they need two clusters, and a cluster of two.".into()
            }
            Self::FaultsOfSample => "The faults and their wrong pairs are those that involve a labelled item. The BCubed \
                losses are estimates for the whole clustering."
                .into(),
            Self::IntervalsOfLargestSlices { largest } => format!("Only the {largest} largest slices have intervals."),
            Self::MostlySingletons => {
                "Most clusters are singletons, which flatters Calinski-Harabasz and Davies-Bouldin.".into()
            }
            Self::LabelsAmongPoints { column } => {
                format!("Column {} holds the labels, so it is not taken as a coordinate.", quoted(column))
            }
            Self::CoordinateEqualsLabels { coordinate } => format!(
                "Coordinate {coordinate} (from 0) equals the labels, which flatters every index. Leave it out of \
                 the points."
            ),
            Self::NoSilhouettePlot { cause } => {
                format!("There is no silhouette plot: {}", cause.worded(wording))
            }
            Self::ScoresOverruled { asked, apparent } => {
                format!("The scores are taken as {asked}, as asked, though they look like {apparent}.")
            }
            Self::RecordingsNotScored { recordings, of, listed_in } => format!(
                "{} of {of} but not in {listed_in}, so not scored: {}.",
                counted(recordings.len(), "recording"),
                some_of(recordings)
            ),
            Self::RecordingsWithoutOutput { recordings } => format!(
                "{} with no system output, so any speech is missed: {}.",
                counted(recordings.len(), "recording"),
                some_of(recordings)
            ),
            Self::NoReferenceSpeech { recordings } => {
                format!("DER is undefined where no reference speech is scored: {}.", some_of(recordings))
            }
            Self::NoWholeFrame { recordings } => {
                format!(
                    "The frame metrics are undefined where no whole frame is scored: {}.",
                    some_of(recordings)
                )
            }
            Self::NotSpeech { lines, files } => format!(
                "Not speech: {} of a type other than SPEAKER, in {}.",
                counted(lines, "line"),
                listed(files, 3)
            ),
            Self::OfRun { name, note } => format!("{name}: {}", note.statement(wording)),
            Self::Text(text) => text.clone(),
        }
    }
}

/// The notes of several named runs. One that all runs share stands once, and the others name their run.
pub fn merge_notes(runs: &[(&str, &[Note])]) -> Vec<Note> {
    let mut merged = Vec::new();
    for &(name, notes) in runs {
        for note in notes {
            let is_shared = runs.iter().all(|(_, others)| others.contains(note));
            let note = if is_shared {
                note.clone()
            } else {
                Note::OfRun { name: name.into(), note: Box::new(note.clone()) }
            };
            if !merged.contains(&note) {
                merged.push(note);
            }
        }
    }
    merged
}

impl fmt::Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.worded(&LibraryWording))
    }
}

thread_local! {
    /// serde has no way to hand a setting down to a field, so [`Worded`] leaves it here.
    static WORDING: Cell<&'static dyn Wording> = const { Cell::new(&LibraryWording) };
}

impl Serialize for Note {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(&self.worded(WORDING.get()))
    }
}

/// Serialises a result, with the notes in it worded for a front end.
pub struct Worded<T> {
    /// The result.
    pub result: T,
    /// The front end's names for options.
    pub wording: &'static dyn Wording,
}

impl<T: Serialize> Serialize for Worded<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        struct Restore(&'static dyn Wording);
        impl Drop for Restore {
            fn drop(&mut self) {
                WORDING.set(self.0);
            }
        }
        let _restore = Restore(WORDING.replace(self.wording));
        self.result.serialize(out)
    }
}
