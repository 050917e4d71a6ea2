//! Every view in every format, on inputs small enough to score by hand.

mod escaping;
mod numbers;
mod scores;
mod support;
mod sweep;
mod thumbnails;
mod views;
