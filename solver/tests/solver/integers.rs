//! Integer systems that mislead floating point, planted solutions, and projection.

use clpconc_solver::{
    Constraint, Definition, Formula, Fuel, Linear, Query, Sort, Var, Verdict, project,
};
use clpconc_term::{Int, Term};
use fastrand::Rng;

use crate::problem::{Problem, at_least, between, less, linear, solve};

fn integers<const N: usize>() -> (Problem, [Var; N]) {
    let mut problem = Problem::default();
    let vars = [(); N].map(|()| problem.input(Sort::INTEGER, None));
    (problem, vars)
}

#[test]
fn systems_that_mislead_floating_point_are_decided() {
    let (problem, [x, y, z, w]) = integers();
    let zero = |terms: &[(i64, Var)], constant| Formula::Zero(linear(terms, constant));
    let (huge, near) = (10_i64.pow(18), 9_007_199_254_740_983);
    let unsatisfiable = [
        vec![zero(&[(2, x), (-2, y)], -1)],
        vec![zero(&[(1_000_001, x)], -1)],
        vec![zero(&[(1, x), (-2_147_483_648, y)], 0), at_least(x, 1), !at_least(x, 6)],
        vec![zero(&[(2, x)], -9_007_199_254_740_991)],
        vec![!at_least(x, huge + 1), at_least(x, huge + 1)],
    ];
    for system in unsatisfiable {
        assert_eq!(problem.answer(Formula::And(system)), "unsatisfiable");
    }
    let satisfiable = [
        vec![zero(&[(-6, x), (-2, y), (3, z), (4, w)], 9)],
        vec![zero(&[(near + 1, x), (-near, y)], -1), zero(&[(-near, x), (near - 1, y)], 0)],
    ];
    for system in satisfiable {
        assert!(matches!(solve(problem.query(&Formula::And(system))), Verdict::Model(_)));
    }
}

#[test]
fn a_region_with_real_points_and_no_integer_one_is_refuted() {
    let (problem, [x, y]) = integers();
    let sums = [
        linear(&[(11, x), (13, y)], -27),
        linear(&[(-11, x), (-13, y)], 45),
        linear(&[(7, x), (-9, y)], 10),
        linear(&[(-7, x), (9, y)], 4),
    ];
    assert_eq!(
        problem.answer(Formula::And(sums.map(Formula::NonNegative).into())),
        "unsatisfiable"
    );
}

/// Dense inequalities, which a random point satisfies with this much to spare.
fn planted<const N: usize>(seed: u64, rows: usize, slack: i64) -> (Problem, Formula) {
    let ((problem, vars), mut random) = (integers::<N>(), Rng::with_seed(seed));
    let point = vars.map(|_| random.i64(-40..=40));
    let row = |_| {
        let terms = vars.map(|var| (random.i64(-9..=9), var));
        let total: i64 = terms.iter().zip(point).map(|(term, value)| term.0 * value).sum();
        Formula::NonNegative(linear(&terms, slack - total))
    };
    (problem, Formula::And((0..rows).map(row).collect()))
}

#[test]
fn planted_solutions_are_found() {
    for seed in 0..100 {
        let (problem, goal) = planted::<3>(seed, 7, seed as i64 % 4);
        assert!(matches!(solve(problem.query(&goal)), Verdict::Model(_)), "seed {seed}");
    }
}

#[test]
fn a_system_too_wide_for_the_omega_test_gets_a_proposal() {
    for seed in 0..3 {
        let (problem, goal) = planted::<9>(seed, 30, 60);
        assert!(matches!(solve(problem.query(&goal)), Verdict::Model(_)), "seed {seed}");
        for fuel in [0, 100, 1000, 5000] {
            let verdict = solve(Query { fuel, ..problem.query(&goal) });
            assert!(!matches!(verdict, Verdict::Unsatisfiable { .. }));
        }
    }
}

#[test]
fn wide_products_are_guessed_and_never_wrongly_refuted() {
    let (mut problem, [x, y]) = integers();
    let product = problem.var(Definition::Product(Box::new([x.into(), y.into()])));
    let square = problem.var(Definition::Product(Box::new([x.into(), x.into()])));
    problem.hint = Some(vec![Term::integer(5), Term::integer(2)]);
    let is = |var, value| Formula::Is(var, Term::integer(value));
    assert_eq!(problem.answer(is(product, 35)), "5 7");
    assert_eq!(problem.answer(is(square, 1369)), "37 2");
    let factored = vec![is(product, 1009 * 10_009), at_least(x, 2), at_least(y, 2)];
    assert_eq!(problem.answer(Formula::And(factored)), "unknown: NonLinear");
    assert_eq!(
        problem.answer(Formula::And(vec![is(product, 35), less(x, y), less(y, x)])),
        "unsatisfiable"
    );
}

#[test]
fn a_factor_with_a_small_range_is_split_exactly() {
    let mut problem = Problem::default();
    let (x, y) = (problem.input(Sort::INTEGER, None), problem.input(between(2, 100), None));
    let product = problem.var(Definition::Product(Box::new([x.into(), y.into()])));
    assert_eq!(problem.answer(Formula::Is(product, Term::integer(101))), "unsatisfiable");
    assert_eq!(problem.answer(Formula::Is(product, Term::integer(97 * 101))), "101 97");
}

fn holds(constraint: &Constraint, point: [i64; 4]) -> bool {
    let value = |sum: &Linear| {
        let terms = sum
            .terms()
            .iter()
            .map(|(var, factor)| factor.to_i64().unwrap() * point[var.0 as usize]);
        terms.sum::<i64>() + sum.constant().to_i64().unwrap()
    };
    match constraint {
        Constraint::Zero(sum) => value(sum) == 0,
        Constraint::NonZero(sum) => value(sum) != 0,
        Constraint::NonNegative(sum) => value(sum) >= 0,
        Constraint::Divisible(sum, modulus) => value(sum) % modulus.to_i64().unwrap() == 0,
    }
}

fn random_constraint(random: &mut Rng) -> Constraint {
    let sum = linear(&[0, 1, 2, 3].map(|var| (random.i64(-3..=3), Var(var))), random.i64(-6..=6));
    match random.u8(..7) {
        0 => Constraint::Zero(sum),
        1 => Constraint::NonZero(sum),
        2 => Constraint::Divisible(sum, Int::new(random.i64(2..5))),
        _ => Constraint::NonNegative(sum),
    }
}

#[test]
fn projection_agrees_with_brute_force() {
    let square = || (-4..=4).flat_map(|a| (-4..=4).map(move |b| (a, b)));
    for seed in 0..200 {
        let mut random = Rng::with_seed(seed);
        let mut constraints: Vec<_> =
            (0..random.u8(1..4)).map(|_| random_constraint(&mut random)).collect();
        let sides = [(1, Var(2)), (-1, Var(2)), (1, Var(3)), (-1, Var(3))];
        constraints.extend(sides.map(|side| Constraint::NonNegative(linear(&[side], 4))));
        let cases = project(&constraints, |var| var.0 < 2, &mut Fuel::new(5_000_000)).unwrap();
        assert!(cases.iter().flatten().flat_map(|it| it.sum().vars()).all(|var| var.0 < 2));
        for (a, b) in square() {
            let expected =
                square().any(|(c, d)| constraints.iter().all(|it| holds(it, [a, b, c, d])));
            let projected = cases.iter().any(|case| case.iter().all(|it| holds(it, [a, b, 0, 0])));
            assert_eq!(projected, expected, "seed {seed} at {a}, {b}");
        }
    }
}

#[test]
fn a_tower_of_squares_is_left_open_and_not_computed() {
    let (mut problem, [x]) = integers();
    let square = |var: Var| Definition::Product(Box::new([var.into(), var.into()]));
    let tower = (0..60).fold(x, |var, _| problem.var(square(var)));
    problem.conditions.push(at_least(tower, 0));
    problem.hint = Some(vec![Term::integer(1)]);
    let goal = at_least(x, 2);
    assert!(matches!(solve(Query { fuel: 3000, ..problem.query(&goal) }), Verdict::Unknown(_)));
}

#[test]
fn a_running_maximum_is_above_every_element_without_a_split() {
    let (mut problem, vars) = integers::<30>();
    let maximum = vars.into_iter().reduce(|most, var| {
        problem.var(Definition::Conditional(Box::new((less(most, var), var.into(), most.into()))))
    });
    assert_eq!(problem.answer(less(maximum.unwrap(), vars[0])), "unsatisfiable");
}
