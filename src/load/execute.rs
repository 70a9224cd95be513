//! Runs goals while loading. What a goal does to the database and to global variables becomes part
//! of the program, and so of the state in which every test starts.

use std::ptr;
use std::sync::Arc;

use clpconc_term::{Atom, Term, atom};
use rustc_hash::FxHashMap;

use super::Loader;
use super::diagnostic::{Done, Problem};
use crate::builtins;
use crate::machine::{Arenas, Environment, Limits, Machine, Step, Stop};
use crate::program::{Clause, Definition, Key, Place, Predicate};
use crate::syntax::term_text;

const MAX_STEPS: u64 = 20_000_000;

/// The new clauses of a dynamic predicate: so many of its old ones, and then others.
struct Change {
    key: Key,
    kept: usize,
    added: Vec<Added>,
}

enum Added {
    Moved(Arc<Clause>),
    Asserted(Atom, Term),
}

impl Loader<'_> {
    pub(super) fn run_directive(&mut self, module: Atom, goal: &Term) -> Done {
        if self.holds(module, goal)? { Ok(()) } else { Err(Problem::warning("this goal fails")) }
    }

    pub(super) fn holds(&mut self, module: Atom, goal: &Term) -> Done<bool> {
        Ok(self.first_answer(module, &Term::NIL, goal)?.is_some())
    }

    pub(super) fn all_answers(&mut self, module: Atom, template: &Term, goal: &Term) -> Vec<Term> {
        let list = Term::Variable(goal.variable_count());
        let goal = Term::compound(atom!("findall"), [template.clone(), goal.clone(), list.clone()]);
        let Ok(Some(answers)) = self.first_answer(module, &list, &goal) else { return Vec::new() };
        answers.as_list().into_iter().flatten().cloned().collect()
    }

    /// The template as the goal's first answer binds it.
    pub(super) fn first_answer(
        &mut self,
        module: Atom,
        template: &Term,
        goal: &Term,
    ) -> Done<Option<Term>> {
        self.autoload_for(goal);
        self.compile_pending();
        let (program, arenas) = (&self.loaded.program, &Arenas::default());
        let limits =
            &Limits { steps: MAX_STEPS, cancel: self.request.cancel.clone(), ..Limits::default() };
        let mut machine =
            Machine::new(Environment { program, builtins: builtins::table(), limits, arenas });
        let answer = match solve(&mut machine, module, template, goal) {
            Ok(answer) => Ok(answer),
            Err(Stop::Throw(ball) | Stop::Error(ball)) => {
                let ball =
                    machine.to_term(ball).map_or("an exception".into(), |ball| culprit(&ball));
                Err(Problem::warning(format!("this goal throws {ball}")))
            }
            Err(stop) => return Err(abandoned(stop)),
        };
        let globals = globals(&mut machine).map_err(abandoned)?;
        let changes: Vec<_> = (machine.touched_predicates().iter())
            .filter_map(|(key, clauses)| Change::of(*key, program.predicate(*key), clauses))
            .collect();
        self.loaded.program.globals.extend(globals);
        changes.into_iter().for_each(|change| self.apply(change));
        answer
    }

    fn apply(&mut self, Change { key, kept, added }: Change) {
        let predicate = self.loaded.program.predicate_mut(key);
        predicate.definition = Definition::Dynamic;
        predicate.clauses.truncate(kept);
        for clause in added {
            match clause {
                Added::Moved(clause) => self.loaded.program.predicate_mut(key).clauses.push(clause),
                Added::Asserted(module, term) => {
                    self.autoload_for(&term);
                    (self.loaded.program.add_clause(key, module, term, Place::NOWHERE))
                        .expect("the machine has compiled it");
                }
            }
        }
    }
}

impl Change {
    fn of(key: Key, before: Option<&Predicate>, after: &[&Clause]) -> Option<Change> {
        let before = match before {
            Some(predicate) if predicate.definition != Definition::Dynamic => return None,
            Some(predicate) => &predicate.clauses[..],
            None => &[],
        };
        let kept =
            before.iter().zip(after).take_while(|(old, new)| ptr::eq(&***old, **new)).count();
        let old: FxHashMap<_, _> =
            before[kept..].iter().map(|clause| (Arc::as_ptr(clause), clause)).collect();
        let added = after[kept..].iter().map(|&clause| match old.get(&ptr::from_ref(clause)) {
            Some(&old) => Added::Moved(old.clone()),
            None => Added::Asserted(clause.module, clause.term.clone()),
        });
        Some(Change { key, kept, added: added.collect() })
    }
}

fn solve(machine: &mut Machine, module: Atom, template: &Term, goal: &Term) -> Step<Option<Term>> {
    let mut variables = Vec::new();
    let goal = machine.build_term(goal, &mut variables)?;
    let template = machine.build_term(template, &mut variables)?;
    machine.solve(module, goal)?.then(|| machine.to_term(template)).transpose()
}

fn globals(_machine: &mut Machine) -> Step<Vec<(Atom, Term)>> {
    Ok(Vec::new())
}

/// An exception without its context.
fn culprit(ball: &Term) -> String {
    match ball.parts() {
        ("error", [formal, _]) => term_text(formal),
        _ => term_text(ball),
    }
}

fn abandoned(stop: Stop) -> Problem {
    let reason = match stop {
        Stop::Unsupported(what) => format!("it needs {what}, which is not supported here"),
        Stop::Halt => "it halts".to_owned(),
        _ => "it does not end within the limits".to_owned(),
    };
    Problem::warning(format!("this goal is left out: {reason}"))
}
