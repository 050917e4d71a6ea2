//! Each format is written here from known values, and must be read back as those values or refused with a reason.

mod arrays;
mod columnar;
mod graphs;
mod points;
mod support;
mod text;
mod turns;
