//! Each kind of result, laid out.

mod catalogue;
mod compared;
mod explained;
mod exports;
mod page;
mod rated;
mod scored;
mod speakers;
mod swept;

pub use catalogue::Catalogue;
pub use compared::Compared;
pub use explained::Explained;
pub(crate) use explained::FAULT_NOUNS;
pub use exports::{write_item_scores, write_labels, write_point_ratings};
pub use page::Page;
pub use rated::Rated;
pub use scored::Scored;
pub use speakers::Speakers;
pub use swept::Swept;

use crate::Format;
use crate::document::{Block, Table};

/// How the files were read; a table for a paper does without.
pub(crate) fn asides(inputs: &[String], format: Format) -> impl Iterator<Item = Block> {
    inputs
        .iter()
        .filter(move |_| matches!(format, Format::Table | Format::Html))
        .map(|input| Block::Aside(format!("Read {input}")))
}

/// A table with a row for each run stays so in a paper; on a screen the longer side runs down.
fn oriented(table: Table, format: Format) -> Table {
    let for_paper = matches!(format, Format::Markdown | Format::Latex);
    if for_paper || table.rows.len() > table.columns.len().min(8) {
        table
    } else {
        table.transposed("Metric")
    }
}
