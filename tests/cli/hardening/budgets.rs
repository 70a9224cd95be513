//! No budget, however small or large, gives a wrong test or a false claim.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::Value;

use crate::support::{Folder, printed};

/// A limit that a run mistook for failure, an exception or the last answer would change a result.
const PROGRAM: &str = "
p(N, small) :- N < 3, \\+ slow(N).
p(N, Sum) :- N >= 3, N < 9, findall(X, ( between(1, 3, X), slow(X) ), Xs), sum_list([N|Xs], Sum).
p(9, R) :- catch(( slow(9), R = late ), _, R = caught).
p(N, R) :- N > 9, ( slow(1), N mod 7 =:= 5 -> between(1, 3, R) ; throw(large) ).
slow(N) :- numlist(1, 40, Ns), msort(Ns, [_|_]), N > 0.
holds(N) :- \\+ ( catch(p(N, R), large, fail), R == 3 ).
";
const MODE: &str = "p(+integer,-)";

const WORK: [(&str, &[&str]); 4] = [
    ("--steps", &["0", "1", "3", "10", "30", "100", "200", "400", "1000", "18446744073709551615"]),
    ("--effort", &["1e-300", "1e-9", "1e-7", "1e-6", "3e-6", "1e-5", "1e-4", "1e-2"]),
    ("--time", &["1e-9", "0.01", "0.02", "0.03", "0.05", "999999999"]),
    ("--answers", &["1", "2", "3", "4", "18446744073709551615", "all"]),
];

/// The result of a command under each budget, unless time ran out while the program was loading.
fn sweep(folder: &Folder, command: &[&str]) -> Vec<(String, Value)> {
    let budgets = WORK.iter().flat_map(|(option, values)| values.iter().map(|it| [*option, it]));
    let run = |budget: [&str; 2]| {
        let effort = (budget[0] != "--effort").then_some("--effort=0.01");
        let mut command = folder.command(command);
        let output = command.args(budget).args(effort).arg("--format=json").output().unwrap();
        let (budget, text) = (budget.join(" "), printed(&output));
        let result = serde_json::from_slice(&output.stdout).ok();
        let is_late = budget.starts_with("--time") && text.contains("loading was interrupted");
        assert!(result.is_some() || is_late, "{budget}: {text}");
        Some((budget, result?))
    };
    budgets.filter_map(run).collect()
}

#[test]
fn every_test_is_true_and_exhausted_means_that_no_path_is_left() {
    let folder = Folder::with(&[("p.pl", PROGRAM), ("truth.pl", include_str!("truth.pl"))]);
    let (mut facts, mut claims) = (BTreeSet::new(), BTreeSet::new());
    for keep in ["paths", "cover"] {
        let command = ["run", "p.pl", MODE, "--depth", "0", "--keep", keep];
        let whole = folder.json(&[&command[..], &["--effort=0.01"]].concat());
        for (budget, suite) in sweep(&folder, &command) {
            let entry = &suite["entries"][0];
            facts.extend(entry["tests"].as_array().unwrap().iter().map(fact));
            let is_claimed = entry["stop"] == "exhausted" && entry["exact"] == true;
            claims.insert(is_claimed);
            // Taking fewer answers is a bound, and the verdict names it.
            if is_claimed && !entry["bounds"].to_string().contains("answer") {
                assert_eq!(entry["paths"], whole["entries"][0]["paths"], "{keep} {budget}");
            }
        }
    }
    assert!(claims.len() == 2 && facts.len() > 10, "the sweep is too narrow: {facts:?}");
    folder.write("saved.pl", &facts.into_iter().collect::<String>());
    let mut swipl = Command::new("swipl");
    swipl.args(["-g", "all_true", "-t", "halt", "p.pl", "truth.pl", "saved.pl"]);
    assert_eq!(printed(&swipl.current_dir(folder.path("")).output().unwrap()), "");
}

fn fact(test: &Value) -> String {
    let text = |value: &Value| value.as_str().unwrap_or("none").to_owned();
    let is_cut_short = test["outcome"] == "limit" || test["more"] == true;
    let outcome = if is_cut_short { "cut_short".to_owned() } else { text(&test["outcome"]) };
    let answers: Vec<_> = test["answers"].as_array().unwrap().iter().map(text).collect();
    let (goal, error) = (text(&test["goal"]).replace(",A)", ",_)"), text(&test["error"]));
    format!("saved({goal}, {outcome}, [{}], {error}).\n", answers.join(","))
}

#[test]
fn a_false_property_is_never_proved() {
    let folder = Folder::with(&[("p.pl", PROGRAM)]);
    let results = sweep(&folder, &["check", "p.pl", "--always", "holds(+integer)", "--depth", "0"]);
    assert_verdicts(&results, "/entries/0/verdict", ["fault", "none-found"]);
}

#[test]
fn a_true_property_is_never_refuted() {
    let folder = Folder::with(&[("p.pl", &PROGRAM.replace("R == 3", "R == 4"))]);
    let results = sweep(&folder, &["check", "p.pl", "--always", "holds(+integer)", "--depth", "0"]);
    assert_verdicts(&results, "/entries/0/verdict", ["none-found", "proved"]);
}

#[test]
fn versions_that_differ_in_a_late_answer_are_never_the_same() {
    let new = PROGRAM.replace("between(1, 3, R)", "member(R, [1, 2, 4])");
    let folder = Folder::with(&[("old.pl", PROGRAM), ("new.pl", &new)]);
    let results = sweep(&folder, &["diff", "old.pl", "new.pl", MODE, "--depth", "0"]);
    assert_verdicts(&results, "/verdict", ["differ", "none-found"]);
}

#[test]
fn versions_that_differ_only_in_speed_never_differ() {
    let folder = Folder::with(&[("old.pl", PROGRAM), ("new.pl", &PROGRAM.replace("40", "4"))]);
    let results = sweep(&folder, &["diff", "old.pl", "new.pl", MODE, "--depth", "0"]);
    assert_verdicts(&results, "/verdict", ["none-found", "same"]);
}

/// Both verdicts are given, and no other.
fn assert_verdicts(results: &[(String, Value)], pointer: &str, expected: [&str; 2]) {
    let mut given = BTreeSet::new();
    for (budget, result) in results {
        let verdict = result.pointer(pointer).and_then(Value::as_str).unwrap();
        assert!(expected.contains(&verdict), "{budget}: {result:#}");
        given.insert(verdict);
    }
    assert_eq!(given.len(), 2, "the sweep is too narrow");
}
