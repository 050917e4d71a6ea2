//! A progress bar with the time left.

use std::time::{Duration, Instant};

use clusterscore::Progress;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// Quick work ends before any bar appears.
const PATIENCE: Duration = Duration::from_millis(500);

/// Shows a job's progress, and clears itself when dropped.
pub struct Meter {
    bar: ProgressBar,
    started: Instant,
    stage: &'static str,
}

impl Meter {
    /// A meter that draws on `target`.
    pub fn new(target: ProgressDrawTarget) -> Self {
        let bar = ProgressBar::with_draw_target(None, target).with_finish(ProgressFinish::AndClear);
        Self { bar, started: Instant::now(), stage: "" }
    }

    /// Draws the bar.
    pub fn show(&mut self, progress: Progress) {
        let Progress { stage, done, total, .. } = progress;
        if stage.is_empty() || self.started.elapsed() < PATIENCE {
            return;
        }
        // Totals are estimates, so a stage can run past its own.
        let template =
            if done < total { "{msg} [{bar:30}] {percent}%, {eta} left" } else { "{msg} ({elapsed})" };
        if let Ok(style) = ProgressStyle::with_template(template) {
            self.bar.set_style(style.progress_chars("=> "));
        }
        let is_new_stage = stage != self.stage || done < self.bar.position();
        self.stage = stage;
        self.bar.update(|state| {
            state.set_len(total);
            state.set_pos(done);
        });
        if is_new_stage {
            self.bar.reset_eta();
        }
        self.bar.set_message(stage);
    }
}
