//! Turns files and Arrow arrays into the labels, points, edges and turns that `clusterscore` scores.
//!
//! A file's format is known by its content. Every format becomes a `Table` that yields its columns a
//! round at a time, so the choice of columns, streaming and joining are written once.
//!
//! Each layer uses only those listed before it:
//!
//! | Layer | Holds |
//! |---|---|
//! | `base` | The options, the bytes of a path, and the record of how it was read |
//! | `table` | The `Table` trait, its `Schema`, and the table in memory |
//! | `scan` | Cutting text into chunks, records and cells |
//! | `guess` | Every guess about a file, as named rules with examples |
//! | `formats` | Text, JSON, NumPy, Arrow, Parquet and workbooks as tables |
//! | `open` | Choosing the format of a file |
//! | `readers` | Labels, points, edges and turns |

mod base;
mod formats;
mod guess;
mod open;
mod readers;
mod scan;
mod table;

pub use base::guard::silence_decoder_panics;
pub use base::input::Input;
pub use base::options::{Delimiter, Header, ReadOptions, RowLayout, Tables};
pub use formats::arrow;
pub use guess::names::{names_coordinate, names_point_ids};
pub use open::TableSource;
pub use readers::edges::arrays::{NeighbourLists, graph_of_arrays};
pub use readers::edges::file::read_edges;
pub use readers::edges::sparse::graph_of_sparse;
pub use readers::labels::dataset::{Dataset, read_clusterings, read_dataset, read_predictions, read_tables};
pub use readers::points::arrays::sparse_points;
pub use readers::points::file::read_features;
pub use readers::sweep::{SweepTruth, read_sweep_truth};
pub use readers::turns::lines::read_path_list;
pub use readers::turns::rttm::read_rttm;
pub use readers::turns::uem::read_uem;
pub use table::rows::Lists;

/// The values of NumPy arrays.
pub mod npy {
    pub use crate::formats::npy::values::{Numbers, push_byte_strings, push_unicode_strings};
}
