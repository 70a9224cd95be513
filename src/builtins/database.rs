//! Changes to the database, and the primitives with which Prolog code searches it.
//! A clause's number is an integer that only the library sees.

use clpconc_term::{Atom, atom};

use super::arguments::{parts, unify_all, word};
use super::variables::is_cyclic;
use crate::machine::{Builtin, ClauseId, End, Machine, Step, Stop};
use crate::program::{Cell, Definition, Key, is_control};

pub fn rows() -> Vec<Builtin> {
    let asserter = |name, end| {
        Builtin::symbolic(name, move |machine, [clause]| assert(machine, clause, end).map(|_| true))
    };
    let rows = [
        asserter("assert", End::Last),
        asserter("assertz", End::Last),
        asserter("asserta", End::First),
        Builtin::symbolic("clause", |machine, [head, body]| {
            let (key, head) = machine.callable(atom!("user"), head)?;
            let clauses = readable_clauses(machine, key, head)?;
            machine.hand_over(atom!("$each_clause"), &[clauses, head, body])
        }),
        Builtin::symbolic("retract", retract),
        Builtin::symbolic("retractall", |machine, [head]| {
            let (key, head) = machine.callable(atom!("user"), head)?;
            let key = machine.dynamic_key(key)?;
            let clauses = clause_list(machine, key, head)?;
            machine.hand_over(atom!("$retract_all"), &[clauses, head])
        }),
    ];
    let primitives = [
        Builtin::symbolic("$instance", |machine, [number, head, body]| {
            let Some(found) = machine.instance(ClauseId(number.index()))? else { return Ok(false) };
            unify_all(machine, &[head, body], &[found.0, found.1])
        }),
        Builtin::symbolic("$erase", |machine, [number]| machine.erase(ClauseId(number.index()))),
    ];
    rows.into_iter().map(Builtin::with_module).chain(primitives).collect()
}

/// A clause, with its head unqualified.
struct Parts {
    key: Key,
    /// The module in which the body runs.
    module: Atom,
    head: Cell,
    body: Option<Cell>,
}

fn clause_parts(machine: &mut Machine, clause: Cell) -> Step<Parts> {
    let (module, clause) = machine.strip_module(atom!("user"), clause)?;
    let (head, body) = match parts(machine, clause, atom!(":-")) {
        Some([head, body]) => (head, Some(body)),
        None => (clause, None),
    };
    let (key, head) = machine.callable(module, head)?;
    if (key.name, key.arity) == (atom!("=>"), 2) {
        return Err(Stop::unsupported("a => rule in the database"));
    }
    Ok(Parts { key, module, head, body })
}

fn assert(machine: &mut Machine, clause: Cell, end: End) -> Step<ClauseId> {
    if is_cyclic(machine, clause)? {
        return Err(machine.error("representation_error", &[], word("cyclic_term")));
    }
    let Parts { key, module, head, body } = clause_parts(machine, clause)?;
    let key = machine.dynamic_key(key)?;
    let clause = body.map_or(head, |body| machine.structure(atom!(":-"), &[head, body]));
    machine.assert(key, module, clause, end)
}

fn retract(machine: &mut Machine, [clause]: [Cell; 1]) -> Step<bool> {
    let Parts { mut key, head, body, .. } = clause_parts(machine, clause)?;
    if machine.program.visible(key).is_some() {
        key = machine.dynamic_key(key)?;
    }
    let clauses = clause_list(machine, key, head)?;
    let body = body.unwrap_or(Cell::atom(atom!("true")));
    machine.hand_over(atom!("$retract_each"), &[clauses, head, body])
}

fn readable_clauses(machine: &mut Machine, key: Key, head: Cell) -> Step<Cell> {
    let program = machine.program;
    let is_ours = |key: Key| program.module(key.module).is_some_and(|module| module.is_library);
    match program.resolve(key) {
        Some(found) if matches!(found.definition, Definition::Builtin(_)) => {
            Err(machine.procedure_error("permission_error", &["access", "private_procedure"], key))
        }
        found
            if found.is_some_and(|found| is_ours(found.key) && !is_ours(key))
                || is_control(key.name.as_str(), key.arity as usize) =>
        {
            Err(Stop::unsupported(format_args!("the clauses of {key}")))
        }
        _ => clause_list(machine, key, head),
    }
}

fn clause_list(machine: &mut Machine, key: Key, head: Cell) -> Step<Cell> {
    let numbers: Vec<_> =
        machine.clauses_for(key, head)?.into_iter().map(|id| Cell::count(id.0)).collect();
    machine.reserve(numbers.len())?;
    Ok(machine.list(&numbers))
}
