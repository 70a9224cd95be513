//! The result of `clpconc sequence` as text, JSON, a plunit suite or a diagram.

mod diagram;
mod json;
mod text;

use std::io::{self, Write};

use clpconc_term::Term;

pub use diagram::Notation;

use super::terms::{ARGUMENT, NamedGoal};
use super::text::shortened;
use super::words::counted;
use super::{Format, Report, Screen, Writer, Written};
use crate::explore::StopReason;
use crate::sequence::{Survey, Transition};
use crate::suite::{Entry, SavedRemark};
use crate::syntax::Operators;

impl Written for Report<'_, Survey> {
    fn write_text(&self, out: &mut Screen) -> io::Result<()> {
        text::write(self, out)
    }

    fn write_summary(&self, out: &mut Screen) -> io::Result<()> {
        text::write_summary(self, out)
    }

    fn writer(format: Format) -> Option<Writer<Self>> {
        match format {
            Format::Json => Some(json::write),
            Format::Plunit => Some(|report, out| super::plunit::write(&report.of_tests(), out)),
            _ => None,
        }
    }
}

impl Report<'_, Survey> {
    pub fn write_diagram(&self, notation: Notation, out: &mut dyn Write) -> io::Result<()> {
        diagram::write(self, notation, out)
    }

    pub fn of_tests(&self) -> Report<'_> {
        Report {
            loaded: self.loaded,
            suite: &self.suite.suite,
            files: self.files.clone(),
            search_paths: self.search_paths.clone(),
            cancellation: self.cancellation,
        }
    }

    fn entry(&self) -> &Entry {
        &self.suite.suite.entries[0]
    }

    fn operators(&self) -> Operators {
        self.loaded.program.syntax(self.entry().mode.key.module).operators
    }

    /// The states of a machine are S0, S1 and so on.
    fn named<'g>(&self, goal: &'g Term, operators: &'g Operators) -> NamedGoal<'g> {
        let mut named = NamedGoal::new(goal, &self.entry().mode, operators);
        if self.suite.model.init.is_some() {
            named.names = (0..named.names.len()).map(|number| format!("S{number}")).collect();
        }
        named
    }

    /// A term with `_` for each variable.
    fn shape(&self, term: &Term, operators: &Operators) -> String {
        let named = NamedGoal::new(&Term::NIL, &self.entry().mode, operators);
        shortened(named.write_with(term, ARGUMENT, &mut |out, _| out.push('_')))
    }

    /// What "every sequence" rests on.
    fn sequence_bounds(&self) -> Vec<String> {
        let Survey { cuts, bounds, .. } = self.suite;
        let own = [
            cuts.length.then(|| format!("up to length {}", bounds.length)),
            (bounds.loops.filter(|_| cuts.loops))
                .map(|loops| format!("taking no transition more than {}", counted(loops, "time"))),
            cuts.answers
                .then(|| format!("following {} of each step", counted(bounds.answers, "answer"))),
            cuts.dead_ends.then(|| "looking for dead ends at one state of each path".to_owned()),
        ];
        own.into_iter().flatten().chain(self.of_tests().bounds(&self.entry().summary)).collect()
    }

    /// Why each transition that no sequence takes was missed.
    fn untaken(&self) -> Vec<SavedRemark> {
        let (graph, summary, cuts) = (&self.suite.graph, &self.entry().summary, self.suite.cuts);
        let (kind, extent) = match summary.stop {
            StopReason::Exhausted if !summary.is_exact() => {
                ("not-found", "on the paths that were not lost")
            }
            StopReason::Exhausted if cuts.drop_sequences() => ("length", "within the bounds"),
            StopReason::Exhausted => ("unreachable", "in any sequence"),
            _ => ("not-found", "before the search ended"),
        };
        let operators = self.operators();
        let remark = |(number, transition): (usize, &Transition)| {
            let why = match graph.attempts.range((number, 0)..(number + 1, 0)).next() {
                Some(_) => "its body never succeeds",
                None => "no call gets to it",
            };
            let trigger = self.shape(&transition.trigger, &operators);
            let message = format!("the transition on {trigger} is never taken: {why} {extent}");
            self.remark(kind, transition.place, message)
        };
        graph.untaken().map(remark).collect()
    }
}
