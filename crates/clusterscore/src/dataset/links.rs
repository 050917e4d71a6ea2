//! Pairs of items that match, as a clustering.

use super::clustering::Clustering;
use super::error::DatasetError;
use super::items::MOST_ROWS;
use crate::base::error::Result;
use crate::base::origin::Origin;
use crate::base::union_find::UnionFind;
use crate::labels::{Column, Label, LabelList, Labels, MISSING};

impl Clustering {
    /// The connected components of some pairs of matching items. An item that is in no pair is a singleton.
    ///
    /// ```
    /// use clusterscore::{Clustering, Options, Rules, align};
    ///
    /// let truth = Clustering::from_pairs("links", &[0, 1], &[1, 2])?;
    /// let aligned = align(truth, vec![Clustering::new("run", &[7, 7, 7, 8])], Rules::default())?;
    /// assert_eq!(aligned.evaluate(0, &Options::default())?["ari"], 1.0);
    /// # Ok::<(), clusterscore::Error>(())
    /// ```
    pub fn from_pairs(name: impl Into<String>, sources: &dyn Column, targets: &dyn Column) -> Result<Self> {
        Self::of_pairs(sources.to_ids(), targets.to_ids(), Origin::in_memory(name.into()))
    }

    /// As [`from_pairs`](Self::from_pairs), from ids that are spelled already.
    #[doc(hidden)]
    pub fn of_pairs(sources: LabelList, targets: LabelList, origin: Origin) -> Result<Self> {
        let pairs = sources.len();
        if targets.len() != pairs {
            let other = Origin::in_memory("its list of second items");
            return Err(origin.lengths_differ(pairs as u64, &other, targets.len() as u64));
        }
        if 2 * pairs >= MOST_ROWS {
            return Err(DatasetError::TooManyRows { name: origin.name.into_owned() }.into());
        }
        // Most ids are in several pairs, so a dictionary of them is far smaller than an index of the rows.
        let mut ends = Labels::for_items(2 * pairs);
        for column in [sources, targets] {
            ends.extend(&column);
        }
        if let Some(end) = ends.codes.iter().position(|&code| code == MISSING) {
            return Err(DatasetError::MissingId { place: origin.place(end % pairs) }.into());
        }

        let mut components = UnionFind::new(ends.dictionary.codes());
        let (sources, targets) = ends.codes.split_at(pairs);
        for (&source, &target) in sources.iter().zip(targets) {
            components.join(source, target);
        }
        let items: Vec<u32> = ends.first_codes().map(|(_, code)| code).collect();
        let labels = components.numbered_among(items.iter().copied());
        let mut clustering = Self::of_labels(Labels::new(&labels), origin);
        let ids: LabelList = items.iter().map(|&code| ends.dictionary.label(code)).collect();
        clustering.items.ids = Some(ids.into());
        clustering.ordered = false;
        clustering.lists_only_matches = true;
        Ok(clustering)
    }
}

/// Labels of components, with a new number for each item that has none.
pub(super) fn with_singletons(components: &Labels) -> Labels {
    let numbers = (0..components.len()).map(|item| match components.label(item) {
        Label::Int(number) => Some(number),
        _ => None,
    });
    let mut last = numbers.clone().flatten().max().unwrap_or(-1);
    let mut fresh = || {
        last += 1;
        last
    };
    Labels::new(&numbers.map(|number| number.unwrap_or_else(&mut fresh)).collect::<Vec<i64>>())
}
