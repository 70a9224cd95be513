//! Keeps the tests of the suite that is being replaced, so that the two differ little.
//!
//! The search never sees the old suite. Old tests join its result afterwards, and new ones are taken
//! only from that result. So regenerating an unchanged program gives the old suite again.

mod reading;

use std::collections::VecDeque;

use clpconc_solver::Formula;
use clpconc_term::{Atom, Term, atom};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

pub use reading::{Previous, Unusable};

use super::DEFAULT_STEPS;
use super::mutation::{Analysis, MutationScore};
use super::pool::Candidate;
use super::{Entry, Keep, Plan, Purpose, Test, select};
use crate::explore::{Ending, Run, Runner, SideEffects, is_integer_constraint, split_constraints};
use crate::machine::{Limit, Limits};

/// What tells tests apart, whatever their results.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
struct Identity {
    goal: Term,
    /// The answers and facts that it is given, if they are inputs.
    supplied: Vec<Term>,
}

#[derive(Clone, Debug)]
struct OldTest {
    identity: Identity,
    name: Option<String>,
    /// Where the goal is called, if the old suite says.
    module: Option<Atom>,
}

/// The tests that the old suite had too, by entry and position, with their names there.
pub type Kept = FxHashMap<(usize, usize), Option<String>>;

/// One regeneration.
pub(super) struct Renewal<'a> {
    old: Vec<OldTest>,
    /// One for each entry.
    runners: &'a [Runner<'a>],
    has_supplies: bool,
    /// For a short suite, today's run of each old test that still fits an entry.
    revived: Vec<Option<Candidate>>,
}

/// Finds old tests by their identity, each once.
struct Unmatched(FxHashMap<Identity, VecDeque<usize>>);

impl<'a> Renewal<'a> {
    /// Comes before the search, so that running out of time loses no old test.
    pub fn start(plan: &'a Plan, runners: &'a [Runner<'a>]) -> Renewal<'a> {
        let has_supplies = !plan.supplies.is_empty();
        let mut old = plan.previous.tests_for(plan.keep).to_vec();
        old.iter_mut().filter(|_| !has_supplies).for_each(|test| test.identity.supplied.clear());
        let mut renewal = Renewal { old, runners, has_supplies, revived: Vec::new() };
        if plan.keep == Keep::Cover {
            let steps = plan.steps.unwrap_or(DEFAULT_STEPS);
            renewal.revived =
                renewal.old.par_iter().map(|test| renewal.revive(test, steps)).collect();
        }
        renewal
    }

    /// The old tests, and those of the chosen ones that add something to them.
    pub fn keep_cover(
        &self,
        chosen: Vec<(usize, Purpose)>,
        analysis: &mut Analysis,
        score: &mut MutationScore,
    ) -> Vec<(usize, Purpose)> {
        let mut unmatched = Unmatched::new(&self.old);
        let (mut kept, mut offered, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
        for &(position, _) in &chosen {
            let Candidate { entry, values, run, .. } = &analysis.candidates[position];
            let goal = self.runners[*entry].subject.goal_for(values);
            let identity = self.identity(&goal, &run.effects);
            if unmatched.take(&identity).is_some() {
                kept.push(position);
                seen.insert(identity);
            } else {
                offered.push(position);
            }
        }
        let first_revived = analysis.candidates.len();
        let others = self.old.iter().zip(&self.revived);
        let others = others.filter(|(old, _)| seen.insert(old.identity.clone()));
        analysis.candidates.extend(others.filter_map(|(_, revived)| revived.clone()));
        let revived: Vec<_> = (first_revived..analysis.candidates.len()).collect();
        kept.extend(&revived);
        if kept.is_empty() {
            return chosen;
        }
        analysis.credit(&kept, &revived, score);
        select::complete(&analysis.candidates, &analysis.kills, &kept, &offered)
    }

    /// Gives each path the goal that it had, if that still follows it.
    pub fn keep_paths(&self, entries: &mut [Entry]) {
        if self.old.is_empty() {
            return;
        }
        let mut unmatched = Unmatched::new(&self.old);
        let kept = self.kept(entries, &mut unmatched);
        let mut by_path: FxHashMap<_, _> = (unmatched.rest().into_iter())
            .filter_map(|index| self.fit(&self.old[index]))
            .filter(|(entry, _)| !self.runners[*entry].subject.is_open())
            .map(|(entry, values)| {
                let (path, run) = self.follow(entry, &values);
                (path, (values, run))
            })
            .collect();
        for (index, entry) in entries.iter_mut().enumerate() {
            if by_path.keys().all(|path| path.0 != index) {
                continue;
            }
            let renewed = |(position, test): (usize, Test)| {
                let is_new = !kept.contains_key(&(index, position));
                let old = is_new.then(|| by_path.remove(&self.follow(index, &test.inputs).0));
                let Some((values, run)) = old.flatten().filter(|(_, run)| is_result(run)) else {
                    return test;
                };
                let goal = self.runners[index].subject.goal_for(&values);
                Test::new(goal, values.into(), run, Purpose::Path)
            };
            entry.tests = entry.tests.iter().enumerate().map(renewed).collect();
        }
    }

    pub fn finish(self, entries: &[Entry]) -> Kept {
        if self.old.is_empty() {
            return Kept::default();
        }
        self.kept(entries, &mut Unmatched::new(&self.old))
    }

    fn kept(&self, entries: &[Entry], unmatched: &mut Unmatched) -> Kept {
        let mut kept = Kept::default();
        for (index, entry) in entries.iter().enumerate() {
            for (position, test) in entry.tests.iter().enumerate() {
                let old = unmatched.take(&self.identity(&test.goal, &test.effects));
                kept.extend(old.map(|old| ((index, position), self.old[old].name.clone())));
            }
        }
        kept
    }

    fn identity(&self, goal: &Term, effects: &SideEffects) -> Identity {
        let facts = effects.facts.iter().map(|(_, facts)| facts);
        let Identity { goal, supplied } = Identity::new(goal, &effects.given, facts);
        Identity { goal, supplied: if self.has_supplies { supplied } else { Vec::new() } }
    }

    /// The first entry that could have an old test, and the inputs that give its goal there.
    fn fit(&self, old: &OldTest) -> Option<(usize, Vec<Term>)> {
        let (constraints, call) = split_constraints(&old.identity.goal);
        let needs_clpfd = constraints.iter().any(|it| is_integer_constraint(it));
        let values_for = |Runner { program, subject, .. }: &Runner| {
            let mut values = subject.values_in(call).filter(|values| subject.admits(values))?;
            values.extend(
                subject.is_open().then(|| Term::list(constraints.iter().copied().cloned())),
            );
            let fits = old.module.is_none_or(|module| module == subject.module)
                && (!needs_clpfd || program.module(atom!("clpfd")).is_some())
                && subject.goal_for(&values).renumbered().0 == old.identity.goal;
            fits.then_some(values)
        };
        // What is supplied is no part of the goal, so only the search can find such a test again.
        let runners = self.runners.iter().enumerate().filter(|_| !self.has_supplies);
        runners.filter_map(|(entry, runner)| Some((entry, values_for(runner)?))).next()
    }

    fn revive(&self, old: &OldTest, steps: u64) -> Option<Candidate> {
        let (entry, values) = self.fit(old)?;
        let runner = &self.runners[entry];
        let limits = Limits { steps, ..runner.limits.clone() };
        let run = Runner { limits, ..*runner }.plain(&values);
        is_result(&run).then(|| Candidate::new(entry, values.into(), run, None))
    }

    /// What names the path of some inputs, and their run.
    fn follow(&self, entry: usize, values: &[Term]) -> ((usize, u64, Vec<Formula>), Run) {
        let (run, path) = self.runners[entry].lockstep(values);
        ((entry, run.fingerprint, path.conditions), run)
    }
}

fn is_result(run: &Run) -> bool {
    !matches!(run.observation.ending, Ending::Rejected | Ending::Limit(Limit::Cancelled))
}

impl Identity {
    /// `facts` has a list for each predicate, in any order.
    fn new<'t>(goal: &Term, given: &[Term], facts: impl Iterator<Item = &'t Term>) -> Identity {
        let variant = |term: &Term| term.renumbered().0;
        let mut supplied: Vec<_> = facts.map(variant).collect();
        supplied.sort();
        supplied.extend(given.iter().map(variant));
        Identity { goal: variant(goal), supplied }
    }
}

impl Unmatched {
    fn new(old: &[OldTest]) -> Unmatched {
        let mut positions = FxHashMap::<_, VecDeque<_>>::default();
        for (index, test) in old.iter().enumerate() {
            positions.entry(test.identity.clone()).or_default().push_back(index);
        }
        Unmatched(positions)
    }

    fn take(&mut self, identity: &Identity) -> Option<usize> {
        self.0.get_mut(identity)?.pop_front()
    }

    fn rest(self) -> Vec<usize> {
        let mut rest: Vec<_> = self.0.into_values().flatten().collect();
        rest.sort_unstable();
        rest
    }
}
