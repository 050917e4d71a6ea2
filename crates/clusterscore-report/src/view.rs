//! What each kind of result gives to the formats.

use std::io::{self, Write};

use clusterscore::Note;

use crate::document::{Block, Table};
use crate::formats::csv;
use crate::style::{Format, Style};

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
        csv::write_table(&self.records(), style, out)
    }
}
