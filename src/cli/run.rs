//! `clpconc run`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::arguments::SearchArguments;
use super::host::HostArguments;
use super::previous::{PreviousArguments, tell_changes};
use super::progress::ProgressLine;
use super::reports::{Outputs, Threshold};
use super::session::{Session, SessionArguments, read_goals};
use super::{Refusal, Status, project};
use crate::explore::Supply;
use crate::load::Loaded;
use crate::modes;
use crate::report::Report;
use crate::suite::{self, Keep, Plan, Progress};
use crate::syntax::Sentence;

#[derive(Args)]
pub struct RunArguments {
    /// The Prolog file to test, or a folder to test every source below it.
    #[arg(value_name = "FILE|DIR")]
    pub file: PathBuf,
    /// What to test: p/2, m:p/2, p//1, or a mode such as 'p(+list(integer),-)' [default: the file's entry points]
    #[arg(value_name = "PRED")]
    pub predicates: Vec<String>,
    /// Which tests to keep.
    #[arg(long, value_enum, default_value_t = Kept::Cover)]
    pub keep: Kept,
    /// Make the answers of read/1, random/1, get_time/1 or a dynamic predicate inputs. May be repeated.
    #[arg(long, value_name = "PRED")]
    pub input: Vec<String>,
    /// Replay the finished suite in SWI-Prolog, for real, and leave out any test that fails there.
    #[arg(long)]
    pub verify: bool,
    #[command(flatten)]
    pub search: SearchArguments,
    #[command(flatten)]
    pub session: SessionArguments,
    #[command(flatten)]
    pub host: HostArguments,
    #[command(flatten)]
    pub output: Outputs<Report<'static>>,
    #[command(flatten)]
    pub previous: PreviousArguments,
    #[command(flatten)]
    pub threshold: Threshold,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Kept {
    /// A short suite that keeps all coverage and kills the mutants that it can.
    Cover,
    /// One test for each path.
    Paths,
}

pub fn run(arguments: &RunArguments) -> Result<Status, Refusal> {
    let RunArguments { file, predicates, output, .. } = arguments;
    output.check(file)?;
    let session = arguments.host.join(Session::start(&arguments.session)?, arguments.verify)?;
    if file.is_dir() {
        return project::run(arguments, &session).map(|it| session.hosts.conclude(it));
    }
    let loaded = session.load(file, arguments.mentions())?;
    let modes = modes::entries(&loaded, predicates).map_err(Refusal::new)?;
    let previous = arguments.previous.read(output, file, &loaded)?;
    let plan = Plan { previous, ..arguments.plan(&session, &loaded)? };

    let line = ProgressLine::new();
    let show = |progress| match progress {
        Progress::Exploring { paths } => line.show(format_args!("exploring: {paths} paths")),
        Progress::Mutating { done, of } => {
            line.show(format_args!("choosing tests: mutant {done} of {of}"))
        }
    };
    let mut suite = suite::generate(&loaded, modes, &plan, &show).map_err(Refusal::new)?;
    drop(line);
    session.hosts.verify(&session.request(file, Vec::new()), &loaded, &mut suite)?;

    let report = session.report(&loaded, &suite, file, output);
    output.publish(&report)?;
    tell_changes(&plan.previous, &suite);
    let status =
        arguments.threshold.status(report.branches(), session.hosts.conclude(Status::Done));
    // Freeing a large suite term by term would only delay the exit.
    std::mem::forget(suite);
    Ok(session.status(status))
}

impl RunArguments {
    pub fn mentions(&self) -> Vec<String> {
        [&self.predicates[..], &self.search.mentions(), &self.input].concat()
    }

    pub fn plan(&self, session: &Session, loaded: &Loaded) -> Result<Plan, Refusal> {
        Ok(Plan {
            keep: match self.keep {
                Kept::Cover => Keep::Cover,
                Kept::Paths => Keep::Paths,
            },
            supplies: supplies(loaded, &self.input)?,
            ..session.plan(loaded, &self.search)?
        })
    }
}

fn supplies(loaded: &Loaded, names: &[String]) -> Result<Vec<Supply>, Refusal> {
    let supply = |(indicator, name): (Sentence, &String)| {
        Supply::named(&loaded.program, loaded.module, &indicator.term).ok_or_else(|| {
            Refusal::new(format_args!(
                "--input {name}: the program must call it, and it must be {}",
                Supply::CHOICES
            ))
        })
    };
    read_goals(loaded, "--input", names)?.into_iter().zip(names).map(supply).collect()
}
