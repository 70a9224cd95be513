//! What the solver's optimisations save, and its time against Z3's on the same queries.

use std::process::Command;

use crate::case::{self, Case};
use crate::process::{Scratch, best_of_three};

/// For the numerals up to 1,000 the dump is 510 MB, and Z3 needs minutes for its first third.
const MOST_DEPTH: u32 = 200;

pub fn print() {
    println!(
        "| Program | Queries | By syntax | By nudging | Sliced away | Shared | Seconds | Z3 | Ratio |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    for case in case::WITH_INPUTS {
        let scratch = Scratch::new();
        let stats = |more: &[&str]| scratch.run(command(case).arg("--stats").args(more));
        // Nudging answers most queries before they are cut down, which would hide those savings.
        let (usual, unnudged) = (stats(&[]), stats(&["--without", "nudging"]));
        let queries = usual.stat("queries");
        let [by_syntax, by_nudging] = ["by the syntactic check", "by nudging the last model"]
            .map(|name| 100.0 * usual.stat(name) / queries);
        let [all, sliced, shared] =
            ["constraints in the others", "left by slicing", "left by sharing too"]
                .map(|name| unnudged.stat(name));
        let [sliced, shared] = [all - sliced, sliced - shared].map(|saved| 100.0 * saved / all);
        let (ours, theirs) =
            (best_of_three(|| stats(&[]).stat("time in queries")), z3_seconds(case, &scratch));
        println!(
            "| {} | {queries} | {by_syntax:.0}% | {by_nudging:.0}% | {sliced:.0}% | {shared:.0}% \
             | {ours:.3} | {theirs:.1} | {:.0} |",
            case.0,
            theirs / ours
        );
    }
}

/// One Z3 process must give our verdicts. Its time for the same file without `check-sat` is taken off.
fn z3_seconds(case: Case, scratch: &Scratch) -> f64 {
    scratch.run(command(case).args(["--dump-smt", "queries.smt2"]));
    let queries = scratch.read("queries.smt2");
    scratch.write("unsolved.smt2", &queries.replace("(check-sat)", ""));
    let [solving, reading] =
        ["queries.smt2", "unsolved.smt2"].map(|file| scratch.run(Command::new("z3").arg(file)));
    let verdicts = queries.lines().filter_map(|line| line.strip_prefix("; "));
    assert!(verdicts.eq(solving.stdout.lines()), "Z3 has another verdict on {}", case.0);
    solving.cpu_seconds - reading.cpu_seconds
}

fn command(case: Case) -> Command {
    case.command(case.depth().min(MOST_DEPTH), 1)
}
