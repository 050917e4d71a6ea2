//! What a result looks like, before any format is chosen.

mod block;
mod cell;
mod fault_words;
pub mod figure;
mod label;
mod number;
mod table;

pub use block::{Block, Card, Gallery, GalleryRow, Thumbnail};
pub use cell::Cell;
pub use fault_words::FaultWords;
pub use label::shortened;
pub use number::{Number, Unit};
pub use table::Table;
