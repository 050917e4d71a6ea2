//! Every guess about a file, as named rules. The tests of each file are tables of examples.

pub mod columns;
pub mod layout;
