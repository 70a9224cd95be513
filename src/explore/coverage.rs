//! Which probes the entry points could reach, and which they have.

use std::ops::RangeInclusive;

use clpconc_term::{Atom, Term};
use rustc_hash::FxHashSet;

use crate::program::{Key, Predicate, ProbeId, Program, Rule, is_control};

/// It holds only the probes of its roots, since a large file has one for each of many entries.
#[derive(Clone, Debug)]
pub struct Coverage {
    missed: FxHashSet<ProbeId>,
    reached: FxHashSet<ProbeId>,
}

impl Coverage {
    /// Nothing reached yet, of the predicates that the roots mention directly or through others.
    pub fn new(program: &Program, roots: &[Key]) -> Coverage {
        let related = related_predicates(program, roots);
        let missed = related.into_iter().flat_map(|key| program.directory().probes_of(key));
        Coverage { missed: missed.copied().collect(), reached: FxHashSet::default() }
    }

    /// Tells whether any of the probes is new.
    pub fn add(&mut self, probes: &[ProbeId]) -> bool {
        let known = self.reached.len();
        for probe in probes {
            if self.reached.insert(*probe) {
                self.missed.remove(probe);
            }
        }
        self.reached.len() > known
    }

    /// Adds what another coverage of the same program has reached.
    pub fn merge(&mut self, other: &Coverage) {
        self.add(&Vec::from_iter(other.reached.iter().copied()));
    }

    pub fn reached(&self) -> impl Iterator<Item = ProbeId> {
        self.probes().filter(|(_, is_reached)| *is_reached).map(|(probe, _)| probe)
    }

    pub fn has(&self, probe: ProbeId) -> bool {
        self.reached.contains(&probe)
    }

    pub fn is_complete(&self) -> bool {
        self.missed.is_empty()
    }

    /// Each probe that counts, in order, and whether it was reached.
    pub fn probes(&self) -> impl Iterator<Item = (ProbeId, bool)> {
        let mut probes: Vec<_> = self.missed.iter().chain(&self.reached).copied().collect();
        probes.sort_unstable();
        probes.into_iter().map(|probe| (probe, self.has(probe)))
    }
}

fn related_predicates(program: &Program, roots: &[Key]) -> FxHashSet<Key> {
    let mut related: FxHashSet<Key> = roots.iter().copied().collect();
    let mut pending = roots.to_vec();
    while let Some(key) = pending.pop() {
        let clauses = program.predicate(key).into_iter().flat_map(Predicate::written_clauses);
        for (name, arities) in clauses.flat_map(|clause| mentions(&clause.term)) {
            let named = program.directory().named(name).iter();
            pending.extend(named.filter(|it| arities.contains(&it.arity) && related.insert(**it)));
        }
    }
    related
}

/// What a clause may call: its goals, and any term inside one, since that may be a closure.
fn mentions(clause: &Term) -> Vec<(Atom, RangeInclusive<u32>)> {
    let (rule, mut found) = (Rule::of(clause), Vec::new());
    let mut goals: Vec<&Term> =
        rule.guard.into_iter().chain(rule.body).map(|(goal, _)| goal).collect();
    while let Some(goal) = goals.pop() {
        let (name, args) = goal.parts();
        if is_control(name, args.len()) || name == ":" {
            goals.extend(args);
            continue;
        }
        let arity = |term: &Term| term.args().len() as u32;
        found.extend(goal.name().map(|name| (name, arity(goal)..=arity(goal))));
        let closures = args.iter().flat_map(Term::subterms);
        found.extend(
            closures.filter_map(|closure| Some((closure.name()?, arity(closure)..=u32::MAX))),
        );
    }
    found
}
