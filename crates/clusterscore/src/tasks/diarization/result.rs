//! The scores of who spoke when.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::base::note::Note;
use crate::base::serial::MapOf;
use crate::metrics::Scores;

/// One of dscore's frame-level columns.
#[derive(Clone, Copy, Debug)]
pub struct FrameColumn {
    /// dscore's heading.
    pub heading: &'static str,
    /// The id of the metric that it is.
    pub metric: &'static str,
}

/// dscore's frame-level columns, in its order.
pub const FRAME_COLUMNS: [FrameColumn; 9] = [
    FrameColumn { heading: "B3-Precision", metric: "bcubed_precision" },
    FrameColumn { heading: "B3-Recall", metric: "bcubed_recall" },
    FrameColumn { heading: "B3-F1", metric: "bcubed_f" },
    FrameColumn { heading: "GKT(ref, sys)", metric: "gk_tau_pred_given_truth" },
    FrameColumn { heading: "GKT(sys, ref)", metric: "gk_tau_truth_given_pred" },
    FrameColumn { heading: "H(ref|sys)", metric: "entropy_truth_given_pred" },
    FrameColumn { heading: "H(sys|ref)", metric: "entropy_pred_given_truth" },
    FrameColumn { heading: "MI", metric: "mi" },
    FrameColumn { heading: "NMI", metric: "nmi_geometric" },
];

/// The scores of one recording, or of all.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Row {
    /// The recording's id; empty for the overall row.
    pub name: String,
    /// The diarization error rate in percent; `None` if no reference speech is scored.
    pub der: Option<f64>,
    /// The Jaccard error rate in percent.
    pub jer: f64,
    /// Seconds of reference speech that DER scores, once for each speaker.
    pub scored: f64,
    /// Seconds of it with too few system speakers.
    pub miss: f64,
    /// Seconds with too many system speakers.
    pub false_alarm: f64,
    /// Seconds given to the wrong speaker.
    pub confusion: f64,
    /// The metrics of [`FRAME_COLUMNS`], in bits.
    pub frame_scores: Scores,
    /// Each reference speaker that DER maps, with its system speaker.
    pub mapping: Vec<(String, String)>,
}

/// The scores of a system's output.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diarization {
    /// One row for each recording, by id.
    pub recordings: Vec<Row>,
    /// All recordings together.
    pub overall: Row,
    /// What a reader should know.
    pub notes: Vec<Note>,
}

impl Serialize for Row {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut map = out.serialize_map(None)?;
        map.serialize_entry("der", &self.der)?;
        map.serialize_entry("jer", &self.jer)?;
        map.serialize_entry("scored", &self.scored)?;
        map.serialize_entry("miss", &self.miss)?;
        map.serialize_entry("false_alarm", &self.false_alarm)?;
        map.serialize_entry("confusion", &self.confusion)?;
        for score in self.frame_scores.iter() {
            map.serialize_entry(score.metric.id, &score.value)?;
        }
        if !self.name.is_empty() {
            map.serialize_entry(
                "mapping",
                &MapOf(self.mapping.iter().map(|(reference, system)| (reference, system))),
            )?;
        }
        map.end()
    }
}

impl Serialize for Diarization {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut map = out.serialize_map(None)?;
        map.serialize_entry("recordings", &MapOf(self.recordings.iter().map(|row| (&row.name, row))))?;
        map.serialize_entry("overall", &self.overall)?;
        map.serialize_entry("notes", &self.notes)?;
        map.end()
    }
}
