//! Counts where the queries went.

use std::ops::AddAssign;
use std::time::Duration;

use crate::{Query, Verdict};

macro_rules! statistics {
    ($($(#[$meaning:meta])* $field:ident,)*) => {
        /// Totals over the queries of one solver. Those of several solvers add up.
        #[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
        pub struct Statistics {
            $($(#[$meaning])* pub $field: u64,)*
        }

        impl AddAssign for Statistics {
            fn add_assign(&mut self, other: Statistics) {
                $(self.$field += other.$field;)*
            }
        }
    };
}

statistics! {
    models,
    unsatisfiable,
    unknown,
    /// The models that a nudge found.
    nudged,
    /// The unsatisfiable queries that the syntactic check answered.
    refuted_by_syntax,
    /// The literals and disjunctions that the conditions of the other queries consist of.
    constraints,
    /// Those of them that depend on the goal.
    after_slicing,
    /// Those that depend on the goal, and that no other repeats or strengthens.
    after_sharing,
    sat_calls,
    omega_calls,
    lp_calls,
    local_searches,
}

impl Statistics {
    pub fn queries(&self) -> u64 {
        self.models + self.unsatisfiable + self.unknown
    }
}

/// Is told of each query of a solver.
pub trait Watcher: Send + Sync {
    fn answered(&self, answered: Answered);
}

pub struct Answered<'a> {
    pub query: Query<'a>,
    pub verdict: &'a Verdict,
    /// Of this query alone.
    pub statistics: Statistics,
    pub time: Duration,
}
