//! Runs the explorations of one entry, a slice at a time, and keeps what the suite may need of them.

use clpconc_solver::Solver;
use clpconc_term::Term;
use rustc_hash::FxHashMap;

use super::pool::{Candidate, Pool};
use super::{Keep, Outcome, Purpose, Test, borrowed};
use crate::explore::{
    Behaviour, Case, Coverage, Ending, Explorer, Options, Run, Runner, START_WORK, StopReason,
    Subject, Summary, size,
};
use crate::program::Program;

/// How many of the explored paths are run again with other values, and how many inputs are drawn freely.
const REDRAWN_PATHS: usize = 120;
const FREE_DRAWS: u64 = 40;

pub struct Gatherer<'a> {
    entry: usize,
    program: &'a Program,
    subject: &'a Subject,
    keep: Keep,
    starts: Vec<Vec<Term>>,
    explorer: Option<Explorer<'a>>,
    /// The explorations that follow unless one runs out of paths, the next last.
    later: Vec<Options>,
    pub summary: Option<Summary>,
    pub coverage: Coverage,
    /// Under [`Keep::Paths`], the tests.
    pub tests: Vec<Test>,
    /// For open inputs, the position of the test of each path.
    test_of: FxHashMap<Behaviour, usize>,
    pub pool: Pool,
}

impl<'a> Gatherer<'a> {
    pub fn new(
        entry: usize,
        program: &'a Program,
        subject: &'a Subject,
        keep: Keep,
        mut phases: Vec<Options>,
        starts: Vec<Vec<Term>>,
    ) -> Self {
        phases.reverse();
        Gatherer {
            explorer: phases
                .pop()
                .map(|options| Explorer::new(program, subject, options, starts.clone())),
            coverage: Coverage::new(program, &subject.roots),
            later: phases,
            summary: None,
            tests: Vec::new(),
            test_of: FxHashMap::default(),
            pool: Pool::default(),
            entry,
            program,
            subject,
            keep,
            starts,
        }
    }

    pub fn is_done(&self) -> bool {
        self.explorer.is_none()
    }

    pub fn paths(&self) -> u64 {
        self.explorer
            .as_ref()
            .map(Explorer::paths)
            .or(self.summary.as_ref().map(|summary| summary.paths))
            .unwrap_or(0)
    }

    /// Explores for about this much work.
    pub fn advance(&mut self, work: u64) {
        let Some(mut explorer) = self.explorer.take() else { return };
        let until = explorer.work() + work;
        while explorer.work() < until {
            let Some(case) = explorer.next() else { return self.next_phase(explorer.finish()) };
            self.take(case);
        }
        self.explorer = Some(explorer);
    }

    /// Adds goals with other values than the smallest, since those hide many faults.
    pub fn add_variety(&mut self, runner: &Runner, mut budget: u64) {
        let mut solver = Solver::default();
        let paths: Vec<_> =
            self.pool.candidates.iter().filter_map(|candidate| candidate.path.clone()).collect();
        let spread = paths.len().div_ceil(REDRAWN_PATHS).max(1);
        let redrawn = paths.iter().step_by(spread).cycle().take(REDRAWN_PATHS).map(Some);
        for (seed, path) in (0..).zip((0..FREE_DRAWS).map(|_| None).chain(redrawn)) {
            let values = match path {
                Some(path) => {
                    path.draw(path.condition.conditions.len(), seed, &mut solver, self.subject)
                }
                None => self.subject.draw(Some(seed), &mut solver),
            };
            budget = budget.saturating_sub(
                values.map_or(0, |values| self.try_values(runner, values, |_| true)),
            );
            if budget < solver.work() {
                return;
            }
        }
    }

    /// Tries the terms in the heads of missed clauses as inputs. That gets past a pinned name.
    pub fn borrow_from_heads(&mut self, runner: &Runner, mut budget: u64) {
        let successes =
            self.pool.candidates.iter().filter(|candidate| candidate.outcome() == Outcome::Success);
        let Some(base) =
            successes.min_by_key(|candidate| candidate.cost).or(self.pool.candidates.first())
        else {
            return;
        };
        let base = base.values.clone();
        let missed: Vec<_> = self.coverage.probes().filter(|(_, is_reached)| !is_reached).collect();
        for (probe, _) in missed {
            for values in borrowed::values(self.program, probe, self.subject, &base) {
                if budget == 0 || self.coverage.has(probe) {
                    break;
                }
                budget = budget.saturating_sub(
                    self.try_values(runner, values, |run| run.probes.contains(&probe)),
                );
            }
        }
    }

    /// Runs a goal that was not solved for, keeps it if it is wanted, and gives the work that took.
    fn try_values(
        &mut self,
        runner: &Runner,
        values: Vec<Term>,
        is_wanted: impl Fn(&Run) -> bool,
    ) -> u64 {
        if self.pool.has(&values) {
            return 0;
        }
        let run = runner.plain(&values);
        let (ending, work) = (&run.observation.ending, START_WORK + run.steps);
        if *ending != Ending::Rejected && !ending.is_cut_short() && is_wanted(&run) {
            self.coverage.add(run.tested_probes());
            self.pool.add(Candidate::new(self.entry, values.into(), run, None));
        }
        work
    }

    fn take(&mut self, Case { path, run, is_new_path, behaviour }: Case) {
        let is_new_coverage = self.coverage.add(run.tested_probes());
        match self.keep {
            Keep::Paths if is_new_path => {
                let test = Test::new(
                    self.subject.goal_for(&path.values),
                    path.values.clone(),
                    run,
                    Purpose::Path,
                );
                self.keep_simplest(test, behaviour);
            }
            Keep::Paths => {}
            // A run on an old path was aimed at a boundary.
            Keep::Cover if self.pool.wants(&run) || is_new_coverage || !is_new_path => {
                self.pool.add(Candidate::new(self.entry, path.values.clone(), run, Some(path)));
            }
            Keep::Cover => {}
        }
    }

    fn keep_simplest(&mut self, test: Test, behaviour: Option<Behaviour>) {
        let next = self.tests.len();
        let position = behaviour.map_or(next, |it| *self.test_of.entry(it).or_insert(next));
        match self.tests.get_mut(position) {
            Some(kept) if size(&test.goal) < size(&kept.goal) => *kept = test,
            Some(_) => {}
            None => self.tests.push(test),
        }
    }

    fn next_phase(&mut self, summary: Summary) {
        let goes_on = matches!(summary.stop, StopReason::Covered | StopReason::Budget);
        let options = self.later.pop().filter(|_| goes_on);
        self.explorer = options
            .map(|options| Explorer::new(self.program, self.subject, options, self.starts.clone()));
        self.summary = Some(summary);
    }
}
