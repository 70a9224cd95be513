//! Splits a product or a quotient on the values of one operand: all of them if they are few.

use clpconc_term::{Int, Term};

use super::{Origin, Search};
use crate::lemmas::{factors_to_fix, fix_factor, guesses};
use crate::theory::{Candidate, Obstacle};
use crate::{Formula, Linear, Unknown, Valuation, Var};

/// The distances from its present value within which a factor may be confined.
const RADII: [i64; 6] = [0, 2, 8, 32, 128, 256];

impl Search<'_> {
    /// The cases of a non-linear variable. If they are not all, the search can no longer refute the query.
    pub(super) fn linearize(&mut self, var: Var, candidate: &Candidate) -> Formula {
        let definition = self.query.variables.definition(var);
        let factors = factors_to_fix(definition);
        let value_under =
            |inputs: &[Term], factor| Valuation::new(self.query.variables, inputs).sum(factor);
        let known: Vec<Vec<Int>> = factors
            .iter()
            .map(|factor| {
                let inputs = self.query.hint.into_iter().chain([&candidate.inputs[..]]);
                inputs.filter_map(|inputs| value_under(inputs, factor)).collect()
            })
            .collect();
        for radius in RADII {
            for (factor, known) in factors.iter().zip(&known) {
                let Some(centre) = known.last().filter(|it| self.is_confined(factor, it, radius))
                else {
                    continue;
                };
                let offsets = (0..=radius).flat_map(|distance| [-distance, distance]).skip(1);
                let case =
                    |offset| fix_factor(var, definition, factor, &(centre + &Int::new(offset)));
                return Formula::Or(offsets.map(case).collect());
            }
        }
        self.doubt = Some(Unknown::NonLinear);
        let wanted = candidate
            .computed
            .iter()
            .find(|entry| entry.0 == var)
            .map_or(Int::ZERO, |it| it.1.clone());
        let mut cases = Vec::new();
        for (factor, known) in factors.iter().zip(&known) {
            let case = |(rank, value)| (rank, fix_factor(var, definition, factor, value));
            cases.extend(guesses(known, &wanted).iter().enumerate().map(case));
        }
        cases.sort_by_key(|case| case.0);
        Formula::Or(cases.into_iter().map(|case| case.1).collect())
    }

    /// Whether the literals keep a sum within this distance of the centre.
    fn is_confined(&mut self, sum: &Linear, centre: &Int, radius: i64) -> bool {
        let offset = sum.clone().plus_constant(-centre);
        [offset.clone(), offset.negated()].into_iter().all(|side| {
            let beyond = self.keep(Formula::NonNegative(side.plus_constant(-1 - radius)));
            matches!(self.supposing([beyond], Origin::Lemma, Self::check), Err(Obstacle::Conflict))
        })
    }
}
