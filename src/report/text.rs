//! A suite as a top-level session, ending with what was and was not established.

use std::io::{self, Write};

use clpconc_term::{Atom, Term, atom};

use super::screen::{ASIDE, HEADING};
use super::tally::Tally;
use super::terms::{ARGUMENT, NamedGoal, OPERAND};
use super::words::{counted, limit_message};
use super::{Cancellation, Report, Screen};
use crate::explore::{Ending, StopReason, split_constraints};
use crate::modes::ModeOrigin;
use crate::suite::{Entry, SavedRemark, Test};
use crate::syntax::Operators;

/// Longer goals do not push the results of the others to the right.
const GOAL_COLUMN: usize = 44;
/// The goals of so many tests set the width of their column, since all may not fit in memory.
const ALIGNED_ROWS: usize = 10_000;
/// Longer terms are shortened, and longer lists of remarks.
const MAX_CHARACTERS: usize = 160;
const MAX_REMARKS: usize = 12;

pub fn write(report: &Report, out: &mut Screen) -> io::Result<()> {
    for entry in &report.suite.entries {
        out.paint(HEADING, &entry.mode)?;
        out.paint_line(ASIDE, format_args!("    {}", origin(report, entry)))?;
        report.write_assumptions(&entry.mode, "", out)?;
        writeln!(out)?;
        let operators = operators(report, entry);
        let row = |test: Test| {
            let named = NamedGoal::new(&test.goal, &entry.mode, &operators);
            (shortened(named.write(&test.goal, ARGUMENT + 1)), results(&named, &test))
        };
        let mut rows = entry.tests.iter().map(row);
        let first: Vec<_> = rows.by_ref().take(ALIGNED_ROWS).collect();
        let widths = first.iter().map(|(goal, _)| goal.chars().count());
        let width = widths.filter(|&width| width <= GOAL_COLUMN).max().unwrap_or(0);
        let separator = format!("\n  {:width$}    ", "");
        for (goal, results) in first.into_iter().chain(rows) {
            let gap = if goal.chars().count() > width { &separator } else { "    " };
            writeln!(out, "  {goal:width$}{gap}{}", results.join(&separator))?;
        }
        writeln!(out)?;
    }
    write_summary(report, out)
}

pub fn write_summary(report: &Report, out: &mut Screen) -> io::Result<()> {
    let suite = report.suite;
    out.paint_line(HEADING, format_args!("{}. {}", Tally::of(report), verdict(report)))?;
    write_remarks(out, suite.gaps.iter().map(|gap| report.gap(gap)).collect())?;
    write_remarks(out, report.reasons(suite.entries.iter().map(|entry| &entry.summary)))?;
    let survivors = suite
        .mutation
        .iter()
        .flat_map(|score| &score.survivors)
        .filter(|mutant| suite.coverage.has(mutant.clause));
    let mut remarks: Vec<_> = survivors
        .map(|mutant| {
            report.remark(
                "survivor",
                mutant.place,
                format!("no test notices {}", mutant.change.description()),
            )
        })
        .collect();
    remarks.dedup_by(|a, b| (a.line, &a.message) == (b.line, &b.message));
    write_remarks(out, remarks)
}

/// Over the naturals, goals have the constraints of library(clpfd), though the program did not import it.
pub(super) fn operators(report: &Report, entry: &Entry) -> Operators {
    let program = &report.loaded.program;
    let mut operators = program.syntax(entry.mode.key.module).operators;
    let clpfd = program.module(atom!("clpfd")).filter(|_| report.loaded.has_naturals);
    for (name, op) in clpfd.into_iter().flat_map(|module| module.syntax.operators.iter()) {
        operators.add(op.priority, op.kind, name);
    }
    operators
}

fn origin(report: &Report, entry: &Entry) -> String {
    match entry.mode.origin {
        ModeOrigin::CommandLine => "as given".to_owned(),
        ModeOrigin::Declared(place) => {
            format!("as declared at line {}", report.line(place).unwrap_or(0))
        }
        ModeOrigin::Inferred => {
            format!("inferred; to override it, give a mode such as '{}'", entry.mode.compact())
        }
    }
}

/// One line for each answer, and one for how the run ended unless it simply did.
pub(super) fn results(named: &NamedGoal, test: &Test) -> Vec<String> {
    let observation = &test.observation;
    let mut lines: Vec<_> =
        observation.answers.iter().map(|answer| shortened(bindings(named, answer))).collect();
    lines.extend(match &observation.ending {
        Ending::Finished | Ending::Rejected => lines.is_empty().then(|| "false".to_owned()),
        Ending::Enough => Some("...".to_owned()),
        Ending::Threw(_) => observation
            .ending
            .error()
            .map(|error| shortened(format!("error: {}", named.write_apart(error, 1200)))),
        Ending::Limit(limit) => Some(format!("limit: {}", limit_message(*limit))),
        Ending::Unsupported(what) => Some(format!("not supported: {what}")),
        Ending::Halted => Some("halts".to_owned()),
    });
    let last = lines.len() - 1;
    lines[..last].iter_mut().for_each(|line| line.push_str(" ;"));
    if !observation.output.is_empty() {
        let output = Term::String(Atom::new(&observation.output));
        lines.push(shortened(format!("prints {}", named.write(&output, ARGUMENT))));
    }
    let facts = test.effects.facts.iter().map(|(_, facts)| facts.clone());
    let given = (!test.effects.given.is_empty()).then(|| Term::list(test.effects.given.clone()));
    lines.extend(
        facts
            .chain(given)
            .map(|given| shortened(format!("given {}", named.write_apart(&given, ARGUMENT)))),
    );
    if test.effects.unrepeatable.is_some() {
        lines[last].push_str("    (may differ from run to run)");
    }
    lines
}

/// An answer as the top level shows it.
fn bindings(named: &NamedGoal, answer: &Term) -> String {
    let Some(values) = named.bindings(answer) else { return named.write_apart(answer, ARGUMENT) };
    let call = split_constraints(answer).1;
    let is_alone = |value: &Term| matches!(value, Term::Variable(own) if call.variables().filter(|other| other == own).count() == 1);
    let (names, values): (Vec<_>, Vec<_>) =
        named.names.iter().zip(values).filter(|(_, value)| !is_alone(value)).unzip();
    let values = named.write_all_apart(&values, OPERAND);
    let bindings: Vec<_> =
        names.iter().zip(values).map(|(name, value)| format!("{name} = {value}")).collect();
    if bindings.is_empty() { "true".to_owned() } else { bindings.join(", ") }
}

fn verdict(report: &Report) -> String {
    let summaries = || report.suite.entries.iter().map(|entry| &entry.summary);
    let any_stop = |stop| summaries().any(|summary| summary.stop == stop);
    if let Some(cancellation) = report.cancellation {
        return if cancellation == Cancellation::Time {
            "The time was up."
        } else {
            "Interrupted."
        }
        .to_owned();
    }
    let paths = counted(summaries().map(|summary| summary.paths as usize).sum(), "path");
    if any_stop(StopReason::Budget) {
        return format!("The budget was spent after {paths}; --effort raises it.");
    }
    if any_stop(StopReason::Covered) {
        return format!("All covered after {paths}.");
    }
    if !summaries().all(|summary| summary.is_exact()) {
        return format!("{paths} explored; others may have been lost.");
    }
    let mut bounds: Vec<_> = summaries().flat_map(|summary| report.bounds(summary)).collect();
    bounds.sort();
    bounds.dedup();
    format!("Every path explored{}{}.", if bounds.is_empty() { "" } else { " " }, bounds.join(", "))
}

pub(super) fn write_remarks(out: &mut dyn Write, remarks: Vec<SavedRemark>) -> io::Result<()> {
    for remark in remarks.iter().take(MAX_REMARKS) {
        match remark.file.as_ref().zip(remark.line) {
            Some((file, line)) => writeln!(out, "{file}:{line}  {}", remark.message)?,
            None => writeln!(out, "{}", remark.message)?,
        }
    }
    if remarks.len() > MAX_REMARKS {
        writeln!(
            out,
            "and {} more like these; --format json has them all",
            remarks.len() - MAX_REMARKS
        )?;
    }
    Ok(())
}

pub(super) fn shortened(mut text: String) -> String {
    if let Some((end, _)) = text.char_indices().nth(MAX_CHARACTERS) {
        text.replace_range(end.., "…");
    }
    text
}
