//! The result of `explain`.

use std::io::{self, Write};

use clusterscore::Note;
use clusterscore::analysis::{Explanation, Fault, Faults, Part, Slice};
use clusterscore::building::words::{counted, grouped, listed};

use super::evaluation::{ABOUT_NOISE, CLUSTERED, about_intervals};
use super::layout::input_blocks;
use crate::charts;
use crate::document::{Block, Cell, FaultWords, Table, Unit, shortened};
use crate::formats::json::{self, WithInputs};
use crate::style::{Format, Style};
use crate::view::View;

/// Where one run loses its score.
pub struct ExplanationView {
    /// The explanation.
    pub explanation: Explanation,
    /// How each file was read.
    pub inputs: Vec<String>,
}

/// For our own words, which are ASCII.
fn capitalised(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}

/// The scores beside those of clusterings that know nothing.
pub(super) fn baseline_table(explanation: &Explanation) -> Table {
    let Explanation { evaluation, baselines, .. } = explanation;
    let mut columns = vec!["Metric", &evaluation.name];
    if evaluation.clustered.is_some() {
        columns.push(CLUSTERED);
    }
    columns.extend(baselines.iter().map(|baseline| baseline.name));
    let mut rows = Vec::new();
    for score in evaluation.iter() {
        let mut row = vec![score.metric.name.into(), score.into()];
        for others in evaluation.clustered.iter().chain(baselines.iter().map(|baseline| &baseline.scores)) {
            row.push(Cell::score_in(others, score.metric));
        }
        rows.push(row);
    }
    Table::new(columns, rows)
}

fn part_text(part: &Part) -> String {
    let label = shortened(&part.label, 30);
    let items = grouped(part.items);
    match part.examples.first() {
        Some(id) => format!("{label} ({items}, e.g. {})", shortened(id, 40)),
        None => format!("{label} ({items})"),
    }
}

/// The `most` largest parts, each with an item to look at.
fn parts_cell(fault: &Fault, most: usize) -> Cell {
    Cell::Text(listed(fault.parts.iter().map(part_text), most))
}

fn fault_summary(faults: &Faults) -> String {
    let FaultWords { adjective, group, pairs, loss, .. } = FaultWords::of(faults.kind);
    if faults.count == 0 {
        return format!("No {group} is {adjective}.");
    }
    let mut text = format!(
        "{}: {}, and {:.4} of BCubed {loss} lost.",
        counted(faults.count, &format!("{adjective} {group}")),
        counted(faults.pairs, &format!("{pairs} pair")),
        faults.loss
    );
    let shown = faults.worst.len();
    if shown > 0 && shown < faults.count {
        let share: f64 = faults.worst.iter().map(|fault| fault.pair_share).sum();
        text += &format!(" The worst {} hold {:.0}% of those pairs.", grouped(shown), 100.0 * share);
    }
    text
}

fn fault_table(faults: &Faults) -> Table {
    let words = FaultWords::of(faults.kind);
    let mut columns = vec![
        capitalised(words.group),
        "Size".into(),
        capitalised(words.pieces),
        format!("{} pairs", capitalised(words.pairs)),
        "Share".into(),
        format!("{} lost", capitalised(words.loss)),
    ];
    if let Some(first) = faults.worst.first() {
        columns.extend(first.if_fixed.iter().map(|score| format!("{} if fixed", score.metric.name)));
    }
    columns.push(format!("Largest {} (items, example)", words.pieces));

    let mut rows = Vec::new();
    for fault in &faults.worst {
        let mut row = vec![
            shortened(&fault.label, 40).into(),
            fault.size.into(),
            fault.pieces.into(),
            Cell::Count(fault.pairs),
            Cell::in_unit(fault.pair_share, Unit::Percent),
            Cell::in_unit(fault.loss, Unit::Share),
        ];
        row.extend(fault.if_fixed.iter().map(Cell::from));
        row.push(parts_cell(fault, 2));
        rows.push(row);
    }
    Table::new(columns, rows)
}

/// The section on the merged clusters, or on the split classes.
pub(super) fn fault_blocks(faults: &Faults, heading_suffix: &str, format: Format) -> Vec<Block> {
    let heading = FaultWords::of(faults.kind).heading;
    let mut blocks =
        vec![Block::Heading(format!("{heading}{heading_suffix}")), Block::Text(fault_summary(faults))];
    if faults.worst.is_empty() {
        return blocks;
    }
    if format == Format::Html {
        blocks.push(Block::Figures(vec![charts::faults::figure(faults)]));
    }
    blocks.push(Block::Table(fault_table(faults)));
    blocks
}

fn slice_table(sliced_by: &str, slices: &[Slice]) -> Table {
    let mut table = Table::new([&capitalised(sliced_by), "Items"], []);
    if let Some(first) = slices.first() {
        table.columns.extend(first.scores.iter().map(|score| score.metric.name.into()));
    }
    for slice in slices {
        let mut row = vec![shortened(&slice.name, 60).into(), slice.items.into()];
        row.extend(slice.scores.iter().map(Cell::from));
        table.rows.push(row);
    }
    table
}

/// The sections on the scores by class size, and by the user's own values.
pub(super) fn slice_blocks(explanation: &Explanation, heading_suffix: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (sliced_by, slices) in [("class size", &explanation.by_size), ("value", &explanation.by_value)] {
        if !slices.is_empty() {
            blocks.push(Block::Heading(format!("Scores by {sliced_by}{heading_suffix}")));
            blocks.push(Block::Table(slice_table(sliced_by, slices)));
        }
    }
    blocks
}

impl View for ExplanationView {
    fn title(&self) -> String {
        format!("What {} gets wrong", shortened(&self.explanation.evaluation.name, 80))
    }

    fn blocks(&self, format: Format, _: Style) -> Vec<Block> {
        let explanation = &self.explanation;
        let run = &explanation.evaluation;
        let mut blocks = input_blocks(&self.inputs, format);
        let noise = if run.noise > 0 {
            format!(", and {} of noise", counted(run.noise, "item"))
        } else {
            String::new()
        };
        let mut sentences = vec![format!(
            "{}, {}, {}{noise}.",
            counted(run.items, "item"),
            counted(run.truth_clusters, "class"),
            counted(run.real_clusters, "cluster")
        )];
        if run.clustered.is_some() {
            sentences.push(ABOUT_NOISE.into());
        }
        sentences.extend(about_intervals(std::slice::from_ref(run)));
        blocks.push(Block::Text(sentences.join(" ")));
        blocks.push(Block::Table(baseline_table(explanation)));
        blocks.extend(fault_blocks(&explanation.merged, "", format));
        blocks.extend(fault_blocks(&explanation.split, "", format));
        blocks.extend(slice_blocks(explanation, ""));
        blocks
    }

    fn notes(&self) -> Vec<Note> {
        self.explanation.evaluation.notes.clone()
    }

    fn write_json(&self, style: Style, out: &mut dyn Write) -> io::Result<()> {
        json::write(WithInputs { result: &self.explanation, inputs: &self.inputs }, style, out)
    }

    fn records(&self) -> Table {
        let Explanation { merged, split, .. } = &self.explanation;
        let faults: Vec<&Fault> = merged.worst.iter().chain(&split.worst).collect();

        let columns =
            ["fault", "label", "size", "pieces", "pairs", "pair_share", "bcubed_loss", "loss_share"];
        let mut table = Table::new(columns, []);
        if let Some(first) = faults.first() {
            table.columns.extend(first.if_fixed.iter().map(|score| format!("{}_if_fixed", score.metric.id)));
        }
        table.columns.push("parts".into());

        for fault in faults {
            let mut row = vec![
                FaultWords::of(fault.kind).adjective.into(),
                fault.label.to_string().into(),
                fault.size.into(),
                fault.pieces.into(),
                Cell::Count(fault.pairs),
                Cell::in_unit(fault.pair_share, Unit::Share),
                Cell::in_unit(fault.loss, Unit::Share),
                Cell::in_unit(fault.loss_share, Unit::Share),
            ];
            row.extend(fault.if_fixed.iter().map(Cell::from));
            row.push(parts_cell(fault, 5));
            table.rows.push(row);
        }
        table
    }
}
