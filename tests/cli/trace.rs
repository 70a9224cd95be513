//! `clpconc trace`.

use insta_cmd::assert_cmd_snapshot;

use crate::support::{Folder, clpconc};

#[test]
fn example_3_of_the_paper_can_be_followed() {
    assert_cmd_snapshot!(clpconc(&["trace", "programs/paper/example3.pl", "p(s(a))"]));
}

#[test]
fn a_head_with_variables_adds_a_universal_constraint() {
    assert_cmd_snapshot!(clpconc(&["trace", "programs/paper/example1.pl", "p(g(a))"]));
}

#[test]
fn backtracking_cuts_and_arithmetic_are_steps() {
    let program = "programs/control/insertion_sort.pl";
    assert_cmd_snapshot!(clpconc(&["trace", program, "insert(5,[3],Sorted)"]));
}

#[test]
fn libraries_are_folded_and_control_is_shown_as_written() {
    let program = "p(X, R) :- findall(Y, (member(Y, [1,2]), Y < X), Ys),
        ( \\+ Ys = [] -> R is X // 2 + 1 ; R = a ; R = b ).";
    let folder = Folder::with(&[("p.pl", program)]);
    assert_cmd_snapshot!(folder.command(&["trace", "p.pl", "p(2,R)"]));
}

#[test]
fn a_loop_over_a_cyclic_term_ends_at_the_bound() {
    let folder = Folder::with(&[("p.pl", "p(_) :- X = f(X), q(X).\nq(X) :- q(X).\n")]);
    let text = folder.stdout(&["trace", "p.pl", "p(a)", "--steps", "9"]);
    assert!(text.contains("\n   9  ") && !text.contains("\n  10  "), "{text}");
    assert!(text.contains("the steps ran out"), "{text}");
}

#[test]
fn constraints_may_come_before_the_call() {
    let arguments = ["trace", "programs/paper/example4.pl", "dif(A,a),p(A)"];
    assert_cmd_snapshot!(clpconc(&arguments));
}

#[test]
fn a_goal_that_is_no_call_is_refused() {
    for goal in ["p(", "7", "X"] {
        let output = clpconc(&["trace", "programs/grade.pl", goal]).output().unwrap();
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{goal}");
    }
}

#[test]
fn floats_are_compared_as_written() {
    let program = "%! p(+X:float, +Y:float).\np(X, Y) :- X > 1.5, Y =< 2.0, X + 0.5 < Y.\n";
    let text = Folder::with(&[("p.pl", program)]).stdout(&["trace", "p.pl", "p(1.75,2.0)"]);
    for condition in ["X > 1.5\n", "Y =< 2.0\n", "Y =< (X + 0.5)\n"] {
        assert!(text.contains(&format!("adds {condition}")), "{text}");
    }
}
