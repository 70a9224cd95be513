//! Interned text. An atom's index depends on which thread met it first, so no output may depend on it.

use std::cmp::Ordering;
use std::fmt;
use std::sync::{LazyLock, Mutex, PoisonError};

use rustc_hash::FxHashMap;

/// A piece of text that is compared by index. It is never freed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Atom(u32);

struct Interner {
    texts: boxcar::Vec<&'static str>,
    atoms: Mutex<FxHashMap<&'static str, Atom>>,
}

static INTERNER: LazyLock<Interner> = LazyLock::new(|| Interner {
    texts: boxcar::vec!["[]", "[|]"],
    atoms: Mutex::new(FxHashMap::from_iter([("[|]", Atom::CONS)])),
});

impl Atom {
    /// The empty list, which is spelt like the atom `'[]'` and differs from it.
    pub const NIL: Atom = Atom(0);
    /// The name of a list cell.
    pub const CONS: Atom = Atom(1);

    pub fn new(text: &str) -> Atom {
        let mut atoms = INTERNER.atoms.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&atom) = atoms.get(text) {
            return atom;
        }
        let text: &'static str = Box::leak(text.into());
        let index = u32::try_from(INTERNER.texts.push(text)).expect("fewer than 2^32 atoms");
        atoms.insert(text, Atom(index));
        Atom(index)
    }

    pub fn from_char(character: char) -> Atom {
        Atom::new(character.encode_utf8(&mut [0; 4]))
    }

    #[inline]
    pub fn as_str(self) -> &'static str {
        INTERNER.texts[self.0 as usize]
    }

    /// The character, if the text is exactly one.
    pub fn as_char(self) -> Option<char> {
        let mut characters = self.as_str().chars();
        characters.next().filter(|_| characters.next().is_none())
    }

    #[inline]
    pub const fn index(self) -> u32 {
        self.0
    }

    /// The inverse of [`Atom::index`].
    #[inline]
    pub const fn from_index(index: u32) -> Atom {
        Atom(index)
    }
}

/// The atom with this literal text, interned once.
#[macro_export]
macro_rules! atom {
    ($text:literal) => {{
        static ATOM: std::sync::LazyLock<$crate::Atom> =
            std::sync::LazyLock::new(|| $crate::Atom::new($text));
        *ATOM
    }};
}

/// By text, with the empty list first.
impl Ord for Atom {
    fn cmp(&self, other: &Atom) -> Ordering {
        let key = |atom: Atom| (atom != Atom::NIL, atom.as_str());
        key(*self).cmp(&key(*other))
    }
}

impl PartialOrd for Atom {
    fn partial_cmp(&self, other: &Atom) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Atom {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}

impl fmt::Debug for Atom {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.as_str().fmt(formatter)
    }
}
