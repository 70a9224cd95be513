//! Finds the clauses of a large predicate by its indexes. An input that is looked up among many keys
//! is one decision with a case for each, so that n facts cost n short paths and not n long ones.

use clpconc_solver::Var;
use clpconc_term::Term;

use super::choice::Candidates;
use super::shadow::Switch;
use super::solve::Continuation;
use super::survey::Survey;
use super::{Machine, Step};
use crate::program::{Cell, Index, Predicate, Tag};

/// Fewer clauses are decided one by one, on their whole heads, which gives fewer paths.
const LEAST_FOR_SWITCH: usize = 256;

impl<'r> Machine<'r> {
    /// Stands apart, so that the call of a small predicate is compiled for that case alone.
    #[inline(never)]
    pub(super) fn choose_by_index(
        &mut self,
        predicate: &'r Predicate,
        caller: Continuation<'r>,
    ) -> Step<bool> {
        let candidates = self.candidates(predicate);
        self.choose(candidates, 0, caller)
    }

    /// The clauses that the arguments can match, or more.
    pub(super) fn candidates(&mut self, predicate: &'r Predicate) -> Candidates<'r> {
        match predicate.clauses.len() {
            ..Index::LEAST_CLAUSES => Candidates::Program(&predicate.clauses),
            _ => self.look_up(predicate).unwrap_or(Candidates::Program(&predicate.clauses)),
        }
    }

    fn look_up(&mut self, predicate: &'r Predicate) -> Option<Candidates<'r>> {
        // The trace of the rules and a survey show every head that is tried.
        if self.recorder.is_some() || self.survey != Survey::Never {
            return None;
        }
        let known = predicate.indexes().iter().filter_map(|index| {
            let key = self.index_key(self.args[index.argument]);
            (key != Cell::NONE).then(|| index.clauses(key))
        });
        let mut fewest = known.min_by_key(|clauses| clauses.len());
        if fewest.is_none_or(|clauses| clauses.len() >= LEAST_FOR_SWITCH)
            && let Some((index, var)) = self.switchable(predicate)
        {
            fewest = Some(self.switch(index, var));
        }
        Some(Candidates::Indexed(predicate, fewest?))
    }

    /// The index with most keys whose argument is a ground input that the path has not fixed.
    fn switchable(&self, predicate: &'r Predicate) -> Option<(&'r Index, Var)> {
        let may_switch = self.budget.limits.switches && self.describer.is_none();
        let undecided = |index: &'r Index| {
            let argument = self.deref(self.args[index.argument]);
            let is_undecided = argument.is(Tag::Input)
                && self.functor(argument).is_none()
                && !self.shadows.is_open(argument);
            is_undecided.then(|| (index, Var(argument.index() as u32)))
        };
        let large = predicate.indexes().iter().filter(|it| it.keys.len() >= LEAST_FOR_SWITCH);
        large.filter(|_| may_switch).filter_map(undecided).rev().max_by_key(|(it, _)| it.keys.len())
    }

    fn switch(&mut self, index: &'r Index, var: Var) -> &'r Vec<u32> {
        let key = match self.concrete_value(Cell::new(Tag::Input, var.0 as usize)) {
            Term::Compound(compound) => Cell::functor(compound.name, compound.args.len()),
            constant => Cell::constant(&constant).unwrap_or(Cell::NONE),
        };
        let taken = index.case(key).unwrap_or(index.keys.len());
        let decision = self.shadows.path.decisions.len();
        self.decide_case(Switch { decision, var, keys: index.keys.clone(), taken });
        index.clauses(key)
    }
}
