//! The tests of one entry that the page lists. Each is run again for its probes and its path.

use clpconc_term::atom;
use maud::{Markup, html};
use rayon::prelude::*;

use super::conditions::{Conditions, Path};
use super::parts::Scope;
use crate::explore::{Runner, Subject};
use crate::machine::{Limits, PathCondition};
use crate::program::ProbeId;
use crate::report::Report;
use crate::report::quota::MAX_TESTS;
use crate::report::screen::shortened;
use crate::report::words::counted;
use crate::suite::{DEFAULT_STEPS, Entry, Outcome, Test};

/// The most conditions that are shown of one path. It also keeps the tree within a browser's depth.
const MAX_CONDITIONS: usize = 200;
/// More tests than this are folded in groups of this size, which a browser lays out only when open.
const GROUP: usize = 250;

pub struct Listing<'a> {
    pub entry: &'a Entry,
    pub rows: Vec<Row>,
    pub conditions: Conditions<'a>,
}

pub struct Row {
    /// From one, within the tested file.
    pub number: usize,
    goal: String,
    results: Vec<String>,
    outcome: Outcome,
    pub probes: Vec<ProbeId>,
    /// None for a sequence.
    pub path: Option<Path>,
}

/// A test's goal and the lines of its result.
type Words<'w> = &'w dyn Fn(&Test) -> (String, Vec<String>);

impl<'a> Listing<'a> {
    /// At most `quota` tests, numbered from `first`.
    pub fn new(
        report: &Report<'a>,
        entry: &'a Entry,
        first: usize,
        quota: usize,
        words: Words,
    ) -> Listing<'a> {
        let operators = report.operators(entry.mode.key.module);
        let mut conditions = Conditions::new(&report.loaded.program, entry, operators);
        let (mut tests, mut rows) = (entry.tests.iter().take(quota).peekable(), Vec::new());
        while tests.peek().is_some() {
            let group: Vec<_> = tests.by_ref().take(GROUP).collect();
            let runs: Vec<_> = group.par_iter().map(|test| rerun(report, entry, test)).collect();
            for (test, (probes, path)) in group.iter().zip(runs) {
                let ((goal, results), outcome) = (words(test), Outcome::of(&test.observation));
                let path = entry.subject.as_ref().map(|it| conditions.add(path, &it.inputs));
                rows.push(Row { number: first + rows.len(), goal, results, outcome, probes, path });
            }
        }
        Listing { entry, rows, conditions }
    }

    pub fn tests(&self, scope: &Scope) -> Markup {
        let rows = |rows: &[Row]| html! { @for row in rows { (self.test(row, scope)) } };
        html! {
            @if let rest @ 1.. = self.entry.tests.len() - self.rows.len() {
                p.notice {
                    "Left out here, in the paths and in the count of each line: "
                    (counted(rest, "test")) ". A page lists at most " (MAX_TESTS) "; "
                    code { "--format json" } " has them all."
                }
            }
            div.tests {
                @if self.rows.len() <= GROUP { (rows(&self.rows)) } @else {
                    @for group in self.rows.chunks(GROUP) {
                        details.group {
                            @let first = group[0].number;
                            summary { "Tests " (first) " to " (first + group.len() - 1) }
                            (rows(group))
                        }
                    }
                }
            }
        }
    }

    fn test(&self, row: &Row, scope: &Scope) -> Markup {
        let id = scope.id(format_args!("t{}", row.number));
        html! { @match &row.path {
            Some(path) => details.test id=(id) {
                summary.row { (row.cells()) }
                pre.condition { (self.conditions.text(path)) }
            },
            None => div.test.row id=(id) { (row.cells()) },
        } }
    }
}

impl Row {
    /// The test in one line, which leads to its place in the list.
    pub fn link(&self, scope: &Scope) -> Markup {
        html! { a.row href=(scope.link(format_args!("t{}", self.number))) {
            span { (self.number) }
            code { (shortened(self.goal.clone())) }
            samp.(self.outcome.name()) { (shortened(self.results.join(" "))) }
        } }
    }

    fn cells(&self) -> Markup {
        html! {
            span { (self.number) }
            code { (self.goal) }
            samp.(self.outcome.name()) { (self.results.join("\n")) }
        }
    }
}

/// The box in which the page's script takes words to filter the tests of a section by.
pub fn filter() -> Markup {
    html! { p.filter.scripted {
        input type="search" aria-label="Filter the tests"
            placeholder="Filter by goal, result or condition";
        output.aside {}
    } }
}

fn rerun(report: &Report, entry: &Entry, test: &Test) -> (Vec<ProbeId>, PathCondition) {
    let whole_goal = Subject::of_goal(atom!("user"), test.goal.clone(), Vec::new());
    let steps = report.suite.steps.unwrap_or(DEFAULT_STEPS);
    let runner = Runner {
        program: &report.loaded.program,
        subject: entry.subject.as_ref().unwrap_or(&whole_goal),
        limits: Limits { steps, decisions: MAX_CONDITIONS, ..Limits::default() },
        answers: report.suite.answers,
    };
    let (run, path) = runner.lockstep(&test.inputs);
    (if test.is_runnable() { run.tested_probes().to_vec() } else { Vec::new() }, path)
}
