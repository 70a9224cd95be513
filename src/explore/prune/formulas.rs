//! Substitution in formulas, and the simplifications that make equal statements look equal.

use clpconc_solver::{Formula, Linear, Var};

/// What to put for each variable.
pub trait Substitution {
    /// Where it stands for any term.
    fn term(&self, var: Var) -> Var;

    /// Where it stands in a sum.
    fn integer(&self, var: Var) -> Linear {
        self.term(var).into()
    }

    fn sum(&self, sum: &Linear) -> Linear {
        let mut result = Linear::from(sum.constant().clone());
        for (var, coefficient) in sum.terms() {
            result.add_scaled(&self.integer(*var), coefficient);
        }
        result
    }

    /// The result is [`Formula::TRUE`] or [`Formula::FALSE`] if no variable is left to matter.
    fn formula(&self, formula: &Formula) -> Formula {
        match formula {
            Formula::Is(var, term) => Formula::Is(self.term(*var), term.clone()),
            Formula::Functor(var, name, arity) => Formula::Functor(self.term(*var), *name, *arity),
            Formula::Kind(var, kinds) => Formula::Kind(self.term(*var), *kinds),
            Formula::Equal(a, b) => Formula::Equal(self.term(*a), self.term(*b)),
            Formula::Before(a, b) => Formula::Before(self.term(*a), self.term(*b)),
            Formula::Zero(sum) => zero(self.sum(sum)),
            Formula::NonNegative(sum) => non_negative(self.sum(sum)),
            Formula::Not(inner) => negated(self.formula(inner)),
            Formula::And(parts) => joined(parts.iter().map(|it| self.formula(it)), true),
            Formula::Or(parts) => joined(parts.iter().map(|it| self.formula(it)), false),
        }
    }
}

impl<F: Fn(Var) -> Var> Substitution for F {
    fn term(&self, var: Var) -> Var {
        self(var)
    }
}

pub fn zero(sum: Linear) -> Formula {
    match sum.terms().first() {
        None => truth(sum.constant().is_zero()),
        Some((_, coefficient)) if coefficient.is_negative() => Formula::Zero(sum.negated()),
        Some(_) => Formula::Zero(sum),
    }
}

pub fn non_negative(sum: Linear) -> Formula {
    match sum.as_constant() {
        Some(constant) => truth(!constant.is_negative()),
        None => Formula::NonNegative(sum),
    }
}

pub fn negated(formula: Formula) -> Formula {
    match value(&formula) {
        Some(value) => truth(!value),
        None => !formula,
    }
}

/// The value of a formula that was simplified to a constant.
pub fn value(formula: &Formula) -> Option<bool> {
    match formula {
        Formula::And(parts) if parts.is_empty() => Some(true),
        Formula::Or(parts) if parts.is_empty() => Some(false),
        _ => None,
    }
}

/// Adds the alternatives of a formula to a disjunction, in the order in which they guard each other.
pub fn add_disjuncts(formula: Formula, disjuncts: &mut Vec<Formula>) {
    match formula {
        Formula::Or(parts) => parts.into_iter().for_each(|part| add_disjuncts(part, disjuncts)),
        Formula::Not(ref inner) if let Formula::And(parts) = &**inner => {
            parts.iter().for_each(|part| add_disjuncts(negated(part.clone()), disjuncts));
        }
        other => disjuncts.push(other),
    }
}

pub fn all_vars(formula: &Formula, mut test: impl FnMut(Var) -> bool) -> bool {
    let mut all = true;
    formula.for_each_var(&mut |var| all = all && test(var));
    all
}

fn truth(value: bool) -> Formula {
    if value { Formula::TRUE } else { Formula::FALSE }
}

fn joined(parts: impl Iterator<Item = Formula>, is_conjunction: bool) -> Formula {
    let mut parts: Vec<_> = parts.filter(|part| value(part) != Some(is_conjunction)).collect();
    match parts.len() {
        _ if parts.iter().any(|part| value(part).is_some()) => truth(!is_conjunction),
        1 => parts.remove(0),
        _ if is_conjunction => Formula::And(parts),
        _ => Formula::Or(parts),
    }
}
