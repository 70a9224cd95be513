//! A suite as a plunit file that passes in SWI-Prolog 9 with no warning.

mod boundaries;
mod case;
mod names;
mod support;
mod wrap;

use std::io::{self, Write};
use std::path::Path;

use clpconc_term::{Atom, Term, atom};

use super::Report;
use crate::library;
use crate::suite::{Previous, Purpose};
use crate::syntax::term_text;
use names::Names;
use support::Support;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let operators = report.loaded.program.syntax(atom!("user")).operators;
    let stem = report.tested_file().file_stem().unwrap_or_default().to_string_lossy();
    let unit = quoted(&format!("{stem}_generated"));
    let mut purpose =
        "They record what the program does today, which may not be what it should do:\n\
                       % read them before you rely on them."
            .to_owned();
    let mut firsts = report.suite.entries.iter().filter_map(|entry| entry.tests.iter().next());
    if firsts.any(|test| test.purpose == Purpose::Path) {
        purpose = format!("{purpose} {}", Previous::OF_PATHS);
    }
    write_loading(report, &purpose, out)?;
    writeln!(out, "\n:- begin_tests({unit}).")?;
    Support::of(report.suite.entries.iter().flat_map(|entry| entry.tests.iter())).write(out)?;
    let mut names = Names::new(report);
    for (index, entry) in report.suite.entries.iter().enumerate() {
        writeln!(out, "\n% {}", comment(&entry.mode.to_string()))?;
        for assumption in report.assumptions(&entry.mode) {
            writeln!(out, "% assuming {}", comment(&assumption.message))?;
        }
        for (position, test) in entry.tests.iter().enumerate() {
            let name = names.for_test((index, position), &test);
            writeln!(
                out,
                "\n{}",
                case::clause(&report.loaded.program, &operators, &entry.mode, &test, &name)
            )?;
        }
    }
    writeln!(out, "\n:- end_tests({unit}).")
}

pub(super) fn write_loading<T>(
    report: &Report<T>,
    purpose: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    let file = comment(&report.tested_file().file_name().unwrap_or_default().to_string_lossy());
    writeln!(out, ":- encoding(utf8).\n")?;
    writeln!(out, "% Tests for {file}{}", Previous::SIGNATURE)?;
    writeln!(out, "% {purpose}\n")?;
    writeln!(out, ":- use_module(library(plunit)).")?;
    writeln!(out, ":- style_check([-singleton, -discontiguous, -no_effect]).")?;
    for (alias, directory) in &report.search_paths {
        writeln!(out, ":- prolog_load_context(directory, Here),")?;
        writeln!(
            out,
            "   absolute_file_name({}, Directory, [relative_to(Here)]),",
            path(directory)
        )?;
        writeln!(out, "   asserta(user:file_search_path({}, Directory)).", quoted(alias))?;
    }
    if !report.loaded.skipped_directives.is_empty() {
        writeln!(out, "% Loading the program must not start it.")?;
    }
    for directive in &report.loaded.skipped_directives {
        let general = directive.substitute(&mut |_| Term::Variable(0));
        writeln!(out, "user:term_expansion((:- {}), []).", term_text(&general))?;
    }
    if report.loaded.has_naturals {
        writeln!(out, "\n{}", library::clauses_of("clpn"))?;
    }
    for file in &report.files {
        writeln!(out, ":- ensure_loaded({}).", path(file))?;
    }
    writeln!(out, ":- set_prolog_flag(double_quotes, string).")
}

fn path(path: &Path) -> String {
    quoted(&path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
}

pub(super) fn quoted(text: &str) -> String {
    term_text(&Term::Atom(Atom::new(text)))
}

/// Text that cannot end the comment that it stands in.
pub(super) fn comment(text: &str) -> String {
    text.replace(char::is_control, " ")
}
