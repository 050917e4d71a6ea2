//! Dense points. One tiled kernel gives every distance; the other files decide which are needed.

mod all_pairs;
mod bounds;
mod centroids;
mod clustered;
mod extremes;
mod kernel;
mod neighbours;
mod overlap;
mod pruned;
mod rows;
mod screen;
mod search;
mod shortlists;
mod tiles;
mod vectors;

pub(super) use clustered::Dense;
pub(super) use neighbours::neighbours;
