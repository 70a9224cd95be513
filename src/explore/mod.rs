//! Explores the paths of a goal: run it, negate one decision, solve for new inputs, and again.
//!
//! The inputs for decision i satisfy the decisions before it and its negation, and their run flips
//! only decisions after i. So each path is visited once.

mod answers;
mod boundaries;
mod coverage;
mod derivation;
mod effects;
mod flip;
mod frontier;
mod guided;
mod hosted;
mod meter;
mod open;
mod options;
mod prune;
mod rival;
mod run;
mod sharing;
mod subject;
mod summary;
mod supply;
mod unguided;
mod walk;

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use clpconc_solver::{Solver, Verdict};
use clpconc_term::Term;
use rustc_hash::FxHashSet;

pub use boundaries::Boundary;
pub use coverage::Coverage;
pub use derivation::{Derivation, GivenGoal, call_in};
pub use effects::SideEffects;
pub use frontier::Path;
pub use meter::{Meter, Readings};
pub use open::{Behaviour, Confirmed, constrained, is_integer_constraint, split_constraints};
pub use options::{Ambition, Options, Search, Shortcuts};
pub use prune::Pruning;
pub use rival::Rival;
pub use run::{Ending, Observation, Run, Runner};
pub use subject::{Subject, goal_with};
pub use summary::{Caveat, StopReason, Summary};
pub use supply::Supply;
pub use walk::{Harvest, Shard, Walk};

use crate::machine::Limit;
use crate::program::{Place, Program};
use frontier::{Aim, Flip, Frontier};
use prune::{End, Pruner};

/// What starting a run or a query costs, in steps.
pub const START_WORK: u64 = 60;
/// Once all is covered, the search goes on for this much work and as much as it has taken.
const VARIETY_WORK: u64 = 300_000;

/// One goal that was run.
#[derive(Clone)]
pub struct Case {
    pub path: Arc<Path>,
    pub run: Run,
    /// No earlier case made the same decisions.
    pub is_new_path: bool,
    /// For a goal with open inputs, what tells its path from others.
    pub behaviour: Option<Behaviour>,
}

/// An exploration in progress. It yields each case that the precondition accepts.
pub struct Explorer<'a> {
    runner: Runner<'a>,
    rival: Option<Rival<'a>>,
    options: Options,
    solver: Solver,
    frontier: Box<dyn Frontier>,
    /// It does all the searching until it is abandoned.
    pruner: Option<Pruner<'a>>,
    /// Inputs to run that come from no flip.
    starts: VecDeque<Vec<Term>>,
    /// Inputs that ran out of their trial steps, simplest first, and where they did.
    postponed: BTreeSet<(usize, Arc<[Term]>, Place)>,
    coverage: Coverage,
    behaviours: FxHashSet<Behaviour>,
    summary: Summary,
    run_work: u64,
    /// The work that postponed inputs have taken. They have a budget of their own.
    postponed_work: u64,
    covered_at: Option<u64>,
    has_answer: bool,
    /// A flip that was next when the search stopped.
    held: Option<Flip>,
}

impl<'a> Explorer<'a> {
    /// Starts from the given inputs, or from the simplest if there are none.
    /// Only the guided search can start from several.
    pub fn new(
        program: &'a Program,
        subject: &'a Subject,
        options: Options,
        mut starts: Vec<Vec<Term>>,
    ) -> Explorer<'a> {
        let mut solver = options.solver();
        if options.search != Search::Guided {
            starts.truncate(1);
        }
        if starts.is_empty() {
            starts.extend(subject.draw(None, &mut solver));
        }
        Explorer {
            runner: options.runner(program, subject),
            frontier: match subject.is_open() && options.search == Search::Guided {
                true => Box::new(sharing::Shared::new(|| options.search.frontier())),
                false => options.search.frontier(),
            },
            pruner: (starts.first().filter(|_| program.hosting.is_none()))
                .and_then(|start| Pruner::new(subject, &options, start)),
            rival: None,
            options,
            solver,
            starts: starts.into(),
            postponed: BTreeSet::new(),
            coverage: Coverage::new(program, &subject.roots),
            behaviours: FxHashSet::default(),
            summary: Summary::new(),
            run_work: 0,
            postponed_work: 0,
            covered_at: None,
            has_answer: false,
            held: None,
        }
    }

    /// Makes each path one of both versions of the program, if there is another.
    pub fn against(self, rival: Option<Rival<'a>>) -> Explorer<'a> {
        Explorer { rival, pruner: self.pruner.filter(|_| rival.is_none()), ..self }
    }

    /// Says that the last case shows nothing, nor would any run that ended in the same way.
    pub fn acquit(&mut self) {
        self.pruner.iter_mut().for_each(Pruner::acquit);
    }

    /// The work done so far, in steps.
    pub fn work(&self) -> u64 {
        self.run_work + self.solver.work() + self.postponed_work
    }

    pub fn paths(&self) -> u64 {
        self.summary.paths
    }

    pub fn finish(mut self) -> Summary {
        self.summary.work = self.work();
        for (_, _, place) in self.postponed {
            self.summary.note(place, Caveat::Limit(Limit::Steps));
        }
        self.summary
    }

    /// Does one query or run. `Err` says why there is no more to do.
    fn advance(&mut self) -> Result<Option<Case>, StopReason> {
        if self.options.cancel.load(Ordering::Relaxed) {
            return Err(StopReason::Cancelled);
        }
        if let Some(pruner) = self.pruner.take() {
            return self.advance_pruned(pruner);
        }
        if let Some(values) = self.starts.pop_front() {
            return Ok(self.run(values.into(), None, 0));
        }
        let before = self.work();
        let case = match self.next_flip() {
            Ok(flip) => self.try_flip(&flip),
            Err(reason) => return self.run_postponed().ok_or(reason),
        };
        self.frontier.charge(self.work() - before);
        Ok(case)
    }

    /// An abandoned search takes nothing from the budget of the one that replaces it.
    fn advance_pruned(&mut self, mut pruner: Pruner<'a>) -> Result<Option<Case>, StopReason> {
        let step = match self.work() > self.options.budget {
            true if pruner.has_paid() => Err(End::Stopped(StopReason::Budget)),
            true => Err(End::Abandoned),
            false => pruner.advance(&self.runner, &mut self.summary),
        };
        self.run_work = pruner.work();
        match step {
            Err(End::Abandoned) => {
                self.summary = Summary::new();
                self.options.budget = self.options.budget.saturating_add(self.run_work);
                Ok(None)
            }
            Err(End::Stopped(reason)) => {
                self.pruner = Some(pruner);
                Err(reason)
            }
            Ok(case) => {
                self.pruner = Some(pruner);
                Ok(case)
            }
        }
    }

    fn next_flip(&mut self) -> Result<Flip, StopReason> {
        let flip = self.held.take().or_else(|| self.frontier.pop()).ok_or(StopReason::Exhausted)?;
        let work = self.work() - self.postponed_work;
        let is_covered = self.options.ambition == Ambition::Coverage && self.coverage.is_complete();
        // A predicate that has never succeeded has not shown what it is for, whatever is covered.
        let is_done = is_covered
            && self.has_answer
            && work > *self.covered_at.get_or_insert(work) * 2 + VARIETY_WORK;
        if !is_done && work <= self.options.budget {
            return Ok(flip);
        }
        self.held = Some(flip);
        Err(if is_covered { StopReason::Covered } else { StopReason::Budget })
    }

    fn try_flip(&mut self, flip: &Flip) -> Option<Case> {
        self.run_work += START_WORK;
        if let Some(next) = flip.next_case() {
            self.frontier.put_back(next);
        }
        let first_new = flip.index + 1;
        let verdict = flip.solve(&mut self.solver, self.runner.subject);
        match verdict {
            Verdict::Model(values) if values[..] == flip.path.values[..] => return None,
            Verdict::Model(values) => return self.run(values.into(), Some(flip), first_new),
            _ if flip.aim != Aim::Opposite => return None,
            Verdict::Unsatisfiable { within_depth } => self.summary.met_depth |= within_depth,
            Verdict::Unknown(why) => self
                .summary
                .note(flip.path.condition.decisions[flip.index].place, Caveat::Unknown(why)),
        }
        match self.options.search {
            Search::Guided
                if let Verdict::Model(values) =
                    flip.solve_unpinned(&mut self.solver, self.runner.subject)? =>
            {
                self.run(values.into(), None, 0)
            }
            _ => None,
        }
    }

    /// Gives the simplest postponed input all its steps, if that could cover more.
    fn run_postponed(&mut self) -> Option<Option<Case>> {
        let is_covered = self.options.ambition == Ambition::Coverage && self.coverage.is_complete();
        if is_covered || self.postponed_work > self.options.budget {
            return None;
        }
        let (_, values, _) = self.postponed.pop_first()?;
        let (before, trial) = (self.run_work, self.runner.limits.steps);
        self.runner.limits.steps = self.options.steps;
        let case = self.run(values, None, 0);
        self.runner.limits.steps = trial;
        self.postponed_work += std::mem::replace(&mut self.run_work, before) - before;
        Some(case)
    }

    fn run(
        &mut self,
        values: Arc<[Term]>,
        predicted: Option<&Flip>,
        first_new: usize,
    ) -> Option<Case> {
        let lockstep = || match self.rival {
            Some(rival) => self.runner.lockstep_against(rival, &values),
            None => self.runner.lockstep(&values),
        };
        let (run, condition) =
            Meter::run(self.options.meter.as_deref(), lockstep, |it| (it.0.steps, 0));
        self.run_work += run.work(&condition);
        if run.observation.ending == Ending::Limit(Limit::Cancelled) {
            return None;
        }
        // A run that hit a limit may have ended before the decision.
        let is_complete = !matches!(run.observation.ending, Ending::Limit(_));
        if let Some(flip) = predicted.filter(|flip| is_complete && !flip.is_followed_by(&condition))
        {
            self.summary
                .note(flip.path.condition.decisions[flip.index].place, Caveat::Mispredicted);
        }
        let Confirmed { values, run, was_predicted, steps } =
            self.runner.confirm(values, run, &condition);
        self.run_work += steps;
        let behaviour = self.runner.subject.is_open().then(|| run.behaviour(&condition));
        let first_new = first_new.max(condition.settled);
        let path = Arc::new(Path { values, condition });
        self.summary.note_run(&run, &path.condition, was_predicted, first_new, &self.options);
        self.note_limit(&run, &path);
        let is_new_path = self.frontier.add(&path, first_new);
        if run.observation.ending == Ending::Rejected {
            return None;
        }
        self.summary.paths +=
            u64::from(behaviour.map_or(is_new_path, |it| self.behaviours.insert(it)));
        self.has_answer |= !run.observation.answers.is_empty();
        self.coverage.add(run.tested_probes());
        Some(Case { path, run, is_new_path, behaviour })
    }

    fn note_limit(&mut self, run: &Run, path: &Path) {
        match run.observation.ending {
            Ending::Limit(Limit::Steps) if self.runner.limits.steps < self.options.steps => {
                self.postponed.insert((
                    path.values.iter().map(size).sum(),
                    path.values.clone(),
                    run.place,
                ));
            }
            Ending::Limit(limit) => self.summary.note(run.place, Caveat::Limit(limit)),
            _ => {}
        }
    }
}

impl Iterator for Explorer<'_> {
    type Item = Case;

    fn next(&mut self) -> Option<Case> {
        loop {
            match self.advance() {
                Ok(None) => {}
                Ok(case) => return case,
                Err(reason) => {
                    self.summary.stop = reason;
                    return None;
                }
            }
        }
    }
}

/// How much there is to read in a term: about the characters that it takes.
pub fn size(term: &Term) -> usize {
    let own = |term: &Term| match term {
        Term::Integer(value) => 1 + value.bits() / 2 + usize::from(value.is_negative()),
        Term::Atom(text) | Term::String(text) => {
            1 + text
                .as_str()
                .chars()
                .map(|letter| if letter.is_ascii_graphic() || letter == ' ' { 1 } else { 4 })
                .sum::<usize>()
        }
        Term::Float(_) | Term::Rational(_) => 5,
        Term::Variable(_) | Term::Compound(_) => 2,
    };
    term.subterms().map(own).sum()
}
