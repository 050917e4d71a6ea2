//! Presents `clusterscore` results as text, JSON, CSV, Markdown, LaTeX and HTML.
//!
//! Each kind of result is a [`View`], which lays itself out as tables, figures and notes. Each format then
//! writes those, and is the only place that escapes users' text.

// Lowest first. Each module uses only those above it in this list.
mod error;

mod style;

mod document;

mod formats;

mod view;

mod render;

mod charts;

mod thumbnails;

pub mod views;

pub use render::{notes, render, write};
pub use style::{Format, Style};
pub use view::View;
pub use views::ReportView;
