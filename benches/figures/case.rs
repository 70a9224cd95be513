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

    pub fn command(self) -> Command {
        self.at_depth(self.header("depth").as_deref().unwrap_or("1"), "1")
    }

    /// Writes a test for every path to `suite.json`.
    pub fn at_depth(self, depth: &str, jobs: &str) -> Command {
        every_path(&self.file(), &self.header("mode").expect("a mode"), depth, jobs)
    }
}

pub fn every_path(file: &str, mode: &str, depth: &str, jobs: &str) -> Command {
    let mut command = clpconc(&["run", file, mode, "--depth", depth, "--jobs", jobs]);
    command.args(["--keep", "paths", "--answers", "all", "--steps", "2000000000"]);
    command.args(["--time", "600", "--fresh", "-o", "suite.json"]);
    command
}
