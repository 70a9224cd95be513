//! The time for a query: `cargo bench -p clpconc-solver`.

mod paths;

use clpconc_solver::{Settings, Solver};
use divan::Bencher;

use paths::{PROGRAMS, Workload};

fn main() {
    divan::main();
}

fn solve_all(bencher: Bencher, program: &str, settings: Settings) {
    let (workload, mut solver) = (Workload::new(program), Solver::new(settings));
    bencher.counter(workload.flips.len()).bench_local(|| {
        for flip in &workload.flips {
            divan::black_box(solver.solve(workload.query(flip)));
        }
    });
}

#[divan::bench(args = PROGRAMS)]
fn optimised(bencher: Bencher, program: &str) {
    solve_all(bencher, program, Settings { nudging: true, ..Settings::default() });
}

#[divan::bench(args = PROGRAMS)]
fn unoptimised(bencher: Bencher, program: &str) {
    solve_all(
        bencher,
        program,
        Settings { syntactic_check: false, slicing: false, sharing: false, nudging: false },
    );
}
