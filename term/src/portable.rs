//! Terms for another process, whose atoms have other indices. A term is a flat list of nodes,
//! so its depth costs no stack.

use std::sync::Arc;

use dashu_int::IBig;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Arguments, Atom, Int, Rational, Term};

#[derive(Serialize, Deserialize)]
enum Node {
    Variable(u32),
    Integer(Int),
    Rational(Rational),
    FloatBits(u64),
    Atom(Atom),
    String(Atom),
    Compound(Atom, usize),
}

impl Serialize for Term {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let node = |term: &Term| match term {
            Term::Variable(number) => Node::Variable(*number),
            Term::Integer(value) => Node::Integer(value.clone()),
            Term::Rational(value) => Node::Rational(Rational::clone(value)),
            Term::Float(value) => Node::FloatBits(value.to_bits()),
            Term::Atom(name) => Node::Atom(*name),
            Term::String(text) => Node::String(*text),
            Term::Compound(compound) => Node::Compound(compound.name, compound.args.len()),
        };
        Vec::from_iter(self.subterms().map(node)).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Term {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Term, D::Error> {
        let incomplete = || D::Error::custom("a term is incomplete");
        let mut done = Vec::new();
        for node in Vec::deserialize(deserializer)?.into_iter().rev() {
            let term = match node {
                Node::Variable(number) => Term::Variable(number),
                Node::Integer(value) => Term::Integer(value),
                Node::Rational(value) => Term::Rational(Arc::new(value)),
                Node::FloatBits(bits) => Term::Float(f64::from_bits(bits)),
                Node::Atom(name) => Term::Atom(name),
                Node::String(text) => Term::String(text),
                Node::Compound(name, arity) => {
                    let first = done.len().checked_sub(arity).ok_or_else(incomplete)?;
                    Term::compound(name, Arguments::from_iter(done.drain(first..).rev()))
                }
            };
            done.push(term);
        }
        done.pop().ok_or_else(incomplete)
    }
}

/// The empty list has no text, since it differs from the atom `'[]'`.
impl Serialize for Atom {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (*self != Atom::NIL).then(|| self.as_str()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Atom {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Atom, D::Error> {
        Ok(Option::<String>::deserialize(deserializer)?.map_or(Atom::NIL, |text| Atom::new(&text)))
    }
}

impl Serialize for Int {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_big().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Int {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Int, D::Error> {
        IBig::deserialize(deserializer).map(Int::from)
    }
}
