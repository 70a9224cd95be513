//! `clpconc run DIR`.

use std::fs;
use std::path::Path;

use super::folder::{Folder, refuse_predicates};
use super::job::Job;
use super::output::{self, OutputArguments};
use super::{Refusal, Status};
use crate::modes;
use crate::report::{Format, Project, Written};

pub fn run(job: &Job) -> Result<Status, Refusal> {
    let Job { task, session, output, .. } = *job;
    let stats = &session.stats;
    refuse_predicates(task.predicates.iter())?;
    let suites = folder_for_suites(output)?;
    let mut folder = Folder::open(&task.file, session)?;
    folder.sources.iter().try_for_each(|source| output.check(source))?;
    job.shard().into_iter().for_each(|shard| folder.keep_share(shard));

    stats.enter("testing");
    let own_suite = |source: &Path| suites.map(|suites| suite_for(folder.within(source), suites));
    let outcomes = folder.work_on_each(&task.mentions(), |source, loaded, show| {
        let (modes, own) = (modes::entries(loaded, &[])?, own_suite(source));
        let plan = job.plan(source, loaded, own.as_ref().unwrap_or(output))?;
        Ok(job.suite(source, loaded, modes, &plan, &|_| show())?)
    });

    stats.enter("writing");
    let project = Project { shard: job.saved_shard()?, ..folder.project(&outcomes, output)? };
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
    Ok(job.threshold.status(project.branches(), status))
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
