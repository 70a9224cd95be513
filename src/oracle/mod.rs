//! Compares the machine with SWI-Prolog. The goals are the solutions of `goal/1` in each file of
//! `tests/goals`. They must agree on the first answers, the error's formal part and the output.
//! Our machine starts afresh for each goal and SWI-Prolog does not, so no goal may depend on another.

mod behaviour;
mod conformance;
mod documentation;
mod limits;
mod random;
mod swipl;
mod twin;

use std::path::{Path, PathBuf};

use crate::load::{self, Disk, Request};
use crate::syntax::term_text;

use behaviour::End;
use twin::Twins;

const STEPS: u64 = 50_000_000;
/// For a goal that does not end in SWI-Prolog either.
const STEPS_OF_A_LOOP: u64 = 200_000;
const MAX_SHOWN: usize = 40;

macro_rules! goal_files {
    ($($name:ident)*) => {
        mod goals {
            pub const NAMES: &[&str] = &[$(stringify!($name)),*];
            $(
                #[test]
                fn $name() {
                    super::compare(&super::goals_folder().join(concat!(stringify!($name), ".pl")));
                }
            )*
        }
    };
}

goal_files! {
    character_types date format output random text_conversion text_parts
    aggregate apply assoc backcomp clpfd_arithmetic clpfd_forms clpfd_globals clpfd_reified
    clpfd_search control coroutines ctypes database dcg_basics dcg_high_order debug error floats
    gensym heaps integers lists nb_set occurs option ordsets pairs prolog_code quintus rbtrees readutil reif
    solution_sequences solutions sort sorting state strings structure terms ugraphs utf8 variables
    varnumbers yall
}

#[test]
fn every_goal_file_has_a_test() {
    let paths = goals_folder().read_dir().unwrap().map(|entry| entry.unwrap().path());
    for file in paths.filter(|path| path.is_file()) {
        let name = file.file_stem().unwrap().to_str().unwrap();
        assert!(goals::NAMES.contains(&name), "add {name} to goal_files!");
    }
}

/// SWI-Prolog would try to print all of it.
#[test]
fn a_huge_output_ends_at_a_limit() {
    let request = Request { file: goals_folder().join("format.pl"), ..Request::default() };
    let loaded = load::load(&request, &Disk).unwrap_or_else(|errors| panic!("{errors:#?}"));
    let templates = ["~*c", "~*d", "~*f", "~*e", "~t~*|", "~*n"];
    let formats = templates.map(|template| format!("format('{template}', [1000000000000, 97])"));
    for goal in formats.iter().map(String::as_str).chain(["tab(10**12)", "tab(10**30)"]) {
        let term = crate::syntax::read_term(goal, &Default::default()).unwrap().term;
        assert!(behaviour::run(&loaded, &term, &[], STEPS).0.end == End::Limit, "{goal}");
    }
}

fn goals_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/goals")
}

fn compare(file: &Path) {
    let loaded = load::load(&Request { file: file.into(), ..Request::default() }, &Disk);
    let loaded = loaded.unwrap_or_else(|errors| panic!("{errors:#?}"));
    let (cases, mut twins) = (swipl::observe(file), Twins::default());
    let faults = cases.iter().filter_map(|(goal, expected)| {
        let steps = if expected.end == End::Limit { STEPS_OF_A_LOOP } else { STEPS };
        let (ours, _) = behaviour::run(&loaded, goal, &[], steps);
        let verdict = match ours == *expected {
            true => twins.check(&loaded, goal, &ours, steps),
            false => Err(format!("swipl: {expected}\n  ours:  {ours}")),
        };
        verdict.err().map(|fault| format!("{}\n  {fault}\n", term_text(goal)))
    });
    let faults: Vec<_> = faults.collect();
    let shown = faults[..faults.len().min(MAX_SHOWN)].concat();
    assert!(faults.is_empty(), "{} of {} goals differ:\n{shown}", faults.len(), cases.len());
}
