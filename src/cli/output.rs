//! Where results go: the standard output, or a file that is replaced only by a whole one.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::{Refusal, terminal};
use crate::report::{Format, Screen};

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArguments {
    /// The form of the result [default: by the extension of the output file, else text]
    #[arg(long, value_enum)]
    pub format: Option<Format>,
    /// Write the result to this file. It is replaced only by a complete result.
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

impl OutputArguments {
    pub fn format(&self) -> Format {
        let by_extension = || Format::of_extension(self.output.as_ref()?.extension()?.to_str()?);
        self.format.or_else(by_extension).unwrap_or(Format::Text)
    }

    /// A path as the result should name it: relative to the result's folder.
    pub fn relative(&self, path: &Path) -> PathBuf {
        let folder = self.output.as_deref().map_or(Path::new("."), folder_of);
        let relative = path
            .canonicalize()
            .ok()
            .zip(folder.canonicalize().ok())
            .and_then(|(path, folder)| pathdiff::diff_paths(path, folder));
        relative.unwrap_or_else(|| path.to_owned())
    }

    pub fn write(
        &self,
        contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Refusal> {
        match &self.output {
            Some(path) => write_file(path, contents),
            None => print(contents),
        }
    }
}

/// Refuses an output that would replace an input, is read-only or has no folder.
pub fn check(output: &Path, input: &Path) -> Result<(), Refusal> {
    check_writable(output)?;
    if input.is_file() && output.canonicalize().ok() == input.canonicalize().ok() {
        let input = input.display();
        return Err(Refusal::new(format_args!("the output would replace the program {input}")));
    }
    Ok(())
}

/// Renaming would replace a read-only file, so that is asked first.
fn check_writable(path: &Path) -> Result<(), Refusal> {
    if !folder_of(path).is_dir() {
        Err(unwritable(path, "its folder does not exist"))
    } else if path.metadata().is_ok_and(|metadata| metadata.permissions().readonly()) {
        Err(unwritable(path, "it is read-only"))
    } else {
        Ok(())
    }
}

fn unwritable(path: &Path, reason: impl Display) -> Refusal {
    Refusal::new(format_args!("cannot write {}: {reason}", path.display()))
}

/// Writes text for a person to the standard output.
pub fn show(contents: impl FnOnce(&mut Screen) -> io::Result<()>) -> Result<(), Refusal> {
    print(|out| contents(&mut Screen::new(out, terminal::has_colour(&io::stdout()))))
}

/// Writes to the standard output. A reader that has had enough is no fault.
pub fn print(contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Refusal> {
    match buffered(io::stdout().lock(), contents) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Refusal::new(format_args!("cannot write the result: {error}")))
        }
        _ => Ok(()),
    }
}

/// Replaces a file at once and only when all is written, so that a failure leaves the old one whole.
pub fn write_file(
    path: &Path,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Refusal> {
    check_writable(path)?;
    let write = || {
        // A device or pipe cannot be replaced.
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return buffered(std::fs::File::create(path)?, contents);
        }
        let mut file = atomic_write_file::AtomicWriteFile::open(
            path.canonicalize().as_deref().unwrap_or(path),
        )?;
        buffered(&mut file, contents)?;
        file.commit()
    };
    write().map_err(|error| unwritable(path, error))
}

fn buffered(
    out: impl Write,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    contents(&mut out)?;
    out.flush()
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}
