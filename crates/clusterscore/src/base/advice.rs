//! Remedies that involve an option or another task.
//!
//! The same option is `--truth-noise drop` in the command and `truth_noise="drop"` in Python. So the library
//! says which option would help, and each front end spells it through its own [`Wording`].

/// An option that advice can point to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setting {
    /// What -1 means in a prediction.
    Noise,
    /// What -1 means in the truth.
    TruthNoise,
    /// Another label that is noise in the truth.
    TruthNoiseLabel,
    /// The same, in the predictions.
    PredNoiseLabel,
    /// What becomes of items with no label.
    Missing,
    /// How the labelled classes were drawn.
    SampledTruth,
    /// The items that a sampled truth was drawn from.
    Population,
    /// What intervals draw again.
    Resample,
    /// The least value of a metric that passes.
    FailUnder,
    /// The greatest value of a metric that passes.
    FailOver,
    /// How far apart two points are.
    Distance,
    /// Whether the scores of edges are similarities or distances.
    Scores,
    /// The column of the truth.
    TruthColumn,
    /// The column of a prediction.
    PredColumn,
    /// The column of the item ids.
    IdColumn,
    /// The same, in the truth's file.
    TruthIdColumn,
    /// The same, in the predictions' files.
    PredIdColumn,
    /// What a row of the truth's file stands for.
    TruthLayout,
    /// The same, for the predictions' files.
    PredLayout,
    /// The column of the first item of a pair or an edge.
    SourceColumn,
    /// The column of its second item.
    TargetColumn,
    /// The tables that the two ids of a pair are from.
    Tables,
    /// The column of an edge's score.
    ScoreColumn,
    /// The column that says how many items a row stands for.
    CountColumn,
    /// Pairs rows in order, whatever ids they have.
    ByPosition,
    /// Takes ids as the row numbers of a side that has none.
    ByRowNumber,
    /// Lets a repeated id put its item in several clusters.
    Overlapping,
    /// Which text files start with a header.
    Header,
    /// What parts the fields of a line.
    Delimiter,
    /// The width of a headerless file of points.
    Dim,
}

impl Setting {
    /// Its name, in lower case with underscores.
    pub fn name(self) -> &'static str {
        match self {
            Self::Noise => "noise",
            Self::TruthNoise => "truth_noise",
            Self::TruthNoiseLabel => "truth_noise_label",
            Self::PredNoiseLabel => "pred_noise_label",
            Self::Missing => "missing",
            Self::SampledTruth => "sampled_truth",
            Self::Population => "population",
            Self::Resample => "resample",
            Self::FailUnder => "fail_under",
            Self::FailOver => "fail_over",
            Self::Distance => "distance",
            Self::Scores => "scores",
            Self::TruthColumn => "truth_column",
            Self::PredColumn => "pred_column",
            Self::IdColumn => "id_column",
            Self::TruthIdColumn => "truth_id_column",
            Self::PredIdColumn => "pred_id_column",
            Self::TruthLayout => "truth_layout",
            Self::PredLayout => "pred_layout",
            Self::SourceColumn => "source_column",
            Self::TargetColumn => "target_column",
            Self::Tables => "tables",
            Self::ScoreColumn => "score_column",
            Self::CountColumn => "count_column",
            Self::ByPosition => "by_position",
            Self::ByRowNumber => "by_row_number",
            Self::Overlapping => "overlapping",
            Self::Header => "header",
            Self::Delimiter => "delimiter",
            Self::Dim => "dim",
        }
    }

    /// This option, given once for each of `values`.
    pub fn to_each(self, values: &[String]) -> Remedy {
        match values {
            [value] => self.to(value),
            _ => Remedy::SetEach { setting: self, values: values.to_vec() },
        }
    }

    /// This option with a value.
    pub fn to(self, value: impl ToString) -> Remedy {
        Remedy::Set { setting: self, value: Some(value.to_string()) }
    }
}

/// A task that advice can point to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// Scoring against the truth.
    Evaluate,
    /// Scoring from the points alone.
    Internal,
    /// Listing the metrics.
    Metrics,
}

/// What a piece of advice points to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// An option.
    Set {
        /// Which option.
        setting: Setting,
        /// Its value; `None` for a switch, or where the user must choose the value.
        value: Option<String>,
    },
    /// An option that takes several values.
    SetEach {
        /// Which option.
        setting: Setting,
        /// Its values.
        values: Vec<String>,
    },
    /// Another task.
    Use(Task),
}

impl From<Setting> for Remedy {
    fn from(setting: Setting) -> Self {
        Self::Set { setting, value: None }
    }
}

impl From<Task> for Remedy {
    fn from(task: Task) -> Self {
        Self::Use(task)
    }
}

/// How a front end names options and tasks.
pub trait Wording: Sync {
    /// What the user would type, or `None` if this front end does not offer it.
    fn name(&self, remedy: &Remedy) -> Option<String>;

    /// A sentence to show in place of advice that this front end does not offer.
    fn instead_of(&self, _remedy: &Remedy) -> Option<&'static str> {
        None
    }
}

/// The library's own names, which `Display` uses.
#[derive(Clone, Copy, Debug)]
pub struct LibraryWording;

impl Wording for LibraryWording {
    fn name(&self, remedy: &Remedy) -> Option<String> {
        Some(match remedy {
            Remedy::Set { setting, value: Some(value) } => format!("{} = {value}", setting.name()),
            Remedy::Set { setting, value: None } => setting.name().into(),
            Remedy::Use(Task::Evaluate) => "evaluate".into(),
            Remedy::SetEach { setting, values } => format!("{} = {values:?}", setting.name()),
            Remedy::Use(Task::Internal) => "internal".into(),
            Remedy::Use(Task::Metrics) => "Metric::all".into(),
        })
    }
}

/// A sentence that points to one or more remedies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advice {
    /// It has a `{}` for each remedy.
    sentence: &'static str,
    remedies: Vec<Remedy>,
}

impl Advice {
    /// Advice whose `sentence` has one `{}`, where `remedy` is named.
    #[doc(hidden)]
    pub fn new(sentence: &'static str, remedy: impl Into<Remedy>) -> Self {
        Self { sentence, remedies: vec![remedy.into()] }
    }

    /// The same advice, with a remedy for the next `{}` of its sentence.
    #[doc(hidden)]
    #[must_use]
    pub fn and(mut self, remedy: impl Into<Remedy>) -> Self {
        self.remedies.push(remedy.into());
        self
    }

    /// The options or tasks that it points to.
    pub fn remedies(&self) -> &[Remedy] {
        &self.remedies
    }

    /// The sentence as a front end says it, or `None` if it has nothing to offer.
    pub fn worded(&self, wording: &dyn Wording) -> Option<String> {
        let mut pieces = self.sentence.split("{}");
        let mut sentence = String::from(pieces.next()?);
        for (remedy, piece) in self.remedies.iter().zip(pieces) {
            let Some(name) = wording.name(remedy) else {
                return wording.instead_of(remedy).map(String::from);
            };
            sentence += &format!("`{name}`{piece}");
        }
        Some(sentence)
    }
}

/// `text`, followed by the advice that the front end can give.
pub fn with_advice(mut text: String, advice: &[Advice], wording: &dyn Wording) -> String {
    let mut sentences: Vec<String> = advice.iter().filter_map(|advice| advice.worded(wording)).collect();
    sentences.dedup();
    for sentence in sentences {
        text.push(' ');
        text += &sentence;
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    struct OnlyNoise;

    impl Wording for OnlyNoise {
        fn name(&self, remedy: &Remedy) -> Option<String> {
            (*remedy == Setting::Noise.to("drop")).then(|| "drop {} it".into())
        }

        fn instead_of(&self, remedy: &Remedy) -> Option<&'static str> {
            (*remedy == Setting::IdColumn.into()).then_some("Pick it yourself.")
        }
    }

    #[test]
    fn a_front_end_gives_only_the_advice_that_it_offers() {
        let advice = [
            Advice::new("Pass {}.", Setting::Noise.to("drop")),
            Advice::new("Or {} and {}.", Setting::Noise.to("drop")).and(Setting::Dim.to(3)),
            Advice::new("Name it with {}.", Setting::IdColumn),
            Advice::new("Or with {}.", Setting::IdColumn),
        ];
        assert_eq!(
            with_advice("No.".into(), &advice, &OnlyNoise),
            "No. Pass `drop {} it`. Pick it yourself."
        );
        assert_eq!(advice[1].worded(&LibraryWording).unwrap(), "Or `noise = drop` and `dim = 3`.");
    }
}
