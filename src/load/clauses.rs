//! Gives each clause to its predicate. A predicate exists as soon as a clause of it is read;
//! the clause waits to be compiled until something runs.

use std::mem;

use clpconc_term::{Atom, Term, atom};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Loader;
use super::consult::Unit;
use super::diagnostic::{Done, Problem};
use crate::program::grammar::translate_rule;
use crate::program::{
    Definition, Key, NotCallable, Place, Role, Rule, SourceId, is_control, unqualified,
};
use crate::syntax::term_text;

#[derive(Default)]
pub struct Clauses {
    pending: Vec<Pending>,
    /// The file that defines each predicate.
    owners: FxHashMap<Key, SourceId>,
    pub multifile: FxHashSet<Key>,
    tested_count: usize,
}

struct Pending {
    key: Key,
    module: Atom,
    term: Term,
    place: Place,
}

impl Loader<'_> {
    /// Loads a directive, a grammar rule or a clause.
    pub(super) fn load_term(&mut self, unit: &mut Unit, term: Term, place: Place) -> Done {
        let term = self.with_library_names(term, place);
        let (module, term) = unqualified(unit.module, &term);
        match term.parts() {
            (":-" | "?-", [directive]) => self.directive(unit, module, directive, place),
            ("-->", [_, _]) => {
                let clause = translate_rule(term).map_err(not_callable)?;
                let key = self.add_clause(unit, module, &clause, place)?;
                self.loaded.grammar_rules.extend(place.is_users().then_some(key));
                Ok(())
            }
            _ => self.add_clause(unit, module, term, place).map(drop),
        }
    }

    fn add_clause(&mut self, unit: &Unit, module: Atom, term: &Term, place: Place) -> Done<Key> {
        let written_head = Rule::of(term).head;
        let (home, head) = unqualified(module, written_head);
        let key = Key::of(home, head).ok_or_else(|| not_callable(NotCallable(head.clone())))?;
        self.claim(key, unit.source)?;
        let term = if written_head == head { term.clone() } else { with_head(term, head) };
        self.clauses.tested_count += usize::from(place.source.role == Role::Tested);
        self.clauses.pending.push(Pending { key, module, term, place });
        Ok(key)
    }

    /// Makes a file the one that defines a predicate. It replaces what another file defined.
    fn claim(&mut self, key: Key, file: SourceId) -> Done {
        let owner = self.clauses.owners.get(&key).copied();
        if owner == Some(file) {
            return Ok(());
        }
        self.prepare_definition(key, file)?;
        self.clauses.owners.insert(key, file);
        let is_static = self.loaded.program.predicate_mut(key).definition == Definition::Static;
        if owner.is_some() && is_static && !self.clauses.multifile.contains(&key) {
            self.compile_pending();
            let replaced = mem::take(&mut self.loaded.program.predicate_mut(key).clauses);
            let place = replaced.first().map_or(Place::NOWHERE, |clause| clause.place);
            self.report(Problem::warning(format!("a later file defines {key} anew")), place);
        }
        Ok(())
    }

    /// Checks that a file may define or declare this predicate.
    pub(super) fn prepare_definition(&mut self, key: Key, file: SourceId) -> Done {
        if is_control(key.name.as_str(), key.arity as usize) {
            return Err(Problem::error(format!(
                "{key} is a control construct, and cannot be defined"
            ))
            .with_help("a full stop may stand where a comma was meant".to_owned()));
        }
        self.load_library_of_module(key.module);
        let existing = self.loaded.program.predicate(key);
        let is_primitive = existing.is_some_and(|predicate| {
            matches!(predicate.definition, Definition::Builtin(_) | Definition::MetaCall)
        });
        let _ = file;
        if is_primitive {
            return Err(Problem::warning(format!("{key} is built in, and cannot be redefined")));
        }
        Ok(())
    }

    /// Compiles the clauses read so far, and the libraries that they need.
    pub(super) fn compile_pending(&mut self) {
        let mut clauses = Vec::new();
        while !self.clauses.pending.is_empty() {
            let batch = mem::take(&mut self.clauses.pending);
            batch.iter().for_each(|clause| self.autoload_for(&clause.term));
            clauses.extend(batch);
        }
        for Pending { key, module, term, place } in clauses {
            if let Err(culprit) = self.loaded.program.add_clause(key, module, term, place) {
                self.report(not_callable(culprit), place);
            }
        }
    }

    pub(super) fn require_clauses(&mut self) {
        if self.clauses.tested_count == 0 && !self.diagnostics.has_errors() {
            let message = format!("{} has no clauses to test", self.request.file.display());
            self.report(Problem::error(message), Place::NOWHERE);
        }
    }
}

fn with_head(clause: &Term, head: &Term) -> Term {
    let rule = Rule::of(clause);
    if rule.body.is_none() {
        return head.clone();
    }
    let mut left = Some(match rule.guard {
        Some((guard, _)) => Term::compound(atom!(","), [head.clone(), guard.clone()]),
        None => head.clone(),
    });
    clause.map_args(|argument| left.take().unwrap_or_else(|| argument.clone()))
}

fn not_callable(NotCallable(culprit): NotCallable) -> Problem {
    let culprit = match culprit {
        Term::Variable(_) => "a variable".to_owned(),
        _ => term_text(&culprit),
    };
    Problem::error(format!("{culprit} is not callable, so it cannot be a head or a goal"))
}
