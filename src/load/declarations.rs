//! Directives that give predicates a property: `dynamic`, `meta_predicate` and their like.

use clpconc_term::{Atom, Term, deep};

use super::Loader;
use super::diagnostic::{Done, Problem};
use super::tables::{det_entry_clause, entry_clause, tabled_key};
use crate::program::{Cell, Definition, Key, MetaArgument, Place, unqualified};
use crate::syntax::term_text;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Declaration {
    Dynamic,
    Discontiguous,
    Multifile,
    MetaPredicate,
    Table,
    Det,
}

impl Declaration {
    pub fn named(name: &str) -> Option<Declaration> {
        Some(match name {
            "dynamic" | "thread_local" => Declaration::Dynamic,
            "discontiguous" => Declaration::Discontiguous,
            "multifile" => Declaration::Multifile,
            "meta_predicate" => Declaration::MetaPredicate,
            "table" => Declaration::Table,
            "det" => Declaration::Det,
            _ => return None,
        })
    }
}

impl Loader<'_> {
    pub(super) fn declare(
        &mut self,
        declaration: Declaration,
        module: Atom,
        subjects: &Term,
        place: Place,
    ) -> Done {
        for (module, subject) in items(module, subjects) {
            if let Err(problem) = self.declare_one(declaration, module, subject, place) {
                self.report(problem, place);
            }
        }
        Ok(())
    }

    fn declare_one(
        &mut self,
        declaration: Declaration,
        module: Atom,
        subject: &Term,
        place: Place,
    ) -> Done {
        if let ("as", [subjects, _]) = subject.parts() {
            return deep(|| self.declare(declaration, module, subjects, place));
        }
        let key = match declaration {
            Declaration::MetaPredicate => Key::of(module, subject)
                .ok_or_else(|| Problem::error(format!("{} is not a head", term_text(subject))))?,
            Declaration::Table => tabled_key(module, subject)?,
            _ => indicated(module, subject)?,
        };
        self.prepare_definition(key, place.source)?;
        match declaration {
            Declaration::Dynamic => self.defined(key).definition = Definition::Dynamic,
            Declaration::Discontiguous => {
                self.defined(key);
            }
            Declaration::Multifile => {
                self.defined(key);
                self.clauses.multifile.insert(key);
            }
            Declaration::MetaPredicate => {
                self.declare_meta(key, subject.args().iter().map(meta_argument).collect());
            }
            Declaration::Table | Declaration::Det => {
                self.defined(key);
                let is_det = matches!(declaration, Declaration::Det);
                let entry = if is_det { det_entry_clause(key) } else { entry_clause(key, subject) };
                self.loaded.program.add_entry_clause(key, entry).expect("its goals are callable");
            }
        }
        Ok(())
    }
}

fn meta_argument(specifier: &Term) -> MetaArgument {
    match specifier {
        Term::Integer(missing) => MetaArgument::from_specifier(&missing.to_string()),
        _ => MetaArgument::from_specifier(specifier.parts().0),
    }
}

/// The items of nested lists and conjunctions, each with the module that qualifies it.
pub fn items(module: Atom, term: &Term) -> Vec<(Atom, &Term)> {
    let (mut items, mut pending) = (Vec::new(), vec![(module, term)]);
    while let Some((module, term)) = pending.pop() {
        let (module, term) = unqualified(module, term);
        match term.parts() {
            ("," | "[|]", [first, rest]) => pending.extend([(module, rest), (module, first)]),
            _ if *term == Term::NIL => {}
            _ => items.push((module, term)),
        }
    }
    items
}

/// The predicate that `Name/Arity` or `Name//Arity` means.
pub fn indicated(module: Atom, indicator: &Term) -> Done<Key> {
    if let (slashes @ ("/" | "//"), [name, Term::Integer(arity)]) = indicator.parts()
        && let (module, Term::Atom(name)) = unqualified(module, name)
        && let Some(arity) = arity.to_i64().and_then(|arity| usize::try_from(arity).ok())
        && arity < Cell::MAX_ARITY - 2
    {
        return Ok(Key::new(module, *name, if slashes == "/" { arity } else { arity + 2 }));
    }
    Err(Problem::error(format!("{} is not of the form Name/Arity", term_text(indicator))))
}
