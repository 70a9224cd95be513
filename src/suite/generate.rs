//! The whole of `clpconc run`, from a loaded program to a suite.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use clpconc_solver::Solver;
use clpconc_term::Term;
use rayon::prelude::*;

use super::gather::Gatherer;
use super::mutation::Analysis;
use super::previous::Renewal;
use super::{Entry, Previous, Suite, Test, Tests, gaps, select};
use crate::explore::{
    Ambition, Coverage, Ending, Explorer, Meter, Options, Pruning, Runner, Search, Shard,
    Shortcuts, Subject, Summary, Supply, goal_with,
};
use crate::load::Loaded;
use crate::machine::Limit;
use crate::modes::{self, Mode};
use crate::program::{Program, unqualified};
use crate::syntax::Sentence;

/// The work of a search for coverage, which the entries share, and the least that each gets.
const COVERAGE_BUDGET: u64 = 10_000_000;
const LEAST_SHARE: u64 = 600_000;
/// The work of a search for every path, when no time is set.
const PATHS_BUDGET: u64 = 1_000_000_000;
const MUTATION_BUDGET: u64 = 14_000_000;
/// The work of finding out whether a cut is what keeps a clause from being reached.
const GLANCE_BUDGET: u64 = 50_000;
pub const DEFAULT_STEPS: u64 = 5_000_000;
const TRIAL_STEPS: u64 = 30_000;
/// Entries take turns of this much work, so that running out of time starves none.
const TURN: u64 = 400_000;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Keep {
    /// A short suite that keeps all coverage and kills the mutants that can be killed.
    Cover,
    /// One test for each path.
    Paths,
}

/// What the user asked for.
#[derive(Clone)]
pub struct Plan {
    pub keep: Keep,
    pub depth: Option<u32>,
    pub answers: usize,
    pub steps: Option<u64>,
    pub decisions: Option<usize>,
    pub assumptions: Vec<Sentence>,
    /// See [`Subject::choices`].
    pub choices: bool,
    pub supplies: Vec<Supply>,
    /// Goals to start from.
    pub from: Vec<Term>,
    /// The suite whose tests are to be kept.
    pub previous: Arc<Previous>,
    /// The strategy that the user chose.
    pub search: Option<Search>,
    /// For the search for every path that `check` makes.
    pub pruning: Pruning,
    /// Multiplies the default budgets.
    pub effort: f64,
    /// Whether something will set `cancel` in time, so that a search for every path needs no budget.
    pub has_deadline: bool,
    pub cancel: Arc<AtomicBool>,
    pub shard: Option<Shard>,
    pub shortcuts: Shortcuts,
    pub meter: Option<Arc<Meter>>,
}

/// How far the work has come.
#[derive(Clone, Copy, Debug)]
pub enum Progress {
    Exploring { paths: u64 },
    Mutating { done: usize, of: usize },
}

#[derive(Debug)]
pub enum PlanError {
    /// This goal of [`Plan::from`] fits no entry.
    UnfitStart(usize),
    /// No input of this mode, within the depth, satisfies its types and the assumptions.
    NoInputs(String),
}

impl fmt::Display for PlanError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            PlanError::UnfitStart(index) => write!(
                formatter,
                "goal {} of --from must call a predicate under test, with inputs that are ground, of their types and within the depth",
                index + 1
            ),
            PlanError::NoInputs(mode) => write!(
                formatter,
                "no input of {mode} satisfies its types, the depth and the assumptions"
            ),
        }
    }
}

pub fn generate(
    loaded: &Loaded,
    modes: Vec<Mode>,
    plan: &Plan,
    report: &(dyn Fn(Progress) + Sync),
) -> Result<Suite, PlanError> {
    let program = &loaded.program;
    // A short suite is chosen from all paths at once, so the first shard makes all of it.
    let is_undivided = plan.shard.is_some() && plan.keep == Keep::Cover;
    if is_undivided && plan.shard.is_some_and(|shard| shard.owns(0)) {
        return generate(loaded, modes, &Plan { shard: None, ..plan.clone() }, report);
    }
    let mut suite = plan.empty_suite(program, modes)?;
    if is_undivided {
        return Ok(suite);
    }
    let subjects = suite.subjects();
    let runners: Vec<_> = subjects.iter().map(|subject| plan.runner(program, subject)).collect();
    let renewal = Renewal::start(plan, &runners);
    let phases = plan.phases(subjects.len());
    let mut gatherers: Vec<_> = (subjects.iter().zip(&suite.entries).enumerate())
        .map(|(entry, (subject, Entry { mode, .. }))| {
            let mut starts = plan.starts(loaded, mode, subject);
            if subject.is_open() && plan.keep == Keep::Cover {
                let options = Options { budget: phases[0].budget / 4, ..phases[0].clone() };
                starts.extend(subject.ground_starts(program, options));
            }
            Gatherer::new(entry, program, subject, plan, phases.clone(), starts)
        })
        .collect();
    while !gatherers.iter().all(Gatherer::is_done) {
        gatherers.par_iter_mut().for_each(|gatherer| gatherer.advance(TURN));
        report(Progress::Exploring { paths: gatherers.iter().map(Gatherer::paths).sum() });
    }

    for (entry, gatherer) in suite.entries.iter_mut().zip(&mut gatherers) {
        let summary = gatherer.summary.take().expect("a finished gatherer has a summary");
        entry.summary = Summary { shard: plan.shard, ..summary };
        entry.tests = std::mem::take(&mut gatherer.tests);
    }
    suite.check_inputs()?;
    match plan.keep {
        Keep::Paths => {
            gatherers.iter().for_each(|gatherer| suite.coverage.merge(&gatherer.coverage));
            renewal.keep_paths(&mut suite.entries);
        }
        Keep::Cover => plan.choose_tests(loaded, &mut suite, gatherers, &runners, &renewal, report),
    }
    suite.kept = renewal.finish(&suite.entries);
    plan.explain_gaps(program, &mut suite);
    Ok(suite)
}

impl Suite {
    fn subjects(&self) -> Vec<Subject> {
        self.entries.iter().filter_map(|entry| entry.subject.clone()).collect()
    }

    /// Refuses an entry that is known to have no test at all.
    pub(super) fn check_inputs(&self) -> Result<(), PlanError> {
        let has_none = |it: &Summary| it.paths == 0 && it.is_complete() && it.shard.is_none();
        let barren = self.entries.iter().find(|entry| has_none(&entry.summary));
        barren.map_or(Ok(()), |entry| Err(PlanError::NoInputs(entry.mode.to_string())))
    }
}

fn start(subject: &Subject, goal: &Term) -> Option<Vec<Term>> {
    subject.values_in(unqualified(subject.module, goal).1).filter(|values| subject.admits(values))
}

impl Plan {
    /// An entry for each mode, with no paths yet.
    pub(super) fn empty_suite(
        &self,
        program: &Program,
        modes: Vec<Mode>,
    ) -> Result<Suite, PlanError> {
        let entry = |mode: Mode| {
            let mode = mode.assuming(&self.assumptions);
            let subject = Subject::new(&mode, self.depth).with_supplies(&self.supplies, self.depth);
            let subject = Some(Subject { choices: self.choices, ..subject });
            let summary = Summary { shard: self.shard, ..Summary::exhausted() };
            Entry { mode, subject, summary, tests: Tests::default() }
        };
        let roots: Vec<_> = modes.iter().map(|mode| mode.key).collect();
        let suite = Suite {
            entries: modes.into_iter().map(entry).collect(),
            coverage: Coverage::new(program, &roots),
            gaps: Vec::new(),
            mutation: None,
            kept: Default::default(),
            depth: self.depth,
            decisions: self.decisions,
            answers: self.answers,
            steps: self.steps,
        };
        self.check_starts(&suite.subjects()).map(|()| suite)
    }

    pub(super) fn explain_gaps(&self, program: &Program, suite: &mut Suite) {
        let subjects = suite.subjects();
        let glance = Options { budget: GLANCE_BUDGET, ..self.phases(1).remove(0) };
        suite.gaps = gaps::explain(program, suite, &|changed, probe| {
            let explorer = |subject| Explorer::new(changed, subject, glance.clone(), Vec::new());
            subjects.iter().flat_map(explorer).any(|case| case.run.probes.contains(&probe))
        });
    }

    /// A bound on depth asks for every path. A short suite first needs the search for coverage,
    /// which a search for every path may never get round to.
    fn phases(&self, entries: usize) -> Vec<Options> {
        let steps = self.steps.unwrap_or(DEFAULT_STEPS);
        let for_coverage = Options {
            ambition: Ambition::Coverage,
            search: self.search.unwrap_or(Search::Guided),
            pruning: Pruning::Off,
            answers: self.answers,
            steps,
            trial_steps: if self.keep == Keep::Cover { TRIAL_STEPS.min(steps) } else { steps },
            decisions: self.decisions,
            budget: self.scaled((COVERAGE_BUDGET / entries.max(1) as u64).max(LEAST_SHARE)),
            cancel: self.cancel.clone(),
            shortcuts: self.shortcuts,
            meter: self.meter.clone(),
        };
        let for_paths = Options {
            ambition: Ambition::AllPaths,
            search: self.search.unwrap_or(Search::DepthFirst),
            trial_steps: steps,
            budget: if self.has_deadline { u64::MAX } else { self.scaled(PATHS_BUDGET) },
            ..for_coverage.clone()
        };
        match (self.depth.is_some() || self.decisions.is_some(), self.keep) {
            (false, _) => vec![for_coverage],
            (true, Keep::Cover) => vec![for_coverage, for_paths],
            (true, Keep::Paths) => vec![for_paths],
        }
    }

    /// Whether shards share out the paths of one predicate.
    pub fn can_be_split(&self) -> bool {
        self.keep == Keep::Paths && self.phases(1)[0].is_a_walk()
    }

    /// Refuses a goal to start from that fits none of the subjects.
    pub fn check_starts(&self, subjects: &[Subject]) -> Result<(), PlanError> {
        let is_unfit = |goal| subjects.iter().all(|subject| start(subject, goal).is_none());
        self.from
            .iter()
            .position(is_unfit)
            .map_or(Ok(()), |index| Err(PlanError::UnfitStart(index)))
    }

    /// The user's goals; else the simplest inputs, and the examples in the file.
    pub fn starts(&self, loaded: &Loaded, mode: &Mode, subject: &Subject) -> Vec<Vec<Term>> {
        let given: Vec<_> = self.from.iter().filter_map(|goal| start(subject, goal)).collect();
        if !given.is_empty() {
            return given;
        }
        let examples = modes::seeds(loaded, mode).into_iter().map(|args| goal_with(mode, args));
        subject
            .draw(None, &mut Solver::default())
            .into_iter()
            .chain(examples.filter_map(|goal| start(subject, &goal)))
            .collect()
    }

    fn runner<'a>(&self, program: &'a Program, subject: &'a Subject) -> Runner<'a> {
        let options = &self.phases(1)[0];
        Runner {
            program,
            subject,
            limits: options.limits(options.trial_steps),
            answers: self.answers,
        }
    }

    fn choose_tests(
        &self,
        loaded: &Loaded,
        suite: &mut Suite,
        mut gatherers: Vec<Gatherer>,
        runners: &[Runner],
        renewal: &Renewal,
        report: &(dyn Fn(Progress) + Sync),
    ) {
        let budget = self.scaled(MUTATION_BUDGET);
        let share = budget / 8 / runners.len() as u64;
        gatherers.par_iter_mut().zip(runners).for_each(|(gatherer, runner)| {
            gatherer.borrow_from_heads(runner, 4 * share);
            gatherer.add_variety(runner, share);
        });
        let mut candidates: Vec<_> =
            gatherers.into_iter().flat_map(|gatherer| gatherer.pool.candidates).collect();
        // A goal that has only used up its trial steps may well end.
        let steps = self.steps.unwrap_or(DEFAULT_STEPS);
        candidates.retain(|candidate| {
            let run = &candidate.run;
            run.observation.ending != Ending::Limit(Limit::Steps)
                || run.steps >= steps
                || candidate.is_runnable()
        });
        candidates.sort_by_key(|candidate| candidate.cost);

        let covering =
            select::choose(&candidates, &[]).into_iter().map(|(position, _)| position).collect();
        let mut analysis = Analysis::new(runners, candidates, covering, budget);
        let mut score = analysis.run(&suite.coverage, &loaded.grammar_rules, report);
        let chosen = select::choose(&analysis.candidates, &analysis.kills);
        for (position, purpose) in renewal.keep_cover(chosen, &mut analysis, &mut score) {
            let candidate = analysis.candidates[position].clone();
            if candidate.is_runnable() {
                suite.coverage.add(candidate.run.tested_probes());
            }
            let goal = runners[candidate.entry].subject.goal_for(&candidate.values);
            suite.entries[candidate.entry].tests.push(Test::new(
                goal,
                candidate.values,
                candidate.run,
                purpose,
            ));
        }
        suite.mutation = Some(score);
    }

    pub fn scaled(&self, budget: u64) -> u64 {
        (budget as f64 * self.effort) as u64
    }
}
