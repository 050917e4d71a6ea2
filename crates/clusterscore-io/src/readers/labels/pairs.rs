//! A file of matching pairs.

use std::cmp::Ordering;

use clusterscore::building::compound::compound_ids;
use clusterscore::building::words::counted;
use clusterscore::{Clustering, Label, LabelList, Result};

use crate::base::input::Input;
use crate::guess::ends::Ends;
use crate::guess::values::could_be_ids;
use crate::readers::labels::error::LabelsError;
use crate::table::rows::{Role, Table, Wanted, append_ids, number};

pub struct Pairs {
    pub table: Box<dyn Table>,
    pub ends: Ends,
}

impl Pairs {
    /// Whether some number is among the first items of both columns. It may be one item, or one of each of two tables.
    pub fn shares_numbers(&self) -> bool {
        let [source] = &self.ends.source[..] else { return false };
        let [target] = &self.ends.target[..] else { return false };
        let targets = self.table.preview(*target);
        let is_shared = |id| matches!(id, Label::Int(_)) && targets.iter().any(|other| other == id);
        self.table.preview(*source).iter().any(is_shared)
    }

    /// Whether the matches are one to one, and either number may be the greater. Lists within one table are in order.
    pub fn looks_like_two_tables(&self) -> bool {
        let sources = self.table.preview(self.ends.source[0]);
        let targets = self.table.preview(self.ends.target[0]);
        let orders = || {
            sources
                .iter()
                .zip(targets.iter())
                .map(|(source, target)| number(source).partial_cmp(&number(target)))
        };
        let is_in_order = [Ordering::Less, Ordering::Greater]
            .into_iter()
            .any(|order| orders().all(|found| found == Some(order)));
        could_be_ids(&sources) && could_be_ids(&targets) && !is_in_order
    }

    /// The connected components of the pairs, and how they were read.
    pub fn read(&mut self) -> Result<(Clustering, Input)> {
        let columns = self.ends.source.iter().chain(&self.ends.target);
        let wanted: Vec<Wanted> = columns.map(|&column| Wanted { column, role: Role::Id }).collect();
        let mut parts = vec![LabelList::default(); wanted.len()];
        while let batches = self.table.next(&wanted)?
            && !batches.is_empty()
        {
            for batch in &batches {
                append_ids(&mut parts, batch, self.table.schema());
            }
        }
        let targets = compound_ids(parts.split_off(self.ends.source.len()));
        let sources = compound_ids(parts);

        let schema = self.table.schema();
        if sources.is_empty() {
            return Err(LabelsError::Empty { name: schema.source_name() }.into());
        }
        let description = format!(
            "{}: {}, {} that all match, from {} to {}",
            schema.origin.name,
            schema.format,
            counted(sources.len(), "pair"),
            schema.columns_named(&self.ends.source),
            schema.columns_named(&self.ends.target),
        );
        Ok((
            Clustering::of_pairs(sources, targets, schema.origin.clone())?,
            Input::new(description, Vec::new()),
        ))
    }
}
