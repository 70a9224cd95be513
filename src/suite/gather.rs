//! Runs the explorations of one entry, a slice at a time, and keeps what the suite may need of them.

use clpconc_solver::Solver;
use clpconc_term::Term;
use rustc_hash::FxHashMap;

use super::harvest::Crop;
use super::pool::{Candidate, Pool};
use super::{Keep, Outcome, Plan, Purpose, Test, Tests, borrowed};
use crate::explore::{
    Behaviour, Case, Coverage, Ending, Explorer, Options, Run, Runner, START_WORK, Shard,
    StopReason, Subject, Summary, Walk, size,
};
use crate::program::Program;

/// How many of the explored paths are run again with other values, and how many inputs are drawn freely.
const REDRAWN_PATHS: usize = 120;
const FREE_DRAWS: u64 = 40;

enum Phase<'a> {
    Exploring(Box<Explorer<'a>>),
    Walking(Box<Walk<'a, Crop<'a>>>),
}

pub struct Gatherer<'a> {
    entry: usize,
    program: &'a Program,
    subject: &'a Subject,
    keep: Keep,
    starts: Vec<Vec<Term>>,
    search: Option<Phase<'a>>,
    shard: Option<Shard>,
    /// The explorations that follow unless one runs out of paths, the next last.
    later: Vec<Options>,
    pub summary: Option<Summary>,
    pub coverage: Coverage,
    /// Under [`Keep::Paths`], the tests.
    pub tests: Tests,
    /// For open inputs, the simplest test of each path so far, and where that is.
    simplest: Vec<Test>,
    test_of: FxHashMap<Behaviour, usize>,
    pub pool: Pool,
}

impl<'a> Gatherer<'a> {
    pub fn new(
        entry: usize,
        program: &'a Program,
        subject: &'a Subject,
        plan: &Plan,
        mut phases: Vec<Options>,
        starts: Vec<Vec<Term>>,
    ) -> Self {
        phases.reverse();
        let mut gatherer = Gatherer {
            search: None,
            shard: plan.shard,
            coverage: Coverage::new(program, &subject.roots),
            later: phases,
            summary: None,
            tests: Tests::default(),
            simplest: Vec::new(),
            test_of: FxHashMap::default(),
            pool: Pool::default(),
            keep: plan.keep,
            entry,
            program,
            subject,
            starts,
        };
        gatherer.start_phase();
        gatherer
    }

    pub fn is_done(&self) -> bool {
        self.search.is_none()
    }

    pub fn paths(&self) -> u64 {
        match &self.search {
            Some(Phase::Exploring(explorer)) => explorer.paths(),
            Some(Phase::Walking(walk)) => walk.paths(),
            None => self.summary.as_ref().map_or(0, |summary| summary.paths),
        }
    }

    /// Explores for about this much work, or walks for a round.
    pub fn advance(&mut self, work: u64) {
        match self.search.take() {
            Some(Phase::Exploring(mut explorer)) => {
                let until = explorer.work() + work;
                while explorer.work() < until {
                    let Some(case) = explorer.next() else {
                        return self.end_phase(explorer.finish());
                    };
                    self.take(case);
                }
                self.search = Some(Phase::Exploring(explorer));
            }
            Some(Phase::Walking(mut walk)) => {
                match walk.advance(&self.crops(), |rank, crop| self.take_crop(rank, crop)) {
                    Some(summary) => self.end_phase(summary),
                    None => self.search = Some(Phase::Walking(walk)),
                }
            }
            None => {}
        }
        // What finds no room on the disk stays in memory.
        self.tests.spill().ok();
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

    fn take_crop(&mut self, rank: usize, crop: Crop) {
        self.tests.append(rank, crop.tests);
        for candidate in crop.pool.candidates {
            if self.coverage.add(candidate.run.tested_probes()) | self.pool.wants(&candidate.run) {
                self.pool.add(candidate);
            }
        }
        self.coverage.add(&Vec::from_iter(crop.probes));
    }

    fn keep_simplest(&mut self, test: Test, behaviour: Option<Behaviour>) {
        let Some(behaviour) = behaviour else { return self.tests.push(test) };
        let position = *self.test_of.entry(behaviour).or_insert(self.simplest.len());
        match self.simplest.get_mut(position) {
            Some(kept) if size(&test.goal) < size(&kept.goal) => *kept = test,
            Some(_) => {}
            None => self.simplest.push(test),
        }
    }

    fn crops(&self) -> impl Fn() -> Crop<'a> + Sync + use<'a> {
        let Gatherer { entry, subject, keep, .. } = *self;
        move || Crop::new(entry, subject, keep)
    }

    /// A search that cannot be split is left to one shard.
    fn start_phase(&mut self) {
        let Some(options) = self.later.pop() else { return };
        let Gatherer { program, subject, shard, .. } = *self;
        self.search = match self.starts.first() {
            Some(start) if options.is_a_walk() && !subject.is_open() => {
                let walk =
                    Walk::new(program, subject, options, shard, start.clone(), &self.crops());
                Some(Phase::Walking(walk.into()))
            }
            _ if shard.is_some_and(|shard| !shard.owns(self.entry)) => {
                return self.summary = Some(Summary::exhausted());
            }
            _ => Some(Phase::Exploring(
                Explorer::new(program, subject, options, self.starts.clone()).into(),
            )),
        };
    }

    fn end_phase(&mut self, summary: Summary) {
        std::mem::take(&mut self.simplest).into_iter().for_each(|test| self.tests.push(test));
        let goes_on = matches!(summary.stop, StopReason::Covered | StopReason::Budget);
        self.summary = Some(summary);
        if goes_on {
            self.start_phase();
        }
    }
}
