//! `clpconc replay`.

use insta_cmd::assert_cmd_snapshot;

use crate::support::{Folder, printed};

/// Every later version must open this suite. Do not regenerate it.
const FORMAT_1: &str = include_str!("fixtures/format1.json");
const PROGRAM: &str = include_str!("fixtures/format1.pl");

fn with_fixture(program: &str) -> Folder {
    Folder::with(&[("suite/format1.json", FORMAT_1), ("suite/format1.pl", program)])
}

fn changed_program() -> String {
    PROGRAM.replace("X > 9", "X > 10").replace("throw(negative)", "fail").replace("zero", "nought")
}

#[test]
fn a_suite_of_format_1_opens() {
    assert_cmd_snapshot!(with_fixture(PROGRAM).command(&["replay", "suite/format1.json"]));
}

#[test]
fn each_change_is_shown_as_before_and_after() {
    let folder = with_fixture(&changed_program());
    assert_cmd_snapshot!(folder.command(&["replay", "suite/format1.json"]));
    assert_eq!(folder.read("suite/format1.json"), FORMAT_1);
}

#[test]
fn an_update_changes_only_the_results() {
    let folder = with_fixture(&changed_program());
    folder.stdout(&["replay", "suite/format1.json", "--update"]);
    assert!(folder.stdout(&["replay", "suite/format1.json"]).contains(" 0 changed"));
    folder.write("suite/format1.pl", PROGRAM);
    folder.stdout(&["replay", "suite/format1.json", "--update"]);
    assert_eq!(folder.read("suite/format1.json"), FORMAT_1);
}

#[test]
fn the_options_of_the_run_are_saved() {
    let folder = Folder::with(&[
        ("src/p.pl", ":- use_module(lib(limit)).\np(X, Y) :- limit(X), low(L), between(L, 30, Y)."),
        ("src/first.pl", "low(1)."),
        ("lib/limit.pl", ":- module(limit, [limit/1]).\nlimit(a)."),
        ("out/.keep", ""),
    ]);
    let loading = ["--load", "src/first.pl", "-p", "lib=lib", "--answers", "20", "--steps", "9000"];
    folder.stdout(&[&["run", "src/p.pl", "p(+,-)", "-o", "out/p.json"], &loading[..]].concat());
    assert!(folder.stdout(&["replay", "out/p.json"]).contains(" 0 changed"));
    folder.write("src/first.pl", "low(1) :- numlist(1, 50000, _).");
    let output = folder.command(&["replay", "out/p.json"]).output().unwrap();
    assert!(printed(&output).contains("after   limit"), "{}", printed(&output));
}

#[test]
fn constraint_goals_replay() {
    let folder = Folder::with(&[("p.pl", "p(a).\np(f(_)).\np(b).\nq(1).\nq(2).\nq(3).\n")]);
    folder.stdout(&[
        "run",
        "p.pl",
        "p(?)",
        "q(?integer)",
        "--depth",
        "1",
        "--keep",
        "paths",
        "-o",
        "p.json",
    ]);
    assert!(folder.read("p.json").contains("nomatch("));
    assert!(folder.stdout(&["replay", "p.json"]).contains(" 0 changed"));
}

#[test]
fn a_suite_that_cannot_be_read_is_refused_and_left_as_it_is() {
    let damaged = [
        (FORMAT_1[..200].to_owned(), "EOF while parsing"),
        (FORMAT_1.replace("\"format\": 1", "\"format\": 2"), "has format 2"),
        (FORMAT_1.replace("\"outcome\"", "\"result\""), "missing field `outcome`"),
        (FORMAT_1.replace("\"failure\"", "\"lost\""), "no outcome \"lost\""),
        (FORMAT_1.replace("\"size(0,A)\"", "\"size(0,\""), "test 2 of size/2"),
        ("[".repeat(100_000), "is damaged"),
    ];
    for (text, reason) in damaged {
        let folder = Folder::with(&[("s.json", &text), ("format1.pl", &changed_program())]);
        let output = folder.command(&["replay", "s.json", "--update"]).output().unwrap();
        assert!(
            output.status.code() == Some(2) && printed(&output).contains(reason),
            "{}",
            printed(&output)
        );
        assert_eq!(folder.read("s.json"), text);
    }
}

#[test]
fn what_came_from_outside_is_given_again() {
    let program =
        ":- dynamic on/1.\np(R) :- random_between(1, 99, N), ( N =:= 7, on(a) -> R = N ; R = no ).";
    let folder = Folder::with(&[("p.pl", program)]);
    let inputs = ["--input", "random_between/3", "--input", "on/1", "--effort", "0.05"];
    folder.stdout(&[&["run", "p.pl", "p(-)", "-o", "p.json"], &inputs[..]].concat());
    assert!(folder.read("p.json").contains("p(7)"));
    assert!(folder.stdout(&["replay", "p.json"]).contains(" 0 changed."));
}
