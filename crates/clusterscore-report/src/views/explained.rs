//! The result of `explain`.

use std::io::{self, Write};

use clusterscore::Note;
use clusterscore::analysis::{Explanation, Fault, Faults, Slice};
use clusterscore::building::words::{counted, grouped, listed};

use super::asides;
use crate::charts;
use crate::document::{Block, Cell, Table, Unit, shortened};
use crate::formats::json::{self, WithInputs};
use crate::style::{Format, Style};
use crate::view::View;

/// What a merge and a split are, and what their parts are.
pub(crate) const FAULT_NOUNS: [[&str; 2]; 2] = [["cluster", "class"], ["class", "cluster"]];

/// The words that differ between merges and splits.
struct Kind {
    key: &'static str,
    heading: &'static str,
    name: &'static str,
    pieces: [&'static str; 2],
    pairs: &'static str,
    loss: &'static str,
}

const KINDS: [Kind; 2] = [
    Kind {
        key: "merged",
        heading: "Merged clusters",
        name: "Cluster",
        pieces: ["classes", "Classes"],
        pairs: "false",
        loss: "precision",
    },
    Kind {
        key: "split",
        heading: "Split classes",
        name: "Class",
        pieces: ["fragments", "Fragments"],
        pairs: "missed",
        loss: "recall",
    },
];

/// Where one run loses its score.
pub struct Explained {
    /// The explanation.
    pub explanation: Explanation,
    /// How each file was read.
    pub inputs: Vec<String>,
}

fn capitalised(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}

/// The largest parts, each with an item to look at.
fn parts_text(fault: &Fault, most: usize) -> String {
    let part = |part: &clusterscore::analysis::Part| {
        let example =
            part.examples.first().map_or(String::new(), |id| format!(", e.g. {}", shortened(id, 40)));
        format!("{} ({}{example})", shortened(&part.label, 30), grouped(part.items))
    };
    listed(fault.parts.iter().map(part), most)
}

fn slice_table(corner: &str, slices: &[Slice]) -> Table {
    let names = slices.iter().take(1).flat_map(|slice| slice.scores.iter()).map(|score| score.metric.name);
    let row = |slice: &Slice| {
        [shortened(&slice.name, 60).into(), slice.items.into()]
            .into_iter()
            .chain(slice.scores.iter().map(Cell::from))
            .collect()
    };
    Table::new([corner, "Items"].into_iter().chain(names), slices.iter().map(row))
}

impl Explained {
    fn of_kind(&self, kind: usize) -> &Faults {
        [&self.explanation.merged, &self.explanation.split][kind]
    }

    /// The scores beside those of clusterings that know nothing.
    pub(crate) fn context(&self) -> Table {
        let Explanation { evaluation, baselines, .. } = &self.explanation;
        let row = |score: &clusterscore::Score| {
            let others = baselines
                .iter()
                .map(|baseline| baseline.scores.score(score.metric.id).map_or(Cell::Blank, Cell::from));
            [score.metric.name.into(), score.into()].into_iter().chain(others).collect()
        };
        Table::new(
            ["Metric", &self.explanation.evaluation.name]
                .into_iter()
                .chain(baselines.iter().map(|baseline| baseline.name)),
            evaluation.iter().map(row),
        )
    }

    /// The merges (0) or the splits (1). `suffix` ends the heading.
    pub(crate) fn faults(&self, kind: usize, suffix: &str, format: Format) -> Vec<Block> {
        let (words, faults, nouns) = (&KINDS[kind], self.of_kind(kind), FAULT_NOUNS[kind]);
        let mut blocks = vec![Block::Heading(format!("{}{suffix}", words.heading))];
        if faults.count == 0 {
            blocks.push(Block::Text(format!("No {} is {}.", nouns[0], words.key)));
            return blocks;
        }
        let shown = match faults.worst.len() {
            shown if shown == faults.count || shown == 0 => String::new(),
            shown => format!(
                " The worst {} hold {:.0}% of those pairs.",
                grouped(shown),
                100.0 * faults.worst.iter().map(|fault| fault.pair_share).sum::<f64>()
            ),
        };
        let (found, pairs) = (
            counted(faults.count, &format!("{} {}", words.key, nouns[0])),
            counted(faults.pairs, &format!("{} pair", words.pairs)),
        );
        blocks.push(Block::Text(format!(
            "{found}: {pairs}, and {:.4} of BCubed {} lost.{shown}",
            faults.loss, words.loss
        )));
        let Some(first) = faults.worst.first() else { return blocks };
        blocks.extend((format == Format::Html).then(|| Block::Figures(vec![charts::faults::figure(faults)])));
        let columns = [
            words.name,
            "Size",
            words.pieces[1],
            &format!("{} pairs", capitalised(words.pairs)),
            "Share",
            &format!("{} lost", capitalised(words.loss)),
        ]
        .map(String::from);
        let fixed = first.if_fixed.iter().map(|score| format!("{} if fixed", score.metric.name));
        let row = |fault: &Fault| {
            let cells = [
                shortened(&fault.label, 40).into(),
                fault.size.into(),
                fault.pieces.into(),
                Cell::Count(fault.pairs),
            ];
            let costs =
                [Cell::in_unit(fault.pair_share, Unit::Percent), Cell::in_unit(fault.loss, Unit::Share)];
            cells
                .into_iter()
                .chain(costs)
                .chain(fault.if_fixed.iter().map(Cell::from))
                .chain([parts_text(fault, 2).into()])
                .collect()
        };
        let last = format!("Largest {} (items, example)", words.pieces[0]);
        blocks.push(Block::Table(Table::new(
            columns.into_iter().chain(fixed).chain([last]),
            faults.worst.iter().map(row),
        )));
        blocks
    }

    pub(crate) fn slices(&self, suffix: &str) -> Vec<Block> {
        let sets = [("class size", &self.explanation.by_size), ("value", &self.explanation.by_value)];
        let blocks = |(name, slices): (&str, &Vec<Slice>)| {
            [
                Block::Heading(format!("Scores by {name}{suffix}")),
                Block::Table(slice_table(&capitalised(name), slices)),
            ]
        };
        sets.into_iter().filter(|set| !set.1.is_empty()).flat_map(blocks).collect()
    }
}

impl View for Explained {
    fn title(&self) -> String {
        format!("What {} gets wrong", shortened(&self.explanation.evaluation.name, 80))
    }

    fn blocks(&self, format: Format, _: Style) -> Vec<Block> {
        let evaluation = &self.explanation.evaluation;
        let [items, classes, clusters] = [
            (evaluation.items, "item"),
            (evaluation.truth_clusters, "class"),
            (evaluation.pred_clusters, "cluster"),
        ]
        .map(|(n, noun)| counted(n, noun));
        let context = [Block::Text(format!("{items}, {classes}, {clusters}.")), Block::Table(self.context())];
        asides(&self.inputs, format)
            .chain(context)
            .chain((0..2).flat_map(|kind| self.faults(kind, "", format)))
            .chain(self.slices(""))
            .collect()
    }

    fn notes(&self) -> Vec<Note> {
        self.explanation.evaluation.notes.clone()
    }

    fn write_json(&self, style: Style, out: &mut dyn Write) -> io::Result<()> {
        json::write(WithInputs { result: &self.explanation, inputs: &self.inputs }, style, out)
    }

    fn records(&self) -> Table {
        let faults = (0..2)
            .flat_map(|kind| self.of_kind(kind).worst.iter().map(move |fault| (KINDS[kind].key, fault)));
        let fixed = faults
            .clone()
            .take(1)
            .flat_map(|entry| entry.1.if_fixed.iter())
            .map(|score| format!("{}_if_fixed", score.metric.id));
        let columns =
            ["fault", "label", "size", "pieces", "pairs", "pair_share", "bcubed_loss", "loss_share"]
                .map(String::from);
        let row = |(key, fault): (&str, &Fault)| {
            let cells = [
                key.into(),
                fault.label.to_string().into(),
                fault.size.into(),
                fault.pieces.into(),
                Cell::Count(fault.pairs),
            ];
            let costs = [fault.pair_share, fault.loss, fault.loss_share]
                .map(|share| Cell::in_unit(share, Unit::Share));
            cells
                .into_iter()
                .chain(costs)
                .chain(fault.if_fixed.iter().map(Cell::from))
                .chain([parts_text(fault, 5).into()])
                .collect()
        };
        Table::new(columns.into_iter().chain(fixed).chain(["parts".into()]), faults.map(row))
    }
}
