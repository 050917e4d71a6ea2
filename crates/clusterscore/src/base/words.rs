//! Wording shared by errors, notes and reports.

use std::fmt::Display;

/// A whole number with thousands separators.
pub fn grouped(number: impl Display) -> String {
    let number = number.to_string();
    let digits = number.trim_start_matches('-');
    let mut text = String::from(&number[..number.len() - digits.len()]);
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// "1 item", "2,000 items", "3 classes".
pub fn counted(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    if number == "1" {
        format!("1 {noun}")
    } else if noun.ends_with('s') {
        format!("{number} {noun}es")
    } else {
        format!("{number} {noun}s")
    }
}

/// 95 for 0.95, without the rounding error of the product.
pub fn percent(share: f64) -> f64 {
    (share * 1e8).round() / 1e6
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
    const LEAST_LIKENESS: f64 = 0.75;
    let typed: String = typed.to_lowercase().chars().take(64).collect();
    let mut nearest = None;
    let mut best_likeness = LEAST_LIKENESS;
    for name in known {
        let likeness = strsim::jaro_winkler(&typed, &name.to_lowercase());
        if likeness > best_likeness {
            nearest = Some(name);
            best_likeness = likeness;
        }
    }
    nearest.map_or_else(String::new, |name| format!(" Did you mean {}?", printable(name)))
}
