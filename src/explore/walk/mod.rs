//! Walks every path of a subject with ground inputs, depth first, on all threads.
//!
//! The walk is a sequence of parts, each done or still to do. A round gives the first few that are
//! to do a leg each. A path's inputs depend only on the path that it was flipped from, so cutting
//! the sequence elsewhere changes neither the paths nor their order.

mod fork;
mod leg;
mod shard;
mod track;

use std::collections::VecDeque;
use std::sync::Arc;

use clpconc_term::Term;
use rayon::prelude::*;

pub use shard::Shard;

use super::{Options, Run, Runner, StopReason, Subject, Summary};
use crate::machine::PathCondition;
use crate::program::Program;
use fork::Fork;
use leg::Length;

/// So many legs run at once, however many threads there are: the budget then ends at the same place.
const LEGS_PER_ROUND: usize = 128;
const LEAST_RUNS_PER_LEG: u64 = 8;

/// Keeps what is wanted of the paths of one leg, on that leg's thread.
pub trait Harvest: Send {
    fn take(&mut self, values: &Arc<[Term]>, run: Run, path: &PathCondition);
}

/// The paths of one leg.
struct Stretch<H> {
    harvest: H,
    summary: Summary,
}

enum Start {
    Root(Arc<[Term]>),
    /// In the order in which they come. All lie on the path of the first, which there must be.
    Forks(Vec<Fork>),
}

enum Part<H> {
    Done(Stretch<H>),
    ToDo(Start),
}

pub struct Walk<'a, H> {
    runner: Runner<'a>,
    options: Options,
    /// Each with its rank, by which the parts of several shards are put in order.
    parts: VecDeque<(usize, Part<H>)>,
    /// Of the parts that were handed over.
    summary: Summary,
    work: u64,
}

impl<'a, H: Harvest> Walk<'a, H> {
    /// Starts from these inputs, and leaves out what belongs to other shards.
    pub fn new(
        program: &'a Program,
        subject: &'a Subject,
        options: Options,
        shard: Option<Shard>,
        start: Vec<Term>,
        harvest: &(impl Fn() -> H + Sync),
    ) -> Walk<'a, H> {
        let runner = options.runner(program, subject);
        let parts = match shard {
            Some(shard) => shard.parts(&runner, &options, start.into(), harvest),
            None => [(0, Part::ToDo(Start::Root(start.into())))].into(),
        };
        Walk { runner, options, parts, summary: Summary::exhausted(), work: 0 }
    }

    pub fn paths(&self) -> u64 {
        self.summary.paths
    }

    /// Does one round and hands over the harvests that are next in order, each with its rank.
    /// Gives the summary when the walk is over.
    pub fn advance(
        &mut self,
        harvest: &(impl Fn() -> H + Sync),
        mut keep: impl FnMut(usize, H),
    ) -> Option<Summary> {
        let is_cancelled = self.round(harvest);
        let is_over = is_cancelled || self.work > self.options.budget;
        let is_next = |(_, part): &mut (usize, Part<H>)| is_over || matches!(part, Part::Done(_));
        while let Some((rank, part)) = self.parts.pop_front_if(is_next) {
            match part {
                Part::Done(Stretch { harvest, summary }) => {
                    self.summary.add(summary);
                    keep(rank, harvest);
                }
                Part::ToDo(_) => self.summary.stop = StopReason::Budget,
            }
        }
        if is_cancelled {
            self.summary.stop = StopReason::Cancelled;
        }
        self.parts.is_empty().then(|| self.summary.clone())
    }

    /// Tells whether it was cancelled.
    fn round(&mut self, harvest: &(impl Fn() -> H + Sync)) -> bool {
        let to_do = self.parts.iter().enumerate().filter(|(_, it)| matches!(it.1, Part::ToDo(_)));
        let end = to_do.map(|(position, _)| position + 1).take(LEGS_PER_ROUND).last().unwrap_or(0);
        let left = self.options.budget.saturating_sub(self.work);
        let length = Length { work: left / LEGS_PER_ROUND as u64, runs: LEAST_RUNS_PER_LEG };
        let advance = |(rank, part)| match part {
            Part::Done(stretch) => (rank, stretch, Vec::new(), 0),
            Part::ToDo(start) => {
                let (stretch, forks) =
                    leg::walk(&self.runner, &self.options, start, length, harvest());
                let work = stretch.summary.work;
                (rank, stretch, forks, work)
            }
        };
        let parts: Vec<_> = self.parts.drain(..end).collect();
        let results: Vec<_> = parts.into_par_iter().with_max_len(1).map(advance).collect();
        let mut is_cancelled = false;
        for (rank, stretch, forks, work) in results.into_iter().rev() {
            self.work += work;
            is_cancelled |= stretch.summary.stop == StopReason::Cancelled;
            for forks in portions(forks) {
                self.parts.push_front((rank, Part::ToDo(Start::Forks(forks))));
            }
            self.parts.push_front((rank, Part::Done(stretch)));
        }
        is_cancelled
    }
}

/// Divides the forks that a leg has left among new legs, the last first. The outer ones have most
/// below them. Each leg must run its path again, so the inner ones go in ever larger groups.
fn portions(mut forks: Vec<Fork>) -> Vec<Vec<Fork>> {
    let halves = forks.pop().into_iter().flat_map(Fork::halves).rev();
    let mut portions: Vec<_> = halves.filter(|it| !it.is_empty()).map(|it| vec![it]).collect();
    let mut size = 1;
    while !forks.is_empty() {
        portions.push(forks.split_off(forks.len().saturating_sub(size)));
        size *= 2;
    }
    portions
}
