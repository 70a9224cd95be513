//! The arguments of a compound. Up to two lie inside it, so that a list cell is one allocation.

use std::ops::Deref;

use smallvec::SmallVec;
use triomphe::Arc;

use crate::{Term, deep};

#[derive(PartialEq, Eq, Hash, Debug)]
pub struct Arguments(SmallVec<[Term; 2]>);

impl Deref for Arguments {
    type Target = [Term];

    #[inline]
    fn deref(&self) -> &[Term] {
        &self.0
    }
}

impl<'a> IntoIterator for &'a Arguments {
    type Item = &'a Term;
    type IntoIter = std::slice::Iter<'a, Term>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl FromIterator<Term> for Arguments {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Term>>(args: I) -> Arguments {
        Arguments(args.into_iter().collect())
    }
}

impl<const N: usize> From<[Term; N]> for Arguments {
    #[inline]
    fn from(args: [Term; N]) -> Arguments {
        if N > 2 {
            return Vec::from(args).into();
        }
        let mut args = args.into_iter();
        let pair = std::array::from_fn(|_| args.next().unwrap_or(Term::NIL));
        Arguments(SmallVec::from_buf_and_len(pair, N))
    }
}

impl From<Vec<Term>> for Arguments {
    fn from(args: Vec<Term>) -> Arguments {
        Arguments(args.into())
    }
}

impl From<&[Term]> for Arguments {
    fn from(args: &[Term]) -> Arguments {
        args.iter().cloned().collect()
    }
}

impl Arguments {
    /// Takes so many terms off the top of a stack, the topmost as the last argument.
    #[inline]
    pub fn take_last(stack: &mut Vec<Term>, count: usize) -> Arguments {
        let mut pop = || stack.pop().expect("the stack holds the arguments");
        match count {
            1 => [pop()].into(),
            2 => {
                let last = pop();
                [pop(), last].into()
            }
            _ => stack.split_off(stack.len() - count).into(),
        }
    }

    #[inline]
    fn has_compound(&self) -> bool {
        self.iter().any(|argument| matches!(argument, Term::Compound(_)))
    }

    /// Takes out the last argument. The others are dropped too if that could run deep.
    #[inline]
    fn detach_last(&mut self) -> Option<Term> {
        let last = self.0.pop();
        if self.has_compound() {
            deep(|| self.0.clear());
        }
        last
    }
}

/// Terms are deepest in their last argument, so that is followed by a loop.
impl Drop for Arguments {
    #[inline]
    fn drop(&mut self) {
        if self.has_compound() {
            drop_chain(self);
        }
    }
}

#[inline(never)]
fn drop_chain(arguments: &mut Arguments) {
    let mut last = arguments.detach_last();
    while let Some(Term::Compound(shared)) = last
        && let Ok(mut compound) = Arc::try_unique(shared)
    {
        last = compound.args.detach_last();
    }
}
