//! What is known of a table before its rows are read.

use clusterscore::Result;
use clusterscore::building::Origin;
use clusterscore::building::spelling::Spelling;
use clusterscore::building::words::{listed, printable, quoted, suggestion};
use clusterscore::wording::{Advice, Setting};

use crate::base::options::Header;
use crate::table::error::{ColumnError, OrderLost};

/// A pandas index that a file describes and does not store.
#[derive(Clone, Copy)]
pub struct RangeIndex {
    pub start: i64,
    pub step: i64,
}

/// A table's columns, and where its rows come from.
#[derive(Clone)]
pub struct Schema {
    /// Empty where there is no header.
    pub names: Vec<String>,
    pub columns: usize,
    /// Such as "comma-separated".
    pub format: String,
    /// What to do if the file was meant to be read another way.
    pub advice: Vec<Advice>,
    /// Whether the first row, a lone 0, may instead be the header that pandas gives an unnamed column.
    pub may_have_zero_header: bool,
    pub origin: Origin,
    /// An estimate of the rows, for sizing only.
    pub rows: usize,
    /// Whether numbers are told from text by the format, and not by their spelling.
    pub typed: bool,
    /// Whether it is an id column and a label column made from lists of each cluster's items.
    pub cluster_lists: bool,
    /// Whether the rows are in the order in which they were written. Those of a partitioned folder are not.
    pub ordered: bool,
    pub index: Option<RangeIndex>,
}

/// Whether two column names are equal but for case and the spaces around them.
pub fn same_name(first: &str, second: &str) -> bool {
    first.trim().to_lowercase() == second.trim().to_lowercase()
}

impl Schema {
    /// The schema of a format that tells numbers from text. Without names, it has one column.
    pub fn typed(names: Vec<String>, format: &str, origin: Origin, rows: usize) -> Self {
        Self {
            columns: names.len().max(1),
            names,
            format: format.into(),
            advice: Vec::new(),
            may_have_zero_header: false,
            origin,
            rows,
            typed: true,
            cluster_lists: false,
            ordered: true,
            index: None,
        }
    }

    /// Refuses a table whose rows cannot be paired by position with those of another.
    pub fn require_order(&self) -> Result<()> {
        if self.ordered { Ok(()) } else { Err(OrderLost { name: self.source_name() }.into()) }
    }

    /// Tells the user that the first row, a lone 0, may be the header that pandas gives an unnamed column.
    pub fn doubt_pandas_header(&mut self) {
        self.may_have_zero_header = true;
        self.format += ", starting with 0";
        let advice =
            Advice::new("(if pandas wrote that as a header, pass {})", Setting::Header.to(Header::Yes));
        self.advice.push(advice);
    }

    pub fn spelling(&self) -> Spelling {
        if self.typed { Spelling::Typed } else { Spelling::Printed }
    }

    /// What messages call the table.
    pub fn source_name(&self) -> String {
        self.origin.name.to_string()
    }

    /// The origin of one of several label columns, whose name says which it is.
    pub fn origin_of(&self, column: usize) -> Origin {
        let column_name = self.name(column).map_or_else(|| (column + 1).to_string(), printable);
        let mut origin = self.origin.clone();
        origin.name = format!("{}:{column_name}", origin.name).into();
        origin
    }

    pub fn has_header(&self) -> bool {
        !self.names.is_empty()
    }

    /// The name of a column, if there is a header.
    pub fn name(&self, column: usize) -> Option<&str> {
        self.names.get(column).map(String::as_str)
    }

    /// What messages call a column: its name in quotes, or its number from 1.
    pub fn title(&self, column: usize) -> String {
        match self.name(column) {
            None | Some("") => (column + 1).to_string(),
            Some(name) => quoted(name),
        }
    }

    /// Such as `columns "source", "id"`.
    pub fn columns_named(&self, columns: &[usize]) -> String {
        let plural = if columns.len() > 1 { "s" } else { "" };
        format!("column{plural} {}", listed(columns.iter().map(|&column| self.title(column)), 8))
    }

    /// What chooses a column in an option: its name, or its number from 1 where the name would need quoting.
    pub fn selector(&self, column: usize) -> String {
        let is_plain = |name: &&str| name.chars().all(|c| c.is_alphanumeric() || c == '_');
        match self.name(column).filter(is_plain) {
            Some(name) if self.find(name) == Ok(column) && !name.is_empty() => name.into(),
            _ => (column + 1).to_string(),
        }
    }

    /// A sentence that lists the columns.
    pub fn listing(&self) -> String {
        let titles = listed((0..self.columns).map(|column| self.title(column)), 20);
        let remark = if self.has_header() { "" } else { " (there is no header)" };
        format!("Its columns are {titles}{remark}.")
    }

    /// A column by its exact name, else by its name in any case, else by its number from 1.
    pub fn find(&self, asked: &str) -> Result<usize> {
        let all = 0..self.names.len();
        let mut found: Vec<usize> = all.clone().filter(|&column| self.names[column] == asked).collect();
        if found.is_empty() {
            found = all.filter(|&column| same_name(&self.names[column], asked)).collect();
        }
        if found.len() > 1 {
            return Err(ColumnError::Repeated { name: self.source_name(), asked: asked.into() }.into());
        }
        if let Some(&column) = found.first() {
            return Ok(column);
        }
        if let Ok(number) = asked.parse::<usize>()
            && (1..=self.columns).contains(&number)
        {
            return Ok(number - 1);
        }
        let cause = ColumnError::Absent {
            name: self.source_name(),
            asked: asked.into(),
            suggestion: suggestion(asked, self.names.iter().map(String::as_str)),
            listing: self.listing(),
        };
        Err(cause.into())
    }
}
