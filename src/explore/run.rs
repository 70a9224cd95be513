//! One run of a goal, and what could be seen of it.

use clpconc_term::{Atom, Term};

use super::boundaries::ConstrainedAnswers;
use super::{Boundary, SideEffects, Subject, open};
use crate::builtins;
use crate::machine::{
    Arenas, Environment, Journal, Limit, Limits, Machine, PathCondition, Points, Step, Stop,
};
use crate::program::{Cell, Place, ProbeId, Program};

/// How a run ended.
#[derive(Clone, PartialEq, Debug)]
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
        let inputs = self.shadows(&mut machine, values);
        machine.survey_heads(self.subject.choices);
        let mut run = self.hosted(&mut machine, values, !self.subject.is_open(), |machine| {
            self.observe(machine, Ok(inputs), &mut Progress::default())
        });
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
        let inputs = self.shadows(&mut machine, values);
        machine.record_points();
        let run = self.observe(&mut machine, Ok(inputs), &mut Progress::default());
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

    fn observe_plain(
        &self,
        machine: &mut Machine,
        values: &[Term],
        progress: &mut Progress,
    ) -> Run {
        progress.is_plain = true;
        let mut variables = Vec::new();
        let inputs = values.iter().map(|value| machine.build_term(value, &mut variables)).collect();
        self.hosted(machine, values, true, |machine| self.observe(machine, inputs, progress))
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

    pub(super) fn observe(
        &self,
        machine: &mut Machine,
        inputs: Step<Vec<Cell>>,
        progress: &mut Progress,
    ) -> Run {
        let ending = inputs.and_then(|inputs| self.take_answers(machine, inputs, progress));
        let ending = ending.unwrap_or_else(|stop| ending_of(machine, stop));
        let trace = machine.take_trace();
        Run {
            observation: Observation {
                answers: std::mem::take(&mut progress.answers),
                boundaries: Vec::new(),
                ending,
                output: printed(machine).to_owned(),
            },
            place: machine.place(),
            fingerprint: trace.fingerprint(),
            probes: trace.into_probes(),
            by_last_answer: progress.by_last_answer,
            steps: machine.steps(),
            effects: SideEffects {
                leaves_constraints: progress.leaves_constraints,
                ..SideEffects::of(machine)
            },
        }
    }

    fn take_answers(
        &self,
        machine: &mut Machine,
        mut variables: Vec<Cell>,
        progress: &mut Progress,
    ) -> Step<Ending> {
        let Subject { module, goal, precondition, .. } = self.subject;
        let constraints = variables.split_off(self.subject.inputs.len()).pop();
        if let Some(precondition) = precondition {
            let precondition = machine.build_term(precondition, &mut variables.clone())?;
            machine.hold(0, &variables);
            let accepted = machine.holds(*module, precondition)?;
            machine.take_trace();
            if !accepted {
                return Ok(Ending::Rejected);
            }
        }
        let call = machine.build_term(goal, &mut variables)?;
        let Some(goal) = open::impose(machine, constraints.unwrap_or(Cell::NIL), call)? else {
            return Ok(Ending::Rejected);
        };
        // Reading an answer would decide the shapes of open inputs that the program left alone.
        let is_read = progress.is_plain || !self.subject.is_open();
        if !is_read {
            machine.constrain_goal(variables[self.subject.inputs.len() - 1]);
        }
        // An answer's inputs are ground, so all that can be wrong with it is in its outputs.
        let outputs = &variables[self.subject.inputs.len()..];
        machine.hold(1, outputs);
        let mut has_answer = machine.solve(*module, call)?;
        while has_answer {
            progress.add_answer(machine, if is_read { goal } else { Cell::NIL })?;
            progress.by_last_answer = (machine.probes_reached(), printed(machine).len());
            if progress.answers.len() == self.answers {
                return Ok(Ending::Enough);
            }
            machine.hold(1 + progress.answers.len(), outputs);
            has_answer = machine.next_answer()?;
        }
        Ok(Ending::Finished)
    }
}

#[derive(Default)]
pub(super) struct Progress {
    answers: Vec<Term>,
    by_last_answer: (usize, usize),
    leaves_constraints: bool,
    is_plain: bool,
    constrained: ConstrainedAnswers,
}

impl Progress {
    fn add_answer(&mut self, machine: &mut Machine, goal: Cell) -> Step<()> {
        let (answer, unbound) = machine.to_term_with_variables(goal)?;
        let is_constrained = unbound.iter().any(|&it| machine.attributes(it) != Cell::NIL);
        if is_constrained && self.is_plain {
            self.constrained.add(machine, self.answers.len(), &unbound)?;
        }
        self.leaves_constraints |= is_constrained;
        self.answers.push(answer);
        Ok(())
    }
}

fn printed<'m>(machine: &'m Machine) -> &'m str {
    &machine.effects.output
}

pub(super) fn ending_of(machine: &mut Machine, stop: Stop) -> Ending {
    match stop {
        Stop::Error(ball) | Stop::Throw(ball) => {
            machine.to_term(ball).map_or_else(|stop| ending_of(machine, stop), Ending::Threw)
        }
        Stop::Limit(limit) => Ending::Limit(limit),
        Stop::Unsupported(what) => Ending::Unsupported(what),
        Stop::Halt => Ending::Halted,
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

impl Run {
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
