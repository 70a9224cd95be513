//! Cells on the heap: making them, following them, binding them and undoing that.

use clpconc_term::{Atom, Term};

use super::{Machine, Step};
use crate::program::{Cell, Tag};

/// A moment to which the heap can go back.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    pub heap: usize,
    pub trail: usize,
}

impl Machine<'_> {
    /// Follows bindings. A shadow that the path has fixed to a constant gives that constant.
    #[inline(always)]
    pub fn deref(&self, mut cell: Cell) -> Cell {
        while cell.is_variable() {
            let content = self.heap[cell.index()];
            if content == cell {
                return cell;
            }
            cell = content;
        }
        if cell.is_shadow() { self.shadows.settled(cell) } else { cell }
    }

    #[inline]
    pub fn new_variable(&mut self) -> Cell {
        let variable = Cell::new(Tag::Reference, self.heap.len());
        self.heap.push(variable);
        variable
    }

    pub fn structure(&mut self, name: Atom, args: &[Cell]) -> Cell {
        let structure = Cell::new(Tag::Structure, self.heap.len());
        self.heap.push(Cell::functor(name, args.len()));
        self.heap.extend_from_slice(args);
        structure
    }

    pub fn list(&mut self, items: &[Cell]) -> Cell {
        self.list_onto(items, Cell::NIL)
    }

    pub fn list_onto(&mut self, items: &[Cell], tail: Cell) -> Cell {
        items.iter().rfold(tail, |tail, &head| self.structure(Atom::CONS, &[head, tail]))
    }

    /// The cell of a term that is neither a variable nor a compound.
    pub fn constant(&mut self, term: &Term) -> Step<Cell> {
        if let Some(cell) = Cell::constant(term) {
            return Ok(cell);
        }
        let bits = match term {
            Term::Integer(value) => value.bits(),
            Term::Rational(_) => 1024,
            _ => 0,
        };
        self.retain(bits / 8)?;
        self.boxed.push(term.clone());
        Ok(Cell::new(Tag::Boxed, self.boxed.len() - 1))
    }

    /// The term in a dereferenced cell that is plain and atomic.
    pub fn as_constant(&self, cell: Cell) -> Option<Term> {
        match cell.tag() {
            Tag::Atom => Some(Term::Atom(cell.text())),
            Tag::String => Some(Term::String(cell.text())),
            Tag::Integer => cell.as_integer().map(Term::integer),
            Tag::Boxed => Some(self.boxed[cell.index()].clone()),
            _ => None,
        }
    }

    /// Binds an unbound, dereferenced variable.
    #[inline(always)]
    pub(super) fn bind(&mut self, variable: Cell, value: Cell) {
        if variable.is(Tag::Attributed) {
            self.woken.push((self.heap[variable.index() + 1], value));
            self.needs_attention = true;
        }
        self.trail.push((variable.index(), variable));
        self.heap[variable.index()] = value;
    }

    /// Overwrites a cell until the machine backtracks.
    pub fn assign(&mut self, address: usize, value: Cell) {
        self.trail.push((address, std::mem::replace(&mut self.heap[address], value)));
    }

    /// Overwrites a cell for good. The value must be newly copied.
    pub fn assign_for_good(&mut self, address: usize, value: Cell) {
        self.heap[address] = value;
        if value.is_variable() || value.is(Tag::Structure) {
            self.heap_floor = self.heap.len();
        }
    }

    /// The address of a new cell that backtracking does not remove.
    pub fn lasting_cell(&mut self, value: Cell) -> usize {
        self.heap.push(value);
        self.heap_floor = self.heap.len();
        self.heap_floor - 1
    }

    pub fn cell_at(&self, address: usize) -> Cell {
        self.heap[address]
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { heap: self.heap.len(), trail: self.trail.len() }
    }

    #[inline]
    pub(super) fn undo(&mut self, mark: Mark) {
        for &(address, content) in self.trail[mark.trail..].iter().rev() {
            self.heap[address] = content;
        }
        self.trail.truncate(mark.trail);
        self.examined = self.examined.min(mark.trail);
        self.heap.truncate(mark.heap.max(self.heap_floor));
        self.woken.clear();
    }
}
