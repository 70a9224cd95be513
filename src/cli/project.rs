//! `clpconc run DIR`: each source below a folder is loaded and tested on its own.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::output::{self, OutputArguments};
use super::progress::ProgressLine;
use super::run::RunArguments;
use super::session::Session;
use super::{Refusal, Status, terminal};
use crate::load::{self, Loaded, Request};
use crate::modes::{self, ModeError};
use crate::report::{Format, Project, ProjectFile, Untested, Written};
use crate::suite::{self, Plan, Previous, Suite};

const EXTENSIONS: [&str; 3] = ["pl", "pro", "prolog"];
const TEST_FOLDERS: [&str; 3] = ["t", "test", "tests"];

type Tested = Result<(Loaded, Suite), Untested>;

pub fn run(arguments: &RunArguments, session: &Session) -> Result<Status, Refusal> {
    let RunArguments { file: folder, output, .. } = arguments;
    if let Some(name) = arguments.predicates.first() {
        return Err(Refusal::new(format_args!("to test {name}, give its file and not a folder")));
    }
    let suites = folder_for_suites(output)?;
    let sources = sources(folder)?;
    sources.iter().try_for_each(|source| output.check(source))?;
    let results = test_all(arguments, session, &sources, suites);

    let files = sources.iter().zip(&results).map(|(source, result)| ProjectFile {
        name: source.display().to_string(),
        path: output.relative(source),
        result: (result.as_ref())
            .map(|(loaded, suite)| session.report(loaded, suite, source, output)),
    });
    let project = Project { folder: output.relative(folder), files: files.collect() };
    if project.reports().next().is_none() && session.cancellation().is_none() {
        terminal::remark(|out| project.write_summary(out));
        return Err(Refusal::new(format_args!("nothing in {} could be tested", folder.display())));
    }
    if let Some(suites) = suites {
        for (source, result) in sources.iter().zip(&results) {
            let Ok((loaded, suite)) = result else { continue };
            let target = suite_for(within(folder, source), suites);
            create_folder_for(&target)?;
            let report = session.report(loaded, suite, source, &target);
            target.write(|out| report.write(Format::Plunit, out))?;
        }
        output.publish_further(&project)?;
    } else {
        output.publish(&project)?;
    }
    let is_whole =
        results.iter().all(|it| !matches!(it, Err(Untested::Failed(_) | Untested::Late)));
    let status = if is_whole { Status::Done } else { Status::Found };
    Ok(session.status(arguments.threshold.status(project.branches(), status)))
}

/// The Prolog sources below a folder, sorted, without those that are hidden or that its
/// `.gitignore` and `.ignore` files name. Nothing outside the folder changes the list.
pub fn sources(folder: &Path) -> Result<Vec<PathBuf>, Refusal> {
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.parents(false).git_global(false).git_exclude(false).require_git(false);
    let mut sources = Vec::new();
    for entry in walk.build() {
        let path = load::normalized(entry.map_err(Refusal::new)?.path());
        if path.extension().is_some_and(|it| EXTENSIONS.iter().any(|known| it == *known))
            && path.is_file()
        {
            sources.push(path);
        }
    }
    if sources.is_empty() {
        return Err(Refusal::new(format_args!("{} holds no Prolog source", folder.display())));
    }
    sources.sort();
    Ok(sources)
}

/// The threads take turns at loading, in the order of the files, so the messages come in order.
fn test_all(
    arguments: &RunArguments,
    session: &Session,
    sources: &[PathBuf],
    suites: Option<&Path>,
) -> Vec<Tested> {
    let (line, done) = (ProgressLine::new(), AtomicUsize::new(0));
    let show = |_| {
        let done = done.load(Ordering::Relaxed);
        line.show(format_args!("testing: {done} of {} files done", sources.len()))
    };
    let test = |source: &Path, loaded: Loaded| {
        let modes = modes::entries(&loaded, &[]).map_err(|error| match error {
            ModeError::NothingToTest => Untested::Skipped("it defines no predicate to test"),
            error => Untested::Failed(Refusal::new(error).0),
        })?;
        let failed = |Refusal(why)| Untested::Failed(why);
        let own = suites.map(|suites| suite_for(within(&arguments.file, source), suites));
        let target = own.as_ref().unwrap_or(&arguments.output);
        let previous = arguments.previous.read(target, source, &loaded).map_err(failed)?;
        let plan = Plan { previous, ..arguments.plan(session, &loaded).map_err(failed)? };
        let suite = suite::generate(&loaded, modes, &plan, &show);
        Ok((loaded, suite.map_err(|error| Untested::Failed(Refusal::new(error).0))?))
    };
    let programs = sources.iter().map(|source| line.aside(|| load(arguments, session, source)));
    let mut results: Vec<_> = (programs.enumerate().par_bridge())
        .map(|(position, loaded)| (position, loaded.and_then(|it| test(&sources[position], it))))
        .inspect(|_| _ = done.fetch_add(1, Ordering::Relaxed))
        .collect();
    results.sort_by_key(|(position, _)| *position);
    results.into_iter().map(|(_, result)| result).collect()
}

fn load(arguments: &RunArguments, session: &Session, source: &Path) -> Result<Loaded, Untested> {
    if let Some(reason) = reason_to_skip(source, within(&arguments.file, source)) {
        return Err(Untested::Skipped(reason));
    }
    let request = Request { may_be_empty: true, ..session.request(source, arguments.mentions()) };
    match session.cancellation().is_none().then(|| session.load_request(&request)) {
        Some(Ok(loaded)) => Ok(loaded),
        Some(Err(Refusal(why))) if session.cancellation().is_none() => Err(Untested::Failed(why)),
        _ => Err(Untested::Late),
    }
}

/// `within` is the source's path from the project's folder.
fn reason_to_skip(source: &Path, within: &Path) -> Option<&'static str> {
    let stem = within.file_stem()?.to_string_lossy();
    let is_test = |word: Option<&str>| matches!(word, Some("test" | "tests"));
    let mut start = Vec::new();
    // Loading reports a file that cannot be read.
    File::open(source).and_then(|file| file.take(512).read_to_end(&mut start)).ok();
    if String::from_utf8_lossy(&start).contains(Previous::SIGNATURE) {
        Some("it was generated by clpconc")
    } else if is_test(stem.split(['_', '-', '.']).next())
        || is_test(stem.rsplit(['_', '-', '.']).next())
        || within.parent()?.iter().any(|name| TEST_FOLDERS.iter().any(|known| name == *known))
    {
        Some("it is a test file")
    } else {
        (within == Path::new("pack.pl")).then_some("it describes a pack")
    }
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

fn within<'s>(folder: &Path, source: &'s Path) -> &'s Path {
    source.strip_prefix(load::normalized(folder)).unwrap_or(source)
}
