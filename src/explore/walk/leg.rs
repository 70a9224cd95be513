//! One thread's stretch of the walk: depth first from a fork, until its work is used up.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use clpconc_solver::{Formula, Query, Solver, Verdict};
use clpconc_term::Term;

use super::fork::Fork;
use super::track::Track;
use super::{Harvest, Start, Stretch};
use crate::explore::flip::FUEL;
use crate::explore::{
    Caveat, Confirmed, Ending, Options, Run, Runner, START_WORK, StopReason, Summary,
};
use crate::machine::{Arenas, Limit, Switch};

/// What a leg really does. It first runs its fork again, which must be a small part of that.
const WORK: u64 = 200_000;
/// That run may have to tell its input from each key of a large table, so a leg does this much more.
const WORK_PER_KEY: u64 = 100;

/// A leg makes at least so many runs, and then ends early when it has used this much of the budget.
#[derive(Clone, Copy)]
pub struct Length {
    pub work: u64,
    pub runs: u64,
}

struct Leg<'r, H> {
    runner: &'r Runner<'r>,
    options: &'r Options,
    track: Track<'r>,
    solver: Solver,
    /// The innermost last. The track's path is that of each, as far as its remaining decisions.
    forks: Vec<Fork>,
    runs: u64,
    /// The part of the work in its summary that its runs took over from earlier ones.
    saved_work: u64,
    stretch: Stretch<H>,
}

/// What was found, and the forks that are left in the order in which they come.
pub fn walk<H: Harvest>(
    runner: &Runner,
    options: &Options,
    start: Start,
    length: Length,
    harvest: H,
) -> (Stretch<H>, Vec<Fork>) {
    let arenas = Arenas::default();
    let mut leg = Leg {
        runner,
        options,
        track: Track::new(runner, options, &arenas),
        solver: options.solver(),
        forks: Vec::new(),
        runs: 0,
        saved_work: 0,
        stretch: Stretch { harvest, summary: Summary::exhausted() },
    };
    if leg.go(start, length).is_none() {
        leg.stretch.summary.stop = StopReason::Cancelled;
    }
    leg.stretch.summary.work += leg.solver.work();
    (leg.stretch, leg.forks.into_iter().rev().filter(|fork| !fork.is_empty()).collect())
}

impl<H: Harvest> Leg<'_, H> {
    /// Fails if it is cancelled.
    fn go(&mut self, start: Start, length: Length) -> Option<()> {
        match start {
            Start::Root(values) => {
                let run = self.run(&values, 0)?;
                self.take(values, run, 0);
            }
            Start::Forks(forks) => {
                self.run(&forks[0].values, 0)?;
                self.forks.extend(forks.into_iter().rev());
            }
        }
        let keys: usize = self.track.path().switches.iter().map(Switch::keys_denied).sum();
        while !self.has_gone(length, WORK + WORK_PER_KEY * keys as u64) {
            let Some(fork) = self.forks.last_mut() else { break };
            match fork.next_flip(self.track.path()) {
                Some((index, goal)) => self.flip(index, &goal)?,
                None => drop(self.forks.pop()),
            }
        }
        Some(())
    }

    fn has_gone(&self, length: Length, real_work: u64) -> bool {
        let work = self.stretch.summary.work + self.solver.work();
        self.runs >= length.runs && (work - self.saved_work >= real_work || work >= length.work)
    }

    fn flip(&mut self, index: usize, goal: &Formula) -> Option<()> {
        if self.options.cancel.load(Ordering::Relaxed) {
            return None;
        }
        let (path, summary) = (self.track.path_up_to(index), &mut self.stretch.summary);
        let hint = &self.forks.last().expect("a flip comes from a fork").values;
        summary.work += START_WORK;
        let verdict = self.solver.solve(Query {
            inputs: &self.runner.subject.inputs,
            variables: &path.variables,
            conditions: &path.conditions[..index],
            goal,
            hint: Some(hint),
            seed: None,
            fuel: FUEL,
        });
        let place = path.decisions[index].place;
        match verdict {
            Verdict::Model(values) => return self.follow(values.into(), index, goal),
            Verdict::Unsatisfiable { within_depth } => summary.met_depth |= within_depth,
            Verdict::Unknown(why) => summary.note(place, Caveat::Unknown(why)),
        }
        Some(())
    }

    /// Runs a flip's model, and checks that it goes as predicted.
    fn follow(&mut self, values: Arc<[Term]>, index: usize, goal: &Formula) -> Option<()> {
        let (prefix, place) = (self.track.prefix(index), self.track.path().decisions[index].place);
        let run = self.run(&values, index)?;
        if self.track.prefix(index) == prefix
            && self.track.path().conditions.get(index) == Some(goal)
        {
            self.take(values, run, index + 1);
            return Some(());
        }
        // A run that hit a limit may have ended before the decision.
        if !matches!(run.observation.ending, Ending::Limit(_)) {
            self.stretch.summary.note(place, Caveat::Mispredicted);
        }
        self.take(values, run, usize::MAX);
        let planned = self.forks.last().expect("a flip comes from a fork").values.clone();
        self.run(&planned, 0).map(drop)
    }

    fn run(&mut self, values: &Arc<[Term]>, shared: usize) -> Option<Run> {
        let run = self.track.run(values, shared);
        (run.observation.ending != Ending::Limit(Limit::Cancelled)).then_some(run)
    }

    /// Takes the track's last run, whose decisions from `first_new` on are still to be flipped.
    fn take(&mut self, values: Arc<[Term]>, run: Run, first_new: usize) {
        let (path, summary) = (self.track.path(), &mut self.stretch.summary);
        let Confirmed { values, run, was_predicted, steps } =
            self.runner.confirm(values, run, path);
        self.runs += 1;
        summary.work += run.work(path) + steps;
        self.saved_work += self.track.saved_work().min(run.work(path));
        summary.note_run(&run, path, was_predicted, first_new, self.options);
        if let Ending::Limit(limit) = run.observation.ending {
            summary.note(run.place, Caveat::Limit(limit));
        }
        if run.observation.ending != Ending::Rejected {
            summary.paths += 1;
            self.stretch.harvest.take(&values, run, path);
        }
        if first_new < path.decisions.len() {
            self.forks.push(Fork::new(values, first_new, path));
        }
    }
}
