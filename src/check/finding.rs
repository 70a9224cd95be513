//! A fault, the goal that shows it, and the table of the kinds of fault.

use clpconc_term::Term;

use crate::machine::Activation;
use crate::program::{Key, Place};

/// How many calls of a stack are kept, from the innermost.
const FRAMES: usize = 8;

#[derive(Clone, Debug)]
pub struct Finding {
    pub kind: Kind,
    /// It shows the fault when it is called in the program as loaded.
    pub goal: Term,
    /// Where the cause is thought to be.
    pub place: Place,
    /// What completes the kind's headline: the error, the call that recurs, the answer.
    pub detail: Option<Term>,
    /// The user's calls that were open, the innermost first.
    pub stack: Vec<Frame>,
}

/// A predicate, and the goal of its body that it was at.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Frame {
    pub predicate: Key,
    pub place: Place,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Kind {
    Error,
    Undefined,
    Assertion,
    Property,
    Loop,
    ChoicePoint,
    Failure,
    Unbound,
    Unsteady,
    /// A property that a sequence of calls breaks.
    Invariant,
    Deadlock,
}

impl Kind {
    /// Its name in JSON and in waivers.
    pub fn name(self) -> &'static str {
        self.row()[0]
    }

    /// What the goal does. The detail, if there is one, follows.
    pub fn headline(self) -> &'static str {
        self.row()[1]
    }

    /// The usual mend.
    pub fn mend(self) -> &'static str {
        self.row()[2]
    }

    fn row(self) -> [&'static str; 3] {
        match self {
            Kind::Error => [
                "error",
                "raises",
                "test for this case before this goal, or throw an error of your own that names it",
            ],
            Kind::Undefined => [
                "undefined",
                "calls the undefined predicate",
                "check its spelling and arity, import it, or declare it dynamic",
            ],
            Kind::Assertion => [
                "assertion",
                "fails the assertion",
                "mend the code before it; if these inputs cannot occur, rule them out with --assume",
            ],
            Kind::Property => [
                "property",
                "breaks the property: it",
                "mend the code that it calls; if these inputs cannot occur, rule them out with --assume",
            ],
            Kind::Invariant => [
                "property",
                "breaks",
                "mend this transition, or the earlier one that lets the sequence get to it",
            ],
            Kind::Deadlock => [
                "deadlock",
                "gets stuck: nothing is accepted after",
                "add a way out of the state, or let --final allow it",
            ],
            Kind::Loop => [
                "loop",
                "never ends: it recurs for ever from",
                "guard the recursive clause, so that it stops at the base case and cannot pass it",
            ],
            Kind::ChoicePoint => [
                "choicepoint",
                "leaves a choice point, though it is declared to have one answer at most",
                "commit with a cut or if-then-else, or tell the clauses apart by their first argument",
            ],
            Kind::Failure => [
                "failure",
                "fails, though it is declared to succeed",
                "add the missing case, narrow the declared types, or declare it semidet",
            ],
            Kind::Unbound => [
                "unbound",
                "leaves an output unbound in its answer",
                "bind the output in every clause; a base case with `_` for it is the usual slip",
            ],
            Kind::Unsteady => [
                "unsteady",
                "succeeds, though with its outputs unbound the answers are",
                "bind outputs after the cut or the condition, not in the head or before it",
            ],
        }
    }
}

impl Finding {
    /// A finding at a place, with no detail and no stack.
    pub fn new(kind: Kind, goal: Term, place: Place) -> Finding {
        Finding { kind, goal, place, detail: None, stack: Vec::new() }
    }

    pub fn with_detail(self, detail: Term) -> Finding {
        Finding { detail: Some(detail), ..self }
    }

    /// Takes the user's calls of a stack, and their innermost place. A recursion shows once.
    pub fn with_stack(self, calls: &[Activation]) -> Finding {
        let users = calls.iter().filter(|call| call.place.is_users());
        let (mut stack, mut inner_place) = (Vec::new(), None);
        for (predicate, place) in users.filter_map(|call| Some((call.key()?, call.place))) {
            // A goal argument is compiled to a predicate, but belongs to the clause that has it.
            let frame = Frame { predicate, place: inner_place.take().unwrap_or(place) };
            if predicate.is_hidden() {
                inner_place = Some(frame.place);
            } else if stack.len() < FRAMES && !stack.contains(&frame) {
                stack.push(frame);
            }
        }
        Finding { place: stack.first().map_or(self.place, |frame| frame.place), stack, ..self }
    }

    /// Findings with the same cause are reported once.
    pub fn cause(&self) -> (Place, Kind) {
        (self.place, self.kind)
    }
}
