//! Which probes the entry points could reach, and which they have.

use std::ops::RangeInclusive;

use clpconc_term::{Atom, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::program::{Key, Predicate, ProbeId, Program, Rule, is_control};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum State {
    /// No root leads to its predicate.
    Unrelated,
    Missed,
    Reached,
}

#[derive(Clone, Debug)]
pub struct Coverage {
    /// Indexed by probe.
    states: Vec<State>,
    missed: usize,
}

impl Coverage {
    /// Nothing reached yet, of the predicates that the roots mention directly or through others.
    pub fn new(program: &Program, roots: &[Key]) -> Coverage {
        let related = related_predicates(program, roots);
        let state = |is_related| if is_related { State::Missed } else { State::Unrelated };
        let states: Vec<_> = program
            .probes()
            .iter()
            .map(|probe| state(related.contains(&probe.predicate)))
            .collect();
        Coverage { missed: states.iter().filter(|&&state| state == State::Missed).count(), states }
    }

    /// Tells whether any of the probes is new.
    pub fn add(&mut self, probes: &[ProbeId]) -> bool {
        let mut is_new = false;
        for probe in probes {
            let before = std::mem::replace(&mut self.states[probe.0 as usize], State::Reached);
            self.missed -= usize::from(before == State::Missed);
            is_new |= before != State::Reached;
        }
        is_new
    }

    /// Adds what another coverage of the same program has reached.
    pub fn merge(&mut self, other: &Coverage) {
        self.add(&Vec::from_iter(other.reached()));
    }

    pub fn reached(&self) -> impl Iterator<Item = ProbeId> {
        self.probes().filter(|(_, is_reached)| *is_reached).map(|(probe, _)| probe)
    }

    pub fn has(&self, probe: ProbeId) -> bool {
        self.states[probe.0 as usize] == State::Reached
    }

    pub fn is_complete(&self) -> bool {
        self.missed == 0
    }

    /// Each probe that counts, and whether it was reached.
    pub fn probes(&self) -> impl Iterator<Item = (ProbeId, bool)> {
        let counted = (0..).zip(&self.states).filter(|(_, state)| **state != State::Unrelated);
        counted.map(|(index, state)| (ProbeId(index), *state == State::Reached))
    }
}

fn related_predicates(program: &Program, roots: &[Key]) -> FxHashSet<Key> {
    let mut by_name = FxHashMap::<Atom, Vec<&Predicate>>::default();
    for predicate in program.predicates() {
        if predicate.written_clauses().first().is_some_and(|clause| clause.place.is_users()) {
            by_name.entry(predicate.key.name).or_default().push(predicate);
        }
    }
    let mut related: FxHashSet<Key> = roots.iter().copied().collect();
    let mut pending: Vec<&Predicate> =
        roots.iter().filter_map(|&root| program.predicate(root)).collect();
    while let Some(predicate) = pending.pop() {
        for (name, arities) in
            predicate.written_clauses().iter().flat_map(|clause| mentions(&clause.term))
        {
            let named = by_name.get(&name).into_iter().flatten();
            pending.extend(named.filter(|callee| {
                arities.contains(&callee.key.arity) && related.insert(callee.key)
            }));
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
