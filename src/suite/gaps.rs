//! Why a clause or branch was not covered.

use clpconc_term::{Term, deep};
use rustc_hash::FxHashSet;

use super::{Entry, Suite};
use crate::explore::{Caveat, StopReason};
use crate::program::{Clause, Place, Probe, ProbeKind, Program, Rule};

/// A clause that no test enters, or a branch that none takes in a clause that one does enter.
pub struct Gap {
    pub probe: Probe,
    pub reason: GapReason,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum GapReason {
    /// No input of these modes gets there.
    Unreachable,
    /// The same, and the cut here, in an earlier clause, takes every call that fits this one's head.
    Shadowed(Place),
    BeyondDepth,
    BeyondDecisions,
    /// Paths were lost at this place.
    Behind(Place, Caveat),
    /// The search ended first.
    NotFound,
}

pub fn explain(program: &Program, suite: &Suite) -> Vec<Gap> {
    let probes = || suite.coverage.probes().map(|(id, is_reached)| (program.probe(id), is_reached));
    let entered: FxHashSet<_> = probes()
        .filter(|(probe, is_reached)| *is_reached && probe.kind == ProbeKind::Clause)
        .map(|(probe, _)| (probe.predicate, probe.clause))
        .collect();
    let is_outermost = |probe: &Probe| {
        probe.kind == ProbeKind::Clause || entered.contains(&(probe.predicate, probe.clause))
    };
    let caveats: Vec<_> =
        suite.entries.iter().flat_map(|entry| entry.summary.caveats.keys().copied()).collect();
    let general = general_reason(&suite.entries, &caveats);
    let explained = |probe: Probe| {
        let clauses = program
            .predicate(probe.predicate)
            .map_or(&[][..], |predicate| predicate.written_clauses());
        let reason = match clauses.get(probe.clause as usize) {
            Some(clause)
                if general == GapReason::Unreachable && probe.kind == ProbeKind::Clause =>
            {
                let earlier = (0..probe.clause)
                    .rev()
                    .filter(|&index| entered.contains(&(probe.predicate, index)));
                earlier
                    .map(|index| &clauses[index as usize])
                    .find_map(|earlier| shadowing_cut(earlier, clause))
                    .map(GapReason::Shadowed)
            }
            Some(clause) => {
                let is_before = |place: &Place| {
                    place.source == probe.place.source
                        && (clause.place..=probe.place).contains(place)
                };
                caveats
                    .iter()
                    .filter(|(place, _)| is_before(place))
                    .max()
                    .map(|&(place, caveat)| GapReason::Behind(place, caveat))
            }
            None => None,
        };
        Gap { probe, reason: reason.unwrap_or(general) }
    };
    let mut gaps: Vec<_> = probes()
        .filter(|(probe, is_reached)| !is_reached && is_outermost(probe))
        .map(|(probe, _)| explained(probe))
        .collect();
    gaps.sort_by_key(|gap| gap.probe.place);
    gaps
}

fn general_reason(entries: &[Entry], caveats: &[(Place, Caveat)]) -> GapReason {
    let any = |test: fn(&Entry) -> bool| entries.iter().any(test);
    if any(|entry| entry.summary.stop != StopReason::Exhausted) {
        GapReason::NotFound
    } else if let Some(&(place, caveat)) = caveats.iter().min_by_key(|(_, caveat)| caveat) {
        GapReason::Behind(place, caveat)
    } else if any(|entry| entry.summary.met_decisions) {
        GapReason::BeyondDecisions
    } else if any(|entry| entry.summary.met_depth) {
        GapReason::BeyondDepth
    } else {
        GapReason::Unreachable
    }
}

/// The place of the earlier clause's first cut, if it has one and the two heads may fit the same call.
fn shadowing_cut(earlier: &Clause, later: &Clause) -> Option<Place> {
    let rule = Rule::of(&earlier.term);
    if !may_unify(rule.head, Rule::of(&later.term).head) {
        return None;
    }
    let is_cut = |goal: &Term| goal.parts() == ("!", &[][..]);
    let offset_of_cut =
        |term: &Term| term.args().iter().position(is_cut).map(|position| term.offset(position));
    let offset = earlier.term.subterms().find_map(offset_of_cut);
    offset.or(rule.single_sided.then_some(None)).map(|offset| earlier.place.moved_to(offset))
}

fn may_unify(a: &Term, b: &Term) -> bool {
    match (a, b) {
        (Term::Variable(_), _) | (_, Term::Variable(_)) => true,
        (Term::Compound(a), Term::Compound(b)) => {
            (a.name, a.args.len()) == (b.name, b.args.len())
                && deep(|| a.args.iter().zip(&b.args).all(|(a, b)| may_unify(a, b)))
        }
        _ => a == b,
    }
}
