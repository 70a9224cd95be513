//! Builds queries as the machine does, and shows their verdicts as text.

use std::sync::Arc;

use clpconc_solver::{
    Definition, Formula, Input, Linear, Query, Solver, Sort, Var, Variables, Verdict,
};
use clpconc_term::{Atom, Int, Term};

pub const FUEL: u64 = 200_000;

#[derive(Default, Debug)]
pub struct Problem {
    pub inputs: Vec<Input>,
    pub variables: Variables,
    pub conditions: Vec<Formula>,
    pub hint: Option<Vec<Term>>,
}

impl Problem {
    pub fn input(&mut self, sort: Sort, depth: Option<u32>) -> Var {
        self.inputs.push(Input { sort, depth, open: false });
        self.var(Definition::Input(self.inputs.len() as u32 - 1))
    }

    /// The variable with this definition, made if it is new.
    pub fn var(&mut self, definition: Definition) -> Var {
        let known = self.variables.iter().find(|entry| *entry.1 == definition).map(|entry| entry.0);
        known.unwrap_or_else(|| self.variables.define(definition))
    }

    pub fn argument(&mut self, parent: Var, index: u32) -> Var {
        self.var(Definition::Argument(parent, index))
    }

    pub fn constant(&mut self, term: Term) -> Var {
        self.var(Definition::Constant(term))
    }

    /// Requires a list to have at least this many elements, and returns them with the rest.
    pub fn elements(&mut self, mut list: Var, count: usize) -> (Vec<Var>, Var) {
        let mut elements = Vec::new();
        for _ in 0..count {
            self.conditions.push(is_cell(list));
            elements.push(self.variables.define(Definition::Argument(list, 0)));
            list = self.variables.define(Definition::Argument(list, 1));
        }
        (elements, list)
    }

    /// The values of the model, or the name of another verdict.
    pub fn answer(&self, goal: Formula) -> String {
        match solve(self.query(&goal)) {
            Verdict::Model(values) => values.iter().map(show).collect::<Vec<_>>().join(" "),
            Verdict::Unsatisfiable { within_depth: false } => "unsatisfiable".into(),
            Verdict::Unsatisfiable { within_depth: true } => "too deep".into(),
            Verdict::Unknown(reason) => format!("unknown: {reason:?}"),
        }
    }

    pub fn query<'a>(&'a self, goal: &'a Formula) -> Query<'a> {
        Query {
            inputs: &self.inputs,
            variables: &self.variables,
            conditions: &self.conditions,
            goal,
            hint: self.hint.as_deref(),
            seed: None,
            fuel: FUEL,
        }
    }
}

/// Solves, and checks a model once more.
pub fn solve(query: Query) -> Verdict {
    let verdict = Solver::default().solve(query);
    if let Verdict::Model(values) = &verdict {
        assert!(query.is_satisfied_by(values), "{values:?} is no model of {:?}", query.goal);
    }
    verdict
}

pub fn linear(terms: &[(i64, Var)], constant: i64) -> Linear {
    let mut sum = Linear::from(Int::new(constant));
    terms.iter().for_each(|&(coefficient, var)| sum.add_term(var, coefficient.into()));
    sum
}

pub fn between(low: i64, high: i64) -> Sort {
    Sort::Integer { low: Some(low.into()), high: Some(high.into()) }
}

pub fn list_of(element: Sort) -> Sort {
    Sort::List(Arc::new(element))
}

pub fn compound<const N: usize>(name: &str, arguments: [Term; N]) -> Term {
    Term::compound(Atom::new(name), arguments)
}

pub fn show(term: &Term) -> String {
    let joined = |terms: Vec<&Term>| terms.into_iter().map(show).collect::<Vec<_>>().join(",");
    match (term, term.as_list()) {
        (_, Some(items)) => format!("[{}]", joined(items)),
        (Term::Variable(index), _) => format!("_{index}"),
        (Term::Integer(value), _) => value.to_string(),
        (Term::Rational(value), _) => value.to_string(),
        (Term::Float(value), _) => format!("{value:?}"),
        (Term::Atom(atom), _) => atom.to_string(),
        (Term::String(text), _) => format!("{text:?}"),
        (Term::Compound(it), _) => format!("{}({})", it.name, joined(it.args.iter().collect())),
    }
}

pub fn at_least(var: Var, low: i64) -> Formula {
    Formula::NonNegative(linear(&[(1, var)], -low))
}

pub fn less(lesser: Var, greater: Var) -> Formula {
    Formula::NonNegative(linear(&[(-1, lesser), (1, greater)], -1))
}

pub fn is_cell(var: Var) -> Formula {
    Formula::Functor(var, Atom::CONS, 2)
}
