//! Presents `clusterscore` results as text, JSON, CSV, Markdown, LaTeX and HTML.
//!
//! Each kind of result is a [`View`], which lays itself out as tables, figures and notes. Each format then
//! writes those, and is the only place that escapes users' text.

mod charts;
mod document;
mod formats;
mod thumbnails;
pub mod views;

pub use document::{Format, Style, View};
pub use formats::{notes, render, write};
pub use views::Page;
