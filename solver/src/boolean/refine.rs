//! Reviews a candidate: accepts it, or finds what the theories must be told next.

use clpconc_term::Term;

use super::{Origin, Search};
use crate::claim::Claim;
use crate::lemmas::{Split, factors_to_fix, mention_text, unfold};
use crate::theory::Candidate;
use crate::{Definition, Formula, Linear, Unknown, Valuation, Var};

pub(super) enum Step<'a> {
    Accept(Vec<Term>),
    /// Show the theories the conditions outside the slice.
    Widen,
    /// Split the disjunction at this place of the stack.
    Split(usize),
    /// Split a disjunction that was given to the theories as a literal.
    Branch(Claim<'a>),
    Lemma(Formula, Origin),
    /// A lemma that takes a literal one level down, and may lead to another.
    Unfolding(Formula),
    GiveUp(Unknown),
}

/// What is wrong with a candidate, in the order in which faults are mended.
enum Fault<'a> {
    Disjunction(usize),
    OutsideSlice,
    /// The theories took an arithmetic variable for what it is not.
    Definition(Var),
    Literal(Claim<'a>),
    OverlongText(Var),
    Delegated,
    Unexplained,
}

impl<'a> Search<'a> {
    pub(super) fn review(&mut self, candidate: Candidate) -> Step<'a> {
        if self.query.is_satisfied_by(&candidate.inputs) {
            return Step::Accept(candidate.inputs);
        }
        if self
            .fuel
            .spend(self.literals.len() + self.disjunctions.len() + self.delegated.len())
            .is_err()
        {
            return Step::GiveUp(Unknown::Fuel);
        }
        match self.diagnose(&candidate) {
            Fault::Disjunction(place) => Step::Split(place),
            Fault::OutsideSlice => Step::Widen,
            Fault::Definition(var) => self.spell_out(var, &candidate),
            Fault::Literal(claim) if !claim.is_atomic() => Step::Branch(claim),
            Fault::Literal(claim) => {
                match unfold(claim, &candidate.inputs, self.variables.to_mut()) {
                    Some(lemma) => Step::Unfolding(lemma),
                    None => Step::GiveUp(Unknown::Incomplete),
                }
            }
            Fault::OverlongText(var) => {
                Step::Lemma(mention_text(var, self.variables.to_mut()), Origin::Lemma)
            }
            Fault::Delegated => Step::Accept(candidate.inputs),
            Fault::Unexplained => Step::GiveUp(Unknown::Incomplete),
        }
    }

    /// What an earlier lemma left open comes first, or the same split might be asked for again.
    pub(super) fn answer(&mut self, split: Split) -> Step<'a> {
        match self.disjunctions.iter().rposition(|it| !it.is_split && it.origin == Origin::Lemma) {
            Some(place) => Step::Split(place),
            None => Step::Lemma(split.lemma(self.variables.to_mut()), Origin::Lemma),
        }
    }

    /// The newest broken claim is mended first: the older ones may be broken only through it.
    fn diagnose(&self, candidate: &Candidate) -> Fault<'a> {
        let valuation = Valuation::new(&self.variables, &candidate.inputs);
        let is_broken = |claim: &Claim| !claim.holds(&valuation);
        if let Some(place) =
            self.disjunctions.iter().rposition(|it| !it.is_split && is_broken(&it.claim))
        {
            return Fault::Disjunction(place);
        }
        let outside = &self.literals[..self.outside];
        if !self.widened && (outside.iter().any(is_broken) || !self.query.admits(&candidate.inputs))
        {
            return Fault::OutsideSlice;
        }
        if let Some(literal) = self.literals.iter().copied().rfind(is_broken) {
            return self
                .oldest_misjudged(candidate, &valuation)
                .map_or(Fault::Literal(literal), Fault::Definition);
        }
        match self.query.overlong_text(&valuation) {
            Some(text) => Fault::OverlongText(text),
            None if self.delegated.iter().any(is_broken) => Fault::Delegated,
            None => Fault::Unexplained,
        }
    }

    fn oldest_misjudged(&self, candidate: &Candidate, valuation: &Valuation) -> Option<Var> {
        let is_linear = |var| match self.variables.definition(var) {
            Definition::Sum(_) => true,
            definition => factors_to_fix(definition).iter().any(|it| it.terms().is_empty()),
        };
        let misjudged = candidate.computed.iter().filter(|(var, assumed)| {
            !is_linear(*var)
                && valuation.value(*var) != Some(assumed)
                && !self.spelt_out.contains(var)
        });
        misjudged.map(|entry| entry.0).min()
    }

    fn spell_out(&mut self, var: Var, candidate: &Candidate) -> Step<'a> {
        if matches!(self.variables.definition(var), Definition::Apply(..)) {
            return self.mend_operation(var, candidate);
        }
        self.spelt_out.push(var);
        let Definition::Conditional(parts) = self.query.variables.definition(var) else {
            return self.linearize(var, candidate);
        };
        let (condition, then, otherwise) = &**parts;
        let case =
            |guard, value| Formula::And(vec![guard, Formula::Zero(Linear::from(var) - value)]);
        let cases = vec![case(condition.clone(), then), case(!condition.clone(), otherwise)];
        Step::Lemma(Formula::Or(cases), Origin::Definition)
    }
}
