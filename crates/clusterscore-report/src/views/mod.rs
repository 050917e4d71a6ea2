//! Each kind of result, laid out.

mod catalogue;
mod compared;
mod explained;
mod exports;
mod layout;
mod page;
mod rated;
mod scored;
mod speakers;
mod swept;

pub use catalogue::Catalogue;
pub use compared::Compared;
pub use explained::Explained;
pub use exports::{write_item_scores, write_labels, write_point_ratings};
pub use page::Page;
pub use rated::Rated;
pub use scored::Scored;
pub use speakers::Speakers;
pub use swept::Swept;
