//! Where results go. A file appears whole or not at all.

use crate::failure::{Failure, Outcome, refuse};
use crate::signals;
use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use tempfile::TempPath;

/// The file being written, which is deleted when it is dropped from here.
static DRAFT: Mutex<Option<TempPath>> = Mutex::new(None);

fn draft() -> MutexGuard<'static, Option<TempPath>> {
    DRAFT.lock().unwrap_or_else(PoisonError::into_inner)
}

enum Sink {
    Stdout,
    /// A device or a named pipe.
    Stream(File),
    /// A draft that takes the place of `target` once it is complete.
    Draft {
        file: File,
        target: PathBuf,
    },
}

/// Standard output or a file. Open it before the work, so that a bad path is found at once.
pub struct Output {
    sink: Sink,
    name: String,
}

impl Output {
    /// No path, or `-`, stands for standard output.
    pub fn open(path: Option<&Path>) -> Outcome<Self> {
        let Some(path) = path.filter(|&path| path != "-") else {
            return Ok(Self { sink: Sink::Stdout, name: "the output".into() });
        };
        let name = path.display().to_string();
        let sink = Sink::for_path(path).map_err(|error| cannot_write(&name, error))?;
        Ok(Self { sink, name })
    }

    /// Keeps `what`, which is not text, from being spilled on the screen.
    pub fn refuse_terminal(&self, what: &str) -> Outcome {
        if matches!(self.sink, Sink::Stdout) && io::stdout().is_terminal() {
            return refuse(format!("{what} is not text; give --out FILE, or pipe it somewhere"));
        }
        Ok(())
    }

    pub fn write(&mut self, bytes: &[u8]) -> Outcome {
        let written = match &mut self.sink {
            Sink::Stdout => io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()),
            Sink::Stream(file) | Sink::Draft { file, .. } => file.write_all(bytes),
        };
        written.map_err(|error| cannot_write(&self.name, error))
    }

    /// Lets `encode` write in pieces. A failure to write is reported as [`Self::write`] reports it,
    /// however the encoder words it.
    pub fn stream(&mut self, encode: impl FnOnce(&mut dyn Write) -> Outcome) -> Outcome {
        let mut buffer = BufWriter::with_capacity(1 << 16, Stream { output: self, failure: None });
        let encoded = encode(&mut buffer).and_then(|()| Ok(buffer.flush()?));
        buffer.into_parts().0.failure.map_or(encoded, Err)
    }

    /// Puts the file in place. Without this call, an existing file is left as it was.
    pub fn finish(self) -> Outcome {
        let Sink::Draft { file, target } = &self.sink else { return Ok(()) };
        let replace = || {
            file.sync_all()?;
            draft()
                .take()
                .map_or(Ok(()), |draft| draft.persist(target).map_err(|failed| failed.error))
        };
        replace().map_err(|error| cannot_write(&self.name, error))
    }
}

/// An output as a writer, which keeps its first failure.
struct Stream<'a> {
    output: &'a mut Output,
    failure: Option<Failure>,
}

impl Write for Stream<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.failure = self.failure.take().or_else(|| self.output.write(bytes).err());
        if self.failure.is_some() { Err(io::ErrorKind::Other.into()) } else { Ok(bytes.len()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        draft().take();
    }
}

impl Sink {
    fn for_path(path: &Path) -> io::Result<Self> {
        let (target, permissions) = match File::options().write(true).open(path) {
            Ok(file) if !file.metadata()?.is_file() => return Ok(Self::Stream(file)),
            // Through a symbolic link, it is the file that is replaced and not the link.
            Ok(file) => (fs::canonicalize(path)?, Some(file.metadata()?.permissions())),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                (std::path::absolute(path)?, None)
            }
            Err(error) => return Err(error),
        };
        signals::before_dying(|| {
            let mut draft = draft();
            draft.take();
            draft
        })?;
        let mut slot = draft();
        // In the target's folder, because a rename is atomic only within one file system.
        let (file, draft) = (tempfile::Builder::new().prefix(".starwheel-"))
            .make_in(target.parent().unwrap_or(&target), |path| File::create_new(path))?
            .into_parts();
        if let Some(permissions) = permissions {
            file.set_permissions(permissions)?;
        }
        *slot = Some(draft);
        Ok(Self::Draft { file, target })
    }
}

fn cannot_write(name: &str, error: io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => Failure::Message(format!("cannot write {name}: {error}")),
    }
}
