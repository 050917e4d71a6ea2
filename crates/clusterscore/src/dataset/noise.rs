//! The labels besides -1 that mean "in no cluster": those that the user names, and HDBSCAN's -2 and -3.

use super::error::DatasetError;
use super::rules::{Noise, Rules};
use crate::base::error::Result;
use crate::base::note::Note;
use crate::base::side::{Side, Sides};
use crate::labels::{Dictionary, Labels, spelling};

/// scikit-learn's HDBSCAN writes these for points that it cannot place.
const OUTLIER_CODES: [&str; 2] = ["-2", "-3"];

/// What must be known of one side's labels to tell which are noise.
#[derive(Clone, Debug, Default)]
pub struct Presence {
    /// Those of [`Rules::noise_labels_of`] that some item has.
    pub labels: Vec<&'static str>,
    /// The least label that is an integer, if it is below -1.
    pub least_integer: Option<i64>,
}

impl Presence {
    /// `occurs` tells whether some item has a code.
    pub(crate) fn new(
        rules: Rules,
        side: Side,
        dictionary: &Dictionary,
        occurs: impl Fn(u32) -> bool,
    ) -> Self {
        let is_present = |label: &&str| dictionary.codes_spelled(label).any(&occurs);
        Self {
            labels: rules.noise_labels_of(side).filter(is_present).collect(),
            least_integer: dictionary.least_unusual_integer(),
        }
    }
}

impl Rules {
    /// The labels that the user named as noise, and that may apply to one side.
    #[doc(hidden)]
    pub fn noise_labels_of(&self, side: Side) -> impl Iterator<Item = &'static str> {
        let reads_noise = self.noise_of(side) != Noise::Cluster;
        self.noise_labels.iter().chain(self.side_noise_labels[side].iter()).filter(move |_| reads_noise)
    }

    /// The labels that count as -1 in each of some clusterings, which stand for the given sides.
    #[doc(hidden)]
    pub fn noise_aliases(
        &self,
        found: &[(Side, Presence)],
        notes: &mut Vec<Note>,
    ) -> Result<Vec<Vec<&'static str>>> {
        let has = |side: Side, label: &str| {
            found.iter().any(|(its_side, presence)| *its_side == side && presence.labels.contains(&label))
        };
        // R writes 0 for noise, and a truth from elsewhere may well have a class 0.
        let is_unclear = |label: &&str| {
            let is_settled = self.side_noise_labels.truth.iter().any(|other| other == *label);
            spelling::number(label.as_bytes()).is_some()
                && has(Side::Truth, label)
                && has(Side::Pred, label)
                && !is_settled
        };
        if let Some(label) = self.noise_labels.iter().find(is_unclear) {
            return Err(DatasetError::NoiseLabelOnBothSides { label }.into());
        }

        let mut note_once = |note| {
            if !notes.contains(&note) {
                notes.push(note);
            }
        };
        let mut aliases = Vec::new();
        for (side, presence) in found {
            for label in self.noise_labels_of(*side) {
                let is_shared = self.noise_labels.iter().any(|other| other == label);
                if presence.labels.contains(&label) {
                    note_once(Note::NoiseLabel { side: *side, label });
                } else if !(has(*side, label) || (is_shared && has(side.other(), label))) {
                    note_once(Note::UnusedNoiseLabel { label });
                }
            }
            let mut own = presence.labels.clone();
            let reads_outliers = *side == Side::Pred && self.noise != Noise::Cluster;
            if reads_outliers && matches!(presence.least_integer, Some(-3 | -2)) {
                own.extend(OUTLIER_CODES);
                note_once(Note::OutlierCodes);
            }
            aliases.push(own);
        }
        Ok(aliases)
    }

    /// The same rules, for labels whose noise is all -1 already.
    pub(crate) fn without_noise_labels(self) -> Self {
        Self { noise_labels: Default::default(), side_noise_labels: Sides::default(), ..self }
    }

    /// Gives the label -1 to every item of some clusterings that is noise under another label.
    pub(crate) fn mark_noise(&self, all: &mut [(Side, &mut Labels)], notes: &mut Vec<Note>) -> Result<()> {
        let presence = |(side, labels): &(Side, &mut Labels)| {
            (*side, Presence::new(*self, *side, &labels.dictionary, |code| labels.codes.contains(&code)))
        };
        let aliases = self.noise_aliases(&all.iter().map(presence).collect::<Vec<_>>(), notes)?;
        for ((_, labels), aliases) in all.iter_mut().zip(aliases) {
            labels.merge_into_noise(&aliases);
        }
        Ok(())
    }
}
