//! Random problems over unbounded integers, against Z3.

use std::fmt::Write as _;
use std::io::Write as _;
use std::process::{Command, Stdio};

use clpconc_solver::{Definition, Formula, Linear, Sort, Verdict};
use clpconc_term::{Int, Term};

use crate::problem::{Problem, solve};
use crate::random::{Generator, Topic};

fn number(value: &Int) -> String {
    if value.is_negative() { format!("(- {})", value.abs()) } else { value.to_string() }
}

fn sum(sum: &Linear) -> String {
    let terms =
        sum.terms().iter().map(|(var, factor)| format!(" (* {} v{})", number(factor), var.0));
    format!("(+ 0 {}{})", number(sum.constant()), terms.collect::<String>())
}

fn formula(it: &Formula) -> String {
    let all = |parts: &[Formula]| parts.iter().map(formula).collect::<Vec<_>>().join(" ");
    match it {
        Formula::Zero(it) => format!("(= {} 0)", sum(it)),
        Formula::NonNegative(it) => format!("(>= {} 0)", sum(it)),
        Formula::Not(inner) => format!("(not {})", formula(inner)),
        Formula::And(parts) => format!("(and true {})", all(parts)),
        Formula::Or(parts) => format!("(or false {})", all(parts)),
        Formula::Kind(..) => "true".into(),
        _ => panic!("{it:?} is not arithmetic"),
    }
}

fn value(definition: &Definition) -> Option<String> {
    Some(match definition {
        Definition::Sum(it) => sum(it),
        Definition::Conditional(it) => {
            format!("(ite {} {} {})", formula(&it.0), sum(&it.1), sum(&it.2))
        }
        Definition::Quotient(it) => match it[1].constant() {
            divisor if divisor.is_zero() => "0".into(),
            divisor if divisor.is_negative() => {
                format!("(div (- {}) {})", sum(&it[0]), divisor.abs())
            }
            divisor => format!("(div {} {divisor})", sum(&it[0])),
        },
        _ => return None,
    })
}

fn write_problem(script: &mut String, problem: &Problem, goal: &Formula) -> std::fmt::Result {
    writeln!(script, "(push)")?;
    for (var, definition) in problem.variables.iter() {
        match value(definition) {
            Some(value) => writeln!(script, "(define-fun v{} () Int {value})", var.0)?,
            None => writeln!(script, "(declare-const v{} Int)", var.0)?,
        }
    }
    for condition in problem.conditions.iter().chain([goal]) {
        writeln!(script, "(assert {})", formula(condition))?;
    }
    writeln!(script, "(check-sat)\n(pop)")
}

fn run_z3(script: &str) -> String {
    let mut command = Command::new("z3");
    command.args(["-in", "-T:120"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut z3 = command.spawn().expect("z3 is installed");
    z3.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    String::from_utf8(z3.wait_with_output().unwrap().stdout).unwrap()
}

#[test]
fn verdicts_agree_with_z3() {
    let (mut script, mut verdicts) = (String::new(), Vec::new());
    for seed in 0..400 {
        let mut generator = Generator::new(seed, &[Topic::Linear], vec![Sort::INTEGER; 3]);
        let values: Vec<Term> =
            (0..3).map(|_| Term::integer(generator.random.i64(-6..=6))).collect();
        let goal = generator.path(&values, 6 + seed as usize % 12);
        generator.problem.hint = (seed % 2 == 0).then_some(values);
        write_problem(&mut script, &generator.problem, &goal).unwrap();
        verdicts.push(match solve(generator.problem.query(&goal)) {
            Verdict::Model(_) => "sat",
            Verdict::Unsatisfiable { .. } => "unsat",
            Verdict::Unknown(_) => "unknown",
        });
    }
    let answers = run_z3(&script);
    assert_eq!(answers.lines().count(), verdicts.len(), "{answers}");
    for (seed, (ours, theirs)) in verdicts.iter().zip(answers.lines()).enumerate() {
        assert_eq!(*ours, theirs, "seed {seed}");
    }
    assert!(verdicts.iter().filter(|verdict| **verdict == "unsat").count() > 40);
}
