//! A run with program points, in its two views.
//!
//! The machine's decisions speak of the holes of the last point. With each hole's definition put
//! in, they speak of the inputs, and many become constant or repeat an earlier one. The others are
//! the run's [`Path`], which the search flips as usual.

use std::sync::Arc;

use clpconc_solver::{Definition, Formula, Linear, Valuation, Var, Variables};
use clpconc_term::Term;
use rustc_hash::FxHashMap;

use super::formulas::{Substitution, value};
use crate::explore::Path;
use crate::machine::{Hole, PathCondition, Point};

pub struct Course {
    pub path: Arc<Path>,
    /// The machine's decisions.
    pub conditions: Vec<Formula>,
    /// For each decision of the path, which of the machine's it is.
    pub origins: Vec<usize>,
    pub points: Vec<Point>,
    meanings: Meanings,
    /// Where each condition is in the path.
    indices: FxHashMap<Formula, usize>,
}

/// For each variable that is constant or names a sum, that in terms of the inputs.
struct Meanings(Vec<Option<Linear>>);

/// A run at one of its points. As a substitution, it puts in what the holes stand for there.
#[derive(Clone)]
pub struct State {
    pub course: Arc<Course>,
    pub number: usize,
}

impl Course {
    pub fn new(values: Arc<[Term]>, mut condition: PathCondition, points: Vec<Point>) -> Course {
        let meanings = Meanings::new(&condition.variables, &values);
        let conditions = std::mem::take(&mut condition.conditions);
        let decisions = std::mem::take(&mut condition.decisions);
        let (mut origins, mut indices) = (Vec::new(), FxHashMap::default());
        for (origin, (formula, decision)) in conditions.iter().zip(decisions).enumerate() {
            let formula = meanings.formula(formula);
            if value(&formula) != Some(true) && !indices.contains_key(&formula) {
                indices.insert(formula.clone(), origins.len());
                origins.push(origin);
                condition.conditions.push(formula);
                condition.decisions.push(decision);
            }
        }
        let path = Arc::new(Path { values, condition });
        Course { path, conditions, origins, points, meanings, indices }
    }

    pub fn variables(&self) -> &Variables {
        &self.path.condition.variables
    }

    /// How many decisions of the path come before this one of the machine's.
    pub fn index_at(&self, decision: usize) -> usize {
        self.origins.partition_point(|&origin| origin < decision)
    }
}

impl Meanings {
    fn new(variables: &Variables, values: &[Term]) -> Meanings {
        let valuation = Valuation::new(variables, values);
        let mut meanings = Meanings(Vec::with_capacity(variables.len()));
        for (var, definition) in variables.iter() {
            let meaning = match definition {
                Definition::Sum(sum) => Some(meanings.sum(sum)),
                Definition::Input(_) => None,
                _ if meanings.is_constant(definition) => {
                    valuation.value(var).and_then(Term::as_integer).cloned().map(Linear::from)
                }
                _ => None,
            };
            meanings.0.push(meaning);
        }
        meanings
    }

    fn is_constant(&self, definition: &Definition) -> bool {
        let mut is_constant = true;
        definition.for_each_var(&mut |var| {
            is_constant &= self.0[var.0 as usize].as_ref().is_some_and(|it| it.terms().is_empty());
        });
        is_constant
    }
}

impl Substitution for Meanings {
    fn term(&self, var: Var) -> Var {
        var
    }

    fn integer(&self, var: Var) -> Linear {
        self.0[var.0 as usize].clone().unwrap_or_else(|| var.into())
    }
}

impl State {
    pub fn point(&self) -> &Point {
        &self.course.points[self.number]
    }

    pub fn holes(&self) -> &[Hole] {
        &self.point().holes
    }

    /// What the path has decided of the inputs by now.
    pub fn conditions(&self) -> &[Formula] {
        &self.course.path.condition.conditions[..self.course.index_at(self.point().decisions)]
    }

    pub fn has_decided(&self, formula: &Formula) -> bool {
        self.course.indices.get(formula).is_some_and(|&index| index < self.conditions().len())
    }
}

impl Substitution for State {
    fn term(&self, hole: Var) -> Var {
        self.holes()[hole.0 as usize].var
    }

    fn integer(&self, hole: Var) -> Linear {
        self.course.meanings.integer(self.term(hole))
    }
}
