//! Proves that a goal that ran out of steps never ends.
//!
//! Two open calls of one predicate are generalised to a set of calls that holds both: an integer
//! that rose may be any above, one that fell any below, and another term that changed may be any.
//! If every call of the set takes one path to another call of the set, none of them ends. An answer
//! on the way does not matter as long as no cut is waiting for it.

use std::mem::take;

use clpconc_solver::{
    Definition, Formula, Input, Linear, Query, Solver, Sort, Valuation, Var, Variables, Verdict,
};
use clpconc_term::{Term, deep};

use super::{Finding, Kind};
use crate::builtins;
use crate::explore::{Ending, Run, Runner};
use crate::machine::{
    Activation, Arenas, DecisionKind, Environment, Limits, Machine, Number, PathCondition, Stop,
};
use crate::program::{Cell, Comparison, Key};

/// How many of the innermost open calls are looked at, and how many pairs of them are tried.
const CALLS: usize = 120;
const ATTEMPTS: usize = 24;
/// Most loops show this soon, while their terms are still small.
const EARLY_STEPS: u64 = 4_000;
/// The subterms that the calls may have together.
const CALLS_SIZE: usize = 200_000;
/// What one turn of a loop may take.
const TURN_STEPS: u64 = 20_000;
const FUEL: u64 = 100_000;

/// An open call of a user's predicate, as it was made.
struct OpenCall {
    key: Key,
    goal: Term,
    /// How many open calls are above it.
    height: usize,
}

/// The loop, if a goal whose run met a limit is proved to have no end.
pub fn endless(runner: &Runner, values: &[Term], run: &Run) -> Option<Finding> {
    let mut early = runner.clone();
    early.limits.steps = EARLY_STEPS.min(run.steps / 2);
    // A goal that still gave answers late in its run may be a generator, and endless on purpose.
    let answers = run.observation.answers.len();
    endless_within(&early, values, answers).or_else(|| endless_within(runner, values, 0))
}

/// Answers that recur count as a loop only if the run has given just so many.
fn endless_within(runner: &Runner, values: &[Term], answers: usize) -> Option<Finding> {
    runner.with_stack(values, |run, machine| {
        // A turn is proved from the program as it was loaded.
        let has_state = run.effects.involve_state();
        if has_state || !matches!(run.observation.ending, Ending::Limit(_)) {
            return None;
        }
        let stack: Vec<_> = machine.activations().collect();
        let may_answer =
            run.observation.answers.len() == answers && !stack.iter().any(|call| call.may_cut);
        let calls = open_calls(machine, &stack);
        let pairs = (1..calls.len()).flat_map(|gap| calls.iter().zip(&calls[gap..]).take(3));
        let mut pairs = pairs.filter(|(inner, outer)| inner.key == outer.key).take(ATTEMPTS);
        let (inner, outer) = pairs.find(|(inner, outer)| {
            Family::of(&outer.goal, &inner.goal).is_some_and(|family| {
                family.is_closed(runner, outer.key, outer.height - inner.height, may_answer)
            })
        })?;
        // Whichever turn the limit fell in, the place is the last one of the cycle in the source.
        let cycle = &stack[inner.height + 1..=outer.height];
        let users = (0..cycle.len()).filter(|&index| {
            cycle[index].place.is_users() && cycle[index].key().is_some_and(|key| !key.is_hidden())
        });
        let start = inner.height + 1 + users.max_by_key(|&index| cycle[index].place)?;
        let key = stack[start].key()?;
        let first = stack.iter().rfind(|call| call.key() == Some(key))?;
        let first = machine.rewind_to(first).and_then(|goal| machine.term_of(goal).ok())?;
        let finding = Finding::new(Kind::Loop, runner.subject.goal_for(values), run.place);
        Some(finding.with_detail(first).with_stack(&stack[start..]))
    })
}

/// The innermost calls of the user's, without those that have constraints on their variables.
fn open_calls(machine: &mut Machine, stack: &[Activation]) -> Vec<OpenCall> {
    let users = stack.iter().enumerate().filter(|(_, call)| call.clause.place.is_users());
    let open_call = |(height, call): (usize, &Activation)| {
        let goal = machine.rewind_to(call)?;
        let (goal, variables) = machine.term_and_variables_of(goal).ok()?;
        let is_free = variables.iter().all(|&variable| machine.attributes(variable) == Cell::NIL);
        is_free.then_some(OpenCall { key: call.key()?, goal, height })
    };
    let mut total = 0;
    let fits = |call: &OpenCall| {
        let fits = total < CALLS_SIZE;
        total += call.goal.subterms().count();
        fits
    };
    users.take(CALLS).filter_map(open_call).take_while(fits).collect()
}

/// A set of calls: a goal whose variables from `first_hole` on range over sorts.
struct Family {
    goal: Term,
    first_hole: u32,
    holes: Vec<Input>,
    /// The values of the holes in the earlier call.
    values: Vec<Term>,
}

impl Family {
    fn of(earlier: &Term, later: &Term) -> Option<Family> {
        let first_hole = earlier.variable_count();
        let mut family =
            Family { goal: Term::NIL, first_hole, holes: Vec::new(), values: Vec::new() };
        family.goal = family.generalise_arguments(earlier, later)?;
        Some(family)
    }

    fn generalise_arguments(&mut self, earlier: &Term, later: &Term) -> Option<Term> {
        let pairs = earlier.args().iter().zip(later.args());
        let args = pairs.map(|(earlier, later)| deep(|| self.generalise(earlier, later)));
        Some(Term::callable(earlier.name()?, args.collect::<Option<Vec<_>>>()?))
    }

    fn generalise(&mut self, earlier: &Term, later: &Term) -> Option<Term> {
        let is_ground = |term: &Term| term.variables().next().is_none();
        // A list or another chain that has changed its length is not taken apart.
        let is_chain = |term: &Term| term.args().iter().any(|part| part.name() == term.name());
        let sort = match (earlier, later) {
            _ if earlier == later => return Some(earlier.clone()),
            (Term::Integer(from), Term::Integer(to)) => Sort::Integer {
                low: (from < to).then(|| from.clone()),
                high: (from > to).then(|| from.clone()),
            },
            _ if (is_chain(earlier) || is_chain(later))
                && earlier.depth() != later.depth()
                && is_ground(earlier)
                && is_ground(later) =>
            {
                Sort::ANY
            }
            (Term::Compound(left), Term::Compound(right))
                if (left.name, left.args.len()) == (right.name, right.args.len()) =>
            {
                return self.generalise_arguments(earlier, later);
            }
            _ if is_ground(earlier) && is_ground(later) => Sort::ANY,
            _ => return None,
        };
        self.holes.push(Input { sort, depth: None, open: false });
        self.values.push(earlier.clone());
        Some(Term::Variable(self.first_hole + self.holes.len() as u32 - 1))
    }

    /// Whether every member calls another, so many calls further in.
    fn is_closed(&self, runner: &Runner, key: Key, depth: usize, may_answer: bool) -> bool {
        let (arenas, limits) =
            (Arenas::default(), Limits { steps: TURN_STEPS, ..Limits::default() });
        let (program, builtins) = (runner.program, builtins::table());
        let mut machine =
            Machine::new(Environment { program, builtins, limits: &limits, arenas: &arenas });
        let holes = self.holes.iter().zip(&self.values);
        let holes: Vec<_> = holes.map(|(hole, value)| machine.input(hole, value)).collect();
        machine.halt_at(key, depth);
        let recurs = self.next_call(&mut machine, key, holes, may_answer);
        recurs.is_some_and(|next| self.has(&mut machine, next) == Some(true))
            && self.always_follows(machine.into_path_condition())
    }

    fn next_call(
        &self,
        machine: &mut Machine,
        key: Key,
        holes: Vec<Cell>,
        may_answer: bool,
    ) -> Option<Cell> {
        let mut variables: Vec<_> = (0..self.first_hole).map(|_| machine.new_variable()).collect();
        variables.extend(holes);
        let goal = machine.build_term(&self.goal, &mut variables).ok()?;
        let (mut outcome, mut has_answered) = (machine.solve(key.module, goal), false);
        while outcome == Ok(true) && may_answer {
            (outcome, has_answered) = (machine.next_answer(), true);
        }
        let stack: Vec<_> = machine.activations().collect();
        let (innermost, callers) = stack.split_first()?;
        let is_cut_off = has_answered && callers.iter().any(|call| call.may_cut);
        let is_at_call = outcome == Err(Stop::Halt) && innermost.key() == Some(key);
        machine.rewind_to(innermost).filter(|_| is_at_call && !is_cut_off)
    }

    /// Decides whether a call is a member.
    fn has(&self, machine: &mut Machine, call: Cell) -> Option<bool> {
        let (_, unbound) = machine.term_and_variables_of(call).ok()?;
        let mut variables = Vec::new();
        let pattern = machine.build_term(&self.goal, &mut variables).ok()?;
        let is_free = |machine: &Machine, cell| machine.attributes(cell) == Cell::NIL;
        if !unbound.iter().all(|&cell| is_free(machine, cell))
            || !machine.unify(pattern, call).ok()?
        {
            return Some(false);
        }
        // The call's variables must be as many and as distinct as before, and none in a hole.
        let holes = variables.split_off(self.first_hole as usize);
        let mut is_variant = unbound.len() == variables.len();
        for cells in [unbound, variables] {
            let list = machine.list(&cells);
            let distinct = Term::list((0..self.first_hole).map(Term::Variable));
            is_variant &= machine.term_of(list).ok()? == distinct;
        }
        let mut holes = holes.into_iter().zip(&self.holes);
        Some(is_variant && holes.all(|(cell, hole)| is_within(machine, cell, hole) == Some(true)))
    }

    /// Whether no member can leave the path.
    fn always_follows(&self, mut path: PathCondition) -> bool {
        let is_exact = path.truncated.is_none()
            && path.decisions.iter().all(|it| matches!(it.kind, DecisionKind::Branch(_)));
        let (mut known, (inputs, variables)) = (self.tangents(&path), self.without_products(&path));
        is_exact
            && take(&mut path.conditions).into_iter().all(|condition| {
                let verdict = Solver::default().solve(Query {
                    inputs: &inputs,
                    variables: &variables,
                    conditions: &known,
                    goal: &!condition.clone(),
                    hint: None,
                    seed: None,
                    fuel: FUEL,
                });
                known.push(condition);
                matches!(verdict, Verdict::Unsatisfiable { .. })
            })
    }

    /// The path's variables with each product an integer input, since the solver refutes only what
    /// is linear. That admits more members, never fewer.
    fn without_products(&self, path: &PathCondition) -> (Vec<Input>, Variables) {
        let (mut inputs, mut variables) = (self.holes.clone(), Variables::default());
        for (_, definition) in path.variables.iter() {
            variables.define(if let Definition::Product(_) = definition {
                inputs.push(Input { sort: Sort::INTEGER, depth: None, open: false });
                Definition::Input(inputs.len() as u32 - 1)
            } else {
                definition.clone()
            });
        }
        (inputs, variables)
    }

    /// Linear facts about each product: it lies above its tangent plane at the earlier call
    /// wherever both factors have moved the same way.
    fn tangents(&self, path: &PathCondition) -> Vec<Formula> {
        let valuation = Valuation::new(&path.variables, &self.values);
        let tangent = |(product, definition): (Var, &Definition)| {
            let Definition::Product(factors) = definition else { return None };
            let [x, y] = &**factors;
            let (a, b) = (valuation.sum(x)?, valuation.sum(y)?);
            let (dx, dy) = (x.clone().plus_constant(-&a), y.clone().plus_constant(-&b));
            let plane = x.clone().scaled(&b) + &dy.clone().scaled(&a);
            let apart = |rises: &Linear, falls: &Linear| {
                let rises = Formula::NonNegative(rises.clone().plus_constant(-1));
                Formula::And(vec![rises, !Formula::NonNegative(falls.clone())])
            };
            let above = Formula::NonNegative(Linear::from(product) - &plane);
            Some(Formula::Or(vec![above, apart(&dx, &dy), apart(&dy, &dx)]))
        };
        path.variables.iter().filter_map(tangent).collect()
    }
}

fn is_within(machine: &mut Machine, cell: Cell, hole: &Input) -> Option<bool> {
    let Sort::Integer { low, high } = &hole.sort else {
        return Some(machine.term_of(cell).ok()?.variables().next().is_none());
    };
    let value = machine.integer(machine.deref(cell)).ok()?;
    let bounds = [(Comparison::AtLeast, low), (Comparison::AtMost, high)];
    Some(bounds.into_iter().all(|(comparison, bound)| {
        bound.clone().is_none_or(|bound| {
            machine.compare(comparison, &value, &Number::plain(Term::Integer(bound)))
        })
    }))
}
