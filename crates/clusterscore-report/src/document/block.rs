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
    Cards(Vec<Card>),
    /// Only HTML shows these.
    Figures(Vec<Figure>),
    /// Only HTML shows this.
    Gallery(Gallery),
}

/// A headline number, shown large.
pub struct Card {
    pub name: &'static str,
    pub value: Cell,
}

/// Thumbnails of one fault, with a row for each of its parts.
#[derive(Clone)]
pub struct Gallery {
    pub caption: String,
    pub rows: Vec<GalleryRow>,
}

#[derive(Clone)]
pub struct GalleryRow {
    pub caption: String,
    pub thumbnails: Vec<Thumbnail>,
}

#[derive(Clone)]
pub struct Thumbnail {
    /// The item's id.
    pub id: String,
    pub jpeg_base64: String,
}
