//! The options that every command has: how the work runs, and where its results go.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::RangedU64ValueParser;
use clusterscore::building::words::printable;
use clusterscore::{Job, Result};
use clusterscore_report::{Format, Style, View};
use indicatif::ProgressDrawTarget;

use crate::endings;
use crate::files::{self, Content, STANDARD_STREAM, Staged};
use crate::options::one_of;
use crate::progress::Meter;
use crate::wording::Flags;

/// A second file that a command writes besides its results, such as that of `--per-item`.
pub struct Export<'a> {
    path: &'a Path,
    content: Content<'a>,
}

impl<'a> Export<'a> {
    /// The export, if the user gave a path for it.
    pub fn to(path: Option<&'a Path>, content: Content<'a>) -> Option<Self> {
        path.map(|path| Self { path, content })
    }
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// The format [default: that of the -o file's extension, or else table]
    #[arg(short, long, value_parser = one_of::<Format>(Format::NAMES))]
    pub format: Option<Format>,
    /// Write the results to this file
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Decimal places
    #[arg(long, aliases = ["n_digits", "n-digits"], value_name = "N")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(0..=17))]
    pub digits: Option<usize>,
    /// Show shares in percent
    #[arg(long)]
    percent: bool,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
}

impl Output {
    pub fn format(&self) -> Format {
        let of_extension = self.output.as_deref().and_then(Format::of_path);
        self.format.or(of_extension).unwrap_or_default()
    }

    pub fn style(&self) -> Style {
        Style { digits: self.digits, percent: self.percent, wording: &Flags }
    }

    /// Refuses, before any long work, to write where writing would fail, mislead or destroy an input.
    pub fn check<'a>(
        &self,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
        csv_export: Option<&PathBuf>,
    ) -> Result<()> {
        self.check_with_any_export(inputs, csv_export)?;
        csv_export.map_or(Ok(()), |path| endings::check_csv(path))
    }

    /// As [`check`](Self::check), for an export whose format follows its ending.
    pub fn check_with_any_export<'a>(
        &self,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
        export: Option<&PathBuf>,
    ) -> Result<()> {
        files::check_outputs(inputs, self.output.iter().chain(export))?;
        self.output.as_deref().map_or(Ok(()), endings::check_results)
    }

    fn job(&self) -> Job {
        Job::new(self.threads.unwrap_or(0))
    }

    /// Does `work`, with a progress bar on a terminal.
    pub fn compute<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        if !io::stderr().is_terminal() {
            return self.job().run(work);
        }
        let mut meter = Meter::new(ProgressDrawTarget::stderr());
        self.job().watch(work, |progress| meter.show(progress))
    }

    /// Writes `view`, and any `export` to its own file.
    pub fn present(&self, view: &dyn View, export: Option<Export<'_>>) -> Result<()> {
        self.deliver(&|out| clusterscore_report::write(view, self.format(), self.style(), out), export)?;
        if self.format() == Format::Csv {
            self.show_notes(view);
        }
        Ok(())
    }

    /// Writes the notes to standard error, for output that has no place for them.
    pub fn show_notes(&self, view: &dyn View) {
        for note in clusterscore_report::notes(view, self.style()) {
            // If standard error is closed, there is nowhere left to say so.
            let _ = writeln!(io::stderr(), "Note: {}", printable(&note));
        }
    }

    /// Writes `results` and `export`. No file is replaced until both are written.
    pub fn deliver(&self, results: Content<'_>, export: Option<Export<'_>>) -> Result<()> {
        let path = self.output.as_deref().unwrap_or(Path::new(STANDARD_STREAM));
        // An export to standard output takes the place of the table there.
        let is_displaced = export.as_ref().is_some_and(|export| export.path == path);
        self.job().run(|| {
            let mut staged = Vec::new();
            if let Some(export) = export {
                staged.push(Staged::write(export.path, export.content)?);
            }
            if !is_displaced {
                staged.push(Staged::write(path, results)?);
            }
            for file in staged {
                file.commit()?;
            }
            Ok(())
        })
    }
}
