//! Between terms and heap cells. A cyclic term is infinite here, so converting it ends at a limit.

use clpconc_term::Term;
use rustc_hash::FxHashMap;

use super::{Machine, Step};
use crate::program::{Cell, Tag};

/// The heap cells that take about as much memory as a node of a [`Term`].
const CELLS_PER_NODE: usize = 8;

/// What is left to do in a conversion to a term.
enum Task {
    Convert(Cell),
    /// Make a compound of the terms last converted.
    Assemble(Cell),
}

impl Machine<'_> {
    /// Builds a term whose variables are all new.
    pub fn build_fresh(&mut self, term: &Term) -> Step<Cell> {
        self.build_term(term, &mut Vec::new())
    }

    /// Builds a term in which variable `n` is `variables[n]`. Those that are missing are made.
    pub fn build_term(&mut self, term: &Term, variables: &mut Vec<Cell>) -> Step<Cell> {
        self.build_with(term, |machine, number| {
            while variables.len() <= number as usize {
                variables.push(machine.new_variable());
            }
            variables[number as usize]
        })
    }

    pub(super) fn build_with(
        &mut self,
        term: &Term,
        mut variable: impl FnMut(&mut Self, u32) -> Cell,
    ) -> Step<Cell> {
        let root = self.new_variable().index();
        let mut pending = vec![(root, term)];
        while let Some((address, term)) = pending.pop() {
            self.heap[address] = match term {
                Term::Variable(number) => variable(self, *number),
                Term::Compound(compound) => {
                    let (start, arity) = (self.heap.len(), compound.args.len());
                    self.spend(arity)?;
                    self.heap.resize(start + 1 + arity, Cell::functor(compound.name, arity));
                    pending.extend((start + 1..start + 1 + arity).zip(&compound.args).rev());
                    Cell::new(Tag::Structure, start)
                }
                _ => self.constant(term)?,
            };
        }
        Ok(self.heap[root])
    }

    /// The concrete value of a term, with variables numbered from zero in order of first occurrence.
    /// It decides nothing, so a caller whose control depends on the result must pin the term first.
    pub fn to_term(&mut self, cell: Cell) -> Step<Term> {
        self.to_term_with_variables(cell).map(|(term, _)| term)
    }

    /// As [`Machine::to_term`], with the cell of each variable.
    pub fn to_term_with_variables(&mut self, cell: Cell) -> Step<(Term, Vec<Cell>)> {
        let mut variables = Numbering::default();
        let term = self.convert(cell, |machine, leaf| match leaf.is_shadow() {
            true => machine.concrete_value(leaf),
            false => variables.variable(leaf),
        })?;
        Ok((term, variables.cells))
    }

    /// A term whose lowest variables stand for its shadows, and those shadows.
    pub(super) fn template_of(&mut self, cell: Cell) -> Step<(Term, Vec<Cell>)> {
        let mut leaves = Numbering::default();
        for shadow in self.leaves(cell)?.into_iter().filter(|leaf| leaf.is_shadow()) {
            self.share(shadow);
            leaves.variable(shadow);
        }
        let captured = leaves.cells.clone();
        Ok((self.convert(cell, |_, leaf| leaves.variable(leaf))?, captured))
    }

    /// Each occurrence of a variable or a shadow in a term, left to right.
    pub fn leaves(&mut self, cell: Cell) -> Step<Vec<Cell>> {
        let (mut leaves, mut pending) = (Vec::new(), vec![cell]);
        while let Some(cell) = pending.pop() {
            let cell = self.opened(self.deref(cell))?;
            if cell.is(Tag::Structure) {
                let arity = self.heap[cell.index()].arity();
                self.spend(arity)?;
                self.check_scratch(pending.len().max(leaves.len() / CELLS_PER_NODE))?;
                pending.extend(self.heap[cell.index() + 1..][..arity].iter().rev());
            } else if cell.is_variable() || cell.is_shadow() {
                leaves.push(cell);
            }
        }
        Ok(leaves)
    }

    pub fn is_cyclic(&mut self, term: Cell) -> Step<bool> {
        // Each compound is met twice: on the way in, and when all below it is done.
        let (mut is_open, mut pending) = (FxHashMap::default(), vec![(term, true)]);
        while let Some((cell, is_entry)) = pending.pop() {
            self.spend(1)?;
            let compound = self.opened(cell)?;
            match is_open.get(&cell) {
                _ if !compound.is(Tag::Structure) => {}
                Some(true) if is_entry => return Ok(true),
                Some(_) => drop(is_open.insert(cell, false)),
                None => {
                    is_open.insert(cell, true);
                    pending.push((cell, false));
                    pending.extend(self.arguments(compound).into_iter().map(|part| (part, true)));
                }
            }
        }
        Ok(false)
    }

    fn convert(&mut self, cell: Cell, mut leaf: impl FnMut(&Self, Cell) -> Term) -> Step<Term> {
        let (mut tasks, mut done) = (vec![Task::Convert(cell)], Vec::new());
        let mut nodes = 0;
        while let Some(task) = tasks.pop() {
            match task {
                Task::Assemble(functor) => {
                    let args = done.split_off(done.len() - functor.arity());
                    done.push(Term::compound(functor.name(), args));
                }
                Task::Convert(cell) => match self.opened(self.deref(cell))? {
                    cell if cell.is(Tag::Structure) => {
                        let functor = self.heap[cell.index()];
                        nodes += 1 + functor.arity();
                        self.spend(functor.arity())?;
                        self.check_scratch(nodes * CELLS_PER_NODE)?;
                        tasks.push(Task::Assemble(functor));
                        let args = &self.heap[cell.index() + 1..][..functor.arity()];
                        tasks.extend(args.iter().rev().copied().map(Task::Convert));
                    }
                    cell => done.push(self.as_constant(cell).unwrap_or_else(|| leaf(self, cell))),
                },
            }
        }
        Ok(done.pop().expect("the root is converted last"))
    }
}

/// Gives cells numbers in the order in which they are first seen.
#[derive(Default)]
struct Numbering {
    numbers: FxHashMap<Cell, u32>,
    cells: Vec<Cell>,
}

impl Numbering {
    fn variable(&mut self, cell: Cell) -> Term {
        Term::Variable(*self.numbers.entry(cell).or_insert_with(|| {
            self.cells.push(cell);
            self.cells.len() as u32 - 1
        }))
    }
}
