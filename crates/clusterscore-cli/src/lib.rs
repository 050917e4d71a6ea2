//! The `clusterscore` command, as a library so that the Python package can run it too.

mod aliases;
mod commands;
mod endings;
mod error;
mod files;
mod options;
mod output;
mod progress;
mod wording;

use std::ffi::OsString;
use std::io::{self, Write};

use clap::{CommandFactory, Parser, Subcommand};
use clusterscore::Result;
use clusterscore::building::words::printable;
use commands::{compare, diarization, eval, explain, internal, metrics, report, sweep};

pub use files::save;
pub use progress::Meter;

/// The exit status of every refusal, as clap has it for a bad command line.
const BAD_INPUT: u8 = 2;
const FAILED_GATE: u8 = 1;

/// How good a clustering is, why, and whether a new one is really better.
///
/// The truth always comes before the prediction, and `-` is standard input.
#[derive(Parser)]
#[command(name = "clusterscore", bin_name = "clusterscore", version, max_term_width = 110)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Score one or more clusterings against the truth
    Eval(eval::Eval),
    /// List the clusters and classes that cost the score
    Explain(explain::Explain),
    /// Tell whether B is really better than A
    Compare(compare::Compare),
    /// Write scores, explanations and comparisons as one HTML page
    Report(report::Report),
    /// Score clusterings without truth, from the points themselves
    Internal(internal::Internal),
    /// Score a similarity graph at every threshold
    Sweep(sweep::Sweep),
    /// Score who spoke when: DER, JER and frame metrics, with dscore's flags
    Diarization(diarization::Diarization),
    /// List the metrics, or explain one
    Metrics(metrics::Metrics),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

impl Command {
    /// Returns the reasons why the results fail a gate.
    fn run(self) -> Result<Vec<String>> {
        let without_gate = match self {
            Self::Eval(command) => return command.run(),
            Self::Compare(command) => return command.run(),
            Self::Explain(command) => command.run(),
            Self::Report(command) => command.run(),
            Self::Internal(command) => command.run(),
            Self::Sweep(command) => command.run(),
            Self::Diarization(command) => command.run(),
            Self::Metrics(command) => command.run(),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Arguments::command(), "clusterscore", &mut script);
                files::print(&|out| out.write_all(&script))
            }
        };
        without_gate.map(|()| Vec::new())
    }
}

/// Runs the command line `words`, whose first is the program's name, and returns the exit status.
pub fn run(words: Vec<OsString>) -> u8 {
    let arguments = match Arguments::try_parse_from(aliases::normalised(words)) {
        Ok(arguments) => arguments,
        Err(message) => {
            // `--help` and `--version` arrive here too, and go to standard output.
            let _ = message.print();
            return if message.use_stderr() { BAD_INPUT } else { 0 };
        }
    };
    clusterscore_io::silence_decoder_panics();
    match arguments.command.run() {
        Ok(failures) => {
            for failure in &failures {
                let _ = writeln!(io::stderr(), "failed: {}", printable(failure));
            }
            if failures.is_empty() { 0 } else { FAILED_GATE }
        }
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {}", error.worded(&wording::Flags));
            BAD_INPUT
        }
    }
}
