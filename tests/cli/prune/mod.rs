//! Pruning changes how many paths `check` runs, and nothing that it finds.

mod programs;

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::Folder;

const SEARCHES: [&str; 4] = ["dfs", "bfs", "random", "guided"];
const CHAINS: [&str; 5] = ["bounded_sum", "conveyor", "lock_flags", "valve", "two_accounts"];

fn entries(folder: &Folder, file: &str, arguments: &[&[&str]]) -> Vec<Value> {
    let report = folder.json(&[&["check", file][..], &arguments.concat()].concat());
    report["entries"].as_array().expect("entries").clone()
}

/// The verdict, the bounds that it rests on, and the kind and line of each finding.
fn outcome(entry: &Value) -> (String, String, BTreeSet<String>) {
    let findings = entry["findings"].as_array().expect("findings").iter();
    let causes = findings.map(|finding| format!("{} {}", finding["kind"], finding["line"]));
    (entry["verdict"].to_string(), entry["bounds"].to_string(), causes.collect())
}

fn paths(entry: &Value) -> u64 {
    entry["paths"].as_u64().expect("paths")
}

fn check_chains(size: u32, slack: i32, search: &str) -> Vec<Value> {
    let chains = include_str!("../../../benches/programs/chains.pl");
    let folder = Folder::with(&[("p.pl", &format!("{chains}size({size}).\nslack({slack}).\n"))]);
    let modes = CHAINS.map(|chain| format!("{chain}(+Links:list(integer))"));
    let (length, depth) = (format!("length(Links, {size})"), size.to_string());
    let options = ["--assume", &length, "--depth", &depth, "--search", search];
    entries(&folder, "p.pl", &[&modes.each_ref().map(String::as_str), &options])
}

#[test]
fn chains_are_proved_in_few_runs_under_each_strategy() {
    for search in SEARCHES {
        for entry in check_chains(12, 0, search) {
            assert!(entry["verdict"] == "proved" && paths(&entry) < 1000, "{search}: {entry}");
        }
    }
}

#[test]
fn the_one_faulty_path_of_a_chain_is_found_under_each_strategy() {
    for search in SEARCHES {
        for entry in check_chains(7, -1, search) {
            assert_eq!(entry["findings"][0]["kind"], "assertion", "{search}: {entry}");
        }
    }
}

#[test]
fn a_list_of_any_length_is_proved_up_to_the_depth() {
    let program = "
        run(Steps) :- foldl(step, Steps, 0, Total), assertion(Total =< 16).
        step(one, N, M) :- M is N + 1.
        step(two, N, M) :- M is N + 2.
        step(reset, _, 0).
    ";
    let folder = Folder::with(&[("p.pl", program)]);
    let mode = "run(+list(oneof([one,two,reset])))";
    let check = |depth| entries(&folder, "p.pl", &[&[mode, "--search", "dfs", "--depth", depth]]);
    let (within, beyond) = (&check("8")[0], &check("9")[0]);
    assert!(within["verdict"] == "proved" && paths(within) < 1000, "{within}");
    assert!(within["bounds"].to_string().contains('8'), "{within}");
    assert_eq!(beyond["verdict"], "fault");
}

/// `PRUNING_SEED` picks other programs.
#[test]
fn random_programs_get_the_same_verdicts_with_and_without_pruning() {
    let seed = std::env::var("PRUNING_SEED").map_or(1, |seed| seed.parse().expect("a number"));
    let (text, modes) = programs::random(seed, 16);
    let folder = Folder::with(&[("p.pl", &text)]);
    let modes: Vec<_> = modes.iter().map(String::as_str).collect();
    let check = |options: &[&str]| entries(&folder, "p.pl", &[&modes, &["--depth", "3"], options]);
    let unpruned = check(&["--search", "dfs", "--no-prune"]);
    for verdict in ["proved", "fault"] {
        let count = unpruned.iter().filter(|entry| entry["verdict"] == verdict).count();
        assert!(count > unpruned.len() / 10, "only {count} are {verdict}");
    }
    for search in SEARCHES {
        let pruned = check(&["--search", search]);
        for (with, without) in pruned.iter().zip(&unpruned) {
            assert_eq!(outcome(with), outcome(without), "{search}, {}:\n{text}", with["predicate"]);
        }
        let shorter = pruned.iter().zip(&unpruned).filter(|(a, b)| paths(a) < paths(b)).count();
        assert!(shorter > pruned.len() / 4, "{search} pruned only {shorter}");
    }
}
