//! The parts of a document.

use super::cell::Cell;
use super::figure::Figure;
use super::table::Table;

/// One part of a document. A format skips those that it cannot show.
pub enum Block {
    Heading(String),
    /// The main finding.
    Lead(String),
    Text(String),
    /// Something of second importance, such as how a file was read.
    Aside(String),
    Table(Table),
    /// A chart drawn in characters. Only a terminal shows it.
    Sketch(String),
    /// Only HTML shows these.
    Cards(Vec<(String, Cell)>),
    /// Only HTML shows these.
    Figures(Vec<Figure>),
    /// Only HTML shows this.
    Gallery(Gallery),
}

/// Thumbnails of one fault, part by part.
#[derive(Clone)]
pub struct Gallery {
    pub caption: String,
    /// A part's name, and each item's id and JPEG in Base64.
    pub parts: Vec<(String, Vec<(String, String)>)>,
}
