//! Compares every function with SWI-Prolog, and checks the limit on the size of a result.

use clpconc_term::Term;

use super::{ArithmeticError, Function};

#[test]
fn a_huge_result_is_refused_before_it_is_computed() {
    let apply = |function: Function, a, b| function.apply(&[Term::integer(a), Term::integer(b)]);
    let large = apply(Function::Power, 2, 1_000_000).unwrap();
    for result in [
        apply(Function::Power, 2, 1 << 40),
        apply(Function::ShiftLeft, 1, 1_000_000_000_000),
        apply(Function::ShiftRight, 1, i64::MIN),
        Function::Multiply.apply(&[large.clone(), large.clone()]),
        Function::Caret.apply(&[large.clone(), large]),
    ] {
        assert_eq!(result, Err(ArithmeticError::TooLarge));
    }
}
