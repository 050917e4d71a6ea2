//! `diarization`. Every flag of dscore works in its own spelling too.

use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueEnum};
use clusterscore::Result;
use clusterscore::diarization::{DiarizationOptions, score};
use clusterscore_io::{read_path_list, read_rttm, read_uem};
use clusterscore_report::Format;
use clusterscore_report::views::DiarizationView;

use crate::output::Output;

/// The names that dscore takes from tabulate.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum TableFormat {
    Simple,
    Plain,
    Tsv,
    #[value(alias = "pipe")]
    Github,
    #[value(aliases = ["latex_raw", "latex_booktabs"])]
    Latex,
    Html,
}

impl TableFormat {
    fn format(self) -> Format {
        match self {
            Self::Simple | Self::Plain | Self::Tsv => Format::Table,
            Self::Github => Format::Markdown,
            Self::Latex => Format::Latex,
            Self::Html => Format::Html,
        }
    }
}

#[derive(Args)]
#[command(group = ArgGroup::new("truth").args(["reference", "reference_list"]).required(true).multiple(true))]
#[command(group = ArgGroup::new("run").args(["system", "system_list"]).required(true).multiple(true))]
pub struct Diarization {
    /// Reference RTTM files
    #[arg(short, long, value_name = "RTTM", num_args = 1..)]
    reference: Vec<PathBuf>,
    /// A file that lists reference RTTM files
    #[arg(short = 'R', long, value_name = "FILE")]
    reference_list: Option<PathBuf>,
    /// System RTTM files
    #[arg(short, long, value_name = "RTTM", num_args = 1..)]
    system: Vec<PathBuf>,
    /// A file that lists system RTTM files
    #[arg(short = 'S', long, value_name = "FILE")]
    system_list: Option<PathBuf>,
    /// The regions to score
    #[arg(short, long, value_name = "UEM", num_args = 1..)]
    uem: Vec<PathBuf>,
    /// Seconds that DER skips on each side of a reference boundary
    #[arg(long, value_name = "SECONDS", default_value_t, allow_negative_numbers = true)]
    collar: f64,
    /// DER skips the time with two or more reference speakers
    #[arg(long, alias = "ignore_overlaps")]
    ignore_overlaps: bool,
    /// The length of a frame
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    #[arg(default_value_t = DiarizationOptions::default().step)]
    step: f64,
    /// JER skips reference speakers who speak for less than this
    #[arg(long, alias = "jer_min_ref_dur", value_name = "SECONDS", default_value_t)]
    #[arg(allow_negative_numbers = true)]
    jer_min_ref_dur: f64,
    /// Add scored time, missed speech, false alarm and confusion, in seconds
    #[arg(long)]
    breakdown: bool,
    /// Add the mapping of speakers
    #[arg(long)]
    mapping: bool,
    /// dscore's name for the format
    #[arg(long, alias = "table_fmt", value_name = "NAME", conflicts_with = "format")]
    table_fmt: Option<TableFormat>,
    #[command(flatten)]
    output: Output,
}

impl Diarization {
    pub fn run(mut self) -> Result<()> {
        let options = DiarizationOptions {
            collar: self.collar,
            ignore_overlaps: self.ignore_overlaps,
            step: self.step,
            jer_min_ref_dur: self.jer_min_ref_dur,
            ..DiarizationOptions::default()
        };
        options.check()?;
        if let Some(list) = &self.reference_list {
            self.reference.extend(read_path_list(list)?);
        }
        if let Some(list) = &self.system_list {
            self.system.extend(read_path_list(list)?);
        }
        let rttms = self.reference.iter().chain(&self.system);
        let lists = self.reference_list.iter().chain(&self.system_list);
        self.output.check(rttms.chain(lists).chain(&self.uem), None)?;

        let result = self.output.compute(|| {
            let regions = if self.uem.is_empty() { None } else { Some(read_uem(&self.uem)?) };
            let reference = read_rttm(&self.reference)?;
            let system = read_rttm(&self.system)?;
            score(&reference, &system, regions.as_ref(), &options)
        })?;
        let view = DiarizationView { result, breakdown: self.breakdown, mapping: self.mapping };
        present_as_dscore(&view, self.table_fmt, self.output)
    }
}

fn present_as_dscore(
    view: &DiarizationView,
    table_format: Option<TableFormat>,
    mut output: Output,
) -> Result<()> {
    if let Some(table_format) = table_format {
        output.format = Some(table_format.format());
    }
    // dscore shows two decimal places. Formats for programs keep them all.
    if !matches!(output.format(), Format::Json | Format::Csv) {
        output.digits.get_or_insert(2);
    }
    if output.format() != Format::Table {
        return output.present(view, None);
    }
    // Scripts read the last line of the table, so notes go elsewhere.
    output.show_notes(view);
    let text = match table_format {
        Some(TableFormat::Tsv) => view.with_tabs(output.style()),
        Some(TableFormat::Plain) => view.aligned(output.style(), false),
        _ => view.aligned(output.style(), true),
    };
    output.deliver(&|out| out.write_all(text.as_bytes()), None)
}
