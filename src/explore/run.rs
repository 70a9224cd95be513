//! One run of a goal, and what could be seen of it.

use clpconc_term::{Atom, Term};
use serde::{Deserialize, Serialize};

use super::answers::Progress;
use super::{Boundary, START_WORK, SideEffects, Subject};
use crate::builtins;
use crate::machine::{Arenas, Environment, Journal, Limit, Limits, Machine, PathCondition, Points};
use crate::program::{Cell, Place, ProbeId, Program};

/// How a run ended.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub enum Ending {
    /// The goal has no more answers.
    Finished,
    /// As many answers were taken as were asked for.
    Enough,
    /// An exception, with its whole ball.
    Threw(Term),
    Limit(Limit),
    Unsupported(Atom),
    Halted,
    /// The precondition does not hold, so the goal was not called.
    Rejected,
}

/// What a test can check.
#[derive(Clone, PartialEq, Debug)]
pub struct Observation {
    /// Instances of the goal, each with its variables numbered from zero.
    pub answers: Vec<Term>,
    pub ending: Ending,
    pub output: String,
    /// What the answers that are still constrained accept and reject. Only a plain run finds it.
    pub boundaries: Vec<Boundary>,
}

#[derive(Clone, Debug)]
pub struct Run {
    pub observation: Observation,
    /// The last place in the user's code.
    pub place: Place,
    /// Each probe reached, in the order of first arrival.
    pub probes: Vec<ProbeId>,
    /// How many probes were reached, and how much was printed, by the last answer.
    pub by_last_answer: (usize, usize),
    /// A hash of the whole sequence of probes.
    pub fingerprint: u64,
    pub steps: u64,
    pub effects: SideEffects,
}

/// Runs the goals of one subject. Each run starts from the program as it was loaded.
#[derive(Clone)]
pub struct Runner<'a> {
    pub program: &'a Program,
    pub subject: &'a Subject,
    pub limits: Limits,
    /// How many answers to take from a goal.
    pub answers: usize,
}

impl Runner<'_> {
    /// Runs the concrete and the symbolic goal in lockstep.
    pub fn lockstep(&self, values: &[Term]) -> (Run, PathCondition) {
        let (run, path, _) = self.journalled(values, None);
        (run, path)
    }

    /// The same, with a journal of at most so many transitions if that is given.
    pub(super) fn journalled(
        &self,
        values: &[Term],
        transitions: Option<usize>,
    ) -> (Run, PathCondition, Journal) {
        let arenas = Arenas::default();
        let mut machine = self.machine(&arenas);
        if let Some(transitions) = transitions {
            machine.keep_journal(transitions);
        }
        let mut progress = Progress::new(self.shadows(&mut machine, values));
        let mut run = self.observe_lockstep(&mut machine, values, &mut progress);
        let (journal, path) = (machine.take_journal(), machine.into_path_condition());
        if path.goal.is_impossible {
            run.observation.ending = Ending::Rejected;
        }
        (run, path, journal)
    }

    /// Runs in lockstep, with program points. The decisions then speak of their holes.
    pub fn with_points(&self, values: &[Term]) -> (Run, PathCondition, Points) {
        let arenas = Arenas::default();
        let mut machine = self.machine(&arenas);
        let mut progress = Progress::new(self.shadows(&mut machine, values));
        machine.record_points();
        let run = self.observe(&mut machine, &mut progress, None);
        let points = machine.take_points();
        (run, machine.into_path_condition(), points)
    }

    /// Runs the concrete goal alone.
    pub fn plain(&self, values: &[Term]) -> Run {
        let arenas = Arenas::default();
        let (mut machine, mut progress) = (self.machine(&arenas), Progress::default());
        let mut run = self.observe_plain(&mut machine, values, &mut progress);
        // A test of the boundaries runs the goal once more, with no guard against its effects.
        if !run.has_effects() {
            run.observation.boundaries =
                progress.constrained.boundaries(&mut machine).unwrap_or_default();
        }
        run
    }

    /// Runs the concrete goal alone with its call stack kept, and shows the machine as it ended.
    pub fn with_stack<T>(
        &self,
        values: &[Term],
        inspect: impl FnOnce(Run, &mut Machine) -> T,
    ) -> T {
        let arenas = Arenas::default();
        let mut machine = self.machine(&arenas);
        machine.keep_stack();
        inspect(self.observe_plain(&mut machine, values, &mut Progress::default()), &mut machine)
    }

    pub(super) fn observe_lockstep(
        &self,
        machine: &mut Machine,
        values: &[Term],
        progress: &mut Progress,
    ) -> Run {
        machine.survey_heads(self.subject.choices);
        self.hosted(machine, values, !self.subject.is_open(), |it| self.observe(it, progress, None))
    }

    fn observe_plain(
        &self,
        machine: &mut Machine,
        values: &[Term],
        progress: &mut Progress,
    ) -> Run {
        progress.is_plain = true;
        self.hosted(machine, values, true, |it| self.observe_values(it, values, progress))
    }

    /// Runs the machine alone on inputs that are no shadows.
    pub(super) fn observe_values(
        &self,
        machine: &mut Machine,
        values: &[Term],
        progress: &mut Progress,
    ) -> Run {
        let mut variables = Vec::new();
        match values.iter().map(|value| machine.build_term(value, &mut variables)).collect() {
            Ok(inputs) => {
                progress.inputs = inputs;
                self.observe(machine, progress, None)
            }
            Err(stop) => progress.finish(machine, Err(stop)),
        }
    }

    pub(super) fn shadows<'r>(
        &'r self,
        machine: &mut Machine<'r>,
        values: &'r [Term],
    ) -> Vec<Cell> {
        let inputs = self.subject.inputs.iter().zip(values);
        inputs.map(|(input, value)| machine.input(input, value)).collect()
    }

    pub(super) fn machine<'r>(&'r self, arenas: &'r Arenas) -> Machine<'r> {
        Machine::new(Environment {
            program: self.program,
            builtins: builtins::table(),
            limits: &self.limits,
            arenas,
        })
    }
}

impl Ending {
    /// Whether the program was stopped before it had said all that was asked of it.
    pub fn is_cut_short(&self) -> bool {
        matches!(self, Ending::Limit(_) | Ending::Unsupported(_) | Ending::Halted)
    }

    /// The F of a ball `error(F, _)`, or else the ball.
    pub fn error(&self) -> Option<&Term> {
        let Ending::Threw(ball) = self else { return None };
        Some(if let ("error", [formal, _]) = ball.parts() { formal } else { ball })
    }
}

/// What recording a decision costs, in steps.
pub const DECISION_WORK: u64 = 6;

impl Run {
    /// What it took in lockstep, in steps.
    pub(super) fn work(&self, path: &PathCondition) -> u64 {
        START_WORK + self.steps + DECISION_WORK * path.decisions.len() as u64
    }

    fn has_effects(&self) -> bool {
        self.effects.involve_state() || !self.observation.output.is_empty()
    }

    /// The probes that a test of this run reaches. One that was cut short is tested up to its last answer.
    pub fn tested_probes(&self) -> &[ProbeId] {
        if self.observation.ending.is_cut_short() {
            &self.probes[..self.by_last_answer.0]
        } else {
            &self.probes
        }
    }
}
