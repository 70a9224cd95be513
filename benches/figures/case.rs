//! The programs of `benches/programs`. The first comments of each give its mode and depth.

use std::process::Command;

use crate::process::clpconc;

pub const WITH_INPUTS: [Case; 5] =
    [Case("occurs"), Case("peano"), QUICKSORT, Case("search_tree"), Case("tariff")];
pub const PLAIN: [Case; 3] = [Case("plain_derive"), Case("plain_queens"), Case("plain_reverse")];
pub const QUICKSORT: Case = Case("quicksort");

#[derive(Clone, Copy)]
pub struct Case(pub &'static str);

impl Case {
    pub fn file(self) -> String {
        format!("{}/benches/programs/{}.pl", env!("CARGO_MANIFEST_DIR"), self.0)
    }

    pub fn text(self) -> String {
        std::fs::read_to_string(self.file()).expect("the program")
    }

    fn header(self, name: &str) -> Option<String> {
        let label = format!("% {name}: ");
        self.text().lines().find_map(|line| line.strip_prefix(&label)).map(str::to_owned)
    }

    pub fn depth(self) -> u32 {
        self.header("depth").map_or(1, |depth| depth.parse().expect("a number"))
    }

    /// Writes a test for every path to `suite.json`.
    pub fn command(self, depth: u32, jobs: u32) -> Command {
        every_path(&self.file(), &self.header("mode").expect("a mode"), depth, jobs)
    }
}

pub fn every_path(file: &str, mode: &str, depth: u32, jobs: u32) -> Command {
    let mut command = clpconc(&["run", file, mode]);
    command.args(["--depth", &depth.to_string(), "--jobs", &jobs.to_string()]);
    command.args(["--keep", "paths", "--answers", "all", "--steps", "2000000000"]);
    command.args(["--time", "600", "--fresh", "-o", "suite.json"]);
    command
}
