//! Files of speaker turns and scoring regions.

pub mod error;
pub mod lines;
pub mod rttm;
pub mod speaker;
pub mod uem;
