//! Which choice points SWI-Prolog would have. The machine selects clauses by the first argument
//! alone, while SWI-Prolog builds indexes on other arguments, on several, and inside compounds.
//! Where an index might remove a choice point it is taken to, so that one that is named is real.

use clpconc_term::{Kinds, Term, atom};
use rustc_hash::FxHashSet;

use super::heap::Mark;
use super::{Machine, Step};
use crate::program::{Cell, Clause, Instruction, Place, Rule};

/// A predicate of no more clauses is scanned by its first argument, if that is bound.
const SCANNED_CLAUSES: usize = 10;
/// How far into a compound an index looks.
const INDEX_DEPTH: u32 = 7;
/// The libraries whose choice points are SWI-Prolog's too.
const ENUMERATORS: [&str; 2] = ["library(lists)", "library(system/enumeration)"];

/// What a choice point has left to try.
pub(super) enum Untried<'r> {
    /// The clauses of a call, the position of the next candidate, and the call as it was made.
    Clauses {
        clauses: Vec<&'r Clause>,
        next: usize,
        args: Vec<Cell>,
        mark: Mark,
    },
    Branch(&'r [Instruction]),
}

impl<'r> Machine<'r> {
    /// Whether SWI-Prolog would have a choice point from this position on, deciding what that
    /// depends on. The run is then at the place of the newest, if the user wrote it.
    pub fn has_real_choice(&mut self, oldest: usize) -> Step<bool> {
        for position in (oldest..self.choice_count()).rev() {
            let place = match self.untried(position) {
                Some(Untried::Clauses { clauses, next, args, mark }) => {
                    let entry = usize::from(next > 0 && is_entry_clause(clauses[0]));
                    self.kept_clause(&clauses[entry..], next - entry, &args, mark)?
                }
                Some(Untried::Branch(code)) => self.branch_place(code),
                None => None,
            };
            if let Some(place) = place {
                self.visit(place);
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn branch_place(&self, code: &[Instruction]) -> Option<Place> {
        let place = |instruction: &Instruction| match instruction {
            Instruction::Probe(probe) => Some(self.program.probe(*probe).place),
            _ => instruction.place(),
        };
        code.iter().find_map(place).filter(|&place| self.is_faithful(place))
    }

    fn is_faithful(&self, place: Place) -> bool {
        let source = self.program.source(place);
        place.is_users() || source.is_some_and(|source| ENUMERATORS.contains(&&*source.name))
    }

    /// The place of the running clause of a call, if no index rules out all the later ones.
    fn kept_clause(
        &mut self,
        clauses: &[&'r Clause],
        next: usize,
        args: &[Cell],
        mark: Mark,
    ) -> Step<Option<Place>> {
        if !self.is_faithful(clauses[next].place) {
            return Ok(None);
        }
        self.spend(self.trail.len() - mark.trail)?;
        let mut bound_since: Vec<_> = self.trail[mark.trail..].iter().map(|it| it.0).collect();
        bound_since.sort_unstable();
        let mut call = Call { machine: self, bound_since };
        let Some(running) = call.first_fit(clauses[..next].iter().rev().copied(), args)? else {
            return Ok(None);
        };
        if call.first_fit(clauses[next..].iter().copied(), args)?.is_none() {
            return Ok(None);
        }
        let is_kept =
            call.is_scanned(clauses, args)? || call.survives_indexes(clauses, next, args)?;
        Ok(is_kept.then_some(running.place))
    }
}

/// How deep an index on this argument could look: not at all if it would not pay, and inside
/// compounds only if no clause has a variable there.
fn reach(clauses: &[&Clause], position: usize) -> u32 {
    let patterns = clauses.iter().map(|clause| &head_args(clause)[position]);
    let (open, keyed): (Vec<_>, Vec<_>) = patterns.partition(|it| it.kind() == Kinds::VARIABLE);
    let key = |pattern: &Term| match pattern {
        Term::Compound(_) => pattern.map_args(|_| Term::NIL),
        _ => pattern.clone(),
    };
    let keys = keyed.iter().map(|pattern| key(pattern)).collect::<FxHashSet<_>>().len();
    // The clauses that a scan tries, against those that the index leaves, must exceed 3 to 2.
    let pays = 2 * clauses.len() * keys > 3 * (keyed.len() + open.len() * keys);
    if open.is_empty() { INDEX_DEPTH } else { u32::from(pays) }
}

/// Whether a directive made it, so that SWI-Prolog does not have it.
fn is_entry_clause(clause: &Clause) -> bool {
    clause.place == Place::NOWHERE && clause.module == atom!("system")
}

fn head_args(clause: &Clause) -> &[Term] {
    Rule::of(&clause.term).head.args()
}

/// A view of the heap as it was at an earlier call.
struct Call<'m, 'r> {
    machine: &'m mut Machine<'r>,
    /// The sorted addresses of the variables that were bound later.
    bound_since: Vec<usize>,
}

impl<'r> Call<'_, 'r> {
    /// Whether the call goes through the clauses by their first argument and asks for no index.
    /// It asks for one when its first two candidates have the same key.
    fn is_scanned(&mut self, clauses: &[&'r Clause], args: &[Cell]) -> Step<bool> {
        let is_bound = args.first().is_some_and(|&first| !self.as_called(first).is_variable());
        if clauses.len() > SCANNED_CLAUSES || !is_bound {
            return Ok(false);
        }
        let mut rest = clauses.iter().copied();
        let first_two = [self.first_fit(&mut rest, args)?, self.first_fit(&mut rest, args)?];
        Ok(first_two.into_iter().flatten().any(|it| head_args(it)[0].kind() == Kinds::VARIABLE))
    }

    /// Whether a clause from `next` on gets through every index that could be built.
    fn survives_indexes(&mut self, clauses: &[&Clause], next: usize, args: &[Cell]) -> Step<bool> {
        self.machine.spend(clauses.len() * args.len())?;
        let reaches: Vec<_> = (0..args.len()).map(|position| reach(clauses, position)).collect();
        'clauses: for clause in &clauses[next..] {
            for (position, (pattern, &argument)) in head_args(clause).iter().zip(args).enumerate() {
                if !self.fits(pattern, argument, reaches[position].max(u32::from(position == 0)))? {
                    continue 'clauses;
                }
            }
            return Ok(true);
        }
        Ok(false)
    }

    /// The next clause whose first argument has the call's key.
    fn first_fit(
        &mut self,
        clauses: impl Iterator<Item = &'r Clause>,
        args: &[Cell],
    ) -> Step<Option<&'r Clause>> {
        for clause in clauses {
            if self.all_fit(head_args(clause), &args[..args.len().min(1)], 1)? {
                return Ok(Some(clause));
            }
        }
        Ok(None)
    }

    fn all_fit(&mut self, patterns: &[Term], args: &[Cell], depth: u32) -> Step<bool> {
        self.machine.spend(args.len())?;
        for (pattern, &argument) in patterns.iter().zip(args) {
            if !self.fits(pattern, argument, depth)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn fits(&mut self, pattern: &Term, argument: Cell, depth: u32) -> Step<bool> {
        let argument = self.as_called(argument);
        if depth == 0 || argument.is_variable() || pattern.kind() == Kinds::VARIABLE {
            return Ok(true);
        }
        let Term::Compound(compound) = pattern else {
            let constant = self.machine.constant(pattern)?;
            return self.machine.identical(argument, constant);
        };
        let arity = compound.args.len();
        if !self.machine.has_functor(argument, Cell::functor(compound.name, arity)) {
            return Ok(false);
        }
        let args = match argument.is_shadow() {
            true => self.machine.arguments(argument),
            false => self.machine.heap[argument.index() + 1..][..arity].to_vec(),
        };
        let start = argument.index() + 1;
        let unbound_then = |(index, cell): (usize, Cell)| {
            let was_unbound =
                !argument.is_shadow() && self.bound_since.binary_search(&(start + index)).is_ok();
            if was_unbound { Cell::NONE } else { cell }
        };
        let args: Vec<_> = args.into_iter().enumerate().map(unbound_then).collect();
        self.all_fit(&compound.args, &args, depth - 1)
    }

    /// Follows only the bindings that the call could see.
    fn as_called(&self, mut cell: Cell) -> Cell {
        while cell.is_variable() {
            let content = self.machine.heap[cell.index()];
            if cell == Cell::NONE
                || content == cell
                || self.bound_since.binary_search(&cell.index()).is_ok()
            {
                return cell;
            }
            cell = content;
        }
        self.machine.deref(cell)
    }
}
