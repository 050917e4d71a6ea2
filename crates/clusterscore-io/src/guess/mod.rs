//! Every guess about a file, as named rules. The tests of each file are tables of examples.
//!
//! [`layout`] runs the rules about text. [`picker`] gives columns their roles, from [`names`] and [`values`].

pub mod answers;
pub mod arrays;
pub mod decimals;
pub mod delimiter;
pub mod edges;
pub mod ends;
pub mod error;
#[cfg(test)]
pub mod examples;
pub mod first_row;
pub mod header;
pub mod index;
pub mod json;
pub mod labels;
pub mod layout;
pub mod members;
pub mod names;
pub mod pairs;
pub mod picker;
pub mod points;
pub mod preamble;
pub mod rows;
pub mod sample;
pub mod shared;
pub mod sheets;
pub mod strays;
pub mod tables;
pub mod titles;
pub mod values;
