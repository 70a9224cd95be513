//! The figures of a suite, or of several.

use std::fmt;

use serde::Serialize;

use super::Report;
use super::words::counted;
use crate::suite::SavedCount;

#[derive(Clone, Copy, Serialize)]
pub struct Tally {
    pub tests: usize,
    pub clauses: SavedCount,
    pub branches: SavedCount,
    /// Those that were killed, if the tests were chosen by mutation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mutants: Option<SavedCount>,
}

impl Tally {
    const NONE: SavedCount = SavedCount { hit: 0, of: 0 };
    pub const NOTHING: Tally =
        Tally { tests: 0, clauses: Tally::NONE, branches: Tally::NONE, mutants: None };

    pub fn of(report: &Report) -> Tally {
        let (suite, (clauses, branches)) = (report.suite, report.coverage_counts());
        let mutants = (suite.mutation.as_ref())
            .map(|it| SavedCount { hit: it.killed, of: it.killed + it.survivors.len() });
        let tests = suite.entries.iter().map(|entry| entry.tests.len()).sum();
        Tally { tests, clauses, branches, mutants }
    }

    pub fn plus(self, other: Tally) -> Tally {
        let sum = |a: SavedCount, b: SavedCount| SavedCount { hit: a.hit + b.hit, of: a.of + b.of };
        Tally {
            tests: self.tests + other.tests,
            clauses: sum(self.clauses, other.clauses),
            branches: sum(self.branches, other.branches),
            mutants: self.mutants.into_iter().chain(other.mutants).reduce(sum),
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Tally { tests, clauses, branches, mutants } = self;
        write!(out, "{}, clauses {}/{}", counted(*tests, "test"), clauses.hit, clauses.of)?;
        write!(out, ", branches {}/{}", branches.hit, branches.of)?;
        mutants.map_or(Ok(()), |it| write!(out, ", mutants killed {}/{}", it.hit, it.of))
    }
}
