//! Each finding as a compiler's message, then the verdict on each entry.

use std::io::{self, Write};

use super::extent;
use crate::check::{Audit, Examination, Expectation, Verdict};
use crate::modes::ModeOrigin;
use crate::report::screen::{ASIDE, BAD, DOUBTFUL, GOOD, HEADING};
use crate::report::terms::NamedGoal;
use crate::report::text::write_remarks;
use crate::report::words::counted;
use crate::report::{Report, Screen};

pub fn write(report: &Report<Audit>, out: &mut Screen) -> io::Result<()> {
    for (entry, finding) in report.suite.findings() {
        let mode = &entry.target.mode;
        let operators = report.loaded.program.syntax(mode.key.module).operators;
        let named = NamedGoal::new(&finding.goal, mode, &operators);
        out.messages(&(report.finding_text(finding, &named) + "\n"))?;
    }
    write_summary(report, out)
}

pub fn write_summary(report: &Report<Audit>, out: &mut Screen) -> io::Result<()> {
    for entry in &report.suite.entries {
        let mode = &entry.target.mode;
        let role = match entry.target.expectation {
            Expectation::Behaves => "",
            Expectation::Always => "always ",
            Expectation::Never => "never ",
        };
        let origin = if mode.origin == ModeOrigin::Inferred { "    (mode inferred)" } else { "" };
        let style = match entry.verdict {
            Verdict::Fault => BAD,
            Verdict::Proved => GOOD,
            Verdict::NoneFound => DOUBTFUL,
        };
        out.paint(HEADING, format_args!("{role}{mode}"))?;
        out.paint_line(ASIDE, origin)?;
        report.write_assumptions(mode, "  ", out)?;
        out.paint_line(style, format_args!("  {}", verdict(report, entry)))?;
        if entry.verdict == Verdict::NoneFound {
            let mut remarks = Vec::new();
            write_remarks(&mut remarks, report.obstacles(entry))?;
            String::from_utf8_lossy(&remarks).lines().try_for_each(|it| writeln!(out, "  {it}"))?;
        }
    }
    Ok(())
}

fn verdict(report: &Report<Audit>, entry: &Examination) -> String {
    let paths = counted(entry.summary.paths as usize, "path");
    match entry.verdict {
        Verdict::Fault => format!("{} in {paths}", counted(entry.findings.len(), "fault")),
        Verdict::Proved => format!("proved {} ({paths})", extent(&report.proof_bounds(entry))),
        Verdict::NoneFound => {
            format!("no fault found in {paths}; {}", report.unproved_because(entry.summary.stop))
        }
    }
}
