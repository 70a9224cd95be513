//! What the type tests can tell apart.

use std::ops::{BitAnd, BitOr, Not};

/// A set of kinds of term. Every term has exactly one kind.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Kinds(u8);

impl Kinds {
    pub const NONE: Kinds = Kinds(0);
    pub const VARIABLE: Kinds = Kinds(1);
    pub const INTEGER: Kinds = Kinds(2);
    /// A rational number that is not an integer.
    pub const FRACTION: Kinds = Kinds(4);
    pub const FLOAT: Kinds = Kinds(8);
    pub const STRING: Kinds = Kinds(16);
    /// The empty list, which is not an atom.
    pub const NIL: Kinds = Kinds(32);
    pub const ATOM: Kinds = Kinds(64);
    pub const COMPOUND: Kinds = Kinds(128);

    pub const RATIONAL: Kinds = Kinds::INTEGER.or(Kinds::FRACTION);
    pub const NUMBER: Kinds = Kinds::RATIONAL.or(Kinds::FLOAT);
    pub const TEXT: Kinds = Kinds::ATOM.or(Kinds::STRING);
    pub const ATOMIC: Kinds = Kinds::NUMBER.or(Kinds::TEXT).or(Kinds::NIL);
    pub const CALLABLE: Kinds = Kinds::ATOM.or(Kinds::COMPOUND);
    pub const NONVAR: Kinds = Kinds::ATOMIC.or(Kinds::COMPOUND);
    pub const ALL: Kinds = Kinds::NONVAR.or(Kinds::VARIABLE);

    pub const fn or(self, other: Kinds) -> Kinds {
        Kinds(self.0 | other.0)
    }

    /// Whether every kind of `other` is one of these.
    #[inline]
    pub const fn contains(self, other: Kinds) -> bool {
        other.0 & !self.0 == 0
    }

    #[inline]
    pub const fn intersects(self, other: Kinds) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Kinds {
    type Output = Kinds;

    #[inline]
    fn bitor(self, other: Kinds) -> Kinds {
        self.or(other)
    }
}

impl BitAnd for Kinds {
    type Output = Kinds;

    #[inline]
    fn bitand(self, other: Kinds) -> Kinds {
        Kinds(self.0 & other.0)
    }
}

impl Not for Kinds {
    type Output = Kinds;

    #[inline]
    fn not(self) -> Kinds {
        Kinds(!self.0)
    }
}
