//! The words that differ between merged clusters and split classes.

use clusterscore::analysis::FaultKind;

pub struct FaultWords {
    pub heading: &'static str,
    /// What happened to the group.
    pub adjective: &'static str,
    /// The kind of group that has the fault.
    pub group: &'static str,
    /// The kind of group that each of its parts belongs to.
    pub part: &'static str,
    /// What its parts are called together.
    pub pieces: &'static str,
    /// The kind of wrong pair that it causes.
    pub pairs: &'static str,
    /// The BCubed score that it lowers.
    pub loss: &'static str,
}

impl FaultWords {
    pub fn of(kind: FaultKind) -> Self {
        match kind {
            FaultKind::Merge => Self {
                heading: "Merged clusters",
                adjective: "merged",
                group: "cluster",
                part: "class",
                pieces: "classes",
                pairs: "false",
                loss: "precision",
            },
            FaultKind::Split => Self {
                heading: "Split classes",
                adjective: "split",
                group: "class",
                part: "cluster",
                pieces: "fragments",
                pairs: "missed",
                loss: "recall",
            },
        }
    }
}
