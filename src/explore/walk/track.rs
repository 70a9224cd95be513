//! One machine that runs path after path, each from the checkpoint where it leaves the one before.

use std::sync::Arc;

use clpconc_term::Term;

use crate::explore::answers::Progress;
use crate::explore::run::DECISION_WORK;
use crate::explore::{Meter, Options, Run, Runner};
use crate::machine::{Arenas, Machine, PathCondition};

pub struct Track<'r> {
    runner: &'r Runner<'r>,
    options: &'r Options,
    arenas: &'r Arenas,
    /// As the last run left them.
    state: Option<(Machine<'r>, Progress)>,
    saved_work: u64,
}

impl<'r> Track<'r> {
    pub fn new(runner: &'r Runner<'r>, options: &'r Options, arenas: &'r Arenas) -> Track<'r> {
        Track { runner, options, arenas, state: None, saved_work: 0 }
    }

    /// Runs inputs that make the first `shared` decisions of the last run.
    pub fn run(&mut self, values: &Arc<[Term]>, shared: usize) -> Run {
        let meter = self.options.meter.as_deref();
        let values = self.arenas.keep(values.clone());
        Meter::run(meter, || self.resume(values, shared), |(run, shared)| (run.steps, *shared)).0
    }

    /// The run, and the steps that it did not have to repeat.
    fn resume(&mut self, values: &'r [Term], shared: usize) -> (Run, u64) {
        let resumes = self.options.shortcuts.resuming && self.runner.program.hosting.is_none();
        if resumes && let Some((machine, progress)) = &mut self.state {
            let stage = machine.rewind(shared, values);
            let shared_steps = machine.steps();
            self.saved_work =
                shared_steps + DECISION_WORK * machine.path_condition().decisions.len() as u64;
            return (self.runner.observe(machine, progress, stage), shared_steps);
        }
        let mut machine = self.runner.machine(self.arenas);
        let progress = Progress::new(self.runner.shadows(&mut machine, values));
        if resumes {
            machine.survey_heads(self.runner.subject.choices);
            machine.take_checkpoints();
        }
        let (machine, progress) = self.state.insert((machine, progress));
        (self.runner.observe_lockstep(machine, values, progress), 0)
    }

    /// The work that the last run did not have to repeat.
    pub fn saved_work(&self) -> u64 {
        self.saved_work
    }

    /// The last run's path, to be flipped at a decision. The next run must share no more than that.
    pub fn path_up_to(&mut self, decision: usize) -> &PathCondition {
        self.state.as_mut().expect("there has been a run").0.path_up_to(decision)
    }

    fn machine(&self) -> &Machine<'r> {
        &self.state.as_ref().expect("there has been a run").0
    }

    /// That of the last run.
    pub fn path(&self) -> &PathCondition {
        self.machine().path_condition()
    }

    /// A hash of the first so many conditions of the last run, if it had them.
    pub fn prefix(&self, decisions: usize) -> Option<u64> {
        self.machine().hash_of_prefix(decisions)
    }
}
