//! Damaged input, odd budgets, hostile text and a failing disk.

mod budgets;
mod damage;
mod limits;
mod mutator;
mod text;
mod writing;

use std::process::{Command, Output};

use crate::support::Folder;

/// No command of these tests may need more than 2 GiB of data or a minute of the processor.
const CAPS: &str = "ulimit -d 2097152 -t 60";

/// Runs `clpconc` after a shell has run `prelude`.
fn run_after(prelude: &str, folder: &Folder, arguments: &[&str]) -> Output {
    Command::new("bash")
        .args(["-c", &format!("{prelude}; exec \"$@\""), "bash", env!("CARGO_BIN_EXE_clpconc")])
        .args(arguments)
        .args(["--jobs", "1"])
        .current_dir(folder.path(""))
        .output()
        .expect("bash starts")
}

fn run_capped(folder: &Folder, arguments: &[&str]) -> Output {
    run_after(CAPS, folder, arguments)
}
