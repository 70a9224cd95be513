//! What a goal does, in a form that both systems can give, and how our machine gives it.

use std::fmt;

use crate::builtins;
use crate::load::Loaded;
use crate::machine::{Arenas, Environment, Limits, Machine, PathCondition, Step, Stop};
use crate::program::Cell;
use crate::syntax::term_text;
use clpconc_solver::{Input, Sort};
use clpconc_term::Term;

const MAX_ANSWERS: usize = 10;

/// The variables of each term count from zero, so variants are equal.
#[derive(Default, PartialEq)]
pub struct Behaviour {
    pub answers: Vec<Term>,
    pub end: End,
    pub output: String,
}

#[derive(Default, PartialEq)]
pub enum End {
    #[default]
    Done,
    /// The formal part of an `error/2` term.
    Error(Term),
    Ball(Term),
    Limit,
    Unsupported(String),
}

/// Runs a goal whose lowest variables are these inputs.
pub fn run(
    loaded: &Loaded,
    goal: &Term,
    inputs: &[Term],
    steps: u64,
) -> (Behaviour, PathCondition) {
    let (limits, arenas) = (&Limits { steps, ..Limits::default() }, &Arenas::default());
    let any = Input { sort: Sort::ANY, depth: None, open: false };
    let (program, builtins) = (&loaded.program, builtins::table());
    let mut machine = Machine::new(Environment { program, builtins, limits, arenas });
    let mut variables = inputs.iter().map(|value| machine.input(&any, value)).collect();
    let goal = machine.build_term(goal, &mut variables).expect("the goal is small");
    let mut answers = Vec::new();
    let stopped = collect_answers(&mut machine, loaded, goal, &mut answers).err();
    let end = stopped.map_or(End::Done, |stop| end(&mut machine, stop));
    let output = machine.effects.output.clone();
    (Behaviour { answers, end, output }, machine.into_path_condition())
}

fn collect_answers(
    machine: &mut Machine,
    loaded: &Loaded,
    goal: Cell,
    answers: &mut Vec<Term>,
) -> Step<()> {
    let mut has_answer = machine.solve(loaded.module, goal)?;
    while has_answer {
        answers.push(machine.term_of(goal)?);
        has_answer = answers.len() < MAX_ANSWERS && machine.next_answer()?;
    }
    Ok(())
}

fn end(machine: &mut Machine, stop: Stop) -> End {
    match stop {
        Stop::Throw(ball) => machine.term_of(ball).map_or(End::Limit, |ball| match ball.parts() {
            ("error", [formal, _]) => End::Error(formal.clone()),
            _ => End::Ball(ball.clone()),
        }),
        Stop::Limit(_) => End::Limit,
        Stop::Unsupported(what) => End::Unsupported(what.to_string()),
        Stop::Halt => End::Unsupported("halt".into()),
        Stop::Error(_) => panic!("an error escaped without its context"),
    }
}

impl fmt::Display for Behaviour {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for answer in &self.answers {
            write!(formatter, "{} ; ", term_text(answer))?;
        }
        match &self.end {
            End::Done => write!(formatter, "done"),
            End::Error(formal) => write!(formatter, "error {}", term_text(formal)),
            End::Ball(ball) => write!(formatter, "throws {}", term_text(ball)),
            End::Limit => write!(formatter, "limit"),
            End::Unsupported(what) => write!(formatter, "unsupported: {what}"),
        }?;
        match self.output.as_str() {
            "" => Ok(()),
            output => write!(formatter, ", printing {output:?}"),
        }
    }
}
