//! Options that several commands share, each defined once. The comments on their fields are the help.

use std::path::Path;
use std::str::FromStr;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clusterscore::analysis::{Confidence, Resample, Sampling};
use clusterscore::internal::{Distance, Points};
use clusterscore::{
    Clustering, Error, Missing, Noise, NoiseLabels, Options, Parameters, Result, Rules, Selection, Side,
    Sides,
};
use clusterscore_io::{Delimiter, Header, Input, ReadOptions, RowLayout, Tables, read_features};

use crate::error::CommandError;

/// Parses one of `names`, which also appear in the help and in completions.
pub fn one_of<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = Error> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|word| word.parse::<T>())
}

/// Parses a number of rows, or `all`.
pub fn how_many(word: &str) -> Result<usize, &'static str> {
    if word == "all" { Ok(usize::MAX) } else { word.parse().map_err(|_| "give a whole number, or `all`") }
}

#[derive(Args)]
pub struct Chosen {
    /// Metric ids or families, separated by commas, or `all` [default: the default set]
    #[arg(short, long, alias = "metric", value_name = "IDS", help_heading = "Metrics")]
    metrics: Vec<String>,
}

impl Chosen {
    pub fn selection(&self) -> Result<Selection> {
        if self.metrics.is_empty() { Ok(Selection::Default) } else { self.metrics.join(",").parse() }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Metrics")]
pub struct Formulas {
    #[command(flatten)]
    pub chosen: Chosen,
    /// The weight of recall in F-scores and V-measure; above 1 favours recall
    #[arg(long, default_value_t = Parameters::default().beta, allow_negative_numbers = true)]
    beta: f64,
    /// The share of a class and of a cluster that identity F asks a match to exceed
    #[arg(long, default_value_t = Parameters::default().theta)]
    theta: f64,
    /// Give information in bits, not nats
    #[arg(long)]
    bits: bool,
}

impl Formulas {
    pub fn parameters(&self) -> Parameters {
        Parameters { beta: self.beta, theta: self.theta, bits: self.bits, ..Parameters::default() }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Noise and missing labels")]
pub struct Unlabelled {
    /// What the label -1 means in a prediction; against a truth, unassigned items count as singletons
    #[arg(long, value_name = "RULE", default_value_t, value_parser = one_of::<Noise>(Noise::NAMES))]
    noise: Noise,
    /// What the label -1 means in the truth
    #[arg(long, value_name = "RULE", default_value_t, value_parser = one_of::<Noise>(Noise::NAMES))]
    truth_noise: Noise,
    /// Another label that means "in no cluster", such as 0 or Unknown; repeat it for several
    #[arg(long, value_name = "LABEL", allow_negative_numbers = true)]
    noise_label: Vec<String>,
    /// The same, for the truth alone
    #[arg(long, value_name = "LABEL", allow_negative_numbers = true)]
    truth_noise_label: Vec<String>,
    /// The same, for the predictions alone
    #[arg(long, value_name = "LABEL", allow_negative_numbers = true)]
    pred_noise_label: Vec<String>,
    /// What becomes of items with no label, or listed on one side only
    #[arg(long, value_name = "RULE", default_value_t, value_parser = one_of::<Missing>(Missing::NAMES))]
    missing: Missing,
}

impl Unlabelled {
    pub fn rules(&self) -> Rules {
        let of_sides = Sides { truth: &self.truth_noise_label, pred: &self.pred_noise_label };
        Rules {
            noise: self.noise,
            truth_noise: self.truth_noise,
            noise_labels: NoiseLabels::new(&self.noise_label),
            side_noise_labels: of_sides.map(NoiseLabels::new),
            missing: self.missing,
            ..Rules::default()
        }
    }

    /// The rules of a command that has no `absent` side. An option about that side would do nothing.
    pub fn rules_without(&self, absent: Side) -> Result<Rules> {
        let rules = self.rules();
        if matches!(rules.noise_of(absent), Noise::Cluster | Noise::Drop)
            || rules.side_noise_labels[absent] != NoiseLabels::default()
        {
            return Err(CommandError::NoiseOfAbsentSide { absent }.into());
        }
        Ok(rules)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Noise and missing labels")]
pub struct Sample {
    /// Only some classes are labelled, each completely: how they were drawn
    #[arg(long, value_name = "DESIGN", value_parser = one_of::<Sampling>(Sampling::NAMES))]
    sampled_truth: Option<Sampling>,
    /// The items that those classes were drawn from, if the files are an excerpt [default: the items in the files]
    #[arg(long, value_name = "N", value_parser = whole_number)]
    population: Option<u64>,
}

/// Parses a count, which may be written as 1e9.
fn whole_number(word: &str) -> Result<u64, &'static str> {
    let number = word.parse::<f64>().ok().filter(|number| *number >= 0.0 && number.fract() == 0.0);
    number.map(|number| number as u64).ok_or("give a whole number, such as 20000000 or 2e7")
}

impl Sample {
    pub fn added_to(&self, rules: Rules) -> Rules {
        Rules { sampled_truth: self.sampled_truth, population: self.population, ..rules }
    }
}

/// Everything that scoring against the truth depends on.
#[derive(Args)]
pub struct Scoring {
    #[command(flatten)]
    formulas: Formulas,
    #[command(flatten)]
    unlabelled: Unlabelled,
    #[command(flatten)]
    sample: Sample,
    /// Give confidence intervals, at this level [default: 0.95]
    #[arg(long, value_name = "LEVEL", require_equals = true, help_heading = "Intervals")]
    ci: Option<Option<f64>>,
    /// What intervals draw again; it implies --ci [default: the items of a few large classes, or else the classes]
    #[arg(long, value_name = "UNIT", help_heading = "Intervals", value_parser = one_of::<Resample>(Resample::NAMES))]
    resample: Option<Resample>,
    /// How many times to draw them; it implies --ci [default: 1000]
    #[arg(long, value_name = "N", help_heading = "Intervals")]
    resamples: Option<usize>,
    /// The seed of the resampling
    #[arg(long, value_name = "N", default_value_t, help_heading = "Intervals")]
    seed: u64,
}

impl Scoring {
    /// The options, with intervals if `--ci` asks for them.
    pub fn options(&self) -> Result<Options> {
        self.checked(self.ci.is_some() || self.resample.is_some() || self.resamples.is_some())
    }

    /// The options of a command that always gives intervals.
    pub fn options_with_intervals(&self) -> Result<Options> {
        self.checked(true)
    }

    fn checked(&self, intervals: bool) -> Result<Options> {
        let mut options = Options {
            metrics: self.formulas.chosen.selection()?,
            parameters: self.formulas.parameters(),
            rules: self.sample.added_to(self.unlabelled.rules()),
            ..Options::default()
        };
        if intervals {
            let default = Confidence::default();
            let level = self.ci.flatten().unwrap_or(default.level);
            options.confidence = Some(Confidence {
                level,
                resamples: self.resamples.unwrap_or(default.resamples),
                seed: self.seed,
                resample: self.resample,
                ..default
            });
        }
        options.check()?;
        Ok(options)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Reading (a column is a name, or a number from 1)")]
pub struct Reading {
    /// The column of the truth
    #[arg(long, value_name = "COLUMN")]
    truth_column: Option<String>,
    /// The column of a prediction; repeat it for several
    #[arg(long, value_name = "COLUMN")]
    pred_column: Vec<String>,
    /// The column of the item ids; repeat it for an id of several columns
    #[arg(long, value_name = "COLUMN")]
    id_column: Vec<String>,
    /// The same, for the truth alone
    #[arg(long, value_name = "COLUMN")]
    truth_id_column: Vec<String>,
    /// The same, for the predictions alone
    #[arg(long, value_name = "COLUMN")]
    pred_id_column: Vec<String>,
    /// What a row of the truth holds: an item's label, a cluster's members, two items that match, or two with an answer
    #[arg(long, value_name = "LAYOUT", value_parser = one_of::<RowLayout>(RowLayout::NAMES))]
    truth_layout: Option<RowLayout>,
    /// The same, for the predictions
    #[arg(long, value_name = "LAYOUT", value_parser = one_of::<RowLayout>(RowLayout::NAMES))]
    pred_layout: Option<RowLayout>,
    /// The column of the first item of a pair or an edge; repeat it for an id of several columns
    #[arg(long, value_name = "COLUMN", requires = "target_column")]
    source_column: Vec<String>,
    /// The same, for the second item
    #[arg(long, value_name = "COLUMN", requires = "source_column")]
    target_column: Vec<String>,
    /// The tables that the two ids of each pair are from, such as `left,right`; or `one`
    #[arg(long, value_name = "A,B", value_parser = Tables::from_str)]
    tables: Option<Tables>,
    /// Pair the rows in order, whatever ids they have
    #[arg(long, conflicts_with_all = ["id_column", "truth_id_column", "pred_id_column"])]
    by_position: bool,
    /// Take the ids as the row numbers of a side that has none
    #[arg(long, conflicts_with = "by_position")]
    by_row_number: bool,
    /// Which text files start with a header
    #[arg(long, value_name = "WHICH", default_value_t, value_parser = one_of::<Header>(Header::NAMES))]
    header: Header,
    /// tab, comma, semicolon, pipe, space, or none for one label a line [default: found from the text]
    #[arg(long, value_parser = Delimiter::parse)]
    delimiter: Option<Delimiter>,
}

impl Reading {
    pub fn options(&self) -> ReadOptions {
        ReadOptions {
            truth_column: self.truth_column.clone(),
            pred_columns: self.pred_column.clone(),
            id_columns: self.id_column.clone(),
            side_id_columns: Sides { truth: self.truth_id_column.clone(), pred: self.pred_id_column.clone() },
            layouts: Sides { truth: self.truth_layout, pred: self.pred_layout },
            source_columns: self.source_column.clone(),
            target_columns: self.target_column.clone(),
            tables: self.tables.clone(),
            by_position: self.by_position,
            by_row_number: self.by_row_number,
            header: self.header,
            delimiter: self.delimiter,
            ..ReadOptions::default()
        }
    }
}

#[derive(Args)]
pub struct Geometry {
    /// How far apart two points are [default: euclidean; for a sweep, cosine]
    #[arg(long, value_parser = one_of::<Distance>(Distance::NAMES))]
    pub distance: Option<Distance>,
    /// The values in each row of a headerless float32 file [default: found from its size]
    #[arg(long, value_name = "N")]
    dim: Option<usize>,
}

impl Geometry {
    pub fn read(
        &self,
        path: &Path,
        labelings: &[Clustering],
        options: &ReadOptions,
        inputs: &mut Vec<Input>,
    ) -> Result<Points<'static>> {
        read_features(path, self.dim, labelings, options, inputs)
    }
}
