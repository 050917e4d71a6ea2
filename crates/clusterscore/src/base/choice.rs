//! Options whose values are words.

use super::error::Cause;
use super::words::quoted;

/// A word that names none of an option's values.
#[derive(Debug, thiserror::Error)]
#[error("unknown {option} {}. The choices are {}.", quoted(word), choices.join(", "))]
pub struct UnknownChoice {
    /// What the option is called in a sentence.
    pub option: &'static str,
    /// What the user typed.
    pub word: String,
    /// The words that it takes.
    pub choices: &'static [&'static str],
}

impl Cause for UnknownChoice {}

/// Defines an enum whose values are words, with `NAMES`, `FromStr`, `Display` and `Serialize`.
#[doc(hidden)]
#[macro_export]
macro_rules! choice {
    (
        $(#[$doc:meta])*
        $name:ident, $option:literal {
            $($(#[$variant_doc:meta])* $variant:ident = $word:literal,)+
        }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name {
            $($(#[$variant_doc])* $variant,)+
        }

        impl $name {
            /// The words that name the values.
            pub const NAMES: &[&str] = &[$($word),+];
        }

        impl ::std::str::FromStr for $name {
            type Err = $crate::Error;

            fn from_str(word: &str) -> $crate::Result<Self> {
                match word {
                    $($word => Ok(Self::$variant),)+
                    _ => Err($crate::building::UnknownChoice {
                        option: $option,
                        word: word.into(),
                        choices: Self::NAMES,
                    }
                    .into()),
                }
            }
        }

        impl ::std::fmt::Display for $name {
            fn fmt(&self, out: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                out.write_str(Self::NAMES[*self as usize])
            }
        }

        impl ::serde::Serialize for $name {
            fn serialize<S: ::serde::Serializer>(&self, out: S) -> ::std::result::Result<S::Ok, S::Error> {
                out.collect_str(self)
            }
        }
    };
}

/// The type of the last field of each struct of options. It is hidden, so other crates end a literal with
/// `..Default::default()`, and a new option never breaks them. `#[non_exhaustive]` would forbid that literal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MoreOptions(());
