//! `clpconc check`.

use std::path::PathBuf;

use clap::Args;

use super::arguments::SearchArguments;
use super::progress::ProgressLine;
use super::reports::Outputs;
use super::session::{Session, SessionArguments};
use super::{Refusal, Status};
use crate::check::{self, Audit, Expectation, Verdict};
use crate::explore::Pruning;
use crate::report::Report;
use crate::suite::Plan;

#[derive(Args)]
pub struct CheckArguments {
    /// The Prolog file to check.
    file: PathBuf,
    /// What to check: p/2, m:p/2, p//1, or a mode such as 'p(+list(integer),-)' [default: the file's entry points and properties]
    #[arg(value_name = "PRED")]
    predicates: Vec<String>,
    /// PRED must succeed on every input. May be repeated.
    #[arg(long, value_name = "PRED")]
    always: Vec<String>,
    /// PRED must fail on every input. May be repeated.
    #[arg(long, value_name = "PRED")]
    never: Vec<String>,
    /// Run every path, even those that interpolation shows to be like earlier ones.
    #[arg(long)]
    no_prune: bool,
    #[command(flatten)]
    search: SearchArguments,
    #[command(flatten)]
    session: SessionArguments,
    #[command(flatten)]
    output: Outputs<Report<'static, Audit>>,
}

pub fn check(arguments: &CheckArguments) -> Result<Status, Refusal> {
    let CheckArguments { file, predicates, always, never, search, output, .. } = arguments;
    output.check(file)?;
    let session = Session::start(&arguments.session)?;
    let libraries = check::LIBRARIES.map(str::to_owned);
    let mentions = [&predicates[..], always, never, &search.mentions(), &libraries];
    let loaded = session.load(file, mentions.concat())?;
    let roles = [
        (Expectation::Behaves, predicates),
        (Expectation::Always, always),
        (Expectation::Never, never),
    ];
    let requests: Vec<_> = (roles.into_iter())
        .flat_map(|(expectation, texts)| texts.iter().map(move |text| (expectation, text.clone())))
        .collect();
    let targets = check::targets(&loaded, &requests).map_err(Refusal::new)?;
    let pruning = if arguments.no_prune { Pruning::Off } else { Pruning::On };
    let plan = Plan { pruning, ..session.plan(&loaded, search)? };

    let line = ProgressLine::new();
    let show = |paths| line.show(format_args!("checking: {paths} paths"));
    let audit = check::check(&loaded, &targets, &plan, &show).map_err(Refusal::new)?;
    drop(line);

    let report = session.report(&loaded, &audit, file, output);
    output.publish(&report)?;
    let has_fault = audit.entries.iter().any(|entry| entry.verdict == Verdict::Fault);
    Ok(session.status(if has_fault { Status::Found } else { Status::Done }))
}
