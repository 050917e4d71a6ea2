//! What the text of one cell means.

use clusterscore::building::spelling::{
    integer, is_missing_word, needs_apostrophe, number, short_integer, without_pasted_spaces,
};
use clusterscore::{Column, Label, LabelList};

use crate::scan::records::Field;
use crate::table::rows::Role;

/// The value of a cell. `NA` and the like are missing, unless they are quoted or are ids.
#[inline(always)]
pub fn label(text: &[u8], quoted: bool, role: Role) -> Label<'_> {
    let text = if quoted { without_apostrophe(text) } else { without_pasted_spaces(text) };
    if let [b'-' | b'0'..=b'9', ..] = text
        && let Some(value) = integer(text)
    {
        return value;
    }
    let is_missing = text.is_empty() || (role != Role::Id && !quoted && is_missing_word(text));
    if is_missing { Label::Missing } else { Label::Text(text) }
}

/// Takes off the apostrophe that keeps a spreadsheet from running a value such as `@ann`.
#[inline(always)]
fn without_apostrophe(text: &[u8]) -> &[u8] {
    match text {
        [b'\'', rest @ ..] if needs_apostrophe(rest) => rest,
        _ => text,
    }
}

/// Builds a column as plain integers or floats, until a value needs a list of labels.
pub struct Builder {
    role: Role,
    values: Values,
}

enum Values {
    Integers(Vec<i64>),
    Numbers(Vec<f64>),
    Any(LabelList),
}

impl Builder {
    pub fn new(role: Role, rows: usize) -> Self {
        let values = match role {
            Role::Label => Values::Integers(Vec::with_capacity(rows)),
            Role::Id => Values::Any(LabelList::with_capacity(rows)),
            Role::Number => Values::Numbers(Vec::with_capacity(rows)),
        };
        Self { role, values }
    }

    /// A whole column, from the start and the end of each of its fields, none of them quoted.
    pub fn of_fields(
        role: Role,
        data: &[u8],
        mut fields: impl ExactSizeIterator<Item = (usize, usize)>,
    ) -> Box<dyn Column> {
        let text = |(start, end): (usize, usize)| data[start..end].trim_ascii();
        let mut builder = Self::new(role, fields.len());
        if let Values::Integers(values) = &mut builder.values {
            values.resize(fields.len(), 0);
            let mut other = None;
            for (row, (value, (start, end))) in values.iter_mut().zip(&mut fields).enumerate() {
                let len = end - start - usize::from(data[end.saturating_sub(1)] == b'\r');
                match short_integer(data, start, len).map(Label::Int).or_else(|| integer(text((start, end))))
                {
                    Some(Label::Int(found)) => *value = found,
                    _ => {
                        other = Some((row, (start, end)));
                        break;
                    }
                }
            }
            if let Some((row, field)) = other {
                values.truncate(row);
                builder.push_text(text(field), false);
            }
        }
        // Internal iteration compiles to a tighter loop over `step_by` than `for` does.
        fields.for_each(|field| builder.push_text(text(field), false));
        builder.finish()
    }

    #[inline(always)]
    pub fn push_field(&mut self, data: &[u8], field: Field) {
        if let Values::Integers(values) = &mut self.values
            && let Some(value) = short_integer(data, field.start as usize, (field.end - field.start) as usize)
        {
            return values.push(value);
        }
        self.push_text(&field.text(data), field.quoted);
    }

    #[inline(always)]
    fn push_text(&mut self, text: &[u8], quoted: bool) {
        if let Values::Numbers(values) = &mut self.values
            && let Some(value) = number(text)
        {
            return values.push(value);
        }
        self.push(label(text, quoted, self.role));
    }

    #[inline(always)]
    pub fn push(&mut self, label: Label<'_>) {
        match (&mut self.values, label) {
            (Values::Any(values), _) => values.push(label),
            (Values::Integers(values), Label::Int(value)) => values.push(value),
            _ => self.widen(label),
        }
    }

    /// Changes to the form that holds any label, and adds this one.
    #[cold]
    fn widen(&mut self, label: Label<'_>) {
        let room = if let Values::Integers(values) = &self.values { values.capacity() } else { 0 };
        let earlier = std::mem::replace(self, Self::new(self.role, 0)).finish();
        let mut values = LabelList::with_capacity(room);
        for row in 0..earlier.len() {
            values.push(earlier.label(row));
        }
        values.push(label);
        self.values = Values::Any(values);
    }

    pub fn finish(self) -> Box<dyn Column> {
        match self.values {
            Values::Integers(values) => Box::new(values),
            Values::Numbers(values) => Box::new(values),
            Values::Any(values) => Box::new(values),
        }
    }
}
