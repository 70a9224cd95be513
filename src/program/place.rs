//! Positions in the source, and the points of it whose coverage is measured.

use serde::{Deserialize, Serialize};

use super::Key;

/// What a source file is to the user.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Serialize, Deserialize)]
pub enum Role {
    /// Its coverage is measured.
    Tested,
    /// Another file of the user's project.
    Project,
    /// One of the libraries inside the binary.
    Library,
}

/// Names one of a program's source files.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Serialize, Deserialize)]
pub struct SourceId {
    pub(super) index: u16,
    pub role: Role,
}

/// A byte offset in a source file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Serialize, Deserialize)]
pub struct Place {
    pub source: SourceId,
    pub offset: u32,
}

impl Place {
    /// The place of code that was made while running.
    pub const NOWHERE: Place =
        Place { source: SourceId { index: u16::MAX, role: Role::Library }, offset: 0 };

    /// Whether the user wrote the code here.
    #[inline]
    pub fn is_users(self) -> bool {
        self.source.role != Role::Library
    }

    /// Another offset in the same file, if one is known.
    pub fn moved_to(self, offset: Option<u32>) -> Place {
        Place { offset: offset.unwrap_or(self.offset), ..self }
    }
}

/// Names a [`Probe`] of a program.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Serialize, Deserialize)]
pub struct ProbeId(pub u32);

/// A point that a run either reaches or does not.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    pub kind: ProbeKind,
    pub place: Place,
    pub predicate: Key,
    /// The position of the clause in its predicate, from zero.
    pub clause: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum ProbeKind {
    /// The head of a clause matched, and the guard of a single-sided rule held.
    Clause,
    /// An arm of a disjunction was entered.
    Arm,
    /// A condition, negation or comparison succeeded.
    Holds,
    /// A condition, negation or comparison failed.
    Fails,
}
