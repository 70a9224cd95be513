//! Tests of the reader and the writer, most of them against SWI-Prolog.

mod errors;
mod limits;
mod oracle;
mod reading;
mod writing;

use clpconc_term::{Atom, Term};

use super::{
    OpKind, Reader, Syntax, SyntaxError, WriteOptions, letter_name, read_term, write_term,
};

/// Operators of every kind, on top of the standard ones.
const EXTRA_OPERATORS: &[(u16, OpKind, &str)] = &[
    (200, OpKind::Xf, "once"),
    (200, OpKind::Yf, "again"),
    (200, OpKind::Fy, "not"),
    (200, OpKind::Yfx, "then"),
    (300, OpKind::Xfy, "both"),
    (300, OpKind::Xf, "both"),
    (700, OpKind::Xfx, "is not"),
    (700, OpKind::Xfy, "→"),
];

fn extended_syntax() -> Syntax {
    let mut syntax = Syntax::default();
    for &(priority, kind, name) in EXTRA_OPERATORS {
        syntax.operators.add(priority, kind, Atom::new(name));
    }
    syntax
}

fn parse(text: &str) -> Term {
    read_term(text, &Syntax::default()).unwrap().term
}

fn written(term: &Term, syntax: &Syntax, options: &WriteOptions) -> String {
    let mut text = String::new();
    write_term(&mut text, term, &syntax.operators, options, &mut letter_name);
    text
}

fn read_all(text: &str) -> Vec<Result<Term, SyntaxError>> {
    let (mut reader, syntax) = (Reader::new(text), Syntax::default());
    std::iter::from_fn(|| reader.read(&syntax)).map(|read| Ok(read?.term)).collect()
}
