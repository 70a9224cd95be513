//! Open inputs, constraint goals, `--choices`, `--domain nat` and constrained answers.

use crate::support::{self, Folder};

const CLPFD: &str = ":- use_module(library(clpfd)).\n";

/// The goal of each path, sorted. The search must be exact, and its suite must pass in SWI-Prolog.
fn goals(program: &str, arguments: &[&str]) -> Vec<String> {
    let folder = Folder::with(&[("p.pl", program)]);
    let command = [&["run", "p.pl", "--keep", "paths", "--depth", "2"], arguments].concat();
    folder.stdout(&[&command[..], &["-o", "p.plt"]].concat());
    folder.assert_suite_passes("p.plt");
    let result = folder.json(&command);
    let entry = &result["entries"][0];
    assert!(entry["stop"] == "exhausted" && entry["exact"] == true, "{entry:#}");
    let mut goals: Vec<_> = support::goals(&result).into_iter().map(str::to_owned).collect();
    assert_eq!(entry["paths"], goals.len());
    goals.sort();
    goals
}

fn assert_has(goals: &[String], wanted: &[&str]) {
    for goal in wanted {
        assert!(goals.iter().any(|found| found == goal), "{goal} is not in {goals:#?}");
    }
}

#[test]
fn example_3_needs_a_negative_constraint() {
    let goals = goals("p(a).\np(s(Y)) :- q(Y).\nq(a).\n", &["p(?)"]);
    assert_eq!(goals, ["dif(A,s(a)),p(A)", "p(A)", "p(a)", "p(b)", "p(s(a))", "p(s(b))"]);
}

#[test]
fn example_4_has_a_test_for_each_set_of_heads() {
    let program = "p(W) :- q(W).\nq(a).\nq(s(_)).\n";
    let goals = goals(program, &["p(?)", "--choices", "--answers", "1"]);
    assert_eq!(goals, ["p(A)", "p(a)", "p(b)", "p(s(a))"]);
}

#[test]
fn example_5_has_a_test_for_each_feasible_set_of_heads() {
    let program = "p(X) :- {X =< 10}, q(X).
q(Y) :- {Y =< 2}.
q(Z) :- {8 =< Z, Z =< 10}.
q(T) :- {T < 5}.
";
    let goals = goals(program, &["p(?)", "--domain", "nat", "--choices", "--answers", "1"]);
    assert_eq!(goals, ["#>=(A,3),p(A)", "p(1)", "p(11)", "p(3)", "p(5)", "p(8)", "p(A)"]);
}

#[test]
fn constraints_in_braces_may_be_over_terms() {
    let program = "p(X) :- {X = a}.\np(X) :- {X = s(Y)}, q(Y).\nq(Y) :- {Y = a}.\n";
    let goals = goals(program, &["p(?any)", "--domain", "nat"]);
    assert_eq!(goals.len(), 6);
    assert_has(&goals, &["dif(A,s(a)),p(A)"]);
}

#[test]
fn exclusive_facts_cost_one_test_each() {
    let facts: String = (1..=100).map(|number| format!("p({number}).\n")).collect();
    assert_eq!(goals(&facts, &["p(+)", "--choices"]).len(), 101);
}

#[test]
fn a_pattern_with_variables_is_excluded_by_nomatch() {
    let goals = goals(":- module(m, []).\np(a).\np(f(_)).\np(g(Y, Y)).\n", &["m:p(?)"]);
    assert_eq!(goals.len(), 8);
    assert_has(&goals, &["nomatch(A,f(B)),p(A)", "nomatch(A,g(B,B)),p(A)", "dif(A,a),p(A)"]);
}

#[test]
fn arguments_may_be_aliased_or_kept_apart() {
    let goals = goals("p(X, X).\np(a, _).\np(_, b).\np(a, b).\n", &["p(?,?)"]);
    assert_eq!(goals.len(), 10);
    assert_has(&goals, &["p(A,A)", "dif(A,B),dif(A-B,a-b),p(A,B)"]);
}

#[test]
fn built_ins_see_the_variables_inside_an_input() {
    let program = "p(f(X), R) :- ( ground(X) -> R = ground ; var(X) -> R = var ; R = partial ).
p([_|T], copied) :- copy_term(T, Copy), Copy \\== T.
";
    assert_has(&goals(program, &["p(?,-)"]), &["p(f(A),B)", "p([a|A],B)"]);
}

#[test]
fn an_integer_is_confined_to_what_its_path_needs() {
    let rules = "p(X) :- X in 0..2, q.
p(X) :- X in 5..6, q.
p(X) :- Y #= X - 1, Y in 8..9, q.
q.
";
    let goals = goals(&format!(":- module(m, [p/1]).\n{CLPFD}{rules}"), &["p(?integer)"]);
    assert_eq!(goals.len(), 8);
    assert_has(&goals, &["#>=(A,3),p(A)", "#=<(A,8),p(A)", "in(A,..(inf,4)\\/ ..(7,sup)),p(A)"]);
}

#[test]
fn a_constraint_that_is_not_linear_clears_exact() {
    let folder = Folder::with(&[("p.pl", &format!("{CLPFD}p(X) :- X * X #> 9.\n"))]);
    let entry = &folder.json(&["run", "p.pl", "p(?integer)", "--depth", "0"])["entries"][0];
    let reasons = entry["reasons"].as_array().expect("reasons");
    assert!(reasons.iter().any(|it| it["kind"] == "constraints" && it["line"] == 2), "{entry:#}");
}

#[test]
fn a_constrained_answer_is_tested_at_its_boundaries() {
    let program = format!("{CLPFD}p(range(X)) :- X #> 3, X #< 20, X #\\= 10.\n");
    let folder = Folder::with(&[("p.pl", &program)]);
    folder.stdout(&["run", "p.pl", "p(-)", "-o", "p.plt"]);
    folder.assert_suite_passes("p.plt");
    for (right, wrong) in [("#> ", "#>= "), ("#< 20", "#< 19"), ("#\\= 10", "#\\= 11")] {
        folder.write("p.pl", &program.replace(right, wrong));
        assert!(!folder.run_suite("p.plt").status.success(), "{wrong}");
    }
}
