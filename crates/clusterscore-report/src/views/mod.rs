//! Each kind of result, laid out.

mod catalogue;
mod comparison;
mod diarization;
mod evaluation;
mod explanation;
mod exports;
mod internal;
mod labels;
mod layout;
mod report;
mod sweep;

pub use catalogue::CatalogueView;
pub use comparison::ComparisonView;
pub use diarization::DiarizationView;
pub use evaluation::EvaluationView;
pub use explanation::ExplanationView;
pub use exports::{write_item_scores, write_point_ratings};
pub use internal::InternalView;
pub use labels::{LabelFormat, write_labels};
pub use report::ReportView;
pub use sweep::SweepView;
