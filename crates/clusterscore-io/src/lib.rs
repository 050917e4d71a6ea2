//! Turns files and Arrow arrays into the labels, points, edges and turns that `clusterscore` scores.
//!
//! A file's format is known by its content. Every format becomes a [`table::Table`] that yields its columns a
//! round at a time, so the choice of columns, streaming and joining are written once.

mod base;
mod formats;
mod guess;
mod open;
mod readers;
mod scan;
mod table;

pub use base::input::Input;
pub use base::options::{Delimiter, Header, ReadOptions};
pub use formats::arrow;
pub use formats::parquet::guard::silence_decoder_panics;
pub use guess::names::{names_coordinate, names_point_ids};
pub use readers::edges::arrays::NeighbourLists;
pub use readers::edges::file::{graph_of_arrays, graph_of_columns, read_edges};
pub use readers::labels::dataset::{Dataset, read_clusterings, read_dataset, read_predictions};

pub use readers::points::file::{read_features, sparse_points};
pub use readers::turns::lines::read_path_list;
pub use readers::turns::rttm::read_rttm;
pub use readers::turns::uem::read_uem;

/// The values of NumPy arrays.
pub mod npy {
    pub use crate::formats::npy::array::{Numbers, push_byte_strings, push_unicode_strings};
}
