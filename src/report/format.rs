//! The formats, and the trait by which a result says which of them it has.
//!
//! A new format is a variant here and an arm in [`Written::writer`] of each result that has it. The
//! command line takes its options and their help from these.

use std::io::{self, Write};

use clap::ValueEnum;

use super::Screen;

#[derive(Clone, Copy, PartialEq, Eq, Debug, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Plunit,
    Html,
    Lcov,
    Junit,
    Sarif,
}

impl Format {
    /// Its name, the extensions that select it, and the help of `--NAME FILE` if it has that option.
    fn row(self) -> (&'static str, &'static [&'static str], Option<&'static str>) {
        match self {
            Format::Text => ("text", &[], None),
            Format::Json => ("json", &["json"], None),
            Format::Plunit => ("plunit", &["plt"], None),
            Format::Html => ("html", &["html"], Some("Also write a self-contained web page")),
            Format::Lcov => ("lcov", &["info", "lcov"], Some("Also write the coverage for lcov")),
            Format::Junit => ("junit", &["xml"], Some("Also write the results as JUnit XML")),
            Format::Sarif => ("sarif", &["sarif"], Some("Also write the findings as SARIF")),
        }
    }

    pub fn name(self) -> &'static str {
        self.row().0
    }

    pub fn of_extension(extension: &str) -> Option<Format> {
        Format::value_variants().iter().copied().find(|it| it.row().1.contains(&extension))
    }

    pub fn help_of_option(self) -> Option<&'static str> {
        self.row().2
    }
}

pub type Writer<R> = fn(&R, &mut dyn Write) -> io::Result<()>;

/// A result that can be written.
pub trait Written {
    fn write_text(&self, out: &mut Screen) -> io::Result<()>;

    /// The closing lines of the text, which are shown when the result goes to a file.
    fn write_summary(&self, _: &mut Screen) -> io::Result<()> {
        Ok(())
    }

    /// What writes it in a format other than text, if it has that format.
    fn writer(format: Format) -> Option<Writer<Self>>;

    fn has(format: Format) -> bool {
        format == Format::Text || Self::writer(format).is_some()
    }

    /// Text has no colour here.
    fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match Self::writer(format) {
            Some(write) => write(self, out),
            None if format == Format::Text => self.write_text(&mut Screen::new(out, false)),
            None => Err(io::Error::other(format!("it has no form in {}", format.name()))),
        }
    }
}

/// Indented, with a line end after it.
pub(super) fn write_json(value: &impl serde::Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}
