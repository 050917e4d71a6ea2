//! Turns files and Arrow arrays into the labels, points, edges and turns that `clusterscore` scores.
//!
//! A file's format is known by its content. Every format becomes a [`table::Table`] that yields its columns a
//! round at a time, so the choice of columns, streaming and joining are written once.

pub mod arrow;
mod columns;
mod edges;
mod features;
mod graph_arrays;
mod input;
mod json;
mod labelings;
pub mod npy;
mod parquet;
mod reader;
mod rttm;
mod source;
mod streaming;
mod table;
mod text;

pub use columns::{names_coordinate, names_point_ids};
pub use edges::{graph_of_arrays, graph_of_columns, read_edges};
pub use features::{read_features, sparse_points};
pub use graph_arrays::NeighbourLists;
pub use input::Input;
pub use labelings::{Dataset, read_clusterings, read_dataset, read_predictions};
pub use parquet::silence_decoder_panics;
pub use reader::ReadOptions;
pub use rttm::{read_path_list, read_rttm, read_uem};
pub use text::{Delimiter, Header};
