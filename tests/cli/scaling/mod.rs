//! Optimisations, threads and shards change no result.

mod shards;
mod shortcuts;

use crate::support::in_project;

/// The arguments that give a test for every path of a program of the benchmarks.
fn every_path(name: &str, depth: &str) -> Vec<String> {
    let file = in_project(&format!("benches/programs/{name}.pl"));
    let text = std::fs::read_to_string(&file).unwrap();
    let mode = text.lines().find_map(|line| line.strip_prefix("% mode: ")).unwrap();
    let words = ["run", &file, mode, "--depth", depth, "--keep", "paths", "--answers", "all"];
    words.map(str::to_owned).into()
}

fn with<'a>(arguments: &'a [String], more: &[&'a str]) -> Vec<&'a str> {
    arguments.iter().map(String::as_str).chain(more.iter().copied()).collect()
}
