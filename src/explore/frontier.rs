//! The flips that are still to be tried, and the order in which they come.

use std::sync::Arc;

use clpconc_term::Term;

use crate::machine::{DecisionKind, PathCondition};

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

    /// Learns how much work the flip that was last popped took, its run included.
    fn charge(&mut self, _work: u64) {}
}

/// Flips the last decision first. It holds only one path for each level of the tree.
#[derive(Default)]
pub struct DepthFirst {
    /// Each path with the decisions that are left to flip.
    stack: Vec<(Arc<Path>, std::ops::Range<usize>)>,
}

impl Frontier for DepthFirst {
    fn add(&mut self, path: &Arc<Path>, first_new: usize) -> bool {
        self.stack.push((path.clone(), first_new..path.condition.decisions.len()));
        true
    }

    fn pop(&mut self) -> Option<Flip> {
        loop {
            let (path, left) = self.stack.last_mut()?;
            let is_branch = |&index: &usize| {
                matches!(path.condition.decisions[index].kind, DecisionKind::Branch(_))
            };
            match left.rfind(is_branch) {
                Some(index) => return Some(Flip { path: path.clone(), index, aim: Aim::Opposite }),
                None => self.stack.pop(),
            };
        }
    }
}
