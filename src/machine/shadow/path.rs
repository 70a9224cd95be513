//! What a run decided. This is all that the explorer sees of the symbolic state.

use clpconc_solver::{Formula, Variables};

use crate::machine::GoalConstraint;
use crate::program::{Place, ProbeId};

#[derive(Clone, Default, Debug)]
pub struct PathCondition {
    pub variables: Variables,
    /// One for each decision, the way it went: all of them hold of the run's inputs.
    pub conditions: Vec<Formula>,
    pub decisions: Vec<Decision>,
    /// So many decisions, from the first on, are given and never flipped.
    pub settled: usize,
    pub snapshots: Vec<super::Snapshot>,
    /// Where the run first had a decision to make beyond its limit, and went on concretely.
    pub truncated: Option<Place>,
    pub goal: GoalConstraint,
    /// A hash of the heads that matched in surveys.
    pub surveyed: u64,
    /// A compound in an open input was taken to be ground, since the run had not asked for its functor.
    pub assumed_ground: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Decision {
    /// The goal or head of the user's that led to it.
    pub place: Place,
    /// The goal or head that made it, which may be in a library.
    pub origin: Place,
    /// The probe that the run had last reached for the first time.
    pub after: Option<ProbeId>,
    pub kind: DecisionKind,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum DecisionKind {
    /// A test that held or did not. Other inputs may go the other way.
    Branch(bool),
    /// A value was fixed because the machine has no model of what is done with it.
    /// The paths of its other values are lost.
    Pin,
    /// An untyped input that is evaluated and is no integer is taken to be unevaluable.
    Unevaluable,
}
