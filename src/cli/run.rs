//! `clpconc run`.

use std::io;
use std::path::PathBuf;

use super::arguments::{self, RunArguments};
use super::progress::ProgressLine;
use super::session::{Session, read_goals};
use super::{Refusal, Status};
use crate::modes;
use crate::report::Report;
use crate::suite::{self, Keep, Plan, Progress};

pub fn run(arguments: &RunArguments) -> Result<Status, Refusal> {
    let RunArguments { file, predicates, keep, search, output, .. } = arguments;
    output.check(file)?;
    let session = Session::start(&arguments.session)?;
    let loaded = session.load(file, [&predicates[..], &search.assume, &search.from].concat())?;
    let modes = modes::entries(&loaded, predicates).map_err(Refusal::new)?;
    let plan = Plan {
        keep: match keep {
            arguments::Keep::Cover => Keep::Cover,
            arguments::Keep::Paths => Keep::Paths,
        },
        depth: search.depth,
        answers: search.answers,
        steps: search.steps,
        decisions: search.decisions,
        assumptions: read_goals(&loaded, "--assume", &search.assume)?,
        from: read_goals(&loaded, "--from", &search.from)?
            .into_iter()
            .map(|goal| goal.term)
            .collect(),
        effort: search.effort,
        has_deadline: arguments.session.time.is_some(),
        cancel: session.cancel.clone(),
    };

    let line = ProgressLine::new();
    let show = |progress| match progress {
        Progress::Exploring { paths } => line.show(format_args!("exploring: {paths} paths")),
        Progress::Mutating { done, of } => {
            line.show(format_args!("choosing tests: mutant {done} of {of}"))
        }
    };
    let suite = suite::generate(&loaded, modes, &plan, &show).map_err(Refusal::new)?;
    drop(line);

    let files: Vec<PathBuf> =
        arguments.session.load.iter().chain([file]).map(|file| output.relative(file)).collect();
    let search_paths: Vec<_> = arguments
        .session
        .search_paths
        .iter()
        .map(|(alias, folder)| (alias.clone(), output.relative(folder)))
        .collect();
    let report = Report {
        loaded: &loaded,
        suite: &suite,
        files,
        search_paths,
        cancellation: session.cancellation(),
    };
    output.write(|out| report.write(output.format(), out))?;
    if output.output.is_some() {
        report.write_summary(&mut io::stderr()).ok();
    }
    // Freeing a large suite term by term would only delay the exit.
    std::mem::forget(suite);
    Ok(session.status(Status::Done))
}
