//! The search of a subject with open inputs. Goals with variables often run long or for ever, so
//! they get half of the work, and cannot starve the ground goals that reach most code cheaply.

use std::sync::Arc;

use super::frontier::{Flip, Frontier, Path};

const GROUND: usize = 0;
const UNBOUND: usize = 1;

pub struct Shared {
    /// The flips of ground goals, and those of the others.
    sides: [Box<dyn Frontier>; 2],
    work: [u64; 2],
    /// The side of the latest flip, and that of the goal which came of it.
    popped: usize,
    run: usize,
}

impl Shared {
    pub fn new(side: impl Fn() -> Box<dyn Frontier>) -> Shared {
        Shared { sides: [side(), side()], work: [0; 2], popped: GROUND, run: GROUND }
    }
}

impl Frontier for Shared {
    fn add(&mut self, path: &Arc<Path>, first_new: usize) -> bool {
        let is_ground = path.values.iter().all(|value| value.variables().next().is_none());
        self.run = if is_ground { GROUND } else { UNBOUND };
        self.sides[self.run].add(path, first_new)
    }

    fn pop(&mut self) -> Option<Flip> {
        let order = if self.work[GROUND] <= self.work[UNBOUND] {
            [GROUND, UNBOUND]
        } else {
            [UNBOUND, GROUND]
        };
        order.into_iter().find_map(|side| {
            (self.popped, self.run) = (side, side);
            self.sides[side].pop()
        })
    }

    fn put_back(&mut self, flip: Flip) {
        self.sides[self.popped].put_back(flip);
    }

    fn charge(&mut self, work: u64) {
        self.sides[self.popped].charge(work);
        self.work[self.run] += work;
    }
}
