//! Attributed variables. Their attributes are a list of `Module-Value` pairs, which Prolog code keeps.

use clpconc_term::atom;

use super::{Machine, Step};
use crate::program::{Cell, Tag};

impl Machine<'_> {
    /// The attributes of a dereferenced cell: `[]` if it has none.
    pub fn attributes(&self, cell: Cell) -> Cell {
        if cell.is(Tag::Attributed) { self.heap[cell.index() + 1] } else { Cell::NIL }
    }

    /// Replaces the attributes of an unbound, dereferenced variable.
    pub fn set_attributes(&mut self, variable: Cell, attributes: Cell) {
        let address = variable.index();
        match (variable.is(Tag::Attributed), attributes == Cell::NIL) {
            (true, false) => self.assign(address + 1, attributes),
            (true, true) => self.assign(address, Cell::new(Tag::Reference, address)),
            (false, false) => {
                let attributed = Cell::new(Tag::Attributed, self.heap.len());
                self.heap.extend([attributed, attributes]);
                self.assign(address, attributed);
            }
            (false, true) => {}
        }
    }

    /// Runs the hooks of the variables that were just bound, before the next goal.
    #[cold]
    pub(super) fn wake(&mut self) -> Step<bool> {
        let mut wakeups = Cell::NIL;
        while let Some((attributes, value)) = self.woken.pop() {
            wakeups = self.structure(atom!("wakeup"), &[attributes, value, wakeups]);
        }
        self.hand_over(atom!("$wakeup"), &[wakeups])
    }
}
