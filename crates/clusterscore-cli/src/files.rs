//! Writing files safely. Each is written as a draft beside its target, and then renamed over it.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{self, Path, PathBuf};

use clusterscore::{Error, Result};
use tempfile::NamedTempFile;

use crate::error::CommandError;

/// The name of standard input, or of standard output.
pub const STANDARD_STREAM: &str = "-";

/// Writes the content of a file.
pub type Content<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;

fn unwritable(path: &Path, error: &io::Error) -> Error {
    CommandError::Unwritable { path: path.into(), kind: error.kind() }.into()
}

/// The file that a path or a link stands for. It need not exist.
fn resolved(path: &Path) -> PathBuf {
    let path = path::absolute(path).unwrap_or_else(|_| path.into());
    // Only what exists can be canonicalised, so a new file is found through its folder.
    let through_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(through_folder).unwrap_or(path)
}

/// Pipes, devices and open descriptors are written in place, since they cannot be replaced.
fn is_stream(path: &Path) -> bool {
    path == Path::new(STANDARD_STREAM)
        || ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|name| path.starts_with(name))
        || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// A temporary file beside `target`, with the permissions that `target` has or would get.
fn new_draft(target: &Path) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(target);
    // tempfile's own files are private to their owner. This one follows the umask.
    let draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Ok(existing) = fs::metadata(target) {
        // A rename would replace even a read-only file, so check that it may be written.
        OpenOptions::new().append(true).open(target)?;
        draft.as_file().set_permissions(existing.permissions())?;
    }
    Ok(draft)
}

/// Refuses outputs that cannot be written, or that would destroy an input or each other.
pub fn check_outputs<'a, 'b>(
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    outputs: impl IntoIterator<Item = &'b PathBuf>,
) -> Result<()> {
    let mut in_use = Vec::new();
    for input in inputs {
        // Standard input may be redirected from a file.
        let path = if input == STANDARD_STREAM { Path::new("/dev/stdin") } else { input };
        in_use.push(resolved(path));
    }
    for path in outputs {
        if is_stream(path) {
            continue;
        }
        let target = resolved(path);
        // An input can be a folder, and then the files that are already in it are inputs too.
        let is_in_use =
            in_use.iter().any(|used| target == *used || (path.exists() && target.starts_with(used)));
        if is_in_use {
            return Err(CommandError::WouldOverwrite { path: path.clone() }.into());
        }
        if path.is_dir() {
            return Err(CommandError::OutputIsFolder { path: path.clone() }.into());
        }
        // This draft is only a trial, and is deleted at once.
        new_draft(&target).map_err(|error| unwritable(path, &error))?;
        in_use.push(target);
    }
    Ok(())
}

/// A closed pipe is no error: its reader, such as `head`, has all that it wants.
fn write_buffered(out: impl Write, content: Content<'_>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    match content(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other,
    }
}

/// Writes to standard output.
pub fn print(content: Content<'_>) -> Result<()> {
    write_buffered(io::stdout().lock(), content).map_err(|error| CommandError::StandardOutput(error).into())
}

/// Content that is written, and has not yet replaced its file. Dropping it leaves that file as it was.
pub struct Staged<'a> {
    path: &'a Path,
    /// `None` for a stream, which has been written in place.
    draft: Option<NamedTempFile>,
}

impl<'a> Staged<'a> {
    pub fn write(path: &'a Path, content: Content<'_>) -> Result<Self> {
        if path == Path::new(STANDARD_STREAM) {
            print(content)?;
            return Ok(Self { path, draft: None });
        }
        let failed = |error| unwritable(path, &error);
        if is_stream(path) {
            let stream = OpenOptions::new().append(true).open(path).map_err(failed)?;
            write_buffered(stream, content).map_err(failed)?;
            return Ok(Self { path, draft: None });
        }
        let draft = new_draft(&resolved(path)).map_err(failed)?;
        write_buffered(draft.as_file(), content).map_err(failed)?;
        Ok(Self { path, draft: Some(draft) })
    }

    /// Replaces the file.
    pub fn commit(self) -> Result<()> {
        if let Some(draft) = self.draft {
            draft.persist(resolved(self.path)).map_err(|failure| unwritable(self.path, &failure.error))?;
        }
        Ok(())
    }
}

/// Writes a file whole, or leaves it as it was.
pub fn save(path: &Path, bytes: &[u8]) -> Result<()> {
    Staged::write(path, &|out| out.write_all(bytes))?.commit()
}
