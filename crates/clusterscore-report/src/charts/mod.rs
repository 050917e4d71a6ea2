//! The pictures of results, one a file.

mod axes;
pub mod curve;
mod envelope;
pub mod faults;
pub mod silhouettes;
pub mod sizes;
pub mod sketch;
pub mod trade_off;
