//! The choices of how a result is shown.

use std::path::Path;

use clusterscore::choice;
use clusterscore::wording::{LibraryWording, Wording};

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
    pub fn of_path(path: &Path) -> Option<Self> {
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
