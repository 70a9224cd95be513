//! Which model is chosen: one that reads well and stays near the hint.

use std::collections::BTreeSet;

use clpconc_solver::{Definition, Formula, Query, Sort, Verdict};
use clpconc_term::{Kinds, Term};

use crate::problem::{
    Problem, at_least, between, compound, is_cell, less, linear, list_of, show, solve,
};

#[test]
fn unconstrained_inputs_are_small_and_distinct() {
    let mut problem = Problem::default();
    let sorts =
        [Sort::ANY, Sort::Char, Sort::INTEGER, between(0, 9), list_of(Sort::ANY), Sort::Code];
    for sort in
        sorts.into_iter().chain([Kinds::FLOAT, Kinds::STRING, Kinds::COMPOUND].map(Sort::Of))
    {
        problem.input(sort, Some(3));
    }
    assert_eq!(problem.answer(Formula::TRUE), r#"a b 1 2 [] 97 1.5 "a" f(c)"#);
}

#[test]
fn fresh_atoms_skip_the_one_that_is_a_number() {
    let mut problem = Problem::default();
    let list = problem.input(list_of(Sort::ANY), None);
    problem.elements(list, 6);
    assert_eq!(problem.answer(Formula::TRUE), "[a,b,c,d,f,g]");
}

#[test]
fn an_open_position_is_unbound_only_if_it_must_be() {
    let mut problem = Problem::default();
    let [x, _] = [(); 2].map(|()| problem.input(Sort::ANY, None));
    problem.inputs.iter_mut().for_each(|input| input.open = true);
    assert_eq!(problem.answer(is_cell(x)), "[|](a,b) c");
    assert_eq!(problem.answer(Formula::Kind(x, clpconc_term::Kinds::VARIABLE)), "_0 a");
}

#[test]
fn an_integer_moves_to_the_boundary_and_the_rest_stays() {
    let mut problem = Problem::default();
    let list = problem.input(list_of(Sort::INTEGER), None);
    let (elements, rest) = problem.elements(list, 3);
    problem.conditions.push(less(elements[0], elements[1]));
    problem.hint = Some(vec![Term::list([1, 2, 700].map(Term::integer))]);
    assert_eq!(
        problem.answer(Formula::NonNegative(linear(&[(2, elements[1])], -101))),
        "[1,51,700]"
    );
    assert_eq!(problem.answer(at_least(elements[0], 5)), "[5,6,700]");
    assert_eq!(problem.answer(less(elements[2], elements[1])), "[1,2,1]");
    assert_eq!(problem.answer(is_cell(rest)), "[1,2,700,3]");
}

#[test]
fn a_head_that_must_not_match_becomes_a_near_miss() {
    let mut problem = Problem::default();
    let [x, list] = [(); 2].map(|()| problem.input(Sort::ANY, None));
    let first = problem.argument(list, 0);
    problem.hint = Some(vec![Term::atom("a"), Term::list(["a", "b"].map(Term::atom))]);
    assert_eq!(
        problem.answer(!Formula::And(vec![is_cell(list), Formula::Equal(x, first)])),
        "a [c,b]"
    );
    assert_eq!(problem.answer(!is_cell(list)), "a c");
}

#[test]
fn an_untyped_list_takes_any_order_without_changing_kinds() {
    for (hint, expected) in
        [(["a", "b", "c"].map(Term::atom), "[f,d,c]"), ([1, 2, 3].map(Term::integer), "[5,4,3]")]
    {
        let mut problem = Problem::default();
        let list = problem.input(list_of(Sort::ANY), None);
        let (elements, _) = problem.elements(list, 3);
        problem.hint = Some(vec![Term::list(hint)]);
        let descending = elements.windows(2).map(|pair| Formula::Before(pair[1], pair[0]));
        assert_eq!(problem.answer(Formula::And(descending.collect())), expected);
    }
}

#[test]
fn a_name_and_an_arity_make_a_term() {
    let mut problem = Problem::default();
    let x = problem.input(Sort::ANY, Some(1));
    let (name, arity) = (problem.var(Definition::Name(x)), problem.var(Definition::Arity(x)));
    assert_eq!(problem.answer(Formula::Is(arity, Term::integer(3))), "f(a,b,c)");
    problem.hint = Some(vec![compound("leaf", [Term::atom("a")])]);
    let nil = vec![Formula::Is(name, Term::atom("nil")), Formula::Is(arity, Term::integer(0))];
    assert_eq!(problem.answer(Formula::And(nil)), "nil");
    assert_eq!(problem.answer(at_least(arity, 2)), "leaf(a,b)");
}

#[test]
fn a_character_leaves_its_class_by_one_step() {
    let mut problem = Problem::default();
    let x = problem.input(Sort::Of(Kinds::ATOM), None);
    let codes = problem.var(Definition::Text(x));
    let code = problem.elements(codes, 2).0[1];
    problem.hint = Some(vec![Term::atom("xy")]);
    let range = |low: u8, high: u8| {
        Formula::And(vec![at_least(code, low.into()), !at_least(code, i64::from(high) + 1)])
    };
    assert_eq!(problem.answer(!Formula::Or(vec![range(b'a', b'z'), range(b'A', b'Z')])), "x{");
}

#[test]
fn seeds_give_varied_models_that_repeat() {
    let mut problem = Problem::default();
    let (list, x) =
        (problem.input(list_of(between(0, 20)), Some(4)), problem.input(Sort::INTEGER, None));
    problem.conditions.push(is_cell(list));
    let goal = at_least(x, 1000);
    let draw = |seed| match solve(Query { seed: Some(seed), ..problem.query(&goal) }) {
        Verdict::Model(values) => values,
        other => panic!("{other:?}"),
    };
    assert_eq!(draw(7), draw(7));
    let lengths: BTreeSet<u32> = (0..40).map(|seed| draw(seed)[0].depth()).collect();
    assert_eq!(lengths, BTreeSet::from([1, 2, 3, 4]));
    assert!((0..40).map(|seed| show(&draw(seed)[1])).collect::<BTreeSet<_>>().len() > 10);
}

#[test]
fn remainders_do_not_carry_a_number_far_away() {
    let mut problem = Problem::default();
    let x = problem.input(Sort::INTEGER, None);
    let mut divides = |divisor: i64| {
        let operands = [x.into(), linear(&[], divisor)];
        let quotient = problem.var(Definition::Quotient(Box::new(operands)));
        Formula::Zero(linear(&[(1, x), (-divisor, quotient)], 0))
    };
    let conditions =
        vec![!divides(400), !divides(100), !divides(4), divides(3), divides(5), divides(7)];
    let goal = divides(11);
    (problem.conditions, problem.hint) = (conditions, Some(vec![Term::integer(105)]));
    assert!(problem.answer(goal).parse::<i64>().unwrap().abs() < 10_000);
}
