//! The command line: arguments, files, progress and the exit status.

mod check;
mod commands;
mod completions;
mod diff;
mod folder;
mod host;
mod instrument;
mod job;
mod manual;
mod merge;
mod output;
mod previous;
mod progress;
mod project;
mod replay;
mod reports;
mod run;
mod search;
mod sequence;
mod session;
mod shards;
mod soundness;
mod stats;
mod task;
mod terminal;
mod trace;

use std::fmt::Display;
use std::process::ExitCode;

use clap::Parser;

use commands::{Cli, Command};

/// How a command ends.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Status {
    Done = 0,
    Found = 1,
    BadInput = 2,
    InternalError = 70,
    Interrupted = 130,
}

/// Why a command could not do its job, ready to print.
struct Refusal(String);

impl Refusal {
    fn new(reason: impl Display) -> Refusal {
        Refusal(format!("error: {reason}"))
    }
}

/// Runs `clpconc` with the arguments of this process.
pub fn main() -> ExitCode {
    let Cli { command, quiet } = Cli::parse();
    terminal::set_quiet(quiet);
    let outcome = std::panic::catch_unwind(move || match command {
        Command::Trace(arguments) => trace::trace(&arguments),
        Command::Soundness(arguments) => soundness::soundness(&arguments),
        Command::Replay(arguments) => replay::replay(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Sequence(arguments) => sequence::sequence(&arguments),
        Command::Check(arguments) => check::check(&arguments),
        Command::Diff(arguments) => diff::diff(&arguments),
        Command::Instrument(arguments) => instrument::instrument(&arguments),
        Command::Merge(arguments) => merge::merge(&arguments),
        Command::Completions(arguments) => completions::completions(&arguments),
        Command::Manual(arguments) => manual::manual(&arguments),
    });
    let status = match outcome {
        Ok(Ok(status)) => status,
        Ok(Err(Refusal(message))) => {
            terminal::tell(message);
            Status::BadInput
        }
        Err(_) => {
            terminal::tell(
                "error: this is a fault in clpconc; please report it with the program and the command",
            );
            Status::InternalError
        }
    };
    ExitCode::from(status as u8)
}
