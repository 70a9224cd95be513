//! The queries that exploring four small programs asks, made without the machine.

use std::sync::Arc;

use clpconc_solver::{
    Definition, Formula, Input, Linear, Query, Solver, Sort, Valuation, Var, Variables, Verdict,
};
use clpconc_term::{Atom, Int, Term};

/// One run: its inputs, and the decisions that it made.
pub struct Path {
    values: Vec<Term>,
    variables: Variables,
    conditions: Vec<Formula>,
}

pub struct Workload {
    inputs: Vec<Input>,
    /// A path, how many of its decisions are kept, and the opposite of the next.
    pub flips: Vec<(Arc<Path>, usize, Formula)>,
}

pub const PROGRAMS: [&str; 4] = ["occurs", "peano", "quicksort", "tariff"];

impl Workload {
    pub fn new(program: &str) -> Workload {
        let integers = Sort::List(Arc::new(Sort::INTEGER));
        let (sorts, depth, run): (_, _, fn(&mut Path)) = match program {
            "occurs" => (vec![Sort::ANY; 2], 10, |path| path.occurs()),
            "peano" => (vec![Sort::ANY], 100, |path| path.peano()),
            "quicksort" => (vec![integers], 6, |path| path.quicksort()),
            _ => (vec![integers], 6, |path| path.tariff()),
        };
        let input = |sort| Input { sort, depth: Some(depth), open: false };
        let inputs: Vec<Input> = sorts.into_iter().map(input).collect();
        let mut pending = vec![(vec![Term::NIL; inputs.len()], 0)];
        let mut workload = Workload { inputs, flips: Vec::new() };
        while let Some((values, first_new)) = pending.pop() {
            let mut path = Path { values, variables: Variables::default(), conditions: Vec::new() };
            for index in 0..path.values.len() {
                path.variables.define(Definition::Input(index as u32));
            }
            run(&mut path);
            let path = Arc::new(path);
            for index in first_new..path.conditions.len() {
                let flip = (path.clone(), index, !path.conditions[index].clone());
                if let Verdict::Model(values) = Solver::default().solve(workload.query(&flip)) {
                    pending.push((values, index + 1));
                }
                workload.flips.push(flip);
            }
        }
        workload
    }

    pub fn query<'a>(&'a self, (path, index, goal): &'a (Arc<Path>, usize, Formula)) -> Query<'a> {
        Query {
            inputs: &self.inputs,
            variables: &path.variables,
            conditions: &path.conditions[..*index],
            goal,
            hint: Some(&path.values),
            seed: None,
            fuel: 400_000,
        }
    }
}

impl Path {
    fn decide(&mut self, test: Formula) -> bool {
        let holds = Valuation::new(&self.variables, &self.values).holds(&test);
        self.conditions.push(if holds { test } else { !test });
        holds
    }

    fn arguments<const N: usize>(&mut self, compound: Var) -> [Var; N] {
        std::array::from_fn(|index| {
            self.variables.define(Definition::Argument(compound, index as u32))
        })
    }

    fn occurs(&mut self) {
        let mut list = Var(1);
        loop {
            let ([head, tail], is_cell) =
                (self.arguments(list), Formula::Functor(list, Atom::CONS, 2));
            let is_found =
                self.decide(Formula::And(vec![is_cell.clone(), Formula::Equal(Var(0), head)]));
            if !is_found && !self.decide(is_cell) {
                return;
            }
            list = tail;
        }
    }

    fn peano(&mut self) {
        let mut number = Var(0);
        while !self.decide(Formula::Is(number, Term::integer(0)))
            && self.decide(Formula::Functor(number, Atom::new("s"), 1))
        {
            [number] = self.arguments(number);
        }
    }

    /// Visits the elements of the first input, deciding before each whether the list goes on.
    fn for_each_element(&mut self, mut visit: impl FnMut(&mut Path, Var)) {
        let mut list = Var(0);
        while !self.decide(Formula::Is(list, Term::NIL)) {
            let [head, tail] = self.arguments(list);
            visit(self, head);
            list = tail;
        }
    }

    fn quicksort(&mut self) {
        let (mut pivot, mut parts) = (None, vec![Vec::new(), Vec::new()]);
        self.for_each_element(|path, element| match pivot {
            None => pivot = Some(element),
            Some(pivot) => parts[usize::from(path.is_at_most(element, pivot))].push(element),
        });
        while let Some(part) = parts.pop() {
            if let Some((&pivot, rest)) = part.split_first() {
                let (low, high) = rest.iter().partition(|&&it| self.is_at_most(it, pivot));
                parts.extend([high, low]);
            }
        }
    }

    fn is_at_most(&mut self, left: Var, right: Var) -> bool {
        self.decide(Formula::NonNegative(Linear::from(right) - &left.into()))
    }

    fn tariff(&mut self) {
        self.for_each_element(|path, reading| {
            let (reading, twelve) = (Linear::from(reading), Int::new(12));
            if !path.decide(Formula::NonNegative(
                reading.clone().scaled(&Int::new(-3)).plus_constant(92),
            )) {
                let dozens =
                    Definition::Quotient(Box::new([reading.clone(), twelve.clone().into()]));
                let whole = Linear::from(path.variables.define(dozens)).scaled(&twelve);
                path.decide(Formula::Zero((reading - &whole).plus_constant(-5)));
            }
        });
    }
}
