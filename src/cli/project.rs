//! `clpconc run DIR`.

use std::fs;
use std::path::Path;

use super::folder::{Folder, refuse_predicates};
use super::output::{self, OutputArguments};
use super::run::RunArguments;
use super::session::Session;
use super::{Refusal, Status};
use crate::modes;
use crate::report::{Format, Written};
use crate::suite::{self, Plan};

pub fn run(arguments: &RunArguments, session: &Session) -> Result<Status, Refusal> {
    let RunArguments { file, predicates, output, .. } = arguments;
    refuse_predicates(predicates.iter())?;
    let suites = folder_for_suites(output)?;
    let folder = Folder::open(file, session)?;
    folder.sources.iter().try_for_each(|source| output.check(source))?;
    let own_suite = |source: &Path| suites.map(|suites| suite_for(folder.within(source), suites));
    let outcomes = folder.work_on_each(&arguments.mentions(), |source, loaded, show| {
        let (modes, own) = (modes::entries(loaded, &[])?, own_suite(source));
        let previous = arguments.previous.read(own.as_ref().unwrap_or(output), source, loaded)?;
        let plan = Plan { previous, ..arguments.plan(session, loaded)? };
        let mut suite = suite::generate(loaded, modes, &plan, &|_| show()).map_err(Refusal::new)?;
        session.hosts.verify(&session.request(source, Vec::new()), loaded, &mut suite)?;
        Ok(suite)
    });

    let project = folder.project(&outcomes, output)?;
    for (source, outcome) in folder.sources.iter().zip(&outcomes) {
        if let (Some(target), Ok((loaded, suite))) = (own_suite(source), outcome) {
            create_folder_for(&target)?;
            let report = session.report(loaded, suite, source, &target);
            target.write(|out| report.write(Format::Plunit, out))?;
        }
    }
    match suites {
        Some(_) => output.publish_further(&project)?,
        None => output.publish(&project)?,
    }
    let status = if project.lost().next().is_none() { Status::Done } else { Status::Found };
    Ok(session.status(arguments.threshold.status(project.branches(), status)))
}

/// Programs that are not modules may clash, so no one plunit file can load them all.
fn folder_for_suites(output: &OutputArguments) -> Result<Option<&Path>, Refusal> {
    match output.output.as_deref() {
        _ if output.format() != Format::Plunit => Ok(None),
        Some(path) if path.is_dir() || (!path.exists() && path.extension().is_none()) => {
            Ok(Some(path))
        }
        _ => Err(Refusal::new(
            "each file gets a plunit suite of its own; give a folder, as in --format plunit -o tests",
        )),
    }
}

/// Where the suite of a source goes: `a/b.pl` gives `a/b.plt`, and `a/b.pro` gives `a/b.pro.plt`.
fn suite_for(source: &Path, suites: &Path) -> OutputArguments {
    let path = suites.join(match source.extension() {
        Some(extension) if extension == "pl" => source.with_extension("plt"),
        _ => source.with_added_extension("plt"),
    });
    OutputArguments { format: Some(Format::Plunit), output: Some(path) }
}

fn create_folder_for(target: &OutputArguments) -> Result<(), Refusal> {
    let folder = target.output.as_deref().map_or(Path::new("."), output::folder_of);
    fs::create_dir_all(folder)
        .map_err(|error| Refusal::new(format_args!("cannot write {}: {error}", folder.display())))
}
