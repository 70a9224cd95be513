//! Runs a saved suite against today's program. Only what the suite established is compared, so no
//! test changes by chance.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use clpconc_solver::{Input, Sort};
use clpconc_term::{Atom, Term, atom};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::DEFAULT_STEPS;
use super::document::{Document, Fields};
use super::{Outcome, Purpose, SavedSuite, SavedTest, Test, Unreadable};
use crate::explore::{Ending, Runner, Subject, split_constraints};
use crate::machine::{Limit, Limits};
use crate::program::Program;
use crate::syntax::{Syntax, read_term, term_text};

/// A test may have been saved from a lockstep run, which counts its steps a little differently.
const STEP_MARGIN: u64 = 2;

/// A saved suite that was found to be whole.
pub struct Replay {
    pub suite: SavedSuite,
    document: Document,
    tests: Vec<Recorded>,
}

struct Recorded {
    /// The position of its entry, and its own in that.
    position: (usize, usize),
    module: Atom,
    goal: Term,
    /// Sets up the facts and the answers from outside that the goal was saved with.
    setup: Term,
    /// With its terms as this version writes them.
    result: SavedTest,
}

/// What became of a suite's tests.
#[derive(Default)]
pub struct Replayed {
    pub unchanged: usize,
    /// The tests that established nothing to compare.
    pub skipped: usize,
    /// The tests that were cancelled.
    pub unfinished: usize,
    pub changes: Vec<ChangedTest>,
}

pub struct ChangedTest {
    position: (usize, usize),
    pub before: SavedTest,
    pub after: SavedTest,
}

impl Replay {
    pub fn read(json: &[u8]) -> Result<Replay, Unreadable> {
        let suite = SavedSuite::read(json)?;
        let mut tests = Vec::new();
        for (entry_index, entry) in suite.entries.iter().enumerate() {
            for (index, test) in entry.tests.iter().enumerate() {
                let recorded = Recorded::read((entry_index, index), Atom::new(&entry.module), test);
                tests.push(recorded.map_err(|reason| {
                    Unreadable::Damaged(format!(
                        "test {} of {}: {reason}",
                        index + 1,
                        entry.predicate
                    ))
                })?);
            }
        }
        Ok(Replay { suite, document: Document::Object(serde_json::from_slice(json)?), tests })
    }

    /// The programs that the suite tests, in order.
    pub fn files(&self) -> Vec<&str> {
        let mut seen = FxHashSet::default();
        let files = self.suite.entries.iter().map(|entry| self.suite.file_of(entry));
        files.filter(|file| seen.insert(*file)).collect()
    }

    pub fn goals(&self, file: &str) -> Vec<String> {
        self.tests_of(file).map(|test| test.result.goal.clone()).collect()
    }

    fn tests_of(&self, file: &str) -> impl Iterator<Item = &Recorded> {
        let suite = &self.suite;
        self.tests.iter().filter(move |test| suite.file_of(&suite.entries[test.position.0]) == file)
    }

    /// Runs the tests of one of the files against its program, and adds what became of them.
    pub fn run(
        &self,
        file: &str,
        program: &Program,
        cancel: &Arc<AtomicBool>,
        replayed: &mut Replayed,
    ) {
        let steps = self.suite.steps.unwrap_or(DEFAULT_STEPS).saturating_mul(STEP_MARGIN);
        let limits = Limits { steps, cancel: cancel.clone(), ..Limits::default() };
        let (comparable, skipped): (Vec<_>, Vec<_>) =
            self.tests_of(file).partition(|test| test.is_comparable());
        replayed.skipped += skipped.len();
        let reruns: Vec<_> = (comparable.into_par_iter())
            .map(|test| (test, test.run(program, &limits, self.suite.answers)))
            .collect();
        for (test, rerun) in reruns {
            let (saved, today) = (&test.result, SavedTest::from(&rerun));
            // A run notes only the answers from outside that it was not given.
            let given = [&saved.given[..], &today.given].concat();
            let after =
                SavedTest { goal: saved.goal.clone(), facts: saved.facts.clone(), given, ..today };
            if rerun.observation.ending == Ending::Limit(Limit::Cancelled) {
                replayed.unfinished += 1;
            } else if test.agrees_with(&after) {
                replayed.unchanged += 1;
            } else {
                let (position, before) = (test.position, test.result.clone());
                replayed.changes.push(ChangedTest { position, before, after });
            }
        }
    }

    /// The saved text with today's results, and all else as it was.
    pub fn updated(mut self, changes: &[ChangedTest]) -> serde_json::Result<String> {
        for ChangedTest { position: (entry, index), before, after } in changes {
            let entry = self.document.item("entries", *entry);
            let test = entry.and_then(|entry| entry.item("tests", *index));
            let test = test.ok_or_else(|| serde::de::Error::custom("a test is no object"))?;
            test.replace_fields(&Fields::of(before)?, Fields::of(after)?);
        }
        Ok(serde_json::to_string_pretty(&self.document)? + "\n")
    }
}

impl Recorded {
    fn read(position: (usize, usize), module: Atom, saved: &SavedTest) -> Result<Recorded, String> {
        let syntax = Syntax::default();
        let read = |text: &String| -> Result<Term, String> {
            let sentence = read_term(text, &syntax);
            sentence
                .map(|sentence| sentence.term)
                .map_err(|error| format!("{text}: {}", error.message))
        };
        let rewrite = |text| read(text).map(|term| term_text(&term));
        if !Outcome::ALL.iter().any(|outcome| outcome.name() == saved.outcome) {
            return Err(format!("there is no outcome \"{}\"", saved.outcome));
        }
        let result = SavedTest {
            answers: saved.answers.iter().map(rewrite).collect::<Result<_, _>>()?,
            error: saved.error.as_ref().map(rewrite).transpose()?,
            ..saved.clone()
        };
        // Variable zero is the call.
        let mut used = 1;
        let mut apart = |text| {
            let (term, first) = (read(text)?, used);
            used += term.variable_count();
            Ok::<_, String>(term.substitute(&mut |number| Term::Variable(first + number)))
        };
        let given = Term::list(saved.given.iter().map(&mut apart).collect::<Result<Vec<_>, _>>()?);
        let mut setup = Term::compound(atom!("nb_setval"), [Term::atom("$given"), given]);
        for facts in &saved.facts {
            let facts = Term::callable(atom!("$with_facts"), apart(facts)?.args());
            setup = Term::compound(atom!(","), [facts, setup]);
        }
        Ok(Recorded { position, module, goal: read(&saved.goal)?, setup, result })
    }

    /// The whole call is the one input of a subject, so that its constraints are imposed as when
    /// the test was made.
    fn run(&self, program: &Program, limits: &Limits, most_answers: Option<usize>) -> Test {
        let input = Input { sort: Sort::ANY, depth: None, open: false };
        let call = Subject::of_goal(self.module, Term::Variable(0), vec![input]);
        let subject = &Subject { precondition: Some(self.setup.clone()), ..call };
        let (limits, answers) = (limits.clone(), self.answers_to_take(most_answers));
        let (constraints, call) = split_constraints(&self.goal);
        let values = [call.clone(), Term::list(constraints.into_iter().cloned())];
        let run = Runner { program, subject, limits, answers }.plain(&values);
        Test::new(self.goal.clone(), Default::default(), run, Purpose::Example)
    }

    /// Where such a run was stopped says nothing of the program.
    fn was_cut_short(&self) -> bool {
        [Outcome::Limit, Outcome::Unsupported]
            .iter()
            .any(|outcome| outcome.name() == self.result.outcome)
    }

    fn is_comparable(&self) -> bool {
        !(self.result.unrepeatable || self.was_cut_short() && self.result.answers.is_empty())
    }

    fn answers_to_take(&self, most: Option<usize>) -> usize {
        let saved = self.result.answers.len();
        if self.result.more || self.was_cut_short() {
            saved
        } else {
            most.unwrap_or(usize::MAX).max(saved + 1)
        }
    }

    fn agrees_with(&self, today: &SavedTest) -> bool {
        if self.was_cut_short() {
            today.answers == self.result.answers
        } else {
            *today == self.result
        }
    }
}
