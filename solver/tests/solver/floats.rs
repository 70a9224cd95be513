//! Floats and operations: exact verdicts on one variable, readable models, and planted solutions.

use clpconc_solver::{
    Definition, Formula, Linear, Operation, Solver, Sort, Valuation, Var, Verdict, rank,
};
use clpconc_term::{Kinds, Term};
use fastrand::Rng;

use crate::problem::{Problem, at_least, between, linear, solve};

const FLOAT: Sort = Sort::Of(Kinds::FLOAT);

impl Problem {
    fn apply(&mut self, operation: Operation, operands: &[Var]) -> Var {
        self.var(Definition::Apply(operation, operands.into()))
    }

    fn with(&mut self, operation: Operation, operand: Var, constant: f64) -> Var {
        let constant = self.constant(Term::Float(constant));
        self.apply(operation, &[operand, constant])
    }

    /// A sum that compares with zero as the float does with the constant.
    fn excess(&mut self, float: Var, constant: f64) -> Linear {
        linear(&[(1, self.apply(Operation::Rank, &[float]))], -rank(constant))
    }

    fn above(&mut self, float: Var, constant: f64) -> Formula {
        Formula::NonNegative(self.excess(float, constant).plus_constant(-1))
    }

    fn equals(&mut self, float: Var, constant: f64) -> Formula {
        Formula::Zero(self.excess(float, constant))
    }
}

fn floats<const N: usize>(hint: [f64; N]) -> (Problem, [Var; N]) {
    let mut problem = Problem { hint: Some(hint.map(Term::Float).into()), ..Problem::default() };
    let vars = hint.map(|_| problem.input(FLOAT, None));
    (problem, vars)
}

#[test]
fn a_model_has_few_digits() {
    let (mut problem, [x]) = floats([1.5]);
    let fifth = problem.with(Operation::Multiply, x, 0.2);
    let goals = [problem.above(x, 25.0), problem.above(fifth, 10.0), !problem.above(x, -0.03)];
    assert_eq!(goals.map(|goal| problem.answer(goal)), ["25.5", "50.5", "-0.5"]);
    let narrow = vec![problem.above(x, 2.71), !problem.above(x, 2.72)];
    assert_eq!(problem.answer(Formula::And(narrow)), "2.72");
}

#[test]
fn bounds_through_monotone_operations_are_exact() {
    let (mut problem, [x]) = floats([1.5]);
    let root = problem.apply(Operation::Sqrt, &[x]);
    let rounded = problem.apply(Operation::Round, &[root]);
    let square = problem.apply(Operation::Multiply, &[x, x]);
    problem.conditions = vec![!problem.above(x, 6.0)];
    assert_eq!(problem.answer(at_least(rounded, 3)), "unsatisfiable");
    assert_eq!(problem.answer(at_least(rounded, 2)), "2.5");
    let is_negative = !problem.above(square, -0.1);
    assert_eq!(problem.answer(is_negative), "unsatisfiable");
}

#[test]
fn an_integer_in_a_float_expression_moves_to_the_nearest_that_fits() {
    let mut problem = Problem { hint: Some(vec![Term::integer(1)]), ..Problem::default() };
    let n = problem.input(Sort::INTEGER, None);
    let float = problem.apply(Operation::Float, &[n]);
    let half = problem.with(Operation::Divide, float, 2.0);
    let goals = [problem.above(half, 1.5), problem.equals(half, 1.25)];
    assert_eq!(goals.map(|goal| problem.answer(goal)), ["4", "unsatisfiable"]);
}

#[test]
fn a_boundary_is_the_last_float_on_its_side() {
    let (mut problem, [x]) = floats([200.0]);
    let rest = problem.with(Operation::Subtract, x, 100.0);
    let goals = [problem.above(x, 1.5), problem.above(rest, 0.0), problem.above(x, 0.0)];
    let found = goals.map(|goal| Solver::default().solve_at_boundary(problem.query(&goal)));
    let last = [1.5f64.next_up(), 100f64.next_up(), 1e-9];
    assert_eq!(found, last.map(|value| Verdict::Model(vec![Term::Float(value)])));
}

#[test]
fn the_standard_order_and_arithmetic_agree_on_floats() {
    let (mut problem, [x, y]) = floats([1.5, 2.5]);
    let difference = problem.apply(Operation::Subtract, &[x, y]);
    let is_positive = problem.above(difference, 0.25);
    problem.conditions = vec![Formula::Before(x, y)];
    assert_eq!(problem.answer(is_positive), "unsatisfiable");
}

#[test]
fn coupled_equations_are_solved_by_a_linear_program() {
    let (mut problem, [x, y]) = floats([1.5, 2.5]);
    let (sum, difference) =
        (problem.apply(Operation::Add, &[x, y]), problem.apply(Operation::Subtract, &[x, y]));
    let both = vec![problem.equals(sum, 110.0), problem.equals(difference, 31.0)];
    assert_eq!(problem.answer(Formula::And(both)), "70.5 39.5");
}

#[test]
fn what_the_search_misses_is_unknown_unless_the_values_are_few() {
    for (sort, verdict) in [(Sort::INTEGER, "unknown: NonLinear"), (between(1, 9), "unsatisfiable")]
    {
        let mut problem = Problem::default();
        let (n, twelve) = (problem.input(sort, None), problem.constant(Term::integer(12)));
        let divisor = problem.apply(Operation::Gcd, &[n, twelve]);
        assert_eq!(problem.answer(Formula::Is(divisor, Term::integer(5))), verdict);
    }
}

#[test]
fn planted_solutions_are_never_refuted_and_mostly_found() {
    const ROUNDS: u64 = 600;
    let mut found = 0;
    for seed in 0..ROUNDS {
        let (problem, goal) = planted(&mut Rng::with_seed(seed));
        match solve(problem.query(&goal)) {
            Verdict::Model(_) => found += 1,
            Verdict::Unknown(_) => {}
            refuted => panic!("seed {seed}: {refuted:?} for {goal:?} of {problem:?}"),
        }
    }
    assert!(found >= ROUNDS * 9 / 10, "only {found} were found");
}

/// Random operations on two floats and an integer, and comparisons that hold of chosen values.
fn planted(random: &mut Rng) -> (Problem, Formula) {
    use Operation::*;
    let number = |random: &mut Rng| f64::from(random.i32(-400..1000)) / 10.0;
    let (mut problem, [x, y]) = floats([1.5, 2.5]);
    let n = problem.input(Sort::INTEGER, None);
    problem.hint = None;
    let values = [number(random), number(random)].map(Term::Float);
    let values = [&values[..], &[Term::integer(random.i64(-20..100))]].concat();
    let mut pool = vec![x, y, problem.apply(Float, &[n])];
    let mut tests = Vec::new();
    for _ in 0..random.usize(1..6) {
        let mut pick = || pool[random.usize(..pool.len())];
        let (a, b) = (pick(), pick());
        let binary = random.choice([Add, Subtract, Multiply, Divide, Min, Max]).unwrap();
        let result = match random.u8(..6) {
            0 | 1 => problem.apply(binary, &[a, b]),
            2 => problem.with(binary, a, number(random)),
            3 => problem.with(Power, a, f64::from(random.i8(-2..4))),
            4 => {
                let unary = [Negate, Abs, Sign, Sqrt, Log, Exp, Sin, FractionalPart];
                problem.apply(random.choice(unary).unwrap(), &[a])
            }
            _ => {
                let whole = problem.apply(random.choice([Floor, Ceiling, Round]).unwrap(), &[a]);
                problem.apply(Float, &[whole])
            }
        };
        let value = Valuation::new(&problem.variables, &values).value(result).cloned();
        let Some(Term::Float(value)) = value else { continue };
        pool.push(result);
        let limit = if random.bool() { value.round() } else { number(random) };
        let test = problem.above(result, limit);
        tests.push(if value > limit { test } else { !test });
    }
    (problem, Formula::And(tests))
}
