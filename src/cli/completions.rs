//! `clpconc completions`.

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::commands::Cli;
use super::{Refusal, Status, output};

#[derive(Args)]
pub struct CompletionsArguments {
    /// The shell that will read the script.
    shell: Shell,
}

pub fn completions(arguments: &CompletionsArguments) -> Result<Status, Refusal> {
    // The generators panic if a write fails, so they get a buffer.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Cli::command(), "clpconc", &mut script);
    output::print(|out| out.write_all(&script))?;
    Ok(Status::Done)
}
