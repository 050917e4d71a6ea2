//! Running the work, and delivering its results. A file is replaced only once all results are written.

use std::fs;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use clusterscore::building::words::printable;
use clusterscore::{Error, Job, Result, ensure, invalid};
use clusterscore_report::{Format, Style, View};
use indicatif::ProgressDrawTarget;
use tempfile::NamedTempFile;

use crate::Meter;
use crate::options::one_of;

pub type Content<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;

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
    #[arg(value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(0..=17))]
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
        self.format.or(self.output.as_deref().and_then(Format::of_path)).unwrap_or_default()
    }

    pub fn style(&self) -> Style {
        Style { digits: self.digits, percent: self.percent, wording: &crate::wording::Flags }
    }

    /// Refuses, before any long work, to write where writing would fail or would destroy an input.
    pub fn check<'a>(
        &self,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
        export: Option<&PathBuf>,
    ) -> Result<()> {
        let mut taken: Vec<PathBuf> = inputs
            .into_iter()
            .map(|path| resolved(if path == "-" { Path::new("/dev/stdin") } else { path }))
            .collect();
        for path in self.output.iter().chain(export).filter(|path| !is_stream(path)) {
            let name = printable(&path.to_string_lossy());
            ensure!(
                !taken
                    .iter()
                    .any(|input| resolved(path) == *input
                        || (path.exists() && resolved(path).starts_with(input))),
                "{name} is also an input or another output, and would be overwritten. Choose another name."
            );
            ensure!(!path.is_dir(), "cannot write {name}: it is a folder. Give a file name.");
            draft(&resolved(path)).map_err(|error| unwritable(path, &error))?;
            taken.push(resolved(path));
        }
        Ok(())
    }

    /// Does `work`, with a progress bar on a terminal.
    pub fn compute<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        if !io::stderr().is_terminal() {
            return self.job().run(work);
        }
        let mut meter = Meter::new(ProgressDrawTarget::stderr());
        self.job().watch(work, |progress| meter.show(progress))
    }

    fn job(&self) -> Job {
        Job::new(self.threads.unwrap_or(0))
    }

    /// Writes `view`, and any `export` to its own file.
    pub fn present(&self, view: &dyn View, export: Option<(&PathBuf, Content<'_>)>) -> Result<()> {
        self.deliver(&|out| clusterscore_report::write(view, self.format(), self.style(), out), export)?;
        if self.format() == Format::Csv {
            show_notes(&clusterscore_report::notes(view, self.style()));
        }
        Ok(())
    }

    pub fn deliver(&self, main: Content<'_>, export: Option<(&PathBuf, Content<'_>)>) -> Result<()> {
        let standard = PathBuf::from("-");
        let main = (self.output.as_ref().unwrap_or(&standard), main);
        // An export to standard output takes the place of the table there.
        let main = Some(main).filter(|main| export.is_none_or(|export| export.0 != main.0));
        self.job().run(|| {
            let drafts =
                export.into_iter().chain(main).map(|(path, content)| Ok((path, stage(path, content)?)));
            drafts.collect::<Result<Vec<_>>>()?.into_iter().try_for_each(|(path, draft)| commit(path, draft))
        })
    }
}

pub fn show_notes(notes: &[String]) {
    notes.iter().for_each(|note| drop(writeln!(io::stderr(), "Note: {}", printable(note))));
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    let name = printable(&path.to_string_lossy());
    invalid!("cannot write {name}: {}. Check that its folder exists, is writable and has room.", error.kind())
}

/// The file that a path or a link stands for.
fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.into())
}

/// Pipes, devices and open descriptors are written in place, since they cannot be replaced.
fn is_stream(path: &Path) -> bool {
    path == Path::new("-")
        || ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|name| path.starts_with(name))
        || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// A temporary file beside `target`, with the permissions that `target` has or would get.
fn draft(target: &Path) -> io::Result<NamedTempFile> {
    let create = |path: &Path| fs::File::create_new(path);
    let draft = tempfile::Builder::new().make_in(target.parent().unwrap_or(target), create)?;
    if let Ok(existing) = fs::metadata(target) {
        fs::OpenOptions::new().append(true).open(target)?;
        draft.as_file().set_permissions(existing.permissions())?;
    }
    Ok(draft)
}

fn write_all(out: impl Write, content: Content<'_>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    match content(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// Writes to standard output. A closed pipe is no error.
pub fn print(content: Content<'_>) -> Result<()> {
    write_all(io::stdout().lock(), content).map_err(|error| invalid!("cannot write the results: {error}."))
}

fn stage(path: &Path, content: Content<'_>) -> Result<Option<NamedTempFile>> {
    let written = if path == Path::new("-") {
        return print(content).map(|()| None);
    } else if is_stream(path) {
        fs::OpenOptions::new()
            .append(true)
            .open(path)
            .and_then(|file| write_all(file, content))
            .map(|()| None)
    } else {
        draft(&resolved(path)).and_then(|draft| write_all(draft.as_file(), content).map(|()| Some(draft)))
    };
    written.map_err(|error| unwritable(path, &error))
}

fn commit(path: &Path, draft: Option<NamedTempFile>) -> Result<()> {
    let renamed = draft.map(|draft| draft.persist(resolved(path))).transpose();
    renamed.map(drop).map_err(|failure| unwritable(path, &failure.error))
}

/// Writes a file whole, or leaves it as it was.
pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    commit(path, stage(path, &|out| out.write_all(bytes))?)
}
