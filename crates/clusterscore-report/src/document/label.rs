//! Users' labels, fitted into tables and figures.

/// A label as people see it: cut to `most` characters, and visible even if it is empty.
pub fn shortened(label: &(impl ToString + ?Sized), most: usize) -> String {
    let label = label.to_string();
    if label.is_empty() {
        return "(no label)".into();
    }
    match label.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &label[..end]),
        None => label,
    }
}
