//! Runs a goal under a host. The host's run comes first and gives the result; the machine follows
//! it for the path condition. A mutant, which no host has, only borrows the logged answers.

use std::sync::Arc;

use clpconc_term::Term;
use rustc_hash::FxHashSet;

use super::{Ending, Observation, Run, Runner};
use crate::machine::{Following, Limit, Machine};
use crate::program::{End, Place, ProbeId, Question, Record};

/// What asking a host costs, in steps of the machine.
const QUESTION_WORK: u64 = 1_000;

impl Runner<'_> {
    /// Makes a run with `observe`. `is_whole` says that the values are all there is to the goal,
    /// which is not so while the constraints of open inputs are still to be found.
    pub(super) fn hosted<'r>(
        &self,
        machine: &mut Machine<'r>,
        values: &[Term],
        is_whole: bool,
        observe: impl FnOnce(&mut Machine<'r>) -> Run,
    ) -> Run {
        let Some(hosting) = &self.program.hosting else { return observe(machine) };
        let (host, question) = (&hosting.host, self.question(values));
        if hosting.is_changed || !is_whole {
            machine.effects.following = Some(Box::new(Following::of_calls(host.calls(&question))));
            return observe(machine);
        }
        let record = Arc::new(host.run(&question));
        machine.effects.following = Some(Box::new(Following::new(host.clone(), record.clone())));
        let run = observe(machine);
        let parting = machine.effects.following.as_ref().map_or([None; 2], |it| it.parting());
        self.reconciled(run, &record, parting)
    }

    pub fn question(&self, values: &[Term]) -> Question {
        let inputs = &values[..self.subject.inputs.len()];
        let first_other = inputs.iter().map(Term::variable_count).max().unwrap_or(0);
        let mut value = |number: u32| {
            inputs.get(number as usize).cloned().unwrap_or(Term::Variable(first_other + number))
        };
        Question {
            module: self.subject.module,
            precondition: self.subject.precondition.as_ref().map(|it| it.substitute(&mut value)),
            goal: self.subject.goal_for(values),
            answers: self.answers,
            steps: self.limits.steps,
        }
    }

    /// The host's result, with what only the machine knows of the run.
    fn reconciled(&self, mut run: Run, record: &Record, parting: [Option<ProbeId>; 2]) -> Run {
        let real = Observation::from(record);
        if real.ending == Ending::Limit(Limit::Steps) {
            run.steps = run.steps.max(self.limits.steps);
        }
        run.steps += QUESTION_WORK;
        let strayed = match (&run.observation.ending, &real.ending) {
            // The limits are the machine's, which may be slower than the host.
            (Ending::Limit(_), _) if real.answers.starts_with(&run.observation.answers) => {
                return run;
            }
            (Ending::Limit(Limit::Cancelled), _) => return run,
            (_, Ending::Limit(_) | Ending::Unsupported(_)) => None,
            _ => self.first_difference(&run, &real, parting),
        };
        if strayed.is_some() || real.ending.is_cut_short() {
            (run.probes, run.by_last_answer.0) = (Vec::new(), 0);
        }
        add_probes(&mut run, record);

        let effects = &mut run.effects;
        // Code that the host called back may have read inputs from the database, unseen.
        let has_callback = record.arrivals.iter().any(|arrival| arrival.is_callback);
        let is_blind = has_callback && !(effects.changed.is_empty() && effects.resets.is_empty());
        effects.unfollowed = strayed.or(is_blind.then_some(run.place));
        let is_explained = !effects.given.is_empty() && strayed.is_none();
        if record.has_handles || (record.varies && !is_explained) {
            effects.unrepeatable.get_or_insert(run.place);
        }
        effects.complains |= record.complains;
        add_missing(&mut effects.changed, &record.changed);
        add_missing(&mut effects.resets, &record.resets);
        let agrees = strayed.is_none() && !real.ending.is_cut_short();
        let boundaries = if agrees { run.observation.boundaries } else { Vec::new() };
        Run { observation: Observation { boundaries, ..real }, ..run }
    }

    fn first_difference(
        &self,
        run: &Run,
        real: &Observation,
        parting: [Option<ProbeId>; 2],
    ) -> Option<Place> {
        // Tables are filled in another order here, and chance is the run's own caveat.
        let probe = parting[0].or(parting[1]).filter(|_| !run.effects.uses_tables);
        match (&run.observation.ending, probe) {
            _ if run.effects.unrepeatable.is_some() => None,
            (Ending::Unsupported(_), _) if parting[0].is_none() => Some(run.place),
            (_, Some(probe)) => Some(self.program.probe(probe).place),
            _ => (!run.observation.agrees_with(real, run.effects.uses_tables)).then_some(run.place),
        }
    }
}

/// Adds the probes that only the host saw reached, keeping those of the answers first.
fn add_probes(run: &mut Run, record: &Record) {
    let by_last_answer = record.by_last_answer.max(record.before_goal);
    let logged = |range: std::ops::Range<usize>| record.arrivals[range].iter().map(|it| it.probe);
    let (early, late) = run.probes.split_at(run.by_last_answer.0);
    let mut seen = FxHashSet::default();
    let early = early.iter().copied().chain(logged(record.before_goal..by_last_answer));
    let mut probes: Vec<_> = early.filter(|&probe| seen.insert(probe)).collect();
    run.by_last_answer.0 = probes.len();
    let late = late.iter().copied().chain(logged(by_last_answer..record.arrivals.len()));
    probes.extend(late.filter(|&probe| seen.insert(probe)));
    run.probes = probes;
}

fn add_missing<T: Clone + PartialEq>(known: &mut Vec<T>, more: &[T]) {
    for item in more {
        if !known.contains(item) {
            known.push(item.clone());
        }
    }
}

impl From<&Record> for Observation {
    fn from(record: &Record) -> Observation {
        let ending = match &record.end {
            End::Finished => Ending::Finished,
            End::Enough => Ending::Enough,
            End::Rejected => Ending::Rejected,
            End::Threw(ball) => Ending::Threw(ball.clone()),
            End::Halted => Ending::Halted,
            End::OutOfSteps => Ending::Limit(Limit::Steps),
            End::OutOfMemory => Ending::Limit(Limit::Memory),
            End::Cancelled => Ending::Limit(Limit::Cancelled),
            End::Lost(why) => Ending::Unsupported(*why),
        };
        let (answers, output) = (record.answers.clone(), record.output.clone());
        Observation { answers, ending, output, boundaries: Vec::new() }
    }
}

impl Observation {
    /// Whether a test of one passes on the other. Tables give their answers in no fixed order.
    pub fn agrees_with(&self, other: &Observation, in_any_order: bool) -> bool {
        let answers = |it: &Observation| {
            let mut answers: Vec<_> = it.answers.iter().map(comparable).collect();
            if in_any_order {
                answers.sort();
            }
            answers
        };
        let has_same_ending = match (&self.ending, &other.ending) {
            (Ending::Threw(ours), Ending::Threw(theirs)) => comparable(ours) == comparable(theirs),
            (ours, theirs) => ours == theirs,
        };
        has_same_ending && self.output == other.output && answers(self) == answers(other)
    }
}

/// The term without what no test asserts: an error's context, and whom a determinism error blames.
fn comparable(term: &Term) -> Term {
    fn blanked(term: &Term) -> Term {
        let position = match term.parts() {
            ("error", [_, context]) if matches!(context.parts().0, "context" | "") => Some(1),
            ("determinism_error", [_, ..]) => Some(0),
            _ => None,
        };
        let mut positions = 0..;
        term.map_args(|it| if positions.next() == position { Term::NIL } else { blanked(it) })
    }
    blanked(term).renumbered().0
}
