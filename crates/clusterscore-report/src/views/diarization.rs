//! The result of `diarization`, in dscore's columns.

use std::io::{self, Write};

use clusterscore::Note;
use clusterscore::diarization::{Diarization, FRAME_COLUMNS, Row};

use crate::document::{Block, Cell, Table};
use crate::formats::{json, text};
use crate::style::{Format, Style};
use crate::view::View;

/// dscore's name for the last row.
const OVERALL: &str = "*** OVERALL ***";

/// The scores of who spoke when.
pub struct DiarizationView {
    /// The scores.
    pub result: Diarization,
    /// Adds the parts of DER, in seconds.
    pub breakdown: bool,
    /// Adds the mapping of speakers.
    pub mapping: bool,
}

fn score_row(name: &str, scores: &Row, breakdown: bool) -> Vec<Cell> {
    let mut row = vec![name.into(), Cell::plain(scores.der), Cell::plain(scores.jer)];
    row.extend(scores.frame_scores.iter().map(|score| Cell::plain(score.value)));
    if breakdown {
        row.extend([scores.scored, scores.miss, scores.false_alarm, scores.confusion].map(Cell::plain));
    }
    row
}

fn score_rows(result: &Diarization, breakdown: bool) -> Vec<Vec<Cell>> {
    let mut rows = Vec::new();
    for recording in &result.recordings {
        rows.push(score_row(&recording.name, recording, breakdown));
    }
    rows.push(score_row(OVERALL, &result.overall, breakdown));
    rows
}

fn score_table(result: &Diarization, breakdown: bool) -> Table {
    let mut columns = vec!["File", "DER", "JER"];
    columns.extend(FRAME_COLUMNS.map(|column| column.heading));
    if breakdown {
        columns.extend(["Scored", "Miss", "FalseAlarm", "Confusion"]);
    }
    Table::new(columns, score_rows(result, breakdown))
}

fn mapping_table(result: &Diarization) -> Table {
    let mut rows = Vec::new();
    for recording in &result.recordings {
        for (reference, system) in &recording.mapping {
            rows.push(vec![
                recording.name.as_str().into(),
                reference.as_str().into(),
                system.as_str().into(),
            ]);
        }
    }
    Table::new(["File", "Reference", "System"], rows)
}

impl DiarizationView {
    /// The scores come last, because scripts read the overall row from the last line.
    fn tables(&self) -> Vec<Table> {
        let mut tables = Vec::new();
        if self.mapping {
            tables.push(mapping_table(&self.result));
        }
        tables.push(score_table(&self.result, self.breakdown));
        tables
    }

    /// The tables alone, with or without a rule under each header.
    pub fn aligned(&self, style: Style, rule: bool) -> String {
        let texts: Vec<String> = self.tables().iter().map(|table| text::table(table, style, rule)).collect();
        texts.join("\n")
    }

    /// The tables alone, with tabs between their cells.
    pub fn with_tabs(&self, style: Style) -> String {
        let texts: Vec<String> =
            self.tables().iter().map(|table| text::table_with_tabs(table, style)).collect();
        texts.join("\n")
    }
}

impl View for DiarizationView {
    fn title(&self) -> String {
        "Diarization scores".into()
    }

    fn blocks(&self, _: Format, _: Style) -> Vec<Block> {
        self.tables().into_iter().map(Block::Table).collect()
    }

    fn notes(&self) -> Vec<Note> {
        self.result.notes.clone()
    }

    fn write_json(&self, style: Style, out: &mut dyn Write) -> io::Result<()> {
        json::write(&self.result, style, out)
    }

    fn records(&self) -> Table {
        let mut columns = vec!["recording", "der", "jer"];
        columns.extend(FRAME_COLUMNS.map(|column| column.metric));
        columns.extend(["scored", "miss", "false_alarm", "confusion"]);
        Table::new(columns, score_rows(&self.result, true))
    }
}
