//! `clpconc sequence`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{ArgGroup, Args, ValueEnum};

use super::output::write_file;
use super::progress::ProgressLine;
use super::reports::{Outputs, Threshold};
use super::search::{answers, positive};
use super::session::{Session, SessionArguments};
use super::{Refusal, Status};
use crate::report::{Notation, Report};
use crate::sequence::{self, Bounds, Model, Order, Progress, Request, Survey};
use crate::suite::DEFAULT_ANSWERS;

#[derive(Args)]
#[command(group(ArgGroup::new("operations").required(true).args(["step", "call"])))]
pub struct SequenceArguments {
    /// The Prolog file to test.
    file: PathBuf,
    /// The initial states of a machine: init(-State).
    #[arg(long, value_name = "PRED", requires = "step", conflicts_with = "call")]
    init: Option<String>,
    /// Its transition relation: step(+State,+Message,-Next). A mode may give the message a type.
    #[arg(long, value_name = "PRED", requires = "init")]
    step: Option<String>,
    /// The operations of a module that keeps its state in the database. May be repeated.
    #[arg(long, value_name = "PRED", num_args = 1..)]
    call: Vec<String>,
    /// What must hold after each step: of the state, or for a module with no argument. May be repeated.
    #[arg(long, value_name = "PRED")]
    invariant: Vec<String>,
    /// What must hold of the list of the calls so far, with their outputs. May be repeated.
    #[arg(long, value_name = "PRED")]
    monitor: Vec<String>,
    /// The states that may accept nothing. With this, any other such state is a fault.
    #[arg(long = "final", value_name = "PRED")]
    final_states: Option<String>,
    /// The most steps in a sequence.
    #[arg(long, value_name = "N", default_value = "8", value_parser = clap::value_parser!(u16).range(1..))]
    length: u16,
    /// How often a sequence may take one transition [default: as often as fits]
    #[arg(long, value_name = "N")]
    loops: Option<NonZeroUsize>,
    /// Answers of each step to follow.
    #[arg(long, value_name = "N|all", default_value_t = DEFAULT_ANSWERS, value_parser = answers)]
    answers: usize,
    /// Steps of the Prolog machine that one sequence may take [default: 100000]
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// The order in which states are explored.
    #[arg(long, value_enum, default_value_t = Strategy::Systematic)]
    search: Strategy,
    /// The seed of `--search random`.
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,
    /// Multiply the default budget of work.
    #[arg(long, value_name = "FACTOR", default_value = "1", value_parser = positive)]
    effort: f64,
    /// Draw the machine as discovered: Graphviz for FILE.dot or FILE.gv, Mermaid for FILE.mmd.
    #[arg(long, value_name = "FILE", value_parser = diagram)]
    diagram: Option<(PathBuf, Notation)>,
    #[command(flatten)]
    session: SessionArguments,
    #[command(flatten)]
    output: Outputs<Report<'static, Survey>>,
    #[command(flatten)]
    threshold: Threshold,
}

#[derive(Clone, Copy, ValueEnum)]
enum Strategy {
    /// Breadth first; in a large machine, first the states that are least like those before.
    Systematic,
    Random,
}

pub fn sequence(arguments: &SequenceArguments) -> Result<Status, Refusal> {
    let SequenceArguments { file, output, .. } = arguments;
    output.check(file)?;
    let session = Session::start(&arguments.session)?;
    let request = Request {
        init: arguments.init.clone(),
        operations: [arguments.step.as_slice(), &arguments.call].concat(),
        invariants: arguments.invariant.clone(),
        monitors: arguments.monitor.clone(),
        final_states: arguments.final_states.clone(),
    };
    let mentions = [&request.operations[..], &[sequence::MENTIONS.to_owned()]].concat();
    let loaded = session.load(file, mentions)?;
    let model = Model::new(&loaded, &request).map_err(Refusal::new)?;
    let bounds = Bounds { cancel: session.cancel.clone(), ..arguments.bounds() };

    let line = ProgressLine::new();
    let mut show = |Progress { runs, transitions }| {
        if runs.is_multiple_of(256) {
            line.show(format_args!("exploring: {runs} runs, {transitions} transitions"));
        }
    };
    let survey = sequence::explore(&loaded.program, &model, &bounds, &mut show);
    let survey = survey.map_err(Refusal::new)?;
    drop(line);

    let report = session.report(&loaded, &survey, file, output);
    output.publish(&report)?;
    if let Some((path, notation)) = &arguments.diagram {
        write_file(path, |out| report.write_diagram(*notation, out))?;
    }
    let status = if survey.faults.is_empty() { Status::Done } else { Status::Found };
    Ok(session.status(arguments.threshold.status(report.of_tests().branches(), status)))
}

impl SequenceArguments {
    fn bounds(&self) -> Bounds {
        let defaults = Bounds::new(self.length.into());
        Bounds {
            loops: self.loops.map(usize::from),
            answers: self.answers,
            steps: self.steps.unwrap_or(defaults.steps),
            effort: self.effort,
            order: match self.search {
                Strategy::Systematic => Order::Systematic,
                Strategy::Random => Order::Random(self.seed),
            },
            ..defaults
        }
    }
}

fn diagram(text: &str) -> Result<(PathBuf, Notation), &'static str> {
    let path = PathBuf::from(text);
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("dot" | "gv") => Ok((path, Notation::Graphviz)),
        Some("mmd") => Ok((path, Notation::Mermaid)),
        _ => Err("give a file whose name ends in .dot, .gv or .mmd"),
    }
}
