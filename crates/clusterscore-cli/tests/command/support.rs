//! Running the binary in a folder of small files.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub struct Folder(TempDir);

pub struct Printed {
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    /// The truth has two pairs. `merged.txt` has three and one is true, so its pairwise F is 0.4.
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("truth.txt", "ann\nann\nbob\nbob\n");
        folder.write("merged.txt", "7\n7\n7\n8\n");
        folder.write("exact.txt", "7\n7\n8\n8\n");
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn file_count(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_clusterscore"));
        command.args(line.split_whitespace()).current_dir(&self.0);
        command
    }

    #[track_caller]
    fn exits_with(&self, status: i32, line: &str) -> Printed {
        let output = self.command(line).output().unwrap();
        let stdout = String::from_utf8(output.stdout).unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(status), "{line}\n{stderr}");
        Printed { stdout, stderr }
    }

    /// Runs a command line that must succeed.
    #[track_caller]
    pub fn run(&self, line: &str) -> Printed {
        self.exits_with(0, line)
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --format json")).stdout).unwrap()
    }

    /// Runs a command line whose results must fail a gate.
    #[track_caller]
    pub fn run_failing(&self, line: &str) -> Printed {
        self.exits_with(1, line)
    }

    /// Checks that a command line exits with 2, prints no results, and says `message`.
    #[track_caller]
    pub fn assert_refused(&self, line: &str, message: &str) {
        let printed = self.exits_with(2, line);
        assert_eq!(printed.stdout, "");
        assert_has(&printed.stderr, message);
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

#[track_caller]
pub fn assert_close(found: &Value, expected: f64) {
    assert!(found.as_f64().is_some_and(|found| (found - expected).abs() < 1e-6), "{found} is not {expected}");
}
