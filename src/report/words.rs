//! What every format says of stops, caveats and gaps.

use clpconc_solver::Unknown;

use super::{Cancellation, Report};
use crate::explore::{Caveat, StopReason, Summary};
use crate::machine::Limit;
use crate::program::{Place, Probe, ProbeKind};
use crate::suite::{Gap, GapReason, SavedCount, SavedRemark};

impl<T> Report<'_, T> {
    pub(super) fn stop_name(&self, stop: StopReason) -> &'static str {
        match stop {
            StopReason::Exhausted => "exhausted",
            StopReason::Covered => "covered",
            StopReason::Budget => "budget",
            StopReason::Cancelled if self.cancellation == Some(Cancellation::Interrupted) => {
                "interrupted"
            }
            StopReason::Cancelled => "time",
        }
    }

    pub(super) fn line(&self, place: Place) -> Option<u32> {
        Some(self.loaded.program.source(place)?.line_of(place.offset as usize))
    }

    pub(super) fn remark(&self, kind: &str, place: Place, message: String) -> SavedRemark {
        let file = self.loaded.program.source(place).map(|source| source.name.clone());
        SavedRemark { kind: kind.to_owned(), file, line: self.line(place), message }
    }

    pub(super) fn unplaced(&self, kind: &str, message: String) -> SavedRemark {
        self.remark(kind, Place::NOWHERE, message)
    }

    pub(super) fn unplaced_caveat(&self, caveat: Caveat) -> SavedRemark {
        self.unplaced(caveat_kind(caveat), caveat_message(caveat))
    }

    /// Why an exploration is not exact, once for each line and reason.
    pub(super) fn reasons<'s>(
        &self,
        summaries: impl Iterator<Item = &'s Summary>,
    ) -> Vec<SavedRemark> {
        let mut caveats: Vec<_> =
            summaries.flat_map(|summary| summary.caveats.keys().copied()).collect();
        caveats.sort_by_key(|&(place, caveat)| (place.source, self.line(place), caveat));
        caveats.dedup_by_key(|&mut (place, caveat)| (place.source, self.line(place), caveat));
        caveats
            .into_iter()
            .map(|(place, caveat)| self.remark(caveat_kind(caveat), place, caveat_message(caveat)))
            .collect()
    }
}

impl Report<'_> {
    /// The branches that were covered, among which the clauses count too.
    pub fn branches(&self) -> SavedCount {
        self.coverage_counts().1
    }

    /// The clauses that were covered, and the branches, among which the clauses count too.
    pub(super) fn coverage_counts(&self) -> (SavedCount, SavedCount) {
        let count = |counts: fn(ProbeKind) -> bool| {
            let probes = self
                .suite
                .coverage
                .probes()
                .filter(|(id, _)| counts(self.loaded.program.probe(*id).kind));
            probes.fold(SavedCount { hit: 0, of: 0 }, |sum, (_, hit)| SavedCount {
                hit: sum.hit + usize::from(hit),
                of: sum.of + 1,
            })
        };
        (count(|kind| kind == ProbeKind::Clause), count(|_| true))
    }

    pub(super) fn bounds(&self, summary: &Summary) -> Vec<String> {
        bounds(summary, self.suite.depth, self.suite.decisions)
    }

    pub(super) fn gap(&self, Gap { probe, reason }: &Gap) -> SavedRemark {
        let line =
            |place| self.line(place).map_or_else(String::new, |line| format!(" at line {line}"));
        let (kind, why) = match *reason {
            GapReason::Unreachable => {
                ("unreachable", "no input of this mode gets there".to_owned())
            }
            GapReason::Shadowed(cut) => (
                "shadowed",
                format!("the cut{} comes first for every input of this mode", line(cut)),
            ),
            GapReason::BeyondDepth => ("depth", "no input within the depth gets there".to_owned()),
            GapReason::BeyondDecisions => (
                "decisions",
                "no input gets there within the decisions that were flipped".to_owned(),
            ),
            GapReason::NoSequence { is_bounded: true } => {
                ("length", "no sequence within the bounds gets there".to_owned())
            }
            GapReason::NoSequence { .. } => ("unreachable", "no sequence gets there".to_owned()),
            GapReason::Behind(place, caveat) => {
                (caveat_kind(caveat), format!("{}{}", caveat_message(caveat), line(place)))
            }
            GapReason::NotFound => {
                ("not-found", "the search ended before it found an input".to_owned())
            }
        };
        self.remark(kind, probe.place, format!("{}: {why}", missed(probe)))
    }
}

/// What "every path" rests on.
pub fn bounds(summary: &Summary, depth: Option<u32>, decisions: Option<usize>) -> Vec<String> {
    let depth =
        depth.filter(|_| summary.met_depth).map(|depth| format!("for inputs up to depth {depth}"));
    let decisions = (decisions.filter(|_| summary.met_decisions))
        .map(|count| format!("in the first {count} decisions"));
    let integers = (summary.assumed_integers).then(|| {
        "taking an untyped input in arithmetic to be an integer or unevaluable".to_owned()
    });
    let ground = summary.assumed_ground.then(|| {
        "taking a compound of no functor that the program asks for to be ground".to_owned()
    });
    let finite = summary.assumed_finite.then(|| "taking no number to overflow".to_owned());
    [depth, decisions, integers, ground, finite].into_iter().flatten().collect()
}

fn missed(probe: &Probe) -> String {
    match probe.kind {
        ProbeKind::Clause => {
            format!("clause {} of {} is never reached", probe.clause + 1, probe.predicate)
        }
        ProbeKind::Arm => "this alternative is never reached".to_owned(),
        ProbeKind::Holds => "this test never succeeds".to_owned(),
        ProbeKind::Fails => "this test never fails".to_owned(),
    }
}

fn caveat_kind(caveat: Caveat) -> &'static str {
    match caveat {
        Caveat::Unsupported(_) => "unsupported",
        Caveat::Limit(_) | Caveat::LongPath => "limit",
        Caveat::Pinned | Caveat::Unknown(Unknown::NonLinear) => "pinned",
        Caveat::Unknown(_) => "unknown",
        Caveat::Constraints => "constraints",
        Caveat::Unrepeatable => "unrepeatable",
        Caveat::Mispredicted => "mispredicted",
        Caveat::Unfollowed => "unfollowed",
        Caveat::Refuted => "refuted",
    }
}

fn caveat_message(caveat: Caveat) -> String {
    match caveat {
        Caveat::Unsupported(what) => return format!("not supported: {what}"),
        Caveat::Limit(limit) => return format!("a goal {}", limit_message(limit)),
        Caveat::Pinned => "an input was pinned to one value, as this has no symbolic model",
        Caveat::Unknown(Unknown::NonLinear) => "a factor of a non-linear constraint was pinned",
        Caveat::Unknown(Unknown::Fuel) => "the solver ran out of fuel",
        Caveat::Unknown(_) => "the solver could not decide a condition",
        Caveat::LongPath => "a path was too long to flip all its decisions",
        Caveat::Constraints => "what is required of an unbound input could only be approximated",
        Caveat::Unrepeatable => "the result depends on time or chance, so it is not asserted",
        Caveat::Unfollowed => {
            "a run in SWI-Prolog could not be followed from here, so paths may be missing"
        }
        Caveat::Refuted => {
            "SWI-Prolog gave another result, so a test was dropped (a fault in clpconc)"
        }
        Caveat::Mispredicted => "a goal left the path that it was solved for (a fault in clpconc)",
    }
    .to_owned()
}

pub fn limit_message(limit: Limit) -> &'static str {
    match limit {
        Limit::Steps => "ran out of steps",
        Limit::Memory => "ran out of memory",
        Limit::NumberSize => "computed a number too large to hold",
        Limit::Cancelled => "was stopped",
    }
}

/// `1 test`, `2 tests`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
