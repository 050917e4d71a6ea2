//! Labels of any type, and their encoding as small integer codes.

mod column;
mod dictionary;
mod encoded;
mod key;
mod label;
mod list;

pub use crate::base::origin::Origin;
pub use column::{Chunked, Column, ToLabel};
pub use dictionary::Dictionary;
pub(crate) use dictionary::{FIRST_ORDINARY, MISSING, NOISE};
pub use encoded::Labels;
pub(crate) use encoded::with_column;
pub use label::Label;
pub use list::LabelList;
