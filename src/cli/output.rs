//! Where results and messages go.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::Refusal;
use crate::report::Format;

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArguments {
    /// The form of the result [default: by the extension of the output file, else text]
    #[arg(long, value_enum)]
    pub format: Option<FormatName>,
    /// Write the result to this file. It is replaced only by a complete result.
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum FormatName {
    Text,
    Json,
    Plunit,
}

/// Prints a message or warning. There is nobody to tell if that fails.
pub fn tell(message: impl Display) {
    writeln!(io::stderr(), "{message}").ok();
}

impl OutputArguments {
    pub fn format(&self) -> Format {
        let extension = self
            .output
            .as_deref()
            .and_then(Path::extension)
            .and_then(|extension| extension.to_str());
        match (self.format, extension) {
            (Some(FormatName::Json), _) | (None, Some("json")) => Format::Json,
            (Some(FormatName::Plunit), _) | (None, Some("plt")) => Format::Plunit,
            _ => Format::Text,
        }
    }

    /// Refuses, before any work is done, an output that would replace an input or has no folder.
    pub fn check(&self, input: &Path) -> Result<(), Refusal> {
        let Some(output) = &self.output else { return Ok(()) };
        if !folder_of(output).is_dir() {
            return Err(Refusal::new(format_args!(
                "cannot write {}: its folder does not exist",
                output.display()
            )));
        }
        match (output.canonicalize(), input.canonicalize()) {
            (Ok(output), Ok(input)) if output == input => Err(Refusal::new(format_args!(
                "the output would replace the program {}",
                input.display()
            ))),
            _ => Ok(()),
        }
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
    write().map_err(|error| Refusal::new(format_args!("cannot write {}: {error}", path.display())))
}

fn buffered(
    out: impl Write,
    contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    contents(&mut out)?;
    out.flush()
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}
