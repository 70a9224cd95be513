//! The sequences, then each fault as a compiler's message, then what was and was not established.

use std::io::{self, Write};

use clpconc_term::Term;

use crate::explore::StopReason;
use crate::program::unqualified;
use crate::report::screen::HEADING;
use crate::report::terms::{ARGUMENT, NamedGoal};
use crate::report::text::{results, shortened, write_remarks};
use crate::report::words::counted;
use crate::report::{Report, Screen};
use crate::sequence::{Fault, Survey};
use crate::suite::{Outcome, Test};

pub fn write(report: &Report<Survey>, out: &mut Screen) -> io::Result<()> {
    for mode in &report.suite.model.operations {
        out.paint_line(HEADING, mode)?;
    }
    let operators = report.operators();
    for test in report.entry().tests.iter() {
        let named = report.named(&test.goal, &operators);
        writeln!(out, "\n  {}", calls(report, &named))?;
        outcome(report, &named, &test).iter().try_for_each(|line| writeln!(out, "      {line}"))?;
    }
    writeln!(out)?;
    write_summary(report, out)
}

pub fn write_summary(report: &Report<Survey>, out: &mut Screen) -> io::Result<()> {
    let (Survey { suite, graph, faults, .. }, tests) = (report.suite, report.of_tests());
    let operators = report.operators();
    for fault in faults {
        let named = report.named(&fault.finding.goal, &operators);
        let title = format!("{} {}", introduction(fault), calls(report, &named));
        out.messages(&(report.finding_text_about(&title, &fault.finding, &named) + "\n"))?;
    }
    let branches = tests.coverage_counts().1;
    writeln!(
        out,
        "{}, {}, {}, transitions {}/{}, branches {}/{}.\n{}",
        counted(faults.len(), "fault"),
        counted(report.entry().tests.len(), "test"),
        counted(graph.locations.len(), "state"),
        graph.taken,
        graph.transitions.len(),
        branches.hit,
        branches.of,
        verdict(report),
    )?;
    let dead_ends = graph.locations.iter().filter(|location| location.is_dead_end);
    let dead_ends: Vec<_> = dead_ends.map(|it| report.shape(&it.shape, &operators)).collect();
    if !dead_ends.is_empty() && report.suite.model.final_states.is_none() {
        let list = shortened(dead_ends.join(", "));
        writeln!(out, "Nothing is accepted in {list}; with --final, such a state can be a fault.")?;
    }
    write_remarks(out, report.untaken())?;
    let is_told = |predicate, clause: u32| {
        graph.untaken().any(|(_, it)| (it.predicate, it.clause) == (predicate, clause as usize))
    };
    let gaps = suite.gaps.iter().filter(|gap| !is_told(gap.probe.predicate, gap.probe.clause));
    write_remarks(out, gaps.map(|gap| tests.gap(gap)).collect())?;
    write_remarks(out, report.reasons(std::iter::once(&report.entry().summary)))
}

fn introduction(fault: &Fault) -> &'static str {
    if fault.is_shortest { "the shortest sequence" } else { "the sequence" }
}

/// The messages to a machine, or the calls of a module.
fn calls(report: &Report<Survey>, named: &NamedGoal) -> String {
    let (mut goals, mut rest) = (Vec::new(), named.goal);
    while let (",", [first, later]) = rest.parts() {
        goals.push(first);
        rest = later;
    }
    goals.push(rest);
    let step = report.entry().mode.key;
    let shown = |goal| {
        let call = unqualified(step.module, goal).1;
        let call = if let ("call_nth", [call, _]) = call.parts() { call } else { call };
        match (report.suite.model.init, unqualified(step.module, call).1) {
            (_, call) if matches!(call.parts(), ("\\+" | "true", _)) => None,
            (Some(_), call) => call.args().get(1),
            (None, call) => Some(call),
        }
    };
    let written: Vec<_> =
        goals.into_iter().filter_map(shown).map(|it| named.write(it, ARGUMENT)).collect();
    format!("[{}]", written.join(", "))
}

/// For a machine that accepts the messages, only the states in which it ends.
fn outcome(report: &Report<Survey>, named: &NamedGoal, test: &Test) -> Vec<String> {
    let mut lines = results(named, test);
    match Outcome::of(&test.observation) {
        _ if report.suite.model.init.is_none() => {}
        Outcome::Failure => lines[0] = "is refused".to_owned(),
        _ => {
            let last_state = |answer: &Term| named.bindings(answer)?.pop();
            for (line, answer) in lines.iter_mut().zip(&test.observation.answers) {
                if let Some(state) = last_state(answer) {
                    *line = shortened(format!("ends in {}", named.write_apart(&state, ARGUMENT)));
                }
            }
        }
    }
    lines
}

fn verdict(report: &Report<Survey>) -> String {
    let (summary, runs) = (&report.entry().summary, counted(report.suite.runs as usize, "run"));
    match report.stop_name(summary.stop) {
        "time" => format!("The time was up after {runs}."),
        "interrupted" => format!("Interrupted after {runs}."),
        "covered" => format!("All covered after {runs}."),
        _ if summary.stop == StopReason::Budget => {
            format!("The budget was spent after {runs}; --effort raises it.")
        }
        _ if !summary.is_exact() => format!("Explored in {runs}; sequences may have been lost."),
        _ => {
            let bounds: String =
                report.sequence_bounds().iter().map(|it| format!(", {it}")).collect();
            format!("Every sequence explored in {runs}{bounds}.")
        }
    }
}
