//! How the command names options and tasks in errors and notes.

use clusterscore::wording::{Remedy, Task, Wording};
use clusterscore_io::Input;

/// Options are flags, and tasks are subcommands.
pub struct Flags;

/// How each file was read, in words.
pub fn described(inputs: &[Input]) -> Vec<String> {
    inputs.iter().map(|input| input.worded(&Flags)).collect()
}

impl Wording for Flags {
    fn name(&self, remedy: &Remedy) -> Option<String> {
        Some(match remedy {
            Remedy::Set { setting, value } => {
                let flag = format!("--{}", setting.name().replace('_', "-"));
                match value {
                    Some(value) => format!("{flag} {value}"),
                    None => flag,
                }
            }
            Remedy::SetEach { setting, values } => {
                let flags: Option<Vec<String>> =
                    values.iter().map(|value| self.name(&setting.to(value))).collect();
                flags?.join(" ")
            }
            Remedy::Use(Task::Evaluate) => "eval".into(),
            Remedy::Use(Task::Internal) => "internal".into(),
            Remedy::Use(Task::Metrics) => "clusterscore metrics".into(),
        })
    }
}
