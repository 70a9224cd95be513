//! From a flip to the inputs of the next run.

use clpconc_solver::{Formula, Query, Solver, Variables, Verdict};
use clpconc_term::Term;

use super::Subject;
use super::frontier::{Aim, Flip, Path};
use crate::machine::{DecisionKind, PathCondition};

/// The work that one query may take.
pub const FUEL: u64 = 400_000;

impl Flip {
    /// Solves the decisions before this one, and its aim.
    pub fn solve(&self, solver: &mut Solver, subject: &Subject) -> Verdict {
        self.solve_after(&self.path.condition.conditions[..self.index], solver, subject)
    }

    /// Solves it as if nothing had been pinned, if something was. The model may take another path.
    pub fn solve_unpinned(&self, solver: &mut Solver, subject: &Subject) -> Option<Verdict> {
        let PathCondition { conditions, decisions, .. } = &self.path.condition;
        let earlier = conditions.iter().zip(&decisions[..self.index]);
        if earlier.clone().all(|(_, decision)| decision.kind != DecisionKind::Pin) {
            return None;
        }
        let unpinned = earlier.filter(|(_, decision)| decision.kind != DecisionKind::Pin);
        Some(self.solve_after(
            &unpinned.map(|(condition, _)| condition.clone()).collect::<Vec<_>>(),
            solver,
            subject,
        ))
    }

    /// Whether a run of this flip's model went as predicted (Theorem 2 of *Concolic Testing in CLP*).
    pub fn is_followed_by(&self, run: &PathCondition) -> bool {
        let planned = &self.path.condition;
        let is_pin = planned.alternatives(self.index) == 0;
        run.conditions.starts_with(&planned.conditions[..self.index])
            && (is_pin || run.conditions.get(self.index) == Some(&self.goal()))
    }

    fn goal(&self) -> Formula {
        match self.aim {
            Aim::Boundary => self.path.condition.conditions[self.index].clone(),
            Aim::Opposite | Aim::Again => self.path.condition.alternative(self.index, self.case),
        }
    }

    fn solve_after(
        &self,
        conditions: &[Formula],
        solver: &mut Solver,
        subject: &Subject,
    ) -> Verdict {
        let solve =
            if self.aim == Aim::Boundary { Solver::solve_at_boundary } else { Solver::solve };
        let (variables, hint) = (&self.path.condition.variables, self.path.hint(subject));
        solve(
            solver,
            Query {
                inputs: &subject.inputs,
                variables,
                conditions,
                goal: &self.goal(),
                hint,
                seed: None,
                fuel: FUEL,
            },
        )
    }
}

impl Path {
    /// An open input is solved afresh, so that it is unbound only where the decisions say so.
    fn hint(&self, subject: &Subject) -> Option<&[Term]> {
        (!subject.is_open()).then_some(&*self.values)
    }

    /// Other inputs that make the first `length` decisions of this path, picked by the seed.
    pub fn draw(
        &self,
        length: usize,
        seed: u64,
        solver: &mut Solver,
        subject: &Subject,
    ) -> Option<Vec<Term>> {
        let (variables, conditions) =
            (&self.condition.variables, &self.condition.conditions[..length]);
        let (inputs, hint, seed) = (&subject.inputs, self.hint(subject), Some(seed));
        model(solver.solve(Query {
            inputs,
            variables,
            conditions,
            goal: &Formula::TRUE,
            hint,
            seed,
            fuel: FUEL,
        }))
    }
}

impl Subject {
    /// Inputs of the right sorts: the simplest, or with a seed any.
    pub fn draw(&self, seed: Option<u64>, solver: &mut Solver) -> Option<Vec<Term>> {
        let (variables, goal) = (&Variables::default(), &Formula::TRUE);
        [&self.likely_inputs, &self.inputs].into_iter().find_map(|inputs| {
            model(solver.solve(Query {
                inputs,
                variables,
                conditions: &[],
                goal,
                hint: None,
                seed,
                fuel: FUEL,
            }))
            .filter(|values| self.admits(values))
        })
    }
}

fn model(verdict: Verdict) -> Option<Vec<Term>> {
    if let Verdict::Model(values) = verdict { Some(values) } else { None }
}
