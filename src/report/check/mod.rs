//! The result of `clpconc check` as text, JSON or failing plunit tests.

mod json;
mod plunit;
mod text;

use std::io;

use super::terms::{ARGUMENT, NamedGoal};
use super::words::bounds;
use super::{Format, Report, Screen, Writer, Written};
use crate::check::{Audit, Examination, Verdict};
use crate::explore::StopReason;
use crate::suite::SavedRemark;

impl Written for Report<'_, Audit> {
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

impl Report<'_, Audit> {
    /// What a proof rests on.
    fn proof_bounds(&self, entry: &Examination) -> Vec<String> {
        let mut bounds = bounds(&entry.summary, self.suite.depth, self.suite.decisions);
        bounds.extend(entry.has_state.then(|| {
            "apart from steadfastness, as one call may change what the next does".to_owned()
        }));
        bounds
    }

    /// What stands between an entry and a proof, apart from the end of the search.
    fn obstacles(&self, entry: &Examination) -> Vec<SavedRemark> {
        let operators = self.loaded.program.syntax(entry.target.mode.key.module).operators;
        let written =
            |goal| NamedGoal::new(goal, &entry.target.mode, &operators).write(goal, ARGUMENT);
        let waived = entry.waived.iter().map(|finding| {
            let message =
                format!("waived: {}, shown by {}", finding.kind.name(), written(&finding.goal));
            self.remark("waived", finding.place, message)
        });
        let slow = entry.slow.iter().map(|goal| {
            let message =
                format!("slow, but not shown to loop: {}; --steps gives it more", written(goal));
            self.unplaced("slow", message)
        });
        let ill_typed = entry.ill_typed.iter().map(|finding| {
            let (kind, goal) = (finding.kind.name(), written(&finding.goal));
            let message = format!("{kind} set aside, as the inputs may be ill typed: {goal}; a mode with types settles it");
            self.remark("ill-typed", finding.place, message)
        });
        let answers = entry.has_more_answers.then(|| {
            self.unplaced(
                "answers",
                "a goal had more answers than were taken; see --answers".to_owned(),
            )
        });
        let caveats = self.reasons(std::iter::once(&entry.summary));
        waived.chain(slow).chain(ill_typed).chain(answers).chain(caveats).collect()
    }
}

fn verdict_name(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Fault => "fault",
        Verdict::Proved => "proved",
        Verdict::NoneFound => "none-found",
    }
}

impl<T> Report<'_, T> {
    /// Why a search that proved nothing ended.
    pub(super) fn unproved_because(&self, stop: StopReason) -> &'static str {
        match self.stop_name(stop) {
            "exhausted" => "not proved",
            "time" => "the time was up",
            "interrupted" => "interrupted",
            _ => "the budget was spent; --depth bounds the search, and --effort raises the budget",
        }
    }
}

/// `for all inputs`, or the bounds.
pub(super) fn extent(bounds: &[String]) -> String {
    match bounds.first() {
        Some(first) if first.starts_with("for") || first.starts_with("in ") => bounds.join(", "),
        _ => [&["for all inputs".to_owned()], bounds].concat().join(", "),
    }
}
