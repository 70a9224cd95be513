//! The helper predicates that a suite defines if its tests use them.

use std::collections::BTreeSet;
use std::io::{self, Write};

use clpconc_term::{Term, atom};

use crate::program::Key;
use crate::suite::Test;

pub fn write(tests: impl Iterator<Item = Test>, out: &mut dyn Write) -> io::Result<()> {
    let effects: Vec<_> =
        tests.filter(|test| test.is_runnable()).map(|test| test.effects).collect();
    let stubbed: BTreeSet<Key> =
        effects.iter().flat_map(|effects| &effects.given).filter_map(source_of).collect();
    if !stubbed.is_empty() {
        writeln!(out, "\n{}", include_str!("given.pl"))?;
    }
    for key in stubbed {
        if key.module == atom!("random") {
            writeln!(out, ":- use_module(library(random), []).")?;
        }
        writeln!(out, ":- stub({}:{key}).", key.module)?;
    }
    if effects.iter().any(|effects| !effects.facts.is_empty()) {
        write!(out, "\n{}", include_str!("with_facts.pl"))?;
    }
    if effects.iter().any(|effects| !effects.changed.is_empty()) {
        write!(out, "\n{}", include_str!("restoring.pl"))?;
    }
    if effects.iter().any(|effects| effects.complains) {
        write!(out, "\n{}", include_str!("quietly.pl"))?;
    }
    Ok(())
}

/// The predicate of SWI-Prolog that gave an answer.
fn source_of(answer: &Term) -> Option<Key> {
    match answer.parts() {
        ("\\+", [goal]) => source_of(goal),
        ("read" | "get_time", _) => Key::of(atom!("system"), answer),
        _ => Key::of(atom!("random"), answer),
    }
}
