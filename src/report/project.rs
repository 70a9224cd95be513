//! The suites of all the files of a folder: a section for each and a total, or one saved suite.

use std::io::{self, Write};
use std::path::PathBuf;

use serde::Serialize;

use super::format::write_json;
use super::screen::{ASIDE, BAD, HEADING};
use super::tally::Tally;
use super::words::counted;
use super::{Format, Report, Screen, Writer, Written, json};
use crate::suite::{SavedCount, SavedCoverage, SavedEntry, SavedMutation, SavedSuite};

pub struct Project<'a> {
    /// Relative to where the report goes.
    pub folder: PathBuf,
    pub files: Vec<ProjectFile<'a>>,
}

pub struct ProjectFile<'a> {
    /// As messages name it.
    pub name: String,
    /// Relative to where the report goes.
    pub path: PathBuf,
    pub result: Result<Report<'a>, &'a Untested>,
}

/// Why a file has no suite.
pub enum Untested {
    /// There is nothing in it to test, for this reason.
    Skipped(&'static str),
    /// These are the messages of its errors.
    Failed(String),
    /// The work was stopped before its turn.
    Late,
}

impl Untested {
    /// Its name in JSON.
    pub(super) fn status(&self) -> &'static str {
        match self {
            Untested::Skipped(_) => "skipped",
            Untested::Failed(_) => "failed",
            Untested::Late => "not-started",
        }
    }

    pub(super) fn reason(&self) -> &str {
        match self {
            Untested::Skipped(reason) => reason,
            Untested::Failed(messages) => messages,
            Untested::Late => "the work was stopped before its turn",
        }
    }
}

impl<'a> Project<'a> {
    pub fn reports(&self) -> impl Iterator<Item = &Report<'a>> {
        self.files.iter().filter_map(|file| file.result.as_ref().ok())
    }

    pub fn branches(&self) -> SavedCount {
        self.tally().branches
    }

    pub(super) fn tally(&self) -> Tally {
        self.reports().map(Tally::of).fold(Tally::NOTHING, Tally::plus)
    }

    fn write_table(&self, out: &mut Screen) -> io::Result<()> {
        let width = self.files.iter().map(|file| file.name.chars().count()).max().unwrap_or(0);
        for ProjectFile { name, result, .. } in &self.files {
            write!(out, "{name:width$}  ")?;
            match result {
                Ok(report) => writeln!(out, "{}", Tally::of(report))?,
                Err(Untested::Failed(_)) => out.paint_line(BAD, "not tested: it has errors")?,
                Err(why) => out.paint_line(ASIDE, format_args!("not tested: {}", why.reason()))?,
            }
        }
        let (tested, files) = (self.reports().count(), counted(self.files.len(), "file"));
        out.paint_line(HEADING, format_args!("{tested} of {files} tested: {}.", self.tally()))
    }
}

impl Written for Project<'_> {
    fn write_text(&self, out: &mut Screen) -> io::Result<()> {
        for ProjectFile { name, result, .. } in &self.files {
            if matches!(result, Ok(_) | Err(Untested::Failed(_))) {
                out.paint_line(HEADING, format_args!("== {name}\n"))?;
                match result {
                    Ok(report) => report.write_text(out)?,
                    Err(why) => out.messages(why.reason())?,
                }
                writeln!(out)?;
            }
        }
        out.paint_line(HEADING, "== Total\n")?;
        self.write_table(out)
    }

    fn write_summary(&self, out: &mut Screen) -> io::Result<()> {
        for file in &self.files {
            if let Err(Untested::Failed(messages)) = file.result {
                out.messages(&format!("{messages}\n"))?;
            }
        }
        self.write_table(out)
    }

    fn writer(format: Format) -> Option<Writer<Self>> {
        match format {
            Format::Json => Some(write_saved),
            _ => None,
        }
    }
}

/// A saved suite whose `file` is the folder, and whose entries each name their own.
#[derive(Serialize)]
struct SavedProject<'a, S> {
    #[serde(flatten)]
    suite: S,
    files: Vec<SavedFile<'a>>,
}

#[derive(Serialize)]
struct SavedFile<'a> {
    file: String,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
    #[serde(flatten)]
    tally: Option<Tally>,
}

fn write_saved(project: &Project, out: &mut dyn Write) -> io::Result<()> {
    let suites = project.reports().map(|report| {
        let file = report.tested_file().display().to_string();
        json::saved(report, |entry| SavedEntry { file: Some(file.clone()), ..entry })
    });
    let (mut whole, Tally { clauses, branches, mutants, .. }) = (None, project.tally());
    let (mut entries, mut missed, mut survivors) = (Vec::new(), Vec::new(), Vec::new());
    for mut suite in suites {
        entries.append(&mut suite.entries);
        missed.append(&mut suite.coverage.missed);
        survivors.extend(suite.mutation.take().into_iter().flat_map(|score| score.survivors));
        whole.get_or_insert(suite);
    }
    // What else a suite holds comes from the command line, and is the same for all files.
    let (load, search_paths, naturals, answers, steps) = whole
        .map(|it| (it.load, it.search_paths, it.naturals, it.answers, it.steps))
        .unwrap_or_default();
    let suite = SavedSuite {
        format: SavedSuite::FORMAT,
        file: project.folder.join("").display().to_string(),
        load,
        search_paths,
        naturals,
        answers,
        steps,
        entries,
        coverage: SavedCoverage { clauses, branches, missed },
        mutation: mutants.map(|it| SavedMutation { killed: it.hit, of: it.of, survivors }),
    };
    let files = project.files.iter().map(|ProjectFile { path, result, .. }| SavedFile {
        file: path.display().to_string(),
        status: result.as_ref().map_or_else(|why| why.status(), |_| "tested"),
        reason: result.as_ref().err().map(|why| why.reason()),
        tally: result.as_ref().ok().map(Tally::of),
    });
    write_json(&SavedProject { suite, files: files.collect() }, out)
}
