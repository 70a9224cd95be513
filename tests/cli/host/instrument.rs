//! An instrumented program behaves as its original does.

use std::process::Command;

use crate::support::{Folder, assert_mentions, in_project, printed};

#[test]
fn the_suite_of_a_program_passes_on_its_instrumented_version() {
    let folder = Folder::with(&[]);
    for name in ["control/cut_in_condition", "control/catch_throw", "realistic/calculator"] {
        let text = std::fs::read_to_string(in_project(&format!("programs/{name}.pl"))).unwrap();
        folder.write("p.pl", &text);
        folder.stdout(&["run", "p.pl", "--effort", "0.02", "--fresh", "-o", "p.plt"]);
        folder.write("p.pl", &folder.stdout(&["instrument", "p.pl"]));
        folder.assert_suite_passes("p.plt");
    }
}

#[test]
fn it_logs_clauses_branches_and_foreign_answers_and_leaves_no_choice_point() {
    let folder = Folder::with(&[]);
    folder.stdout(&["instrument", &in_project("programs/hosted/shard.pl"), "-o", "logging.pl"]);
    let goal = "call_cleanup(route(get(b), 7, Target), Det = true), print(Target-Det)";
    let output = Command::new("swipl")
        .args(["--on-warning=status", "-g", goal, "-t", "halt"])
        .arg(folder.path("logging.pl"))
        .env("CLPCONC_LOG", folder.path("log"))
        .output()
        .unwrap();
    assert_eq!(printed(&output), "shard(3)-true");
    let log = folder.read("log");
    assert_eq!(log.lines().filter(|line| line.starts_with(char::is_numeric)).count(), 3, "{log}");
    // The first bytes of the SHA-256 of "b".
    assert_mentions(&log, &["[62,35,232,"]);
}
