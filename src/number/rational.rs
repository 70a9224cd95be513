//! Exact fractions, and the conversions that lead to them and to integers.

use std::sync::Arc;

use clpconc_term::{Rational, Term};
use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::IBig;

use super::error::{afford, evaluation_error, type_error, undefined, zero_divisor};
use super::{Evaluation, integer};

pub fn operand(number: &Term) -> Evaluation<Rational> {
    match number {
        Term::Integer(value) => Ok(value.to_big().into()),
        Term::Rational(value) => Ok(Rational::clone(value)),
        _ => Err(type_error("rational", number)),
    }
}

/// An integer if the value is whole.
pub fn term(value: Rational) -> Term {
    if value.denominator().is_one() {
        integer::term(value.into_parts().0)
    } else {
        Term::Rational(Arc::new(value))
    }
}

/// The size of the larger of numerator and denominator.
pub fn bits(value: &Rational) -> usize {
    value.numerator().unsigned_abs().bit_len().max(value.denominator().bit_len())
}

pub fn binary(a: &Term, b: &Term, combine: fn(Rational, Rational) -> Rational) -> Evaluation {
    let (a, b) = (operand(a)?, operand(b)?);
    afford(bits(&a) + bits(&b))?;
    Ok(term(combine(a, b)))
}

pub fn divide(a: &Term, b: &Term) -> Evaluation {
    operand(a)?;
    if operand(b)?.is_zero() { Err(zero_divisor()) } else { binary(a, b, |a, b| a / b) }
}

pub fn numerator(x: &Term) -> Evaluation {
    Ok(integer::term(operand(x)?.into_parts().0))
}

pub fn denominator(x: &Term) -> Evaluation {
    Ok(integer::term(operand(x)?.into_parts().1))
}

fn value_of(number: &Term) -> Evaluation<Rational> {
    match number {
        Term::Float(value) if value.is_nan() => Err(undefined()),
        Term::Float(value) => {
            Rational::try_from(*value).map_err(|_| evaluation_error("rational_overflow"))
        }
        _ => operand(number),
    }
}

/// The rational number with exactly this value.
pub fn exact(x: &Term) -> Evaluation {
    value_of(x).map(term)
}

/// The first convergent of a float's continued fraction that rounds to that float.
pub fn rationalize(x: &Term) -> Evaluation {
    let mut rest = value_of(x)?;
    let &Term::Float(target) = x else { return Ok(x.clone()) };
    let (mut previous, mut current) = ((IBig::ZERO, IBig::ONE), (IBig::ONE, IBig::ZERO));
    loop {
        let whole = rest.floor();
        let next = (&whole * &current.0 + previous.0, &whole * &current.1 + previous.1);
        let convergent = Rational::from_parts_signed(next.0.clone(), next.1.clone());
        if convergent.to_f64().value() == target {
            return Ok(term(convergent));
        }
        (previous, current) = (current, next);
        rest = Rational::ONE / (rest - whole);
    }
}

/// Rounds to an integer. Infinities and NaN stay as they are.
pub fn rounded(x: &Term, round: fn(&Rational) -> IBig) -> Evaluation {
    match x {
        Term::Integer(_) => Ok(x.clone()),
        Term::Float(value) if !value.is_finite() => Ok(x.clone()),
        _ => Ok(integer::term(round(&value_of(x)?))),
    }
}
