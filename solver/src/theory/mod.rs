//! Checks a conjunction of literals: trees first, then integers, then a candidate for the inputs.

mod arithmetic;
mod operations;

use std::cell::OnceCell;

use clpconc_term::Term;
use typed_arena::Arena;

pub use self::arithmetic::{domain_of, least_integer_after, most_integer_before};
use crate::claim::Claim;
use crate::lemmas::Split;
use crate::model::{self, Fresh};
use crate::scratch::Scratch;
use crate::trees::{Conflict, Depth, Graph};
use crate::{Fuel, Input, OutOfFuel, Unknown, Var, Variables};

/// Holds the terms that a check makes, for as long as it runs. Most checks make none.
pub type Terms = OnceCell<Arena<Term>>;

/// All that a check reads besides its literals.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub inputs: &'a [Input],
    pub variables: &'a Variables,
    /// How many of the variables are the query's own. Lemmas made the rest.
    pub query_variables: usize,
    pub hint: Option<&'a [Term]>,
    /// The hint may lie outside the sorts or the depths.
    pub hint_is_suspect: bool,
    pub seed: Option<u64>,
    pub terms: &'a Terms,
    pub scratch: &'a Scratch,
}

impl<'a> Context<'a> {
    pub fn keep(&self, term: Term) -> &'a Term {
        self.terms.get_or_init(Arena::new).alloc(term)
    }
}

/// Values that satisfy all that the theories understood of the literals.
pub struct Candidate {
    pub inputs: Vec<Term>,
    /// What the arithmetic variables were taken to be. A non-linear one may differ from its true value.
    pub computed: Vec<(Var, Term)>,
}

/// Why there is no candidate.
pub enum Obstacle {
    Conflict,
    /// There may be one in each of these cases.
    Split(Split),
    Unknown(Unknown),
}

impl From<Conflict> for Obstacle {
    fn from(_: Conflict) -> Obstacle {
        Obstacle::Conflict
    }
}

impl From<OutOfFuel> for Obstacle {
    fn from(_: OutOfFuel) -> Obstacle {
        Obstacle::Unknown(Unknown::Fuel)
    }
}

pub fn check<'a>(
    context: Context<'a>,
    literals: &[Claim<'a>],
    depth: &mut Depth,
    fuel: &mut Fuel,
) -> Result<Candidate, Obstacle> {
    fuel.spend(1 + literals.len())?;
    let mut graph = Graph::new(context);
    literals.iter().try_for_each(|&literal| graph.assume(literal))?;
    if context.hint_is_suspect {
        (0..context.inputs.len()).try_for_each(|index| graph.input(index).map(drop))?;
    }
    fuel.spend(graph.size())?;
    graph.close(depth)?;
    let mut fresh = Fresh::new(context);
    let values = arithmetic::solve(&graph, literals, &mut fresh, fuel)?;
    let assumed = |&var: &Var| {
        let class = graph.class_of(var);
        let value = values.get(class.index())?.as_ref().or(graph[class].constant)?;
        Some((var, value.clone()))
    };
    let computed = graph.computed.iter().filter_map(assumed).collect();
    Ok(Candidate { inputs: model::build(&mut graph, values, fresh, fuel)?, computed })
}
