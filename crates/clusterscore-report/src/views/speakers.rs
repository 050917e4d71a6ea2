//! The result of `diarization`, in dscore's columns.

use std::io::{self, Write};

use clusterscore::Note;
use clusterscore::diarization::{Diarization, FRAME_COLUMNS, Row};

use crate::document::{Block, Cell, Table};
use crate::formats::json;
use crate::style::{Format, Style};
use crate::view::View;

const OVERALL: &str = "*** OVERALL ***";

/// The scores of who spoke when.
pub struct Speakers {
    /// The scores.
    pub result: Diarization,
    /// Adds the parts of DER, in seconds.
    pub breakdown: bool,
    /// Adds the mapping of speakers.
    pub mapping: bool,
}

impl Speakers {
    fn table(&self, frame_columns: [&str; 9], others: [&str; 7], parts: usize) -> Table {
        let row = |(name, row): (&str, &Row)| {
            let frames = row.frame_scores.iter().map(|score| Cell::plain(score.value));
            let times = [row.scored, row.miss, row.false_alarm, row.confusion].map(Cell::plain);
            [name.into(), Cell::plain(row.der), Cell::plain(row.jer)]
                .into_iter()
                .chain(frames)
                .chain(times.into_iter().take(parts))
                .collect()
        };
        let rows = self
            .result
            .recordings
            .iter()
            .map(|row| (row.name.as_str(), row))
            .chain([(OVERALL, &self.result.overall)]);
        Table::new(
            others[..3].iter().chain(&frame_columns).chain(&others[3..3 + parts]).copied(),
            rows.map(row),
        )
    }

    fn dscore_table(&self) -> Table {
        let others = ["File", "DER", "JER", "Scored", "Miss", "FalseAlarm", "Confusion"];
        self.table(FRAME_COLUMNS.map(|column| column.heading), others, if self.breakdown { 4 } else { 0 })
    }

    fn tables(&self) -> impl Iterator<Item = Table> {
        let pairs = self.result.recordings.iter().flat_map(|row| {
            row.mapping
                .iter()
                .map(|(ours, theirs)| [&row.name, ours, theirs].map(|text| text.as_str().into()).into())
        });
        let mapping = self.mapping.then(|| Table::new(["File", "Reference", "System"], pairs));
        mapping.into_iter().chain([self.dscore_table()])
    }

    /// The tables alone, with or without a rule under each header.
    pub fn aligned(&self, style: Style, rule: bool) -> String {
        let texts = self.tables().map(|table| crate::formats::text::table(&table, style, rule));
        texts.collect::<Vec<_>>().join("\n")
    }

    /// The tables alone, parted by tabs.
    pub fn with_tabs(&self, style: Style) -> String {
        self.tables()
            .map(|table| crate::formats::text::table_with_tabs(&table, style))
            .collect::<Vec<_>>()
            .join("\n")
    }
}

impl View for Speakers {
    fn title(&self) -> String {
        "Diarization scores".into()
    }

    fn blocks(&self, _: Format, _: Style) -> Vec<Block> {
        self.tables().map(Block::Table).collect()
    }

    fn notes(&self) -> Vec<Note> {
        self.result.notes.clone()
    }

    fn write_json(&self, style: Style, out: &mut dyn Write) -> io::Result<()> {
        json::write(&self.result, style, out)
    }

    fn records(&self) -> Table {
        self.table(
            FRAME_COLUMNS.map(|column| column.metric),
            ["recording", "der", "jer", "scored", "miss", "false_alarm", "confusion"],
            4,
        )
    }
}
