//! The function `alts` of Definition 8: the other sets of heads that a call could unify with.
//!
//! There may be exponentially many, so they come lazily: none, each head alone, all, and then
//! whatever the SAT solver proposes. An infeasible set rules out all that fail for its reason.

use rustc_hash::FxHashSet;
use rustsat::solvers::{Solve, SolverResult};
use rustsat::types::{Lit, TernaryVal};
use rustsat_batsat::BasicSolver;

use super::{Selective, neg_constr};
use crate::{Formula, Unknown};

/// A constraint on the call, and the positions of the heads that it then unifies with.
#[derive(Clone, PartialEq, Debug)]
pub struct Alternative {
    pub heads: Vec<usize>,
    pub constraint: Formula,
}

impl Selective {
    /// The alternatives to the set `matched`, for a call under `constraint`.
    pub fn alts<'a>(
        &'a mut self,
        constraint: &'a Formula,
        heads: &'a [Formula],
        matched: &[usize],
    ) -> impl Iterator<Item = Result<Alternative, Unknown>> + use<'a> {
        let mut subsets = Subsets::new(heads.len());
        subsets.take(matched);
        std::iter::from_fn(move || {
            loop {
                let chosen = subsets.next()?;
                let verdict = self.try_subset(constraint, heads, chosen, &mut subsets).transpose();
                if verdict.is_some() {
                    return verdict;
                }
            }
        })
    }

    fn try_subset(
        &mut self,
        constraint: &Formula,
        heads: &[Formula],
        chosen: Vec<usize>,
        subsets: &mut Subsets,
    ) -> Result<Option<Alternative>, Unknown> {
        let at = |positions: &[usize]| positions.iter().map(|&it| &heads[it]).collect::<Vec<_>>();
        let mut others: Vec<_> = (0..heads.len()).filter(|it| !chosen.contains(it)).collect();
        if let Some(constraint) = self.solve(constraint, at(&chosen), at(&others))? {
            return Ok(Some(Alternative { heads: chosen, constraint }));
        }
        let avoiding =
            |others: &[usize]| Formula::And(vec![constraint.clone(), neg_constr(at(others))]);
        for lost in chosen {
            if self.unifies(&avoiding(&others), &heads[lost])? {
                continue;
            }
            for index in (0..others.len()).rev() {
                let spared = others.remove(index);
                if self.unifies(&avoiding(&others), &heads[lost])? {
                    others.insert(index, spared);
                }
            }
            subsets.require(others.iter().map(|&it| has(it)).chain([!has(lost)]));
            break;
        }
        Ok(None)
    }
}

/// The sets of heads that are neither taken nor ruled out.
struct Subsets {
    count: usize,
    /// Those that come before the SAT solver's, the next last.
    first: Vec<Vec<usize>>,
    taken: FxHashSet<Vec<usize>>,
    sat: BasicSolver,
}

fn has(head: usize) -> Lit {
    Lit::positive(head as u32)
}

impl Subsets {
    fn new(count: usize) -> Subsets {
        let alone = (0..count).rev().map(|head| vec![head]);
        let first = [(0..count).collect()].into_iter().chain(alone).chain([Vec::new()]).collect();
        Subsets { count, first, taken: FxHashSet::default(), sat: BasicSolver::default() }
    }

    fn next(&mut self) -> Option<Vec<usize>> {
        loop {
            let subset = self.first.pop().or_else(|| self.proposal())?;
            if self.take(&subset) {
                return Some(subset);
            }
        }
    }

    fn proposal(&mut self) -> Option<Vec<usize>> {
        (self.sat.solve().ok()? == SolverResult::Sat).then(|| {
            let is_in = |&head: &usize| matches!(self.sat.lit_val(has(head)), Ok(TernaryVal::True));
            (0..self.count).filter(is_in).collect()
        })
    }

    /// Tells whether the set was still there.
    fn take(&mut self, subset: &[usize]) -> bool {
        let differs = |head| if subset.contains(&head) { !has(head) } else { has(head) };
        self.require((0..self.count).map(differs));
        self.taken.insert(subset.to_vec())
    }

    fn require(&mut self, one_of: impl Iterator<Item = Lit>) {
        self.sat.add_clause(one_of.collect()).expect("batsat accepts every clause");
    }
}
