//! Results as text, and in the formats that `format` lists. Nothing here opens a file.

mod assumptions;
mod check;
mod difference;
mod finding;
mod format;
mod json;
mod notation;
mod plunit;
mod project;
mod replay;
mod screen;
mod sequence;
mod soundness;
mod tally;
mod terms;
mod text;
mod trace;
mod words;

use std::io;
use std::path::{Path, PathBuf};

pub use format::{Format, Writer, Written};
pub use project::{Project, ProjectFile, Untested};
pub use replay::write_replay;
pub use screen::Screen;
pub use sequence::Notation;
pub use soundness::{SoundnessReport, SoundnessRow};
pub use trace::write_trace;

use crate::load::Loaded;
use crate::suite::Suite;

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

impl Written for Report<'_> {
    fn write_text(&self, out: &mut Screen) -> io::Result<()> {
        text::write(self, out)
    }

    fn write_summary(&self, out: &mut Screen) -> io::Result<()> {
        text::write_summary(self, out)
    }

    fn writer(format: Format) -> Option<Writer<Self>> {
        match format {
            Format::Json => Some(json::write),
            Format::Plunit => Some(plunit::write),
            _ => None,
        }
    }
}

impl<T> Report<'_, T> {
    fn tested_file(&self) -> &Path {
        self.files.last().expect("there is a tested file")
    }
}
