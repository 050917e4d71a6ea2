//! Wording shared by errors, notes and reports.

use std::fmt::Display;

/// A whole number with thousands separators.
pub fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    let (sign, digits) = digits.split_at(usize::from(digits.starts_with('-')));
    let mut text = String::from(sign);
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index) % 3 == 0 {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// "1 item", "2,000 items", "3 classes".
pub fn counted(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    let ending = match (number.as_str(), noun.ends_with('s')) {
        ("1", _) => "",
        (_, true) => "es",
        (_, false) => "s",
    };
    format!("{number} {noun}{ending}")
}

/// A user's text in quotes, shortened, with control characters made visible.
pub fn quoted(text: impl Display) -> String {
    const LONGEST: usize = 60;
    let text = text.to_string();
    let start: String = text.chars().take(LONGEST).collect();
    let ellipsis = if start.len() < text.len() { "..." } else { "" };
    format!("\"{}{ellipsis}\"", printable(&start))
}

/// Whether a character could steer a terminal, or turn text around.
pub fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text that cannot steer a terminal: control and direction characters become escapes.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if is_unprintable(character) {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

/// The first `most` entries, separated by commas, with an ellipsis if more follow.
pub fn listed(entries: impl IntoIterator<Item = impl Display>, most: usize) -> String {
    let mut shown: Vec<String> = entries.into_iter().take(most + 1).map(|entry| entry.to_string()).collect();
    if let Some(extra) = shown.get_mut(most) {
        *extra = "...".into();
    }
    shown.join(", ")
}

/// " Did you mean x?" for the nearest of `known`, or nothing if none is near.
pub fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let typed: String = typed.to_lowercase().chars().take(64).collect();
    let scored = known.into_iter().map(|name| (strsim::jaro_winkler(&typed, &name.to_lowercase()), name));
    match scored.reduce(|best, next| if next.0 > best.0 { next } else { best }) {
        Some((likeness, name)) if likeness > 0.75 => format!(" Did you mean {}?", printable(name)),
        _ => String::new(),
    }
}

/// Defines an option whose values are words, with `NAMES`, `FromStr` and `Display`.
#[doc(hidden)]
#[macro_export]
macro_rules! choice {
    ($(#[$doc:meta])* $name:ident, $what:literal { $($(#[$variant_doc:meta])* $variant:ident = $word:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($(#[$variant_doc])* $variant,)+ }

        impl $name {
            /// The words that name the values.
            pub const NAMES: &[&str] = &[$($word),+];
        }

        impl ::std::str::FromStr for $name {
            type Err = $crate::Error;

            fn from_str(word: &str) -> $crate::Result<Self> {
                match word {
                    $($word => Ok(Self::$variant),)+
                    _ => Err($crate::invalid!(
                        "unknown {} {}. The choices are {}.",
                        $what,
                        $crate::words::quoted(word),
                        Self::NAMES.join(", ")
                    )),
                }
            }
        }

        impl ::std::fmt::Display for $name {
            fn fmt(&self, out: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                out.write_str(Self::NAMES[*self as usize])
            }
        }
    };
}
