//! Each format is written here from known values, and must be read back as those values or refused with a reason.

mod arrays;
mod columnar;
mod files;
mod graphs;
mod layouts;
mod pairs;
mod points;
mod sources;
mod support;
mod text;
mod tools;
mod turns;
mod workbooks;
