//! The flips that are still to be tried, and the order in which they come.

use std::sync::Arc;

use clpconc_term::Term;

use crate::machine::PathCondition;

/// A run as the explorer remembers it.
#[derive(Debug)]
pub struct Path {
    pub values: Arc<[Term]>,
    pub condition: PathCondition,
}

/// A question for the solver: inputs that follow a path up to a decision and then do something else.
#[derive(Clone)]
pub struct Flip {
    pub path: Arc<Path>,
    pub index: usize,
    pub aim: Aim,
    /// Which of the decision's other ways it takes. Only a switch has several.
    pub case: usize,
}

impl Flip {
    pub fn new(path: &Arc<Path>, index: usize, aim: Aim) -> Flip {
        Flip { path: path.clone(), index, aim, case: 0 }
    }

    /// The first flip of each decision of a path that could go another way.
    pub fn all(path: &Arc<Path>, first_new: usize) -> impl Iterator<Item = Flip> {
        (first_new..path.condition.decisions.len())
            .filter(|&index| path.condition.alternatives(index) > 0)
            .map(|index| Flip::new(path, index, Aim::Opposite))
    }

    pub fn next_case(&self) -> Option<Flip> {
        let case = self.case + 1;
        (case < self.path.condition.alternatives(self.index)).then(|| Flip { case, ..self.clone() })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Aim {
    /// Go the other way.
    Opposite,
    /// Go the other way once more, keeping what a later part of this path has found.
    Again,
    /// Go the same way at an inequality, with nothing to spare.
    Boundary,
}

/// A search strategy.
pub trait Frontier: Send {
    /// Adds the flips of a path's decisions from `first_new` on, and tells whether the path is new.
    fn add(&mut self, path: &Arc<Path>, first_new: usize) -> bool;

    fn pop(&mut self) -> Option<Flip>;

    /// Takes the next case of the flip that was last popped.
    fn put_back(&mut self, flip: Flip);

    /// Learns how much work the flip that was last popped took, its run included.
    fn charge(&mut self, _work: u64) {}
}
