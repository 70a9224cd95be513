//! One machine's share of a walk. Every shard opens the top of the tree in the same way,
//! and takes every nth of the parts that result.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use clpconc_term::Term;
use serde::{Deserialize, Serialize};

use super::fork::Fork;
use super::leg::{self, Length};
use super::{Harvest, Part, Start};
use crate::explore::{Options, Runner};

/// More openings even out the shards, and each shard pays for all of them.
const OPENINGS_PER_SHARD: usize = 256;
const MOST_OPENINGS: usize = 8_192;
/// With slow runs, opening ends after this much work.
const MOST_WORK: u64 = 20_000_000;

/// The share `index`, counted from zero, of `count`.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

/// The way from the root to a part. Its order is that of the walk.
type Address = Vec<u32>;

impl Shard {
    pub const MOST: usize = 10_000;

    /// Whether the item at this position of a list is this shard's.
    pub fn owns(self, position: usize) -> bool {
        position % self.count == self.index
    }

    pub(super) fn parts<H: Harvest>(
        self,
        runner: &Runner,
        options: &Options,
        root: Arc<[Term]>,
        harvest: &impl Fn() -> H,
    ) -> VecDeque<(usize, Part<H>)> {
        let (mut done, mut work) = (Vec::new(), 0);
        let mut forks = Vec::<(Address, Fork)>::new();
        let mut next = Some((Address::new(), Start::Root(root)));
        let mut openings = 0..MOST_OPENINGS.min(OPENINGS_PER_SHARD * self.count);
        while let Some((address, start)) = next {
            let below = |step| [&address[..], &[step]].concat();
            let left = match start {
                Start::Forks(mut only) if only[0].len() > 1 => only.remove(0).halves().into(),
                start => {
                    let length = Length { work: 0, runs: matches!(start, Start::Forks(_)).into() };
                    let (stretch, left) = leg::walk(runner, options, start, length, harvest());
                    work += stretch.summary.work;
                    done.push((below(0), Part::Done(stretch)));
                    left
                }
            };
            forks.extend((1..).map(below).zip(left).filter(|(_, fork)| !fork.is_empty()));
            let turn = openings.next().filter(|_| work < MOST_WORK);
            let opened =
                turn.and_then(|turn| likely_largest(&forks, turn)).map(|it| forks.remove(it));
            next = opened.map(|(address, fork)| (address, Start::Forks(vec![fork])));
        }
        forks.sort_by_key(|(_, fork)| (Reverse(fork.promise()), fork.depth()));
        let to_do = forks
            .into_iter()
            .map(|(address, fork)| (address, Part::ToDo(Start::Forks(vec![fork]))));
        let mut parts: Vec<_> = to_do.chain(done).enumerate().collect();
        parts.sort_by(|(_, (left, _)), (_, (right, _))| left.cmp(right));
        let own = |(rank, (turn, (_, part)))| self.owns(turn).then_some((rank, part));
        parts.into_iter().enumerate().filter_map(own).collect()
    }
}

/// In a bushy tree the shallowest fork is the largest, and in a lopsided one that with most promise.
fn likely_largest(forks: &[(Address, Fork)], turn: usize) -> Option<usize> {
    let smallness =
        |fork: &Fork| if turn.is_multiple_of(2) { fork.depth() } else { !fork.promise() };
    (0..forks.len()).min_by_key(|&position| smallness(&forks[position].1))
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        let numbers = text.split_once('/').and_then(|(k, n)| k.parse().ok().zip(n.parse().ok()));
        match numbers {
            Some((index, count @ ..=Shard::MOST)) if index < count => Ok(Shard { index, count }),
            _ => Err(format!("give K/N, with K from 0 to N-1 and N at most {}", Shard::MOST)),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}
