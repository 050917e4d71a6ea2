//! What a result looks like, before any format is chosen.

pub mod figure;

use std::io::{self, Write};

use clusterscore::building::words::grouped;
use clusterscore::wording::{LibraryWording, Wording};
use clusterscore::{Metric, Note, Score, choice};

use crate::document::figure::Figure;

choice! {
    /// How a result is written.
    #[derive(Default)]
    Format, "format" {
        /// Aligned text, for a terminal.
        #[default]
        Table = "table",
        /// Everything, at full precision.
        Json = "json",
        /// The main table, at full precision.
        Csv = "csv",
        /// Tables for GitHub and the like.
        Markdown = "markdown",
        /// Tables for a paper.
        Latex = "latex",
        /// One self-contained page.
        Html = "html",
    }
}

impl Format {
    /// The format that a file's extension names.
    pub fn of_path(path: &std::path::Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "md" => Some(Self::Markdown),
            "tex" => Some(Self::Latex),
            "htm" => Some(Self::Html),
            other => other.parse().ok(),
        }
    }
}

/// How numbers are shown to people. JSON, and CSV unless `digits` is set, keep full precision.
#[derive(Clone, Copy)]
pub struct Style {
    /// Decimal places: by default 4, or 2 for percentages.
    pub digits: Option<usize>,
    /// Shows shares in percent.
    pub percent: bool,
    /// How notes name options.
    pub wording: &'static dyn Wording,
}

impl Default for Style {
    fn default() -> Self {
        Self { digits: None, percent: false, wording: &LibraryWording }
    }
}

/// A result that can be presented.
pub trait View: Send + Sync {
    /// The title of its page.
    fn title(&self) -> String;

    /// Its tables and figures, for people.
    fn blocks(&self, format: Format, style: Style) -> Vec<Block>;

    /// What a reader should know.
    fn notes(&self) -> Vec<Note>;

    /// Everything, for programs.
    fn write_json(&self, style: Style, out: &mut dyn Write) -> io::Result<()>;

    /// Its main table, with ids for column names.
    fn records(&self) -> Table;

    /// Writes [`records`](Self::records); a view with a very long table streams it.
    fn write_csv(&self, style: Style, out: &mut dyn Write) -> io::Result<()> {
        crate::formats::csv::table(&self.records(), style, out)
    }
}

pub enum Block {
    Heading(String),
    /// The main finding.
    Lead(String),
    Text(String),
    /// Something of second importance, such as how a file was read.
    Aside(String),
    Table(Table),
    /// Shown in a terminal only.
    Sketch(String),
    /// The rest are shown in HTML only.
    Cards(Vec<(String, Cell)>),
    Figures(Vec<Figure>),
    Gallery(Gallery),
}

/// Thumbnails of one fault, part by part.
#[derive(Clone)]
pub struct Gallery {
    pub caption: String,
    /// A part's name, and each item's id and JPEG in Base64.
    pub parts: Vec<(String, Vec<(String, String)>)>,
}

#[derive(Default)]
pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    pub fn new<S: Into<String>>(
        columns: impl IntoIterator<Item = S>,
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) -> Self {
        Self { columns: columns.into_iter().map(Into::into).collect(), rows: rows.into_iter().collect() }
    }

    /// Rows become columns; the first column holds their names.
    pub fn transposed(&self, corner: &str) -> Self {
        let names = self.rows.iter().map(|row| row[0].text(Style::default()));
        let row = |column: usize| {
            [Cell::Text(self.columns[column].clone())]
                .into_iter()
                .chain(self.rows.iter().map(move |row| row[column].clone()))
        };
        Self::new(
            [corner.into()].into_iter().chain(names),
            (1..self.columns.len()).map(|column| row(column).collect()),
        )
    }

    pub fn is_text(&self, column: usize) -> bool {
        self.rows.iter().all(|row| matches!(row[column], Cell::Text(_)))
    }

    /// The HTML class that lines a column up. Values stay under each other only if their intervals trail them.
    fn class(&self, column: usize) -> &'static str {
        let has_doubt = |row: &Vec<Cell>| !row[column].doubt(Style::default()).is_empty();
        if self.is_text(column) {
            "text"
        } else if self.rows.iter().any(has_doubt) {
            "left"
        } else {
            ""
        }
    }

    pub fn classes(&self) -> Vec<&'static str> {
        (0..self.columns.len()).map(|column| self.class(column)).collect()
    }

    /// Marks the best values of a column, where there is a contest.
    pub fn mark_best(&mut self, column: usize, metric: &Metric) {
        let values: Vec<f64> = self.rows.iter().filter_map(|row| row[column].value()).collect();
        let best =
            values.iter().copied().reduce(|best, next| if metric.prefers(next, best) { next } else { best });
        let best = best.filter(|&best| values.iter().any(|&other| metric.prefers(best, other)));
        for row in &mut self.rows {
            if let Cell::Number(number) = &mut row[column] {
                number.best = best.is_some() && number.value == best;
            }
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Unit {
    #[default]
    Plain,
    /// Shown in percent if asked.
    Share,
    /// Always shown with a percent sign.
    Portion,
    /// Shown with this many places, whatever was asked.
    Places(usize),
}

#[derive(Clone, Copy, Default)]
pub struct Number {
    pub value: Option<f64>,
    pub unit: Unit,
    pub signed: bool,
    pub best: bool,
    pub interval: Option<(f64, f64)>,
    pub error: Option<f64>,
}

impl Number {
    pub fn of(metric: &Metric, value: Option<f64>) -> Self {
        Self { value, unit: if metric.is_share() { Unit::Share } else { Unit::Plain }, ..Self::default() }
    }

    pub fn digits(&self, value: f64, style: Style) -> String {
        let (value, places, suffix) = match self.unit {
            Unit::Share if style.percent => (100.0 * value, style.digits.unwrap_or(2), ""),
            Unit::Portion => (100.0 * value, 1, "%"),
            Unit::Places(places) => (value, places, ""),
            _ => (value, style.digits.unwrap_or(4), ""),
        };
        let sign = if self.signed && value > 0.0 { "+" } else { "" };
        let is_extreme = value.is_finite()
            && (value.abs() >= 1e12
                || (self.unit == Unit::Plain
                    && value != 0.0
                    && value.abs() < 1e-5
                    && style.digits.is_none()));
        if is_extreme {
            format!("{sign}{value:.places$e}")
        } else {
            format!("{sign}{value:.places$}{suffix}")
        }
    }

    /// The standard error and the interval, each led by a space.
    pub fn doubt(&self, style: Style) -> String {
        let error = self.error.map(|error| format!(" ± {}", self.digits(error, style)));
        let interval = self
            .interval
            .map(|(low, high)| format!(" [{}, {}]", self.digits(low, style), self.digits(high, style)));
        error.into_iter().chain(interval).collect()
    }
}

#[derive(Clone)]
pub enum Cell {
    Text(String),
    Count(u128),
    Number(Number),
    Blank,
}

impl Cell {
    pub fn plain(value: impl Into<Option<f64>>) -> Self {
        Self::Number(Number { value: value.into(), ..Number::default() })
    }

    pub fn in_unit(value: f64, unit: Unit) -> Self {
        Self::Number(Number { value: Some(value), unit, ..Number::default() })
    }

    pub fn metric(metric: &Metric, value: impl Into<Option<f64>>) -> Self {
        Self::Number(Number::of(metric, value.into()))
    }

    pub fn value(&self) -> Option<f64> {
        match self {
            Self::Count(count) => Some(*count as f64),
            Self::Number(number) => number.value,
            _ => None,
        }
    }

    pub fn is_best(&self) -> bool {
        matches!(self, Self::Number(Number { best: true, .. }))
    }

    /// The value alone, not yet escaped.
    pub fn text(&self, style: Style) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Count(count) => grouped(count),
            Self::Number(number) => {
                number.value.map_or("undefined".into(), |value| number.digits(value, style))
            }
            Self::Blank => String::new(),
        }
    }

    pub fn doubt(&self, style: Style) -> String {
        if let Self::Number(number) = self { number.doubt(style) } else { String::new() }
    }
}

impl From<&Score> for Cell {
    fn from(score: &Score) -> Self {
        Self::Number(Number {
            interval: score.interval,
            error: score.standard_error,
            ..Number::of(score.metric, score.value)
        })
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<u64> for Cell {
    fn from(count: u64) -> Self {
        Self::Count(count.into())
    }
}

/// A label as people see it: cut to `most` characters, and visible even if it is empty.
pub fn shortened(label: &(impl ToString + ?Sized), most: usize) -> String {
    let label = label.to_string();
    match label.char_indices().nth(most) {
        _ if label.is_empty() => "(no label)".into(),
        Some((end, _)) => format!("{}…", &label[..end]),
        None => label,
    }
}
