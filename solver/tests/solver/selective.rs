//! The examples of *Concolic Testing in CLP*, and `alts` against brute force.

use clpconc_solver::{Constraint, Formula, Fuel, Linear, Selective, Sort, Var, project};
use clpconc_term::{Int, Term, atom};

const X: Var = Var(0);

fn naturals() -> Selective {
    Selective::new([Sort::Integer { low: Some(Int::ZERO), high: None }])
}

fn between(selective: &mut Selective, low: i64, high: i64) -> Formula {
    let ends = [Linear::from(X).plus_constant(-low), Linear::from(X).negated().plus_constant(high)];
    selective.satisfying(&[ends.map(Constraint::NonNegative).to_vec()])
}

fn alts(
    selective: &mut Selective,
    constraint: &Formula,
    heads: &[Formula],
    matched: &[usize],
) -> Vec<Vec<usize>> {
    selective.alts(constraint, heads, matched).map(|it| it.expect("a verdict").heads).collect()
}

#[test]
fn example_4_has_three_alternatives() {
    let mut terms = Selective::new([Sort::ANY]);
    let successor = Term::compound(atom!("s"), [Term::Variable(0)]);
    let heads = [Term::atom("a"), successor].map(|head| terms.instance_of(&[head]));
    assert_eq!(alts(&mut terms, &Formula::TRUE, &heads, &[1]), [vec![], vec![0], vec![0, 1]]);
}

#[test]
fn example_5_cannot_match_the_first_two_heads_alone() {
    let mut naturals = naturals();
    let call = between(&mut naturals, 0, 10);
    let heads = [(0, 2), (8, 10), (0, 4)].map(|(low, high)| between(&mut naturals, low, high));
    let mut feasible = alts(&mut naturals, &call, &heads, &[0]);
    feasible.sort();
    assert_eq!(feasible, [&[][..], &[0, 1, 2], &[0, 2], &[1], &[1, 2], &[2]]);
    assert_eq!(naturals.solve(&call, &heads[..2], &heads[2..]), Ok(None));
}

#[test]
fn none_each_head_alone_and_all_come_before_the_other_subsets() {
    let mut terms = Selective::new([Sort::ANY]);
    let heads: Vec<_> = (0..40).map(|fact| terms.instance_of(&[Term::integer(fact)])).collect();
    let any_call = Formula::TRUE;
    let alternatives = terms.alts(&any_call, &heads, &[0, 1]).take(42);
    let sizes: Vec<_> = alternatives.map(|it| it.expect("a verdict").heads.len()).collect();
    assert_eq!(sizes, [&[0][..], &[1; 40], &[40]].concat());
}

#[test]
fn a_local_variable_is_eliminated_exactly() {
    let mut twice = Linear::from(X);
    twice.add_term(Var(1), Int::new(-2));
    let cases = project(&[Constraint::Zero(twice)], |var| var == X, &mut Fuel::new(1_000));
    let mut naturals = naturals();
    let even = naturals.satisfying(&cases.expect("enough fuel"));
    for value in 0..6 {
        let point = between(&mut naturals, value, value);
        let avoids = naturals.solve(&point, [], [&even]).expect("a verdict").is_some();
        assert_eq!(avoids, value % 2 == 1, "{value}");
    }
}

#[test]
fn the_alternatives_are_the_sets_of_heads_that_some_values_match() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..40 {
        let ranges = [(); 4].map(|()| random.i64(0..6)).map(|low| low..=low + random.i64(0..3));
        let mut naturals = naturals();
        let call = between(&mut naturals, 0, 6);
        let heads =
            ranges.clone().map(|range| between(&mut naturals, *range.start(), *range.end()));
        let matched_by = |values: u32| -> Vec<usize> {
            let has = |value: i64| values >> value & 1 == 1;
            (0..4).filter(|&head| ranges[head].clone().any(has)).collect()
        };
        let mut expected: Vec<_> = (1..1 << 7).map(matched_by).collect();
        let mut found = alts(&mut naturals, &call, &heads, &expected[0]);
        found.push(expected[0].clone());
        found.sort();
        expected.sort();
        expected.dedup();
        assert_eq!(found, expected, "{ranges:?}");
    }
}
