//! The standard order of terms, as SWI-Prolog 9 has it:
//! variables, numbers, strings, `[]`, atoms, compounds.

use std::cmp::Ordering;

use crate::{Rational, Term, deep};

impl Ord for Term {
    fn cmp(&self, other: &Term) -> Ordering {
        match (self, other) {
            (Term::Variable(a), Term::Variable(b)) => a.cmp(b),
            (Term::Integer(a), Term::Integer(b)) => a.cmp(b),
            (Term::Rational(a), Term::Rational(b)) => a.cmp(b),
            (Term::Integer(a), Term::Rational(b)) => Rational::from(a.to_big()).cmp(b),
            (Term::Float(a), Term::Float(b)) => float_order(*a, *b),
            // Mixed numbers compare as floats, and on a tie the float comes first.
            (Term::Integer(a), Term::Float(b)) => exact_against_float(a.to_f64(), *b),
            (Term::Rational(a), Term::Float(b)) => exact_against_float(a.to_f64().value(), *b),
            (Term::Rational(_), Term::Integer(_))
            | (Term::Float(_), Term::Integer(_) | Term::Rational(_)) => other.cmp(self).reverse(),
            (Term::String(a), Term::String(b)) | (Term::Atom(a), Term::Atom(b)) => a.cmp(b),
            (Term::Compound(a), Term::Compound(b)) => (a.args.len(), a.name)
                .cmp(&(b.args.len(), b.name))
                .then_with(|| deep(|| a.args.cmp(&b.args))),
            _ => rank(self).cmp(&rank(other)),
        }
    }
}

impl PartialOrd for Term {
    fn partial_cmp(&self, other: &Term) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

fn rank(term: &Term) -> u8 {
    match term {
        Term::Variable(_) => 0,
        Term::Integer(_) | Term::Rational(_) | Term::Float(_) => 1,
        Term::String(_) => 2,
        Term::Atom(_) => 3,
        Term::Compound(_) => 4,
    }
}

/// NaN comes before every other number.
fn float_order(a: f64, b: f64) -> Ordering {
    b.is_nan().cmp(&a.is_nan()).then(a.total_cmp(&b))
}

fn exact_against_float(exact: f64, float: f64) -> Ordering {
    if exact < float { Ordering::Less } else { Ordering::Greater }
}

#[cfg(test)]
mod tests {
    use crate::{Atom, Term};

    #[test]
    fn terms_sort_as_msort_sorts_them() {
        let sorted = [
            Term::Variable(0),
            Term::Float(f64::NAN),
            Term::Float(-0.0),
            Term::Float(0.0),
            Term::Float(1.0),
            Term::integer(1),
            Term::String(Atom::new("z")),
            Term::NIL,
            Term::atom(""),
            Term::atom("[]"),
            Term::compound(Atom::new("z"), [Term::NIL]),
            Term::list([Term::NIL]),
        ];
        let mut terms = sorted.clone();
        terms.reverse();
        terms.sort();
        assert_eq!(terms, sorted);
    }
}
