//! Applying the rules to the labels of one side, and saying what was done.

use super::error::{DatasetError, Unlabelled};
use super::rules::{Missing, Noise, Rules};
use crate::base::error::Result;
use crate::base::note::Note;
use crate::base::origin::Origin;
use crate::base::side::Side;
use crate::labels::spelling::is_plus_one;
use crate::labels::{Column, Dictionary, FIRST_ORDINARY, Label, Labels, MISSING, NOISE};

/// The counts that decide how the rules apply to one side.
#[derive(Clone, Copy, Debug, Default)]
pub struct Census {
    /// All items.
    pub items: u64,
    /// Items with no label.
    pub missing: u64,
    /// Items labelled -1.
    pub noise: u64,
    /// Whether the labels are exactly -1 and +1, as those of a binary classifier are.
    pub only_signs: bool,
}

impl Census {
    /// From an engine's counts, where `ones` items are labelled +1.
    pub fn of_counts(items: u64, missing: u64, noise: u64, ones: u64) -> Self {
        let only_signs = noise > 0 && ones > 0 && missing + noise + ones == items;
        Self { items, missing, noise, only_signs }
    }

    /// `sizes` holds the number of items that have each code.
    pub(crate) fn of_codes(items: u64, sizes: &[u64], dictionary: &Dictionary) -> Self {
        let missing = sizes[MISSING as usize];
        let noise = sizes[NOISE as usize];
        // If the labels are only signs, the first ordinary one is +1.
        let first = (FIRST_ORDINARY as usize..sizes.len()).find(|&code| sizes[code] > 0);
        let plus_one =
            first.filter(|&code| is_plus_one(dictionary.label(code as u32)) && !dictionary.has_merged_noise);
        Self::of_counts(items, missing, noise, plus_one.map_or(0, |code| sizes[code]))
    }
}

/// The rules as they apply to one side's labels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SideRule {
    side: Side,
    rules: Rules,
    census: Census,
    noise: Noise,
    missing: Missing,
}

impl SideRule {
    pub fn new(rules: Rules, side: Side, census: Census) -> Self {
        let noise = if census.only_signs { Noise::Cluster } else { rules.noise_of(side) };
        Self { side, rules, census, noise, missing: rules.missing_of(side) }
    }

    pub fn of_labels(rules: Rules, side: Side, labels: &Labels) -> Self {
        Self::new(rules, side, Census::of_codes(labels.len() as u64, &labels.sizes(), &labels.dictionary))
    }

    /// The items that are in no group because of their label -1, before any is left out.
    pub fn noise_items(&self) -> u64 {
        if self.noise == Noise::Cluster { 0 } else { self.census.noise }
    }

    /// The first code that stands for one group. Items with a lower code are implicit singletons: they share the
    /// code, but each is a group of its own.
    pub fn first_group_code(&self) -> u32 {
        if self.noise == Noise::Cluster { NOISE } else { FIRST_ORDINARY }
    }

    /// Whether items with this code are left out.
    #[inline]
    pub fn drops(&self, code: u32) -> bool {
        (code == MISSING && self.missing == Missing::Drop) || (code == NOISE && self.noise == Noise::Drop)
    }

    pub fn drops_any(&self) -> bool {
        (self.census.missing > 0 && self.drops(MISSING)) || (self.census.noise > 0 && self.drops(NOISE))
    }

    /// The refusal of this side's missing labels, if no rule allows them. `rows` gives the rows of a few.
    pub fn refusal(&self, origin: &Origin, rows: impl FnOnce() -> Vec<u64>) -> Option<Unlabelled> {
        if self.census.missing == 0 || self.missing != Missing::Error {
            return None;
        }
        let rows = rows();
        Some(Unlabelled {
            name: origin.name.to_string(),
            missing: self.census.missing,
            items: self.census.items,
            examples: if rows.is_empty() { String::new() } else { origin.rows(&rows) },
            in_text_file: origin.is_text_file() && !rows.is_empty(),
            may_be_sampled: self.side == Side::Truth,
        })
    }

    /// Refuses a sampled truth in which -1 seems to stand for "not labelled".
    pub fn check_sample(&self) -> Result<()> {
        let Census { missing, noise, .. } = self.census;
        let is_scored = matches!(self.noise, Noise::Unassigned | Noise::Singletons);
        if self.rules.is_sampled(self.side) && missing == 0 && noise > 0 && is_scored {
            return Err(DatasetError::NoiseForUnlabelled { noise }.into());
        }
        Ok(())
    }

    /// Says what was done with the items that have no label and those labelled -1.
    pub fn note_fates(&self, notes: &mut Vec<Note>) {
        let side = self.side;
        let Census { missing, noise, only_signs, .. } = self.census;
        if missing > 0 && !self.rules.is_sampled(side) {
            notes.push(Note::MissingLabels { side, items: missing, dropped: self.drops(MISSING) });
        }
        if noise == 0 || self.rules.noise_of(side) == Noise::Cluster {
            return;
        }
        if only_signs {
            notes.push(Note::SignLabels { side });
        } else {
            notes.push(Note::Noise { side, items: noise, dropped: self.drops(NOISE) });
        }
    }

    /// Points out labels that are probably not what the user meant. `sizes` has the items of each code.
    pub fn note_odd_labels(&self, sizes: &[u64], dictionary: &Dictionary, notes: &mut Vec<Note>) {
        /// With more words than this it is a column of text, in which nothing else is surprising.
        const MOST_WORDS: usize = 2;
        if dictionary.unusual_labels().is_empty() {
            return;
        }
        let side = self.side;
        let mut words = Vec::new();
        let mut least_fraction: Option<f64> = None;
        for (_, label) in dictionary.others().filter(|&(code, _)| sizes[code as usize] > 0) {
            match label {
                Label::Float(value) if value.fract() != 0.0 => {
                    least_fraction = Some(least_fraction.map_or(value, |least| least.min(value)));
                }
                Label::Text(word) => words.push(word),
                _ => {}
            }
            if words.len() > MOST_WORDS {
                break;
            }
        }
        if words.len() <= MOST_WORDS {
            let groups = sizes[FIRST_ORDINARY as usize..].iter().filter(|&&size| size > 0);
            if let Some(word) = words.iter().min()
                && groups.count() > 3 * words.len()
            {
                let example = Label::Text(word).to_string();
                notes.push(Note::WordsAmongNumbers { side, words: words.len(), example });
            }
            if let Some(example) = least_fraction {
                notes.push(Note::FractionalLabels { side, example });
            }
        }
        let mut negatives = dictionary.unusual_labels().starting_with(*b"--");
        if self.noise != Noise::Cluster && negatives.any(|label| label == Label::Text(b"-1")) {
            notes.push(Note::TextIsNotNoise { side });
        }
    }
}

/// Refuses to score nothing, and says so when only some of the items that were given are scored.
pub(crate) fn note_coverage(scored: u64, given: u64, notes: &mut Vec<Note>) -> Result<()> {
    if given == 0 {
        return Err(DatasetError::Empty.into());
    }
    if scored == 0 {
        return Err(DatasetError::AllLeftOut.into());
    }
    if scored < given {
        notes.push(Note::Coverage { scored, given });
    }
    Ok(())
}
