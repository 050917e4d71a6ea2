//! What becomes of items labelled -1, and of items with no label.

use crate::base::words::{counted, grouped, quoted};
use crate::labels::{Column, Dictionary, FIRST_ORDINARY, Label, MISSING, NOISE, Origin};
use crate::table::Side;
use crate::{Clustering, Error, ErrorKind, Result, choice};

choice! {
    /// What the label -1 means.
    #[derive(Default)]
    Noise, "noise rule" {
        /// Each such item is a cluster of its own.
        #[default]
        Singletons = "singletons",
        /// -1 is an ordinary label.
        Cluster = "cluster",
        /// Such items are left out.
        Drop = "drop",
    }
}

choice! {
    /// What becomes of an item that has no label, or that only one side lists.
    #[derive(Default)]
    Missing, "rule for missing labels" {
        /// The input is refused.
        #[default]
        Error = "error",
        /// Each such item is a cluster of its own.
        Singletons = "singletons",
        /// Such items are left out.
        Drop = "drop",
    }
}

/// The rules for noise and missing labels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rules {
    /// For -1 in the prediction.
    pub noise: Noise,
    /// For -1 in the truth.
    pub truth_noise: Noise,
    /// For missing labels on either side.
    pub missing: Missing,
    /// The truth covers only a sample of the classes, so its missing labels are expected.
    pub sampled_truth: Option<crate::analysis::Sampling>,
}

/// The rules as they apply to one side's labels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SideRule {
    side: Side,
    noise: Noise,
    pub missing: Missing,
    sampled: bool,
    /// The labels are exactly -1 and +1.
    signs: bool,
}

impl SideRule {
    /// `sizes` holds the number of items that have each code.
    pub fn new(rules: Rules, side: Side, sizes: &[u64], dictionary: &Dictionary) -> Self {
        let mut ordinary =
            (FIRST_ORDINARY..).zip(&sizes[FIRST_ORDINARY as usize..]).filter(|entry| *entry.1 > 0);
        let signs = sizes[NOISE as usize] > 0
            && ordinary.next().is_some_and(|(code, _)| {
                matches!(dictionary.label(code), Label::Int(1) | Label::Text(b"1" | b"+1"))
            })
            && ordinary.next().is_none();
        Self::with_signs(rules, side, signs)
    }

    pub fn with_signs(rules: Rules, side: Side, signs: bool) -> Self {
        let asked = if side == Side::Truth { rules.truth_noise } else { rules.noise };
        let sampled = side == Side::Truth && rules.sampled_truth.is_some();
        Self {
            side,
            noise: if signs { Noise::Cluster } else { asked },
            missing: if sampled { Missing::Singletons } else { rules.missing },
            sampled,
            signs: signs && asked != Noise::Cluster,
        }
    }

    /// An item whose code is below this is a cluster of its own.
    pub fn loose_end(&self) -> u32 {
        if self.noise == Noise::Cluster { NOISE } else { FIRST_ORDINARY }
    }

    #[inline]
    pub fn drops(&self, code: u32) -> bool {
        (code == MISSING && self.missing == Missing::Drop) || (code == NOISE && self.noise == Noise::Drop)
    }

    /// Says what was done with the items that have no label and those labelled -1.
    pub fn describe(&self, missing: u64, noise: u64, notes: &mut Vec<String>) {
        let name = self.side.name();
        let flag = if self.side == Side::Truth { "--truth-noise" } else { "--noise" };
        let fate = |dropped| if dropped { "left out" } else { "counted as a cluster of its own" };
        if missing > 0 && !self.sampled {
            let fate = fate(self.drops(MISSING));
            notes.push(format!("No label in {name} for {}: each is {fate}.", counted(missing, "item")));
        }
        if self.signs {
            notes.push(format!("The labels of {name} are exactly -1 and +1, so -1 is an ordinary class."));
        } else if noise > 0 && self.noise != Noise::Cluster {
            notes.push(format!(
                "Label -1 (in no cluster) marks {} in {name}: each is {}. `{flag} cluster` makes -1 an ordinary label.",
                counted(noise, "item"),
                fate(self.drops(NOISE)),
            ));
        }
    }

    /// Points out labels that are probably not what the user meant.
    pub fn describe_labels(&self, sizes: &[u64], dictionary: &Dictionary, notes: &mut Vec<String>) {
        if dictionary.unusual_labels().is_empty() {
            return;
        }
        let name = self.side.name();
        let (mut fraction, mut words) = (None::<f64>, Vec::new());
        let mut used = dictionary.others().filter(|&(code, _)| sizes[code as usize] > 0);
        // A column with many words is one of text, in which nothing else is surprising.
        while words.len() <= 2
            && let Some((_, label)) = used.next()
        {
            match label {
                Label::Float(value) if value.fract() != 0.0 => {
                    fraction = Some(fraction.map_or(value, |f| f.min(value)))
                }
                Label::Text(text) => words.push(text),
                _ => {}
            }
        }
        let (texts, word) = (words.len(), words.into_iter().min());
        let text_noise =
            dictionary.unusual_labels().starting_with(*b"--").any(|label| label == Label::Text(b"-1"));
        let groups = sizes[FIRST_ORDINARY as usize..].iter().filter(|&&size| size > 0);
        if let Some(word) = word.filter(|_| texts <= 2 && groups.count() > 3 * texts) {
            notes.push(format!(
                "The labels of {name} are numbers, but for {} such as {}: each is an ordinary label. Write -1 for \
                 \"in no cluster\".",
                counted(texts, "word"),
                quoted(Label::Text(word))
            ));
        }
        if let Some(example) = fraction.filter(|_| texts <= 2) {
            notes.push(format!(
                "Some labels in {name} are fractional, such as {example}: each distinct value is a cluster. \
                 Check that they are labels and not scores."
            ));
        }
        if text_noise && self.noise != Noise::Cluster {
            notes.push(format!(
                "The text {} in {name} is an ordinary label; only the number -1 means \"in no cluster\".",
                quoted("-1")
            ));
        }
    }
}

/// The refusal of `missing` unlabelled items out of `items`; `examples` says where some are.
/// `side` is `None` where a sampled truth is no remedy.
pub(crate) fn refuse_missing(
    side: Option<Side>,
    origin: &Origin,
    missing: u64,
    items: u64,
    examples: &str,
) -> Error {
    let examples = if examples.is_empty() { String::new() } else { format!(" ({examples})") };
    let blank = if examples.contains("line") {
        " A blank line, an empty cell or an unquoted NA is a missing label."
    } else {
        ""
    };
    let sampled = match side {
        Some(Side::Truth) => {
            " If only some classes were labelled, each completely, `--sampled-truth by-size` or \
             `--sampled-truth uniform` estimates the scores without bias."
        }
        _ => "",
    };
    let message = format!(
        "missing label in {} for {} of {}{examples}.{blank} Label them, or choose: `--missing singletons` counts \
         each as a cluster of its own, `--missing drop` leaves them out.{sampled}",
        origin.name,
        grouped(missing),
        counted(items, "item"),
    );
    Error::new(ErrorKind::MissingLabels, message)
}

/// The group of an item that the rules leave out.
pub(crate) const UNSCORED: u32 = u32::MAX;

/// Each item's group under the rules, with loose items apart, and a bound on the groups' numbers.
pub(crate) fn groups_of(
    clustering: &Clustering,
    rules: Rules,
    side: Side,
    notes: &mut Vec<String>,
) -> Result<(Vec<u32>, usize)> {
    let (labels, sizes) = (&clustering.labels, clustering.labels.sizes());
    let rule = SideRule::new(Rules { sampled_truth: None, ..rules }, side, &sizes, &labels.dictionary);
    let [missing, noise] = [MISSING, NOISE].map(|code| sizes[code as usize]);
    if missing > 0 && rule.missing == Missing::Error {
        let examples = clustering.origin.rows(&labels.missing_rows());
        return Err(refuse_missing(None, &clustering.origin, missing, labels.len() as u64, &examples));
    }
    rule.describe(missing, noise, notes);
    rule.describe_labels(&sizes, &labels.dictionary, notes);
    let (mut groups, count) = labels.with_loose_apart(rule.loose_end());
    groups
        .iter_mut()
        .zip(&labels.codes)
        .filter(|(_, code)| rule.drops(**code))
        .for_each(|(group, _)| *group = UNSCORED);
    Ok((groups, count))
}
