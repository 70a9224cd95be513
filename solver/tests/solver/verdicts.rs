//! Queries whose verdict is known beforehand.

use clpconc_solver::{Definition, Formula, Query, Sort, Var, Verdict};
use clpconc_term::{Atom, Kinds, Term};
use fastrand::Rng;

use crate::problem::{Problem, is_cell, list_of, solve};

#[test]
fn a_term_is_not_its_own_part() {
    let mut problem = Problem::default();
    let x = problem.input(Sort::ANY, None);
    let (_, rest) = problem.elements(x, 2);
    assert_eq!(problem.answer(Formula::Equal(x, rest)), "unsatisfiable");
}

#[test]
fn the_depth_is_blamed_only_when_it_matters() {
    let mut problem = Problem::default();
    let x = problem.input(list_of(Sort::ANY), Some(2));
    let (elements, rest) = problem.elements(x, 2);
    assert_eq!(problem.answer(is_cell(rest)), "too deep");
    assert_eq!(problem.answer(!Formula::Is(rest, Term::NIL)), "too deep");
    assert_eq!(problem.answer(!Formula::Kind(elements[1], Kinds::ATOMIC)), "too deep");
    assert_eq!(problem.answer(Formula::Is(rest, Term::atom("a"))), "unsatisfiable");
    let (a, b) = (elements[0], elements[1]);
    assert_eq!(
        problem.answer(Formula::And(vec![Formula::Before(a, b), Formula::Before(b, a)])),
        "unsatisfiable"
    );
}

#[test]
fn text_counts_towards_the_depth_once_it_is_opened() {
    let mut problem = Problem::default();
    let x = problem.input(Sort::Of(Kinds::ATOM), Some(2));
    let codes = problem.var(Definition::Text(x));
    assert_eq!(problem.answer(Formula::Is(x, Term::atom("long"))), "long");
    problem.conditions.push(is_cell(codes));
    assert_eq!(problem.answer(Formula::Is(x, Term::atom("long"))), "too deep");
}

#[test]
fn atoms_with_the_same_text_are_equal() {
    let mut problem = Problem::default();
    let [x, y] = [(); 2].map(|()| problem.input(Sort::Of(Kinds::ATOM), None));
    let [left, right] = [x, y].map(|var| problem.var(Definition::Text(var)));
    problem.conditions.push(Formula::Equal(left, right));
    assert_eq!(problem.answer(!Formula::Equal(x, y)), "unsatisfiable");
}

#[test]
fn nothing_lies_between_neighbours_in_the_order() {
    let mut problem = Problem::default();
    let x = problem.input(Sort::ANY, None);
    let mut between = |low, high, kinds| {
        let (low, high) = (problem.constant(low), problem.constant(high));
        problem.answer(Formula::And(vec![
            Formula::Before(low, x),
            Formula::Before(x, high),
            Formula::Kind(x, kinds),
        ]))
    };
    assert_eq!(between(Term::integer(1), Term::integer(2), Kinds::INTEGER), "unsatisfiable");
    assert_eq!(between(Term::integer(1), Term::integer(2), Kinds::ALL), "1.5");
    assert_eq!(between(Term::NIL, Term::atom(""), Kinds::ALL), "unsatisfiable");
    assert_eq!(between(Term::atom("a"), Term::atom("b"), Kinds::ALL), "a1");
    assert_eq!(between(Term::atom("a"), Term::atom("a\u{1}"), Kinds::ALL), "unsatisfiable");
}

#[test]
fn random_clauses_agree_with_a_truth_table() {
    const COUNT: u32 = 10;
    for seed in 0..40 {
        let (mut problem, mut random) = (Problem::default(), Rng::with_seed(seed));
        let vars: Vec<Var> = (0..COUNT).map(|_| problem.input(Sort::ANY, None)).collect();
        let clauses: Vec<[(usize, bool); 3]> = (0..55)
            .map(|_| [(); 3].map(|()| (random.usize(..vars.len()), random.bool())))
            .collect();
        let literal = |(index, sign): (usize, bool)| {
            let is_yes = Formula::Is(vars[index], Term::atom("yes"));
            if sign { is_yes } else { !is_yes }
        };
        problem.conditions =
            clauses.iter().map(|clause| Formula::Or(clause.map(literal).into())).collect();
        let satisfies = |bits: u32| {
            clauses
                .iter()
                .all(|it| it.iter().any(|&(index, sign)| (bits >> index & 1 == 1) == sign))
        };
        let verdict = solve(problem.query(&Formula::TRUE));
        assert!(!matches!(verdict, Verdict::Unknown(_)), "seed {seed}");
        assert_eq!(
            matches!(verdict, Verdict::Model(_)),
            (0..1 << COUNT).any(satisfies),
            "seed {seed}"
        );
    }
}

#[test]
fn learning_sees_past_choices_that_do_not_matter() {
    let mut problem = Problem::default();
    let is = |var, name| Formula::Is(var, Term::atom(name));
    let [x, y] = [(); 2].map(|()| problem.input(Sort::ANY, None));
    for (left, right) in [("p", "p"), ("p", "q"), ("q", "p"), ("q", "q")] {
        problem.conditions.push(Formula::Or(vec![is(x, left), is(y, right)]));
    }
    for _ in 0..40 {
        let free = problem.input(Sort::ANY, None);
        problem.conditions.push(Formula::Or(vec![is(free, "left"), is(free, "right")]));
    }
    assert_eq!(problem.answer(Formula::TRUE), "unsatisfiable");
}

#[test]
fn a_very_deep_path_takes_linear_work() {
    const DEPTH: usize = 100_000;
    let mut problem = Problem::default();
    let (mut var, mut hint) = (problem.input(Sort::ANY, None), Term::integer(0));
    for _ in 0..DEPTH {
        problem.conditions.push(Formula::Functor(var, Atom::new("s"), 1));
        var = problem.variables.define(Definition::Argument(var, 0));
        hint = Term::compound(Atom::new("s"), [hint]);
    }
    problem.hint = Some(vec![hint]);
    let goal = Formula::Functor(var, Atom::new("s"), 1);
    let verdict = solve(Query { fuel: 5 * DEPTH as u64, ..problem.query(&goal) });
    assert!(matches!(verdict, Verdict::Model(values) if values[0].depth() as usize == DEPTH + 1));
}
