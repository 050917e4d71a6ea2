//! Labels of any type, how they are spelled, and their encoding as small integer codes.

mod chunked;
mod column;
pub mod compound;
mod dictionary;
mod encoded;
mod encoding;
mod key;
mod label;
mod list;
mod owned;
pub mod spelling;

pub use chunked::Chunked;
pub use column::{Column, Location, ToLabel};
pub use dictionary::Dictionary;
pub(crate) use dictionary::{FIRST_ORDINARY, MISSING, NOISE};
pub use encoded::Labels;
pub(crate) use encoding::with_column;
pub use label::Label;
pub use list::LabelList;
pub use owned::OwnedLabel;
