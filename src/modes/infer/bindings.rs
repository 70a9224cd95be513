//! Runs a predicate in the abstract, knowing only how far each argument is bound, to learn what
//! would go wrong with a call and what it would bind.
//!
//! The results guide a guess, so they are estimates: compare the outcomes of two calls, and do not
//! trust either alone.

use std::collections::BTreeSet;
use std::rc::Rc;

use clpconc_term::{Term, deep};
use rustc_hash::FxHashMap;

use super::goal::{Clause, Definitions, Goal};
use super::signature::{Signature, Use};
use super::state::{Binding, Certainty, State};
use crate::program::{Definition, Key};

/// With more ways to call one predicate than this, further calls are assumed to go well.
const MAX_PATTERNS: usize = 48;
/// How often a body is run again to pass on values that a later goal supplied.
const MAX_RERUNS: usize = 3;

#[derive(Clone, Default)]
pub(super) struct Outcome {
    /// Goals that would lack an argument, and recursions that would not end.
    pub errors: u64,
    /// Tests that would look at an unbound term, and choices that would no longer be made.
    pub doubts: u64,
    /// The least that an answer binds each argument, or `None` if there is no answer.
    pub least: Option<Vec<Binding>>,
    /// The most that an answer binds each argument.
    pub most: Option<Vec<Binding>>,
    /// The arguments of which it asks whether they are bound.
    pub asked: BTreeSet<usize>,
}

impl Outcome {
    fn ideal(arity: usize) -> Outcome {
        let exit = Some(vec![Binding::Ground; arity]);
        Outcome { least: exit.clone(), most: exit, ..Outcome::default() }
    }

    fn add_answer(&mut self, exit: &[Binding]) {
        let (least, most) =
            (self.least.get_or_insert(exit.into()), self.most.get_or_insert(exit.into()));
        for (index, &binding) in exit.iter().enumerate() {
            least[index] = least[index].min(binding);
            most[index] = most[index].max(binding);
        }
    }
}

pub(super) struct Bindings<'p> {
    definitions: Rc<Definitions<'p>>,
    outcomes: FxHashMap<Key, FxHashMap<Vec<Binding>, Rc<Outcome>>>,
}

impl<'p> Bindings<'p> {
    pub fn new(definitions: Rc<Definitions<'p>>) -> Bindings<'p> {
        Bindings { definitions, outcomes: FxHashMap::default() }
    }

    /// A recursive call is assumed to go well, and the other clauses then decide.
    pub fn outcome(&mut self, key: Key, call: &[Binding]) -> Rc<Outcome> {
        let known = self.outcomes.entry(key).or_default();
        if let Some(outcome) = known.get(call) {
            return outcome.clone();
        }
        known.insert(call.into(), Rc::new(Outcome::ideal(call.len())));
        let mut outcome = Outcome::default();
        let clauses = self.definitions.clauses(key);
        for (index, clause) in clauses.iter().enumerate() {
            let mut run = Run::new(self, key, clause, &mut outcome);
            deep(|| run.clause(call));
            if run.commitment != Certainty::Open {
                let is_lost = run.commitment == Certainty::Trivial && index + 1 < clauses.len();
                outcome.doubts = outcome.doubts.saturating_add(is_lost.into());
                break;
            }
        }
        let outcome = Rc::new(outcome);
        self.outcomes.entry(key).or_default().insert(call.into(), outcome.clone());
        outcome
    }

    fn outcome_of_callee(&mut self, key: Key, call: &[Binding]) -> Rc<Outcome> {
        let predicate = self.definitions.program.predicate(key);
        let is_dynamic = predicate.is_some_and(|it| it.definition == Definition::Dynamic);
        let is_full =
            |known: &FxHashMap<_, _>| known.len() >= MAX_PATTERNS && !known.contains_key(call);
        if is_dynamic || self.outcomes.get(&key).is_some_and(is_full) {
            return Rc::new(Outcome::ideal(call.len()));
        }
        self.outcome(key, call)
    }
}

/// One clause being run. A goal turns a state into the next, or into `None` if it cannot succeed.
struct Run<'r, 'p> {
    bindings: &'r mut Bindings<'p>,
    key: Key,
    clause: &'r Clause,
    outcome: &'r mut Outcome,
    /// How sure it is that the clause cuts off those after it.
    commitment: Certainty,
}

impl<'r, 'p> Run<'r, 'p> {
    fn new(
        bindings: &'r mut Bindings<'p>,
        key: Key,
        clause: &'r Clause,
        outcome: &'r mut Outcome,
    ) -> Self {
        Run { bindings, key, clause, outcome, commitment: Certainty::Open }
    }

    fn clause(&mut self, call: &[Binding]) {
        let Clause { head, body, variable_count } = self.clause;
        let Some(mut state) = self.goal(body, State::entering(head, call, *variable_count)) else {
            return;
        };
        let exit = |state: &State| -> Vec<Binding> {
            head.iter().zip(call).map(|(term, &given)| given.max(state.of(term))).collect()
        };
        for _ in 0..MAX_RERUNS {
            if exit(&state).iter().all(|&binding| binding == Binding::Ground) {
                break;
            }
            let mut ignored = Outcome::default();
            let mut rerun = Run::new(self.bindings, self.key, self.clause, &mut ignored);
            if !rerun.goal(body, state.clone()).is_some_and(|later| state.take_values(&later)) {
                break;
            }
        }
        self.outcome.add_answer(&exit(&state));
    }

    fn goal(&mut self, goal: &Goal, mut state: State) -> Option<State> {
        match goal {
            Goal::Unify(left, right) => state.unify(left, right),
            Goal::IsVariable(term) => {
                self.ask(term);
                state.limit(match state.of(term) {
                    Binding::Free => Certainty::Decided,
                    Binding::Partial => Certainty::Open,
                    Binding::Ground => return None,
                });
            }
            Goal::Call(key, arguments) => return self.call(*key, arguments, state),
            Goal::Builtin(signatures, arguments) => {
                return self.builtin(signatures, arguments, state);
            }
            Goal::All(goals) => {
                return goals.iter().try_fold(state, |state, goal| deep(|| self.goal(goal, state)));
            }
            Goal::Either(arms) => {
                state.limit(Certainty::Open);
                let exits = arms.iter().filter_map(|arm| self.goal(arm, state.clone()));
                return exits.reduce(State::either);
            }
            Goal::If(parts) => return self.conditional(parts, state),
            Goal::Aside(goal) => {
                state.limit(Certainty::Open);
                self.goal(goal, state.clone());
            }
            Goal::Each(lists, goal) => return Some(self.each(lists, goal, state)),
            Goal::Cut => self.commitment = self.commitment.max(state.certainty),
        }
        Some(state)
    }

    fn conditional(
        &mut self,
        [test, then, otherwise]: &[Goal; 3],
        mut state: State,
    ) -> Option<State> {
        let before = std::mem::replace(&mut state.certainty, Certainty::Trivial);
        let Some(mut held) = self.goal(test, state.clone()) else {
            state.certainty = before.min(Certainty::Decided);
            return self.goal(otherwise, state);
        };
        let of_test = held.certainty;
        self.count(0, (of_test == Certainty::Trivial).into());
        held.limit(before);
        state.limit(Certainty::Open);
        let first = self.goal(then, held);
        let second = (of_test == Certainty::Open).then(|| self.goal(otherwise, state)).flatten();
        first.into_iter().chain(second).reduce(State::either)
    }

    fn each(&mut self, lists: &[(Term, Term)], goal: &Goal, mut state: State) -> State {
        state.limit(Certainty::Open);
        self.count(lists.iter().all(|(_, list)| state.of(list) == Binding::Free).into(), 0);
        for (element, list) in lists {
            let written =
                list.as_list().and_then(|items| items.iter().map(|it| state.of(it)).min());
            state.bind(element, written.unwrap_or(state.of(list)));
        }
        let mut state = self.goal(goal, state.clone()).unwrap_or(state);
        for (element, list) in lists {
            state.bind(list, state.of(element).max(Binding::Partial));
        }
        state
    }

    fn call(&mut self, key: Key, arguments: &[Term], mut state: State) -> Option<State> {
        state.limit(Certainty::Open);
        let call: Vec<Binding> = arguments.iter().map(|argument| state.of(argument)).collect();
        if key == self.key && !self.makes_progress(arguments, &call) {
            self.count(1, 0);
        }
        let outcome = self.bindings.outcome_of_callee(key, &call);
        self.count(outcome.errors, outcome.doubts);
        for &index in &outcome.asked {
            self.ask(&arguments[index]);
        }
        // One clause that leaves an output alone should not make every caller look wrong.
        let (least, most) = outcome.least.as_ref().zip(outcome.most.as_ref())?;
        for (index, argument) in arguments.iter().enumerate() {
            let exit = least[index].max(most[index].min(Binding::Partial));
            if exit > call[index] {
                state.bind(argument, exit);
            }
        }
        Some(state)
    }

    /// A recursion can end only if it passes on a known term that it did not receive as it stands.
    fn makes_progress(&self, arguments: &[Term], call: &[Binding]) -> bool {
        arguments.iter().zip(call).any(|(argument, &binding)| {
            let is_known = match argument {
                Term::Variable(_) => binding != Binding::Free,
                _ => binding == Binding::Ground && argument.variables().next().is_some(),
            };
            is_known && !self.clause.head.contains(argument)
        })
    }

    fn builtin(
        &mut self,
        signatures: &[Signature],
        arguments: &[Term],
        mut state: State,
    ) -> Option<State> {
        state.limit(Certainty::Open);
        for ((usage, _), argument) in signatures[0].iter().zip(arguments) {
            if matches!(usage, Use::Tests | Use::Inspects) {
                self.count(0, state.free_variables(argument).count() as u64);
            }
            if *usage == Use::Tests {
                self.ask(argument);
                if state.of(argument) == Binding::Free {
                    return None;
                }
            }
        }
        let usable: Vec<_> =
            signatures.iter().filter(|it| state.satisfies(it, arguments)).collect();
        if usable.is_empty() {
            self.count(1, 0);
            arguments.iter().for_each(|argument| state.bind(argument, Binding::Ground));
        }
        usable.into_iter().for_each(|signature| state.apply(signature, arguments));
        Some(state)
    }

    fn ask(&mut self, term: &Term) {
        self.outcome.asked.extend(self.clause.head.iter().position(|argument| argument == term));
    }

    fn count(&mut self, errors: u64, doubts: u64) {
        self.outcome.errors = self.outcome.errors.saturating_add(errors);
        self.outcome.doubts = self.outcome.doubts.saturating_add(doubts);
    }
}
