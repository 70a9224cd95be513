//! `clpconc check`: each kind of finding, its mended twin, and what a verdict rests on.

use insta_cmd::assert_cmd_snapshot;
use serde_json::Value;

use crate::support::{Folder, printed};

/// A fault of each kind, one predicate for each.
const FAULTY: &str = "\
%!  share(+Total:nonneg, +Heads:nonneg, -Each) is det.
share(Total, Heads, Each) :- Paying is Heads - 7, divide(Total, Paying, Each).
divide(Total, Parts, Each) :- Each is Total // Parts.

%!  route(+Code:integer) is det.
route(Code) :- ( Code =:= 4107 -> pgae ; true ).

%!  even(+N:nonneg) is det.
even(N) :- Twice is 2 * N, assertion(Twice =\\= 86).

%!  down(+N:between(-1,1)) is det.
down(0) :- !.
down(N) :- M is N - 1, down(M).

%!  sign(+N:integer, -Sign) is det.
sign(N, plus) :- N > 0.
sign(N, other) :- N =< 0.

%!  band(+N:nonneg) is det.
band(N) :- ( N < 10 -> true ; N > 10 ).

%!  label(+N:integer, -Label) is det.
label(N, Label) :- ( N =:= 5 -> true ; Label = plain ).

%!  larger(+X:integer, +Y:integer, -Z:integer).
larger(X, Y, X) :- X >= Y, !.
larger(_, Y, Y).
";

const MENDED: &str = "\
%!  share(+Total:nonneg, +Heads:nonneg, -Each) is det.
share(_, 7, _) :- !, domain_error(paying_guests, 0).
share(Total, Heads, Each) :- Each is Total // (Heads - 7).

%!  route(+Code:integer) is det.
route(Code) :- ( Code =:= 4107 -> page ; true ).
page.

%!  even(+N:nonneg) is det.
even(N) :- Twice is 2 * N, assertion(Twice =\\= 85).

%!  down(+N:between(-1,1)) is det.
down(N) :- N =< 0, !.
down(N) :- M is N - 1, down(M).

%!  sign(+N:integer, -Sign) is det.
sign(N, Sign) :- ( N > 0 -> Sign = plus ; Sign = other ).

%!  band(+N:nonneg) is det.
band(N) :- ( N < 10 -> true ; N >= 10 ).

%!  label(+N:integer, -Label) is det.
label(N, Label) :- ( N =:= 5 -> Label = five ; Label = plain ).

%!  larger(+X:integer, +Y:integer, -Z:integer).
larger(X, Y, Z) :- X >= Y, !, Z = X.
larger(_, Y, Y).
";

/// Few steps and little work keep the searches that cannot finish short.
const QUICK: [&str; 6] = ["check", "p.pl", "--steps", "5000", "--effort", "0.02"];

fn folder(program: &str) -> Folder {
    Folder::with(&[("p.pl", program)])
}

fn entries(program: &str, arguments: &[&str]) -> Vec<Value> {
    let report = folder(program).json(&[&QUICK, arguments].concat());
    report["entries"].as_array().expect("a list of entries").clone()
}

/// For each entry its findings, as `kind goal`, or else its verdict.
fn outcomes(program: &str, arguments: &[&str]) -> Vec<String> {
    let text = |value: &Value| value.as_str().expect("a string").to_owned();
    let outcome = |entry: Value| match &entry["findings"].as_array().expect("a list")[..] {
        [] => vec![text(&entry["verdict"])],
        all => {
            all.iter().map(|it| format!("{} {}", text(&it["kind"]), text(&it["goal"]))).collect()
        }
    };
    entries(program, arguments).into_iter().flat_map(outcome).collect()
}

#[test]
fn each_kind_of_fault_is_shown_at_its_line() {
    assert_cmd_snapshot!(folder(FAULTY).command(&QUICK));
}

#[test]
fn mended_programs_are_proved() {
    assert_eq!(outcomes(MENDED, &[]), ["proved"; 8]);
}

#[test]
fn exported_findings_fail_until_they_are_mended() {
    let folder = folder(FAULTY);
    let output = folder.command(&QUICK).args(["-o", "p.plt"]).output().expect("clpconc starts");
    assert_eq!(output.status.code(), Some(1));
    let text = printed(&folder.run_suite("p.plt"));
    assert!(text.contains("8 tests failed"), "{text}");
    folder.write("p.pl", MENDED);
    folder.assert_suite_passes("p.plt");
}

#[test]
fn an_error_is_on_purpose_only_if_the_program_asks_for_it() {
    let outcome = |body| outcomes(&format!("p(N) :- {body}."), &["p(+between(0,0))"]).concat();
    for body in [
        "throw(bad(N))",
        "must_be(atom, N)",
        "maplist(must_be(atom), [N])",
        "catch(_ is 1 // N, _, throw(error(empty, _)))",
        "catch(throw(bad(N)), other, true)",
        "forall(member(X, [N]), (X > 0 -> true ; type_error(positive, X)))",
    ] {
        assert_eq!(outcome(body), "proved", "{body}");
    }
    for body in ["catch(_ is 1 // N, other, true)", "nth0(a, [N], _)", "atom_length(_, N)"] {
        assert_eq!(outcome(body), "error p(0)", "{body}");
    }
}

#[test]
fn an_error_of_an_untyped_input_is_set_aside() {
    let program = "next(N, M) :- M is N + 1.\nratio(N, M) :- M is 1 // N.";
    assert_eq!(outcomes(program, &["next(+,-)", "ratio/2"]), ["none-found", "error ratio(0,A)"]);
    assert_eq!(entries(program, &["next(+,-)"])[0]["reasons"][0]["kind"], "ill-typed");
}

#[test]
fn loops_that_repeat_or_grow_are_proved() {
    for program in [
        "p(N) :- q(N).\nq(N) :- p(N).",
        "p(N) :- q(N, []).\nq(N, Seen) :- q(N, [N|Seen]).",
        "p(N) :- q(N, 0).\nq(N, I) :- I * I =\\= N + 1, J is I + 1, q(N, J).",
        "p(N) :- q(N, _).\nq(X, Y) :- e(X, Y).\nq(X, Y) :- q(X, Z), e(Z, Y).\ne(1, 2).",
        "p(N) :- q(a, N).\nq(X, N) :- e(X, Y), q(Y, N).\ne(a, b). e(b, c). e(c, a).",
    ] {
        assert_eq!(outcomes(program, &["p(+between(1,1))"]), ["loop p(1)"], "{program}");
    }
}

#[test]
fn each_unsteady_clause_is_a_finding() {
    let clauses = (1..=9).map(|number| format!("p({number}, a) :- !.\n"));
    let program = clauses.collect::<String>() + "p(_, b).";
    assert_eq!(outcomes(&program, &["p(+integer,-)"]).len(), 9);
}

#[test]
fn a_slow_goal_is_listed_and_is_no_fault() {
    for program in [
        "p(N) :- N < 1000000, !, M is N + 1, p(M).\np(_).",
        "p(N) :- N * N =\\= 100000000, !, M is N + 1, p(M).\np(_).",
        "p(N) :- q(N, X), X > 1000000, !.\nq(N, N).\nq(N, X) :- M is N + 1, q(M, X).",
        "p(_) :- flag(turns, N, N + 1), N > 1000000, !.\np(N) :- p(N).",
    ] {
        let entry = &entries(program, &["p(+between(1,1))"])[0];
        let seen = (&entry["verdict"], &entry["reasons"][0]["kind"]);
        assert_eq!(seen, (&"none-found".into(), &"slow".into()), "{program}");
    }
}

/// Each predicate has one clause that succeeds, among others that fail after their heads.
#[test]
fn choice_points_are_those_that_swi_prolog_leaves() {
    const PREDICATES: usize = 120;
    let mut random = fastrand::Rng::with_seed(1);
    let mut pick = |terms: &[&'static str]| terms[random.usize(..terms.len())];
    let (mut program, mut goals) = (String::new(), Vec::new());
    for number in 0..PREDICATES {
        let [a, b] = [(); 2].map(|()| pick(&["a", "1", "[a]", "f(b)"]));
        program += &format!("%!  p{number}(+A:oneof([{a}]), +B:oneof([{b}])) is semidet.\n");
        let mut head = || [a, b].map(|own| pick(&[own, own, "_", "b", "[]", "f(a)"])).join(", ");
        let (before, after) = (head(), head());
        let fitting = [a, b].map(|own| pick(&[own, own, "_"])).join(", ");
        program += &format!("p{number}({before}) :- fail.\np{number}({fitting}).\n");
        program += &format!("p{number}({after}) :- fail.\n");
        goals.push(format!("p{number}({a}, {b})"));
    }
    let oracle = format!(
        "forall(member(G, [{}]), (call_cleanup(G, Done = yes), (var(Done) -> writeln(G) ; true)))",
        goals.join(",")
    );
    let folder = folder(&program);
    let mut swipl = std::process::Command::new("swipl");
    let real = swipl.args(["-g", &oracle, "-t", "halt"]).arg(folder.path("p.pl")).output();
    let real = printed(&real.expect("swipl is installed"));
    let found = outcomes(&program, &[]);
    let found: Vec<_> = found.iter().filter_map(|it| it.strip_prefix("choicepoint ")).collect();
    assert!(found.iter().all(|goal| real.lines().any(|it| it == *goal)), "{found:?}\n{real}");
    assert!(found.len() * 10 >= real.lines().count() * 8, "{found:?}\n{real}");
}

#[test]
fn a_choice_point_of_a_library_counts_if_it_has_more_to_try() {
    let outcome = |body| {
        outcomes(&format!("%!  p(+N:oneof([1])) is semidet.\np(N) :- {body}."), &[]).concat()
    };
    assert_eq!(outcome("member(N, [1, 2])"), "choicepoint p(1)");
    assert_eq!(outcome("( N = 1 ; N = 2 )"), "choicepoint p(1)");
    assert_eq!(outcome("member(N, [2, 1])"), "proved");
    assert_eq!(outcome("catch(maplist(=(N), [_, _]), _, true)"), "proved");
}

const LISTS: &str = "\
twice(Xs) :- reverse(Xs, Ys), reverse(Ys, Xs).
mirrored(Xs) :- reverse(Xs, Xs).
ascending([]).
ascending([_]).
ascending([X, Y|Zs]) :- X < Y, ascending([Y|Zs]).
repeats([X, X|_]).
";

#[test]
fn properties_are_proved_within_their_bounds_or_refuted() {
    let (bounded, never) = (["--depth", "3"], ["--never", "repeats(+Xs:list(integer))"]);
    let always = ["--always", "twice(+list(integer))", "--always", "mirrored(+list(between(0,1)))"];
    let folder = folder(LISTS);
    assert_cmd_snapshot!(folder.command(&[&QUICK[..], &bounded, &always, &never].concat()));
    let assumed = [&bounded[..], &never, &["--assume", "ascending(Xs)"]].concat();
    assert_eq!(outcomes(LISTS, &assumed), ["proved"]);
}

#[test]
fn nothing_is_proved_after_a_pin_or_with_answers_left() {
    let program = "p(N) :- functor(_, f, N).\nq(N, X) :- between(N, 20, X).";
    assert_eq!(
        outcomes(program, &["p(+between(100,200))", "q(+between(1,1),-)"]),
        ["none-found"; 2]
    );
    assert_eq!(outcomes(program, &["q(+between(1,1),-)", "--answers", "all"]), ["proved"]);
}

#[test]
fn quickcheck_properties_are_picked_up() {
    let program = "prop_small(N:integer) :- N < 100.\nprop_square(N:between(0,3)) :- N * N >= N.";
    assert_eq!(outcomes(program, &[]), ["property prop_small(100:integer)", "proved"]);
}

#[test]
fn a_comment_waives_one_kind_of_finding() {
    let program = |kind| format!("% clpconc: allow({kind})\n% More.\np(N) :-\n    _ is 1 // N.");
    assert_eq!(outcomes(&program("loop, error"), &[]), ["none-found"]);
    assert_eq!(outcomes(&program("loop"), &[]), ["error p(0)"]);
}

#[test]
fn every_strategy_takes_each_path_once() {
    let program = "p([]).\np([X|Xs]) :- ( X > 0 -> true ; true ), p(Xs).";
    for search in ["guided", "dfs", "bfs", "random"] {
        let options = ["p(+list(integer))", "--depth", "3", "--search", search, "--seed", "7"];
        let entry = &entries(program, &[&options[..], &["--no-prune"]].concat())[0];
        assert_eq!(
            (&entry["verdict"], &entry["paths"]),
            (&"proved".into(), &15.into()),
            "{search}"
        );
        let run =
            folder(program).json(&[&["run", "p.pl", "--keep", "paths"], &options[..]].concat());
        assert_eq!(run["entries"][0]["paths"], 15, "{search}");
    }
}

#[test]
fn bad_input_is_named() {
    for (arguments, complaint) in [
        (&["--always", "twice/2"][..], "does not define twice/2; did you mean twice/1?"),
        (&["twice(+Xs:list)", "--assume", "Xs = f(_)"], "no input of twice(+Xs:list) satisfies"),
    ] {
        let output = folder(LISTS).command(&QUICK).args(arguments).output().expect("it starts");
        assert_eq!(output.status.code(), Some(2));
        assert!(printed(&output).contains(complaint), "{}", printed(&output));
    }
}
