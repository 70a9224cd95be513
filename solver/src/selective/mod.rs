//! Constraint selective unification, as in section 4.2 of *Concolic Testing in CLP*.
//!
//! A constraint atom is a [`Formula`] over the arguments of one call: the instances that it stands
//! for. Local variables are gone from it, so its negation needs no quantifier.

mod alts;
mod atoms;

use rustc_hash::FxHashMap;

pub use alts::Alternative;

use crate::{Definition, Formula, Input, Query, Solver, Sort, Unknown, Var, Variables, Verdict};

/// The work that one satisfiability check may take.
const FUEL: u64 = 100_000;

/// The instances of a call. `Var(n)` is its `n`th argument.
pub struct Selective {
    inputs: Vec<Input>,
    variables: Variables,
    defined: FxHashMap<Definition, Var>,
    solver: Solver,
}

/// The weakest constraint under which a call unifies with none of these heads.
pub fn neg_constr<'a>(heads: impl IntoIterator<Item = &'a Formula>) -> Formula {
    Formula::And(heads.into_iter().map(|head| !head.clone()).collect())
}

impl Selective {
    /// The sorts give the domain of each argument: terms, naturals or integers.
    pub fn new(sorts: impl IntoIterator<Item = Sort>) -> Selective {
        let inputs: Vec<_> =
            sorts.into_iter().map(|sort| Input { sort, depth: None, open: false }).collect();
        let mut variables = Variables::default();
        for index in 0..inputs.len() {
            variables.define(Definition::Input(index as u32));
        }
        Selective { inputs, variables, defined: FxHashMap::default(), solver: Solver::default() }
    }

    /// Whether the call under this constraint unifies with the head: they have a common instance.
    pub fn unifies(&mut self, constraint: &Formula, head: &Formula) -> Result<bool, Unknown> {
        let query = Query {
            inputs: &self.inputs,
            variables: &self.variables,
            conditions: std::slice::from_ref(constraint),
            goal: head,
            hint: None,
            seed: None,
            fuel: FUEL,
        };
        match self.solver.solve(query) {
            Verdict::Model(_) => Ok(true),
            Verdict::Unsatisfiable { .. } => Ok(false),
            Verdict::Unknown(why) => Err(why),
        }
    }

    /// The weakest strengthening of a constraint under which the call unifies with each positive
    /// head, separately, and with no negative one. By Proposition 1 there is one only if
    /// [`neg_constr`] gives it.
    pub fn solve<'a>(
        &mut self,
        constraint: &Formula,
        positive: impl IntoIterator<Item = &'a Formula>,
        negative: impl IntoIterator<Item = &'a Formula>,
    ) -> Result<Option<Formula>, Unknown> {
        let solution = Formula::And(vec![constraint.clone(), neg_constr(negative)]);
        for head in positive {
            if !self.unifies(&solution, head)? {
                return Ok(None);
            }
        }
        Ok(self.unifies(&solution, &Formula::TRUE)?.then_some(solution))
    }

    /// The fuel that all checks so far have taken.
    pub fn work(&self) -> u64 {
        self.solver.work()
    }

    fn define(&mut self, definition: Definition) -> Var {
        *self.defined.entry(definition).or_insert_with_key(|it| self.variables.define(it.clone()))
    }
}
