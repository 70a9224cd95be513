//! Hash indexes on the arguments of a predicate with many clauses.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Cell, Clause};

/// Each key's list repeats the clauses that have no key, so an argument with more gets no index.
const MOST_WITHOUT_KEY: usize = 8;

/// The clauses of a predicate by the constant or functor of one argument.
#[derive(Debug)]
pub struct Index {
    pub argument: usize,
    /// In the order of their first clauses.
    pub keys: Arc<[Cell]>,
    /// For each key, its position in `keys` and those of the clauses that it can match.
    entries: FxHashMap<Cell, (usize, Vec<u32>)>,
    /// The clauses that any key can match.
    without_key: Vec<u32>,
}

impl Index {
    /// Fewer clauses are scanned as fast as a key is hashed.
    pub const LEAST_CLAUSES: usize = 16;

    pub fn new(clauses: &[Arc<Clause>], argument: usize) -> Option<Index> {
        let (mut keys, mut without_key) = (Vec::new(), Vec::new());
        let mut entries = FxHashMap::<Cell, (usize, Vec<u32>)>::default();
        for (position, clause) in (0..).zip(clauses) {
            let key = clause.head[argument].key();
            if key != Cell::NONE {
                let new = || {
                    keys.push(key);
                    (keys.len() - 1, without_key.clone())
                };
                entries.entry(key).or_insert_with(new).1.push(position);
            } else if without_key.len() < MOST_WITHOUT_KEY {
                without_key.push(position);
                entries.values_mut().for_each(|(_, clauses)| clauses.push(position));
            } else {
                return None;
            }
        }
        Some(Index { argument, keys: keys.into(), entries, without_key })
    }

    /// The positions of the clauses that an argument with this key can match, ascending.
    pub fn clauses(&self, key: Cell) -> &Vec<u32> {
        self.entries.get(&key).map_or(&self.without_key, |(_, clauses)| clauses)
    }

    /// The position of a key in `keys`.
    pub fn case(&self, key: Cell) -> Option<usize> {
        self.entries.get(&key).map(|&(case, _)| case)
    }
}
