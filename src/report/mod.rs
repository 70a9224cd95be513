//! A suite as text, JSON or a plunit file. Nothing here opens a file.

mod check;
mod difference;
mod finding;
mod json;
mod notation;
mod plunit;
mod replay;
mod sequence;
mod soundness;
mod terms;
mod text;
mod trace;
mod words;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub use replay::write_replay;
pub use sequence::Notation;
pub use soundness::{SoundnessReport, SoundnessRow};
pub use trace::write_trace;

use crate::load::Loaded;
use crate::suite::Suite;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Format {
    Text,
    Json,
    Plunit,
}

/// What ended the work early, if anything did.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Cancellation {
    Time,
    Interrupted,
}

/// A command's result, with what it takes to write it.
pub struct Report<'a, T = Suite> {
    pub loaded: &'a Loaded,
    pub suite: &'a T,
    /// The files to load, the tested one last, relative to where the report goes.
    pub files: Vec<PathBuf>,
    /// The aliases of `file_search_path/2`, with directories relative to where the report goes.
    pub search_paths: Vec<(String, PathBuf)>,
    pub cancellation: Option<Cancellation>,
}

impl Report<'_> {
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Text => text::write(self, out),
            Format::Json => json::write(self, out),
            Format::Plunit => plunit::write(self, out),
        }
    }

    /// The closing lines of the text report: what was and was not established.
    pub fn write_summary(&self, out: &mut dyn Write) -> io::Result<()> {
        text::write_summary(self, out)
    }
}

impl<T> Report<'_, T> {
    fn tested_file(&self) -> &Path {
        self.files.last().expect("there is a tested file")
    }
}
