//! Functions that compute in floating point. An infinite or undefined operand or result is an error.

use clpconc_term::Term;

use super::Evaluation;
use super::error::{evaluation_error, type_error, undefined};

pub fn finite(value: f64) -> Evaluation<f64> {
    if value.is_nan() {
        Err(undefined())
    } else if value.is_infinite() {
        Err(evaluation_error("float_overflow"))
    } else {
        Ok(value)
    }
}

pub fn result(value: f64) -> Evaluation {
    finite(value).map(Term::Float)
}

/// The nearest float, which may be infinite. `None` for a term that is not a number.
pub fn nearest(number: &Term) -> Option<f64> {
    match number {
        Term::Integer(value) => Some(value.to_f64()),
        Term::Rational(value) => Some(value.to_f64().value()),
        Term::Float(value) => Some(*value),
        _ => None,
    }
}

pub fn operand(number: &Term) -> Evaluation<f64> {
    finite(nearest(number).ok_or_else(|| type_error("number", number))?)
}

/// The operands of an operator. Two floats are taken as they are, even infinite ones.
pub fn operands(a: &Term, b: &Term) -> Evaluation<(f64, f64)> {
    let promote = |number: &Term| match number {
        Term::Float(value) => Ok(*value),
        _ => operand(number),
    };
    Ok((promote(a)?, promote(b)?))
}

pub fn unary(x: &Term, function: fn(f64) -> f64) -> Evaluation {
    result(function(operand(x)?))
}

pub fn binary(x: &Term, y: &Term, function: fn(f64, f64) -> f64) -> Evaluation {
    result(function(operand(x)?, operand(y)?))
}

/// SWI-Prolog reports an overflow wherever the gamma function is negative.
pub fn log_gamma(x: f64) -> f64 {
    let (value, sign) = libm::lgamma_r(x);
    if sign < 0 { f64::INFINITY } else { value }
}
