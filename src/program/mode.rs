//! How a predicate is to be called: which arguments are inputs, and of what type.

use clpconc_solver::Sort;
use clpconc_term::{Atom, Term};

use super::{Key, Place};

#[derive(Clone, PartialEq, Debug)]
pub struct Mode {
    /// The predicate, in the module that defines it.
    pub key: Key,
    /// A grammar rule's two list arguments are not among `parameters`: it is tested through `phrase/2`.
    pub is_grammar: bool,
    pub parameters: Vec<Parameter>,
    pub determinism: Option<Determinism>,
    pub origin: ModeOrigin,
}

#[derive(Clone, PartialEq, Debug)]
pub struct Parameter {
    pub direction: Direction,
    /// As in `+Key:integer`. Assumptions refer to the argument by it.
    pub name: Option<Atom>,
    /// The type as it was written, such as `list(integer)`.
    pub type_name: Option<Term>,
    /// The terms that the type allows, or a superset that `checks` narrows.
    pub sort: Sort,
    /// Goals of the program that must hold of the argument, which is their variable zero.
    pub checks: Vec<Term>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Direction {
    /// `+`: a ground input.
    In,
    /// `-`: unbound at the call.
    Out,
    /// `?`: an input that may be unbound, partly bound or constrained.
    Open,
}

/// PlDoc's `is det` and the like.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Determinism {
    Det,
    Semidet,
    Nondet,
    Multi,
    Failure,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ModeOrigin {
    CommandLine,
    /// A PlDoc comment or a `mode` directive.
    Declared(Place),
    Inferred,
}
