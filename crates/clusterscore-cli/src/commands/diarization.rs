//! `diarization`. Every flag of dscore works in its own spelling too.

use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueEnum};
use clusterscore::Result;
use clusterscore::diarization::{DiarizationOptions, score};
use clusterscore_io::{read_path_list, read_rttm, read_uem};
use clusterscore_report::Format;
use clusterscore_report::views::Speakers;

use crate::output::{Output, show_notes};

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
        let Self { collar, ignore_overlaps, step, jer_min_ref_dur, breakdown, mapping, .. } = self;
        let options =
            DiarizationOptions { collar, ignore_overlaps, step, jer_min_ref_dur, ..Default::default() };
        options.check()?;
        for (paths, list) in
            [(&mut self.reference, &self.reference_list), (&mut self.system, &self.system_list)]
        {
            paths.extend(list.as_deref().map(read_path_list).transpose()?.into_iter().flatten());
        }
        let lists = self.reference_list.iter().chain(&self.system_list).chain(&self.uem);
        self.output.check(self.reference.iter().chain(&self.system).chain(lists), None)?;
        let result = self.output.compute(|| {
            let regions = (!self.uem.is_empty()).then(|| read_uem(&self.uem)).transpose()?;
            score(&read_rttm(&self.reference)?, &read_rttm(&self.system)?, regions.as_ref(), &options)
        })?;
        let (view, output) = (Speakers { result, breakdown, mapping }, &mut self.output);
        output.format = self.table_fmt.map_or(output.format, |name| {
            Some(match name {
                TableFormat::Simple | TableFormat::Plain | TableFormat::Tsv => Format::Table,
                TableFormat::Github => Format::Markdown,
                TableFormat::Latex => Format::Latex,
                TableFormat::Html => Format::Html,
            })
        });
        if !matches!(output.format(), Format::Json | Format::Csv) {
            output.digits.get_or_insert(2);
        }
        if output.format() != Format::Table {
            return output.present(&view, None);
        }
        // Scripts read the last line of the table, so notes go elsewhere.
        show_notes(&clusterscore_report::notes(&view, output.style()));
        let text = match self.table_fmt {
            Some(TableFormat::Tsv) => view.with_tabs(output.style()),
            name => view.aligned(output.style(), name != Some(TableFormat::Plain)),
        };
        output.deliver(&|out| out.write_all(text.as_bytes()), None)
    }
}
