//! Searches that pay no heed to what a flip may bring: by depth, by level, and by chance.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::frontier::{Flip, Frontier, Path};

/// Flips the last decision first.
#[derive(Default)]
pub struct DepthFirst(Vec<Flip>);

impl Frontier for DepthFirst {
    fn add(&mut self, path: &Arc<Path>, first_new: usize) -> bool {
        self.0.extend(Flip::all(path, first_new));
        true
    }

    fn pop(&mut self) -> Option<Flip> {
        self.0.pop()
    }

    fn put_back(&mut self, flip: Flip) {
        self.0.push(flip);
    }
}

/// Flips the decision nearest to the root first, and among those the oldest.
#[derive(Default)]
pub struct BreadthFirst {
    flips: BTreeMap<(usize, u64), Flip>,
    paths: u64,
}

impl Frontier for BreadthFirst {
    fn add(&mut self, path: &Arc<Path>, first_new: usize) -> bool {
        self.paths += 1;
        self.flips.extend(Flip::all(path, first_new).map(|flip| ((flip.index, self.paths), flip)));
        true
    }

    fn pop(&mut self) -> Option<Flip> {
        self.flips.pop_first().map(|(_, flip)| flip)
    }

    fn put_back(&mut self, flip: Flip) {
        self.paths += 1;
        self.flips.insert((flip.index, self.paths), flip);
    }
}

/// Draws each flip evenly from those that are left.
pub struct Random {
    flips: Vec<Flip>,
    generator: fastrand::Rng,
}

impl Random {
    pub fn new(seed: u64) -> Random {
        Random { flips: Vec::new(), generator: fastrand::Rng::with_seed(seed) }
    }
}

impl Frontier for Random {
    fn add(&mut self, path: &Arc<Path>, first_new: usize) -> bool {
        self.flips.extend(Flip::all(path, first_new));
        true
    }

    fn pop(&mut self) -> Option<Flip> {
        let position = self.generator.choice(0..self.flips.len())?;
        Some(self.flips.swap_remove(position))
    }

    fn put_back(&mut self, flip: Flip) {
        self.flips.push(flip);
    }
}
