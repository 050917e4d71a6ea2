//! Why text cannot be cut into records.

use clusterscore::building::Cause;
use clusterscore::building::words::{counted, grouped, quoted};
use clusterscore::wording::{Advice, Setting};

use crate::base::options::Delimiter;

#[derive(Debug, thiserror::Error)]
pub enum TextError {
    #[error("{name} is not text: it has zero bytes. Save it as UTF-8 text, `.npy` or Parquet.")]
    ZeroBytes { name: String },
    #[error("a quote is opened and never closed. Close it, or write it as \"\" inside quotes.")]
    UnclosedQuote,
    #[error(
        "a line, a quoted value or a run of blank lines is longer than {} bytes, which is the limit. Check the file's \
         format and its quotes.",
        grouped(limit)
    )]
    RecordTooLong { limit: usize },
    #[error(
        "ragged row: it has {} where the table has {columns}. Fill in the row, or quote any value that holds the \
         delimiter.",
        counted(fields, "field")
    )]
    RaggedRow { fields: usize, columns: usize },
    #[error(
        "a quote here and another {} below make one value of lines that each look like a row. Remove those quotes, \
         or put each value in quotes and write its own quote as \"\".",
        counted(lines, "line")
    )]
    StrayQuotes { lines: usize },
    #[error(
        "this line repeats the header, as where files were joined end to end. Keep only the first header."
    )]
    RepeatedHeader,
    #[error(
        "{name}: its `sep=` line says that {} parts the fields, and that delimiter cannot be read. Save it with \
         commas, tabs, semicolons, pipes or spaces.",
        quoted(delimiter)
    )]
    UnknownDelimiter { name: String, delimiter: String },
}

impl Cause for TextError {
    fn advice(&self) -> Vec<Advice> {
        match self {
            Self::RaggedRow { .. } => {
                vec![Advice::new(
                    "If each whole line is one label, pass {}.",
                    Setting::Delimiter.to(Delimiter::None),
                )]
            }
            _ => Vec::new(),
        }
    }
}
