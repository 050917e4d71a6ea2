//! One file for each format. Each escapes users' text in its own way.

pub mod csv;
pub mod html;
pub mod json;
pub mod latex;
pub mod markdown;
pub mod rows;
pub mod text;
