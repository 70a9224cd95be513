//! A formula with a sign: the form in which the search takes formulas apart without copying them.
//!
//! A claim also says that the positions it speaks of exist, whatever its sign. That is sound because
//! each branch of a negated conjunction keeps the parts before the failing one, which are its guards.

use clpconc_term::{Term, deep};

use crate::{Formula, Valuation, Var};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Claim<'a> {
    /// Never a negation.
    pub formula: &'a Formula,
    pub positive: bool,
}

impl<'a> Claim<'a> {
    #[inline]
    pub fn new(mut formula: &'a Formula, mut positive: bool) -> Claim<'a> {
        while let Formula::Not(inner) = formula {
            (formula, positive) = (inner, !positive);
        }
        Claim { formula, positive }
    }

    pub fn negated(self) -> Claim<'a> {
        Claim { positive: !self.positive, ..self }
    }

    pub fn holds(self, valuation: &Valuation) -> bool {
        valuation.holds(self.formula) == self.positive
    }

    /// The operands of a conjunction or a disjunction; none for an atomic formula.
    pub fn parts(self) -> &'a [Formula] {
        match self.formula {
            Formula::And(parts) | Formula::Or(parts) => parts,
            _ => &[],
        }
    }

    /// Visits the literals and disjunctions whose conjunction this is.
    #[inline]
    pub fn for_each_conjunct(self, visit: &mut impl FnMut(Claim<'a>)) {
        if self.is_atomic() || self.is_disjunction() {
            return visit(self);
        }
        for part in self.parts() {
            match Claim::new(part, self.positive) {
                part if part.is_atomic() => visit(part),
                part => deep(|| part.for_each_conjunct(visit)),
            }
        }
    }

    /// Whether the theories take it whole. A disjunction about one integer is a set of intervals.
    #[inline]
    pub fn is_literal(self) -> bool {
        let is_shape = |it: &Formula| matches!(it, Formula::Functor(..) | Formula::Kind(..));
        self.is_atomic()
            || (!self.parts().first().is_some_and(is_shape) && self.sole_integer().is_some())
    }

    /// The variable, if the formula only compares one with integers.
    pub fn sole_integer(self) -> Option<Var> {
        let mut sole = None;
        compares_one_integer(self.formula, &mut sole).then_some(sole)?
    }

    /// The claims that make up one way for a disjunction to hold; there is one for each part.
    pub fn branch(self, index: usize) -> impl Iterator<Item = Claim<'a>> {
        let guards = if self.positive { &[] } else { &self.parts()[..index] };
        let chosen = Claim::new(&self.parts()[index], self.positive);
        guards.iter().map(|guard| Claim::new(guard, true)).chain([chosen])
    }

    #[inline]
    pub fn is_atomic(self) -> bool {
        !matches!(self.formula, Formula::And(_) | Formula::Or(_))
    }

    #[inline]
    pub fn is_disjunction(self) -> bool {
        !self.is_atomic()
            && matches!(self.formula, Formula::Or(_)) == self.positive
            && self.parts().len() != 1
    }
}

fn compares_one_integer(formula: &Formula, sole: &mut Option<Var>) -> bool {
    match formula {
        Formula::Is(var, Term::Integer(_)) => *sole.get_or_insert(*var) == *var,
        Formula::Zero(sum) | Formula::NonNegative(sum) => {
            sum.vars().all(|var| *sole.get_or_insert(var) == var)
        }
        Formula::Not(inner) => deep(|| compares_one_integer(inner, sole)),
        Formula::And(parts) | Formula::Or(parts) => {
            deep(|| parts.iter().all(|part| compares_one_integer(part, sole)))
        }
        _ => false,
    }
}
