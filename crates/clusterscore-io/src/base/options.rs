//! What the user says about how to read files.

use std::str::FromStr;

use clusterscore::building::Cause;
use clusterscore::building::words::quoted;
use clusterscore::{Error, Result, Side, Sides, choice};

choice! {
    /// What parts the fields of a line.
    Delimiter, "delimiter" {
        /// Tabs.
        Tab = "tab",
        /// Commas.
        Comma = "comma",
        /// Semicolons.
        Semicolon = "semicolon",
        /// Vertical bars.
        Pipe = "pipe",
        /// Runs of spaces and tabs.
        Space = "space",
        /// Nothing: each line is one label.
        None = "none",
    }
}

impl Delimiter {
    /// Those that cut a line into fields.
    pub(crate) const SPLITTING: [Self; 5] =
        [Self::Tab, Self::Comma, Self::Semicolon, Self::Pipe, Self::Space];

    /// The bytes that end a field. There are always two, so that the scanner needs no branch.
    pub(crate) fn bytes(self) -> [u8; 2] {
        match self {
            Self::Tab => *b"\t\t",
            Self::Comma => *b",,",
            Self::Semicolon => *b";;",
            Self::Pipe => *b"||",
            Self::Space => *b" \t",
            Self::None => *b"\n\n",
        }
    }

    pub(crate) fn description(self) -> &'static str {
        match self {
            Self::Tab => "tab-separated",
            Self::Comma => "comma-separated",
            Self::Semicolon => "semicolon-separated",
            Self::Pipe => "pipe-separated",
            Self::Space => "space-separated",
            Self::None => "one label a line",
        }
    }

    /// A delimiter by its name, or as the character itself.
    pub fn parse(word: &str) -> Result<Self> {
        match word {
            "\t" | "\\t" => Ok(Self::Tab),
            "," => Ok(Self::Comma),
            ";" => Ok(Self::Semicolon),
            "|" => Ok(Self::Pipe),
            " " => Ok(Self::Space),
            name => name.parse(),
        }
    }
}

choice! {
    /// Which text files start with a header.
    #[derive(Default)]
    Header, "header rule" {
        /// Those whose first line looks like one.
        #[default]
        Auto = "auto",
        /// All.
        Yes = "yes",
        /// None.
        No = "no",
        /// The truth, and the others as in `auto`.
        Truth = "truth",
        /// The predictions, and the truth as in `auto`.
        Pred = "pred",
    }
}

choice! {
    /// What a row of a file stands for.
    RowLayout, "layout" {
        /// An item, with its label.
        Labels = "labels",
        /// A cluster, with its members.
        Clusters = "clusters",
        /// Two items that match.
        Pairs = "pairs",
        /// Two items, and whether they match.
        JudgedPairs = "judged-pairs",
    }
}

impl RowLayout {
    /// What a row is, in a message.
    pub(crate) fn meaning(self) -> &'static str {
        match self {
            Self::Labels => "an item with its label",
            Self::Clusters => "the members of a cluster",
            Self::Pairs => "two items that match",
            Self::JudgedPairs => "two items, and whether they match",
        }
    }

    pub(crate) fn is_pairs(self) -> bool {
        matches!(self, Self::Pairs | Self::JudgedPairs)
    }
}

/// The tables that the two ids of each pair are from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Tables {
    /// An id means the same item in both columns.
    One,
    /// The names of the first column's table and of the second's.
    Two([String; 2]),
}

#[derive(Debug, thiserror::Error)]
#[error("the tables are {}. Give `one`, or two names with a comma between them, such as `left,right`.", quoted(.0))]
struct UnknownTables(String);

impl Cause for UnknownTables {}

impl Tables {
    pub(crate) fn left_and_right() -> [String; 2] {
        ["left".into(), "right".into()]
    }
}

impl FromStr for Tables {
    type Err = Error;

    fn from_str(words: &str) -> Result<Self> {
        match words.split(',').map(str::trim).collect::<Vec<_>>()[..] {
            ["one"] => Ok(Self::One),
            [first, second] if !first.is_empty() && !second.is_empty() => {
                Ok(Self::Two([first.into(), second.into()]))
            }
            _ => Err(UnknownTables(words.into()).into()),
        }
    }
}

/// How to read files of labels. A column is given by its name, or by its number from 1.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The column of the truth.
    pub truth_column: Option<String>,
    /// The columns of the predictions.
    pub pred_columns: Vec<String>,
    /// The columns that together hold the item ids.
    pub id_columns: Vec<String>,
    /// The same, for the files of one side.
    pub side_id_columns: Sides<Vec<String>>,
    /// What a row of each side's files stands for; found from the files if not given.
    pub layouts: Sides<Option<RowLayout>>,
    /// The columns of the first item of a pair or an edge.
    pub source_columns: Vec<String>,
    /// The columns of its second item.
    pub target_columns: Vec<String>,
    /// The tables that the two ids of each pair are from; found from the files if not given.
    pub tables: Option<Tables>,
    /// The column of an edge's score.
    pub score_column: Option<String>,
    /// Edges may name ids that the truth lacks, as those against a sampled truth do.
    pub edges_add_items: bool,
    /// The column that says how many items each row stands for.
    pub count_column: Option<String>,
    /// A column of the truth's file to break the scores down by.
    pub by_column: Option<String>,
    /// Which text files have a header.
    pub header: Header,
    /// What parts the fields of text files; found from the text if not given.
    pub delimiter: Option<Delimiter>,
    /// A repeated id puts its item in several clusters.
    pub overlapping: bool,
    /// Pairs rows in order, whatever ids they have.
    pub by_position: bool,
    /// Takes ids as the row numbers of a side that has none, even where they could follow its order.
    pub by_row_number: bool,
}

/// What the options and the file's name say about one file.
#[derive(Clone, Default)]
pub struct Hints<'a> {
    pub delimiter: Option<Delimiter>,
    pub header: Option<bool>,
    pub layout: Option<RowLayout>,
    /// The columns that were asked for, by name or by number.
    pub names: Vec<&'a str>,
    /// Whether several columns are expected, whatever they look like.
    pub is_table: bool,
    /// Whether the file's name says that it is CSV.
    pub is_csv: bool,
}

impl ReadOptions {
    /// The label columns that were named for a side.
    pub(crate) fn label_columns_of(&self, side: Side) -> &[String] {
        match side {
            Side::Truth => self.truth_column.as_slice(),
            Side::Pred => &self.pred_columns,
        }
    }

    /// The id columns that were named for a file that holds `sides`.
    pub(crate) fn id_columns_of(&self, sides: &[Side]) -> &[String] {
        let mut own = sides.iter().map(|&side| &self.side_id_columns[side]);
        own.find(|columns| !columns.is_empty()).unwrap_or(&self.id_columns)
    }

    /// The hints for a file that holds `sides`.
    pub(crate) fn hints(&self, sides: &[Side]) -> Hints<'_> {
        let header = match self.header {
            Header::No => Some(false),
            Header::Yes => Some(true),
            Header::Truth if sides.contains(&Side::Truth) => Some(true),
            Header::Pred if sides.contains(&Side::Pred) => Some(true),
            _ => None,
        };
        let single_columns = [&self.truth_column, &self.count_column, &self.by_column];
        let names = single_columns.into_iter().flatten().chain(&self.pred_columns);
        let names =
            names.chain(self.id_columns_of(sides)).chain(&self.source_columns).chain(&self.target_columns);
        Hints {
            delimiter: self.delimiter,
            header,
            layout: None,
            names: names.map(String::as_str).collect(),
            is_table: sides.len() > 1 || self.overlapping,
            is_csv: false,
        }
    }
}
