//! Items and their clusterings: joining them, and the rules for noise and missing labels.
//!
//! A reader makes a [`Clustering`] of each input. [`align`] joins those into one [`Aligned`] dataset, which tasks
//! read.

mod aligned;
mod census;
mod clustering;
mod error;
mod index;
mod items;
mod join;
mod links;
mod noise;
mod pair_list;
mod pairing;
mod partition;
mod rules;

pub use aligned::Aligned;
pub(crate) use aligned::{Assignment, Labeling, Memberships};
pub use census::Census;
pub(crate) use census::{SideRule, note_coverage};
pub use clustering::{Clustering, Repeats};
pub(crate) use error::Unlabelled;
pub use index::IdIndex;
pub use items::{Items, counts_from, duplicate_id, missing_id};
pub use join::align;
pub(crate) use links::{Judgements, Links, Pair};
pub use noise::Presence;
pub use pair_list::PairList;
pub(crate) use partition::{Partition, UNSCORED};
pub use rules::{Missing, Noise, NoiseLabels, Rules, Sampling};
