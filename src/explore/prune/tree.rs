//! The tree of the points that runs have visited, as far as it is unfinished.
//!
//! A *way* leads from a visit to the next visit, to the end of a run, or to a decision whose other
//! side is infeasible. A visit counts its ways that are open. When none is, its half interpolant
//! is full, and closes the way that led to it.

use std::ops::Range;
use std::sync::Arc;

use clpconc_solver::{Formula, Var};
use rustc_hash::{FxHashMap, FxHashSet};

use super::course::{Course, State};
use super::formulas::Substitution;
use super::interpolant::Interpolant;
use super::precondition::Start;
use super::prover::Prover;
use super::table::{Lesson, Site, Table};
use crate::explore::frontier::{Aim, Flip};
use crate::machine::{DecisionKind, Shape};

/// A confirmation may visit this many shapes for each point of a run.
const SHAPES_PER_POINT: usize = 8;

/// A visit's is greater than those of the visits above it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct VisitId(u64);

struct Visit {
    start: Start,
    site: Site,
    parent: Option<VisitId>,
    open_ways: usize,
    /// The flips of its ways, some of which may have been tried.
    flips: Vec<Flip>,
    paths: u64,
    /// When the table was last asked whether it is subsumed.
    asked: u64,
}

/// A flip that is still to be tried.
pub struct Lead {
    pub flip: Flip,
    course: Arc<Course>,
    /// The last visit before its decision.
    visit: Option<VisitId>,
}

/// Greedy confirmation: the other ways of a visit are tried at once, out of the strategy's turn.
/// It fails when it would explore one shape twice.
struct Confirmation {
    root: VisitId,
    at: VisitId,
    explored: FxHashSet<Site>,
    has_failed: bool,
}

pub struct Tree<'a> {
    pub prover: Prover<'a>,
    /// How many paths subsumption has spared, going by the subtrees that the lessons came from.
    pub spared: u64,
    /// How many runs a confirmation made that were subsumed.
    pub confirmed: u64,
    table: Table,
    visits: FxHashMap<VisitId, Visit>,
    visits_made: u64,
    leads: FxHashMap<(usize, usize), Lead>,
    confirmation: Option<Confirmation>,
}

impl Lead {
    /// Whether a run made the same decisions and points before this flip, and then went its way.
    pub fn is_followed_by(&self, run: &Course) -> bool {
        self.flip.is_followed_by(&run.path.condition)
            && run.origins.get(self.flip.index) == Some(&self.decision())
    }

    fn decision(&self) -> usize {
        self.course.origins[self.flip.index]
    }
}

impl<'a> Tree<'a> {
    pub fn new(prover: Prover<'a>) -> Tree<'a> {
        let (table, visits, leads) = Default::default();
        Tree {
            prover,
            spared: 0,
            confirmed: 0,
            table,
            visits,
            visits_made: 0,
            leads,
            confirmation: None,
        }
    }

    pub fn has_leads(&self) -> bool {
        !self.leads.is_empty()
    }

    /// The lead of a flip that the strategy chose, unless it was tried or has been subsumed.
    pub fn claim(&mut self, flip: &Flip) -> Option<Lead> {
        self.confirmation = None;
        let lead = self.take_lead(flip)?;
        let above: Vec<_> =
            std::iter::successors(lead.visit, |id| self.visits.get(id)?.parent).collect();
        self.prover.work += above.len() as u64 / 4;
        let is_open = |id| self.visits.contains_key(&id) && !self.subsume(id);
        above.into_iter().rev().all(is_open).then_some(lead)
    }

    /// The next lead of the confirmation in progress.
    pub fn confirm(&mut self) -> Option<Lead> {
        let at = self.confirmation.as_ref().filter(|it| !it.has_failed)?.at;
        loop {
            let flip = self.visits.get_mut(&at)?.flips.pop()?;
            if let Some(lead) = self.take_lead(&flip) {
                return Some(lead);
            }
        }
    }

    /// Closes the way of a lead that no inputs follow.
    pub fn refute(&mut self, lead: Lead) {
        self.require_as_decided(lead.visit, &lead.course, lead.decision());
        self.close_way(lead.visit);
    }

    /// Adds a run from where it follows its lead. Only a harmless run can be subsumed, and no
    /// point above another gets an interpolant.
    pub fn add(
        &mut self,
        course: &Arc<Course>,
        shapes: Vec<Shape>,
        lead: Option<Lead>,
        is_harmless: bool,
    ) {
        let (mut last, mut next) = lead.map_or((None, 0), |it| (it.visit, it.decision() + 1));
        let known = course.points.partition_point(|point| point.decisions < next);
        for (number, shape) in shapes.into_iter().enumerate().skip(known) {
            let reached = course.points[number].decisions;
            self.add_decisions(last, course, next..reached);
            let site = self.table.site(shape);
            let id = self.add_visit(State { course: course.clone(), number }, site, last);
            let is_confirming = self.confirmation.is_some();
            if is_harmless && self.subsume(id) {
                self.confirmed += u64::from(is_confirming);
                return;
            }
            if let Some(confirmation) = &mut self.confirmation {
                confirmation.has_failed |= !confirmation.explored.insert(site)
                    || confirmation.explored.len() > SHAPES_PER_POINT * course.points.len();
            }
            (last, next) = (Some(id), reached);
        }
        self.add_decisions(last, course, next..course.conditions.len());
        if let Some(visit) = last.and_then(|id| self.visits.get_mut(&id)) {
            visit.paths = visit.paths.saturating_add(1);
            if !is_harmless {
                visit.start.half = Interpolant::never();
            }
        }
        self.close_way(last);
    }

    fn add_visit(&mut self, state: State, site: Site, parent: Option<VisitId>) -> VisitId {
        self.visits_made += 1;
        self.prover.work += state.holes().len() as u64 / 2;
        let (id, start, flips) = (VisitId(self.visits_made), Start::new(state), Vec::new());
        let visit = Visit { start, site, parent, open_ways: 1, flips, paths: 0, asked: 0 };
        self.visits.insert(id, visit);
        id
    }

    /// A branch of the path opens a way. Any other decision has to go the same way in every state
    /// that is subsumed.
    fn add_decisions(
        &mut self,
        id: Option<VisitId>,
        course: &Arc<Course>,
        decisions: Range<usize>,
    ) {
        for decision in decisions {
            let index = course.origins.binary_search(&decision).ok();
            let Some(index) = index.filter(|&index| {
                matches!(course.path.condition.decisions[index].kind, DecisionKind::Branch(_))
            }) else {
                self.require_as_decided(id, course, decision);
                continue;
            };
            let flip = Flip::new(&course.path, index, Aim::Opposite);
            if let Some(visit) = id.and_then(|id| self.visits.get_mut(&id)) {
                visit.open_ways += 1;
                visit.flips.push(flip.clone());
            }
            self.leads.insert(key(&flip), Lead { flip, course: course.clone(), visit: id });
        }
    }

    fn require_as_decided(&mut self, id: Option<VisitId>, course: &Course, decision: usize) {
        if let Some(visit) = id.and_then(|id| self.visits.get_mut(&id)) {
            let condition = std::iter::once(course.conditions[decision].clone());
            visit.start.require(course, decision, condition, &mut self.prover);
        }
    }

    /// Ends a visit whose state implies a full interpolant. That drops the flips below it.
    fn subsume(&mut self, id: VisitId) -> bool {
        let Some(Visit { site, start, asked, .. }) = self.visits.get_mut(&id) else { return false };
        let lesson = self.table.subsuming(*site, &start.state, asked, &mut self.prover);
        let Some(lesson) = lesson else { return false };
        let visit = self.visits.remove(&id).expect("it was just found");
        self.spared = self.spared.saturating_add(lesson.paths.saturating_sub(visit.paths.max(1)));
        self.pass_up(&visit.start.state, visit.parent, &lesson);
        self.close_way(visit.parent);
        true
    }

    fn close_way(&mut self, mut id: Option<VisitId>) {
        while let Some(at) = id {
            let visit = self.visits.get_mut(&at).expect("a visit stays while it has open ways");
            visit.open_ways -= 1;
            if visit.open_ways > 0 {
                return self.confirm_from(at);
            }
            let Visit { start, site, parent, paths, .. } =
                self.visits.remove(&at).expect("it was just found");
            self.prover.work += start.half.clauses().len() as u64;
            let lesson = self.table.learn(site, Lesson { interpolant: start.half, paths });
            self.pass_up(&start.state, parent, &lesson);
            id = parent;
        }
    }

    fn pass_up(&mut self, state: &State, parent: Option<VisitId>, lesson: &Lesson) {
        let Some(parent) = parent.and_then(|id| self.visits.get_mut(&id)) else { return };
        parent.paths = parent.paths.saturating_add(lesson.paths);
        if lesson.interpolant.is_never() {
            parent.start.half = Interpolant::never();
        }
        let in_run = |hole: Var| state.term(hole);
        let requirements = lesson.interpolant.clauses().iter().map(|clause| {
            Formula::Or(clause.literals().iter().map(|literal| in_run.formula(literal)).collect())
        });
        parent.start.require(
            &state.course,
            state.point().decisions,
            requirements,
            &mut self.prover,
        );
    }

    fn confirm_from(&mut self, at: VisitId) {
        match &mut self.confirmation {
            Some(confirmation) if at > confirmation.root => confirmation.at = at,
            other => {
                let explored = FxHashSet::default();
                *other = Some(Confirmation { root: at, at, explored, has_failed: false });
            }
        }
    }

    fn take_lead(&mut self, flip: &Flip) -> Option<Lead> {
        (flip.aim == Aim::Opposite).then(|| self.leads.remove(&key(flip)))?
    }
}

/// A flip keeps its path alive, so no other path has that address.
fn key(flip: &Flip) -> (usize, usize) {
    (Arc::as_ptr(&flip.path).addr(), flip.index)
}
