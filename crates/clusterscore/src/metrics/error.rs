//! Why some metrics or parameters cannot be used.

use crate::base::advice::{Advice, Task};
use crate::base::error::Cause;
use crate::base::words::quoted;

#[derive(Debug, thiserror::Error)]
pub(super) enum MetricError {
    #[error("unknown metric {}.{suggestion}", quoted(id))]
    Unknown { id: String, suggestion: String },
    #[error("no metric is named.")]
    NoneNamed,
    #[error("{id} {why}. The choices here are {}.", choices.join(", "))]
    Unavailable { id: &'static str, why: &'static str, choices: Vec<&'static str> },
    #[error("{id} needs {needs}.")]
    ForAnotherTask { id: &'static str, needs: &'static str, task: Task },
    #[error("beta is {0}. Give a finite number from 0 up; above 1 favours recall.")]
    Beta(f64),
    #[error(
        "theta is {0}. Give a share from 0.5 to just under 1, so that a class matches at most one cluster."
    )]
    Theta(f64),
}

impl Cause for MetricError {
    fn advice(&self) -> Vec<Advice> {
        match *self {
            Self::Unknown { .. } | Self::NoneNamed => vec![Advice::new("{} lists them.", Task::Metrics)],
            Self::ForAnotherTask { task, .. } => vec![Advice::new("Use {}.", task)],
            _ => Vec::new(),
        }
    }
}
