//! Atoms and strings as lists of character codes. The list of an input is itself a shadow, so a
//! parser decides its length one character at a time.

use clpconc_solver::{Definition, Sort};
use clpconc_term::{Atom, Int, Kinds, Term};
use smallvec::smallvec;

use super::{Derived, Shadows, variable_of};
use crate::machine::{Machine, Step};
use crate::program::{Cell, Tag};

impl Machine<'_> {
    /// The list of the codes of a dereferenced atom or string.
    pub fn text_codes(&mut self, text: Cell) -> Step<Cell> {
        let codes: Vec<Cell> = match (variable_of(text), self.shadows.as_derived(text)) {
            (Some(var), _) => {
                let terms = &self.arenas.terms;
                return Ok(self.shadows.part(var, Definition::Text(var), |whole| {
                    match whole.value {
                        Some(Term::Atom(text) | Term::String(text)) => {
                            (Sort::text(), Some(terms.alloc(Term::codes(text.as_str()))))
                        }
                        _ => (Sort::text(), None),
                    }
                }));
            }
            (_, Some(Derived::Text { codes, .. })) => codes.to_vec(),
            _ => text
                .text()
                .as_str()
                .chars()
                .map(|character| Cell::count(character as usize))
                .collect(),
        };
        self.reserve(3 * codes.len())?;
        Ok(self.list(&codes))
    }

    /// The list of the characters of a dereferenced atom or string.
    pub fn text_chars(&mut self, text: Cell) -> Step<Cell> {
        let codes = self.text_codes(text)?;
        if codes.is_shadow() {
            return Ok(self.shadows.as_chars(codes, false));
        }
        let codes = self.list_items(codes)?;
        let chars: Vec<Cell> =
            codes.into_iter().map(|code| self.shadows.as_chars(code, true)).collect();
        Ok(self.list(&chars))
    }

    /// The atom or string, as `kind` says, with these dereferenced and valid character codes.
    pub fn make_text(&mut self, kind: Kinds, codes: &[Cell]) -> Step<Cell> {
        self.retain(size_of_val(codes) + size_of::<Derived>())?;
        Ok(match codes.iter().map(|&code| as_character(code)).collect::<Option<String>>() {
            Some(text) if kind == Kinds::STRING => Cell::string(Atom::new(&text)),
            Some(text) => Cell::atom(Atom::new(&text)),
            None => self.shadows.add_derived(Derived::Text { kind, codes: codes.into() }),
        })
    }
}

impl Shadows<'_> {
    /// Whether the cell is an atom or string that was made from codes.
    pub fn is_spelt_out(&self, cell: Cell) -> bool {
        matches!(self.as_derived(cell), Some(Derived::Text { .. }))
    }

    /// A code as a character, or a list of codes in the inputs as a list of characters.
    pub(super) fn as_chars(&mut self, codes: Cell, is_one_code: bool) -> Cell {
        match as_character(codes) {
            Some(character) => Cell::atom(Atom::from_char(character)),
            None if is_one_code => {
                self.add_derived(Derived::Text { kind: Kinds::ATOM, codes: smallvec![codes] })
            }
            None if codes.is(Tag::Input) => Cell::new(Tag::Chars, codes.index()),
            None => codes,
        }
    }
}

fn as_character(code: Cell) -> Option<char> {
    Int::new(code.as_integer()?).to_char()
}
