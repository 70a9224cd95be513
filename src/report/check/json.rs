//! Verdicts and findings as JSON, format 1. Fields may be added; none may change its meaning.

use std::io::{self, Write};

use serde::Serialize;

use super::verdict_name;
use crate::check::{Audit, Examination, Finding};
use crate::report::Report;
use crate::report::finding::SavedFinding;
use crate::report::format::write_json;
use crate::report::terms::NamedGoal;
use crate::suite::{SavedRemark, SavedSuite};

#[derive(Serialize)]
struct SavedAudit {
    format: u32,
    file: String,
    entries: Vec<SavedExamination>,
}

#[derive(Serialize)]
struct SavedExamination {
    predicate: String,
    module: String,
    mode: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    assumptions: Vec<SavedRemark>,
    verdict: &'static str,
    stop: &'static str,
    exact: bool,
    reasons: Vec<SavedRemark>,
    bounds: Vec<String>,
    paths: u64,
    findings: Vec<SavedFinding>,
}

pub fn write(report: &Report<Audit>, out: &mut dyn Write) -> io::Result<()> {
    let saved = SavedAudit {
        format: SavedSuite::FORMAT,
        file: report.tested_file().display().to_string(),
        entries: report.suite.entries.iter().map(|entry| saved_entry(report, entry)).collect(),
    };
    write_json(&saved, out)
}

fn saved_entry(report: &Report<Audit>, entry: &Examination) -> SavedExamination {
    let mode = &entry.target.mode;
    let operators = report.loaded.program.syntax(mode.key.module).operators;
    let saved_finding = |finding: &Finding| {
        report.saved_finding(finding, &NamedGoal::new(&finding.goal, mode, &operators))
    };
    SavedExamination {
        predicate: mode.indicator(),
        module: mode.key.module.to_string(),
        mode: mode.compact(),
        assumptions: report.assumptions(mode),
        verdict: verdict_name(entry.verdict),
        stop: report.stop_name(entry.summary.stop),
        exact: entry.summary.is_exact() && !entry.has_more_answers,
        reasons: report.obstacles(entry),
        bounds: report.proof_bounds(entry),
        paths: entry.summary.paths,
        findings: entry.findings.iter().map(saved_finding).collect(),
    }
}
