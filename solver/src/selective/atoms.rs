//! Heads as formulas over the arguments of the call, with their local variables eliminated.

use clpconc_term::{Kinds, Term};
use rustc_hash::FxHashMap;

use super::Selective;
use crate::{Constraint, Definition, Formula, Linear, Var};

impl Selective {
    /// The arguments are an instance of these terms, whose variables are local.
    pub fn instance_of(&mut self, arguments: &[Term]) -> Formula {
        let (mut parts, mut first_places) = (Vec::new(), FxHashMap::default());
        let mut pending: Vec<_> = (0..arguments.len() as u32).map(Var).zip(arguments).collect();
        pending.reverse();
        while let Some((place, term)) = pending.pop() {
            match term {
                Term::Variable(local) => {
                    let first = *first_places.entry(*local).or_insert(place);
                    parts.extend((first != place).then_some(Formula::Equal(first, place)));
                }
                Term::Compound(compound) => {
                    parts.push(Formula::Functor(place, compound.name, compound.args.len() as u32));
                    for (index, argument) in compound.args.iter().enumerate().rev() {
                        let inner = self.define(Definition::Argument(place, index as u32));
                        pending.push((inner, argument));
                    }
                }
                constant => parts.push(Formula::Is(place, constant.clone())),
            }
        }
        Formula::And(parts)
    }

    /// The arguments satisfy one of these conjunctions, such as [`crate::project`] gives.
    pub fn satisfying(&mut self, cases: &[Vec<Constraint>]) -> Formula {
        let mut conjunction = |case: &Vec<Constraint>| {
            Formula::And(case.iter().map(|constraint| self.arithmetic(constraint)).collect())
        };
        let cases_hold = Formula::Or(cases.iter().map(&mut conjunction).collect());
        Formula::And(vec![Selective::integers_in(cases), cases_hold])
    }

    /// Each argument that these conjunctions mention is an integer.
    pub fn integers_in(cases: &[Vec<Constraint>]) -> Formula {
        let mut vars: Vec<_> = cases.iter().flatten().flat_map(|it| it.sum().vars()).collect();
        vars.sort();
        vars.dedup();
        Formula::And(vars.into_iter().map(|var| Formula::Kind(var, Kinds::INTEGER)).collect())
    }

    fn arithmetic(&mut self, constraint: &Constraint) -> Formula {
        match constraint.clone() {
            Constraint::Zero(sum) => Formula::Zero(sum),
            Constraint::NonZero(sum) => !Formula::Zero(sum),
            Constraint::NonNegative(sum) => Formula::NonNegative(sum),
            Constraint::Divisible(mut sum, modulus) => {
                let operands = Box::new([sum.clone(), Linear::from(modulus.clone())]);
                sum.add_term(self.define(Definition::Quotient(operands)), -&modulus);
                Formula::Zero(sum)
            }
        }
    }
}
