//! The commands and their options. The comments on them are the text of `--help`.

use std::num::NonZeroUsize;

use clap::{Args, Parser, Subcommand, ValueEnum};
use clpconc_solver::Settings;
use serde::{Deserialize, Serialize};

use crate::explore::Shortcuts;
use crate::suite::DEFAULT_ANSWERS;

/// A concolic tester for Prolog and constraint logic programs.
#[derive(Parser)]
#[command(name = "clpconc", version)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Print only the result and errors: no progress, warnings or summary.
    #[arg(short, long, global = true)]
    pub quiet: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Generate tests.
    #[command(after_help = "Examples:
  clpconc run grade.pl
  clpconc run src --html report.html --fail-under 90
  clpconc run grade.pl grade/2 --format plunit -o grade.plt
  clpconc run sort.pl 'isort(+list(integer),-)' --depth 4 --keep paths
  clpconc run tree.pl 'insert(+Tree,+Key:integer,-New)' --assume 'avl(Tree)'")]
    Run(super::run::RunArguments),
    /// Show one run rule by rule, the concrete and the symbolic state side by side.
    #[command(after_help = "Example:
  clpconc trace example3.pl 'p(s(a))'")]
    Trace(super::trace::TraceArguments),
    /// Check that goals drawn from each path condition follow that path.
    #[command(after_help = "Examples:
  clpconc soundness programs
  clpconc soundness sort.pl --entry 'isort(+list(integer),-)' --goals 5000")]
    Soundness(super::soundness::SoundnessArguments),
    /// Run a saved suite against today's program and show what changed.
    #[command(after_help = "Examples:
  clpconc run grade.pl -o grade.json
  clpconc replay grade.json
  clpconc replay grade.json --update")]
    Replay(super::replay::ReplayArguments),
    /// Find faults, and prove properties up to a bound.
    #[command(after_help = "Examples:
  clpconc check grade.pl
  clpconc check src --baseline known.json --sarif findings.sarif
  clpconc check sort.pl --always 'sorts(+list(integer))' --depth 4
  clpconc check tree.pl --always 'keeps_avl(+Tree,+Key:integer)' --assume 'avl(Tree)' --depth 3")]
    Check(super::check::CheckArguments),
    /// Find inputs on which two versions differ.
    #[command(after_help = "Example:
  clpconc diff old/sort.pl sort.pl 'isort(+list(integer),-)' --depth 4")]
    Diff(super::diff::DiffArguments),
    /// Generate sequences of calls for a state machine or a stateful module.
    #[command(after_help = "Examples:
  clpconc sequence vending.pl --init init/1 --step step/3 --invariant fair/1
  clpconc sequence vending.pl --init init/1 --step step/3 --diagram vending.dot -o vending.plt
  clpconc sequence tickets.pl --call issue/1 redeem/2 --invariant balanced/0 --length 4")]
    Sequence(super::sequence::SequenceArguments),
    /// Write the program back with event logging, for stock SWI-Prolog.
    #[command(after_help = "Example:
  clpconc instrument grade.pl -o logged.pl
  CLPCONC_LOG=events.txt swipl -g 'grade(50, _)' -t halt logged.pl")]
    Instrument(super::instrument::InstrumentArguments),
    /// Join the results of `run --shard`, as if one run had made them.
    #[command(after_help = "Example:
  clpconc run src --shard 0/2 -o 0.json
  clpconc run src --shard 1/2 -o 1.json
  clpconc merge 0.json 1.json -o suite.json --html report.html")]
    Merge(super::merge::MergeArguments),
    /// Print the completion script for a shell.
    #[command(after_help = "Example:
  clpconc completions bash > ~/.local/share/bash-completion/completions/clpconc")]
    Completions(super::completions::CompletionsArguments),
    /// Print a man page, or write them all to a folder.
    #[command(after_help = "Examples:
  clpconc manual run | man -l -
  clpconc manual --into ~/.local/share/man/man1")]
    Manual(super::manual::ManualArguments),
}

#[derive(Args, Clone, Serialize, Deserialize)]
#[command(next_help_heading = "Search")]
pub struct SearchArguments {
    /// Explore every path of inputs up to this term depth; [a,b,c] has depth 3.
    #[arg(long, value_name = "N")]
    pub depth: Option<u32>,
    /// Answers to take from each goal.
    #[arg(long, value_name = "N|all", default_value_t = DEFAULT_ANSWERS, value_parser = answers)]
    pub answers: usize,
    /// A precondition over the named arguments, such as 'avl(Tree)'. May be repeated.
    #[arg(long, value_name = "GOAL", allow_hyphen_values = true)]
    pub assume: Vec<String>,
    /// Start from this goal. May be repeated.
    #[arg(long, value_name = "GOAL")]
    pub from: Vec<String>,
    /// Flip only a path's first N decisions: the bound for recursion on an integer.
    #[arg(long, value_name = "N")]
    pub decisions: Option<usize>,
    /// Steps that one goal may take [default: 5000000]
    #[arg(long, value_name = "N")]
    pub steps: Option<u64>,
    /// The order in which paths are tried [default: guided, and then dfs if every path is wanted]
    #[arg(long = "search", value_enum)]
    pub strategy: Option<Strategy>,
    /// The seed of `--search random`.
    #[arg(long, value_name = "N", default_value = "0")]
    pub seed: u64,
    /// Decide all the heads of each call at once: every feasible set of matching clauses is a path.
    #[arg(long)]
    pub choices: bool,
    /// Multiply the default budget of work.
    #[arg(long, value_name = "FACTOR", default_value = "1", value_parser = positive)]
    pub effort: f64,
    /// Switch an optimisation off, to see what it gains. May be repeated.
    #[arg(long, value_enum, value_name = "OPTIMISATION", hide_short_help = true)]
    without: Vec<Optimisation>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
enum Optimisation {
    SyntacticCheck,
    Slicing,
    Sharing,
    Nudging,
    Resuming,
    Switches,
    Confirmation,
}

#[derive(Clone, Copy, ValueEnum, Serialize, Deserialize)]
pub enum Strategy {
    /// First the decisions that lead to what no run has shown.
    Guided,
    /// The last decision of the latest path first.
    Dfs,
    /// The earliest decisions first.
    Bfs,
    Random,
}

impl SearchArguments {
    /// Its Prolog text, whose libraries must be loaded.
    pub fn mentions(&self) -> Vec<String> {
        [&self.assume[..], &self.from].concat()
    }

    pub fn shortcuts(&self) -> Shortcuts {
        let has = |optimisation| !self.without.contains(&optimisation);
        let solver = Settings {
            syntactic_check: has(Optimisation::SyntacticCheck),
            slicing: has(Optimisation::Slicing),
            sharing: has(Optimisation::Sharing),
            nudging: has(Optimisation::Nudging),
        };
        Shortcuts {
            solver,
            resuming: has(Optimisation::Resuming),
            switches: has(Optimisation::Switches),
            confirmation: has(Optimisation::Confirmation),
        }
    }
}

pub fn answers(text: &str) -> Result<usize, String> {
    match text.parse::<NonZeroUsize>() {
        Ok(count) => Ok(count.get()),
        Err(_) if text == "all" => Ok(usize::MAX),
        Err(_) => Err("give a number above zero, or `all`".to_owned()),
    }
}

pub fn positive(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|&number: &f64| number > 0.0 && number < 1e9)
        .ok_or_else(|| "give a number above zero".to_owned())
}
