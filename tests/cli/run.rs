//! `clpconc run`: what it prints.

use insta_cmd::assert_cmd_snapshot;

use crate::support::{Folder, clpconc};

#[test]
fn text_reads_like_a_session() {
    assert_cmd_snapshot!(clpconc(&["run", "programs/grade.pl"]));
}

#[test]
fn every_path_within_the_depth_is_taken_once() {
    let folder = Folder::with(&[("p.pl", "has(X, [X|_]).\nhas(X, [_|Xs]) :- has(X, Xs).\n")]);
    let arguments =
        ["run", "p.pl", "has(+,+)", "--depth", "3", "--keep", "paths", "--answers", "all"];
    let entry = &folder.json(&arguments)["entries"][0];
    assert_eq!(
        (&entry["paths"], &entry["stop"], &entry["exact"]),
        (&15.into(), &"exhausted".into(), &true.into())
    );
    folder.stdout(&[&arguments[..], &["-o", "p.plt"]].concat());
    folder.assert_suite_passes("p.plt");
}

#[test]
fn json_is_the_saved_form() {
    assert_cmd_snapshot!(clpconc(&["run", "programs/grade.pl", "--format", "json"]));
}

#[test]
fn plunit_names_what_each_test_is_for() {
    assert_cmd_snapshot!(clpconc(&["run", "programs/grade.pl", "--format", "plunit"]));
}

#[test]
fn what_is_not_covered_has_a_reason() {
    let folder = Folder::with(&[(
        "p.pl",
        "size(N, big) :- N > 10, !.\nsize(20, twenty).\nsize(N, R) :- ( 2*N =:= 7 -> R = half ; R = small ).\n\
         third([_, _, X|_], X).\n",
    )]);
    assert_cmd_snapshot!(folder.command(&["run", "p.pl", "size(+integer,-)"]));
    assert_cmd_snapshot!(folder.command(&["run", "p.pl", "third(+list,-)", "--depth", "2"]));
}

#[test]
fn the_search_starts_from_the_users_goal_and_keeps_to_the_assumption() {
    let folder = Folder::with(&[(
        "p.pl",
        "sign(N, S) :- ( N < 0 -> S = neg ; N < 50 -> S = low ; S = high ).\n",
    )]);
    let suite = folder.json(&[
        "run",
        "p.pl",
        "sign(+N:integer,-)",
        "--keep",
        "paths",
        "--from",
        "sign(77,_)",
        "--assume",
        "N >= 0",
    ]);
    let goals: Vec<_> =
        suite["entries"][0]["tests"].as_array().unwrap().iter().map(|test| &test["goal"]).collect();
    assert_eq!(goals, ["sign(77,A)", "sign(0,A)"]);
}

const COUNTDOWN: &str = "down(0) :- !.\ndown(N) :- M is N - 1, down(M).\n";

#[test]
fn a_bound_on_decisions_is_named_in_the_verdict() {
    let folder = Folder::with(&[("p.pl", COUNTDOWN)]);
    let text =
        folder.stdout(&["run", "p.pl", "down(+nonneg)", "--decisions", "4", "--keep", "paths"]);
    assert!(
        text.contains("5 tests") && text.contains("Every path explored in the first 4 decisions."),
        "{text}"
    );
}

#[test]
fn what_was_found_is_written_when_the_time_is_up() {
    let folder = Folder::with(&[("p.pl", COUNTDOWN)]);
    let suite = folder.json(&[
        "run",
        "p.pl",
        "down(+nonneg)",
        "--depth",
        "1",
        "--keep",
        "paths",
        "--time",
        "3",
    ]);
    assert_eq!(suite["entries"][0]["stop"], "time");
}

#[test]
fn the_result_does_not_depend_on_the_threads() {
    let folder = Folder::with(&[(
        "p.pl",
        "a(X, Y) :- msort(X, [Y|_]), Y > 2.\nb(X, Y) :- atom_length(X, Y), Y < 3.\n",
    )]);
    let [one, four] =
        ["1", "4"].map(|jobs| folder.stdout(&["run", "p.pl", "--effort", "0.05", "--jobs", jobs]));
    assert_eq!(one, four);
}

#[test]
fn a_gap_behind_the_database_points_to_sequences_and_no_remark_comes_twice() {
    let program = ":- dynamic seen/1.\np(X) :- nl, ( seen(X) -> true ; assertz(seen(X)) ), true.\n";
    let text = Folder::with(&[("p.pl", program)]).stdout(&["run", "p.pl", "p(+integer)"]);
    assert!(text.contains("from the facts as loaded; try `clpconc sequence`"), "{text}");
    assert_eq!(text.matches("no test notices a goal deleted").count(), 1, "{text}");
}

#[test]
fn what_only_a_halting_goal_reaches_is_not_called_unreachable() {
    let folder = Folder::with(&[("p.pl", "p(2) :- !, halt(3).\np(X) :- X > 4.\n")]);
    for options in [&[][..], &["--depth", "1", "--keep", "paths"], &["--host", "swipl"]] {
        let result = folder.json(&[&["run", "p.pl", "p(+integer)"], options].concat());
        let missed = &result["coverage"]["missed"];
        assert_eq!(
            (&missed[0]["line"], &missed[0]["kind"]),
            (&1.into(), &"halt".into()),
            "{missed}"
        );
    }
}
