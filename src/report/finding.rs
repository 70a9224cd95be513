//! One finding, as a compiler's message and as JSON.

use serde::Serialize;

use super::Report;
use super::terms::NamedGoal;
use super::text::shortened;
use crate::check::Finding;
use crate::suite::SavedRemark;
use crate::syntax::term_text;

/// The priority of a goal in a conjunction, or of the whole conjunction.
const GOAL: u16 = 1000;

#[derive(Serialize)]
pub struct SavedFinding {
    kind: &'static str,
    goal: String,
    file: Option<String>,
    line: Option<u32>,
    message: String,
    help: &'static str,
    /// The innermost call first, each with its predicate as the message.
    stack: Vec<SavedRemark>,
}

impl<T> Report<'_, T> {
    /// `named` is the finding's goal.
    pub(super) fn finding_text(&self, finding: &Finding, named: &NamedGoal) -> String {
        self.finding_text_about(&shortened(named.write(&finding.goal, GOAL)), finding, named)
    }

    /// The same, with other words for the goal in the title.
    pub(super) fn finding_text_about(
        &self,
        subject: &str,
        finding: &Finding,
        named: &NamedGoal,
    ) -> String {
        let goal = named.write(&finding.goal, GOAL);
        let title = format!("{subject} {}", message(finding, named));
        let title = format!("{title} [{}]", finding.kind.name());
        let help = finding.kind.mend();
        let mut text = match self.loaded.program.source(finding.place) {
            Some(source) => {
                source.annotate(finding.place.offset as usize, true, &title, Some(help))
            }
            None => format!("error: {title}\n  = help: {help}"),
        };
        let margin = " ".repeat(self.line(finding.place).unwrap_or(0).to_string().len());
        for call in self.calls(finding) {
            let (file, line) = (call.file.unwrap_or_default(), call.line.unwrap_or(0));
            text += &format!("\n{margin} = in {} at {file}:{line}", call.message);
        }
        text + &format!("\n{margin} = try: ?- {goal}.")
    }

    pub(super) fn saved_finding(&self, finding: &Finding, named: &NamedGoal) -> SavedFinding {
        let SavedRemark { file, line, message, .. } =
            self.remark("", finding.place, message(finding, named));
        SavedFinding {
            kind: finding.kind.name(),
            goal: term_text(&finding.goal),
            file,
            line,
            message,
            help: finding.kind.mend(),
            stack: self.calls(finding),
        }
    }

    fn calls(&self, finding: &Finding) -> Vec<SavedRemark> {
        let frames = finding.stack.iter();
        frames.map(|frame| self.remark("call", frame.place, frame.predicate.to_string())).collect()
    }
}

/// What the goal does.
pub(super) fn message(finding: &Finding, named: &NamedGoal) -> String {
    let detail = finding.detail.as_ref().map(|detail| shortened(named.write_apart(detail, GOAL)));
    [finding.kind.headline().to_owned()].into_iter().chain(detail).collect::<Vec<_>>().join(" ")
}
