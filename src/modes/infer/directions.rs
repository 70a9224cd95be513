//! Chooses which arguments are inputs.
//!
//! It starts from a call with every argument given, and makes one an output only if the predicate
//! then binds it and nothing more goes wrong.

use std::rc::Rc;

use clpconc_term::Term;

use super::bindings::{Bindings, Outcome};
use super::goal::Clause;
use super::state::Binding;
use crate::modes::Direction;
use crate::modes::template::Template;

/// With more undecided arguments than this, only the last ones may become outputs.
const MAX_CANDIDATES: usize = 16;

type Call = Vec<Binding>;

pub(super) struct Chooser<'c, 'p> {
    bindings: &'c mut Bindings<'p>,
    template: &'c Template,
    clauses: Rc<[Clause]>,
    /// The positions whose direction is to be chosen, the last first.
    undecided: Vec<usize>,
    /// The call in which they are all inputs, and its outcome.
    given: Call,
    baseline: Rc<Outcome>,
}

impl<'c, 'p> Chooser<'c, 'p> {
    pub fn new(
        bindings: &'c mut Bindings<'p>,
        template: &'c Template,
        clauses: Rc<[Clause]>,
    ) -> Self {
        let direction = |index: usize| template.arguments.get(index).map(|it| it.direction);
        let positions = 0..template.key.arity as usize;
        let undecided = positions.clone().rev().filter(|&index| direction(index) == Some(None));
        let binding = |index| match direction(index) {
            Some(Some(Direction::Out)) => Binding::Free,
            _ => Binding::Ground,
        };
        let given: Call = positions.map(binding).collect();
        let baseline = bindings.outcome(template.key, &given);
        let undecided = undecided.take(MAX_CANDIDATES).collect();
        Chooser { bindings, template, clauses, undecided, given, baseline }
    }

    /// The ways to call the predicate that are worth testing, the most natural first.
    pub fn choices(&mut self) -> Vec<Vec<Direction>> {
        let mut calls =
            if self.template.is_grammar { vec![self.parsing()] } else { self.computing() };
        let asked = self.outcome(&calls[0]).asked.clone();
        for index in
            asked.into_iter().filter(|index| self.undecided.contains(index)).collect::<Vec<_>>()
        {
            let other = self.opposite(&calls[0], index);
            calls.extend(other.filter(|other| !calls.contains(other)));
        }
        calls.iter().map(|call| self.directions(call)).collect()
    }

    /// Whether a grammar rule should also be given its arguments, to make a text of them.
    pub fn generates(&mut self) -> bool {
        let visible = self.template.arguments.len();
        let has_input = self.given[..visible].contains(&Binding::Ground);
        let parsing = self.parsing();
        let is_suggested =
            self.baseline.asked.iter().any(|&index| index < visible) || parsing == self.given;
        has_input && is_suggested && self.output(&self.given.clone(), visible).is_some()
    }

    /// Whatever a grammar rule can learn from the text is an output.
    fn parsing(&mut self) -> Call {
        let undecided = self.undecided.clone();
        undecided.into_iter().fold(self.given.clone(), |call, index| {
            self.output(&call, index).map_or(call, |(wider, _)| wider)
        })
    }

    /// By convention the outputs come last. A predicate whose outputs do not, or are only bound in
    /// part, may well be a test, so it is called in both ways.
    fn computing(&mut self) -> Vec<Call> {
        let given = self.given.clone();
        let arity = given.len();
        let Some(&last) = self.undecided.first() else { return vec![given] };
        let is_last = given[last + 1..].iter().all(|&binding| binding == Binding::Free);
        let is_natural = is_last && (last + 1 == arity && arity > 1 || !self.selects(last));
        match self.output(&given, last).filter(|_| is_natural) {
            Some((call, Binding::Ground)) => vec![self.with_earlier_outputs(call)],
            Some((call, _)) => vec![call, given],
            None => {
                let candidates = self.undecided.clone();
                let call = candidates.into_iter().find_map(|index| self.sure_output(&given, index));
                [given].into_iter().chain(call).collect()
            }
        }
    }

    fn with_earlier_outputs(&mut self, mut call: Call) -> Call {
        for index in self.undecided.clone().into_iter().skip(1) {
            match self.sure_output(&call, index) {
                Some(wider) => call = wider,
                None => break,
            }
        }
        call
    }

    /// The call with one more output, if it always gets a value and some input is left.
    fn sure_output(&mut self, call: &Call, index: usize) -> Option<Call> {
        let (wider, _) = self.output(call, index).filter(|_| !self.selects(index))?;
        let is_ground =
            |exit: &Vec<Binding>| exit.iter().all(|&binding| binding == Binding::Ground);
        let is_sure = self.outcome(&wider).least.as_ref().is_some_and(is_ground);
        (is_sure && wider.contains(&Binding::Ground)).then_some(wider)
    }

    /// The call with one more output, and how far that gets bound.
    fn output(&mut self, call: &Call, index: usize) -> Option<(Call, Binding)> {
        let mut wider = call.clone();
        wider[index] = Binding::Free;
        let outcome = self.outcome(&wider);
        let exit = outcome.most.as_ref()?[index];
        let is_harmless =
            outcome.errors <= self.baseline.errors && outcome.doubts <= self.baseline.doubts;
        (is_harmless && exit != Binding::Free).then_some((wider, exit))
    }

    /// The other way to pass an argument of which the predicate asks whether it is bound.
    fn opposite(&mut self, call: &Call, index: usize) -> Option<Call> {
        let mut other = self.given.clone();
        if call[index] == Binding::Ground {
            other[index] = Binding::Free;
        }
        let outcome = self.outcome(&other);
        let is_bound = outcome.most.as_ref()?[index] == Binding::Ground;
        (is_bound && outcome.errors <= self.baseline.errors).then_some(other)
    }

    /// Whether the clauses are told apart by a constant at this position.
    fn selects(&self, index: usize) -> bool {
        let is_constant = |term: &&Term| !matches!(term, Term::Variable(_) | Term::Compound(_));
        let mut constants =
            self.clauses.iter().map(|clause| &clause.head[index]).filter(is_constant);
        constants.next().is_some_and(|first| constants.any(|other| other != first))
    }

    fn outcome(&mut self, call: &Call) -> Rc<Outcome> {
        self.bindings.outcome(self.template.key, call)
    }

    fn directions(&self, call: &Call) -> Vec<Direction> {
        let chosen =
            |binding| if binding == Binding::Free { Direction::Out } else { Direction::In };
        let arguments = self.template.arguments.iter().zip(call);
        arguments
            .map(|(argument, &binding)| argument.direction.unwrap_or(chosen(binding)))
            .collect()
    }
}
