//! Names that say what each test is for.

use rustc_hash::FxHashMap;

use crate::program::ProbeKind;
use crate::report::Report;
use crate::suite::{Change, Entry, Outcome, Purpose, Test};

/// Counts the uses of each name, to number the repeats.
#[derive(Default)]
pub struct Names(FxHashMap<String, usize>);

impl Names {
    pub fn for_test(&mut self, report: &Report, entry: &Entry, test: &Test) -> String {
        let verb = match Outcome::of(&test.observation) {
            Outcome::Failure => "fails",
            Outcome::Error => "raises",
            _ if test.observation.answers.is_empty() => "is cut short",
            _ => "succeeds",
        };
        let name = format!("{} {verb}{}", entry.mode.indicator(), purpose(report, test.purpose));
        let uses = self.0.entry(name.clone()).or_default();
        *uses += 1;
        if *uses == 1 { name } else { format!("{name} ({uses})") }
    }
}

fn purpose(report: &Report, purpose: Purpose) -> String {
    let line = |place| report.line(place).unwrap_or(0);
    match purpose {
        Purpose::Path | Purpose::Example => String::new(),
        Purpose::Guards(place, Change::MoveBoundary) => {
            format!(" at the boundary of line {}", line(place))
        }
        Purpose::Guards(place, change) => {
            format!(", and would notice {} in line {}", change.description(), line(place))
        }
        Purpose::Reaches(probe) => {
            let probe = report.loaded.program.probe(probe);
            match probe.kind {
                ProbeKind::Clause => {
                    format!(" after clause {} of {}", probe.clause + 1, probe.predicate)
                }
                ProbeKind::Arm => format!(" after the alternative in line {}", line(probe.place)),
                ProbeKind::Holds => format!(" when the test in line {} holds", line(probe.place)),
                ProbeKind::Fails => {
                    format!(" when the test in line {} does not hold", line(probe.place))
                }
            }
        }
    }
}
