//! Finds the likely cause of a syntax error, which is often not where the parser stopped.
//!
//! Each known cause is tried in turn against the clues.
//! A cause changes the place and the words of an error, never whether there is one.

use clpconc_term::Atom;

use super::characters::is_symbol;
use super::clues::{Clues, closing};
use super::fault::{Problem, SyntaxError};
use super::lexer::Token;
use super::operators::Operators;

pub struct Diagnosis {
    pub error: SyntaxError,
    /// Where the lexer ends the sentence.
    pub end: usize,
    /// Where its author meant it to end: earlier, if a quote was left open.
    pub intended_end: usize,
}

/// Explains the problem that the parser met at `offset` in the sentence that begins at `start`.
pub fn diagnose(
    text: &str,
    start: usize,
    problem: Problem,
    offset: usize,
    operators: &Operators,
) -> Diagnosis {
    let clues = Clues::gather(text, start, problem, offset);

    let cause = (clues.curly_quotes())
        .or_else(|| clues.open_quote())
        .or_else(|| clues.unknown_operator(operators))
        .or_else(|| clues.unbalanced_bracket())
        .or_else(|| clues.missing_separator(operators))
        .or_else(|| clues.missing_final_full_stop());
    let formal = clues.formal();
    let error = match cause {
        Some(Cause(offset, message, help)) => {
            SyntaxError { offset, message, help: Some(help), formal }
        }
        None => SyntaxError { formal, ..problem.at(offset) },
    };
    Diagnosis { error, end: clues.end, intended_end: clues.intended_end() }
}

/// A place, a message and a help text.
struct Cause(usize, String, String);

impl Cause {
    fn of(problem: Problem, offset: usize) -> Option<Cause> {
        let SyntaxError { message, help, .. } = problem.at(offset);
        Some(Cause(offset, message, help?))
    }
}

impl Clues<'_> {
    fn curly_quotes(&self) -> Option<Cause> {
        let offset = self.curly_quote?;
        let help = "a word processor may have put it there: use the straight quotes ' and \"";
        Some(Cause(offset, "a curly quote does not quote text".into(), help.into()))
    }

    fn open_quote(&self) -> Option<Cause> {
        let (quote, offset) = self.runaway_quote()?;
        Cause::of(Problem::UnclosedQuote(quote), offset)
    }

    fn unknown_operator(&self, operators: &Operators) -> Option<Cause> {
        if self.problem != Problem::OperatorExpected {
            return None;
        }
        [&self.culprit, &self.previous].into_iter().flatten().find_map(|spanned| {
            let Token::Name(name) = spanned.token else { return None };
            let help = match name {
                _ if operators.contains(Atom::new(name)) => return None,
                "!" if self.text[spanned.end..].starts_with('=') => {
                    let help = r"write `\=`, `\==` or, for numbers, `=\=`".into();
                    return Some(Cause(spanned.start, "`!=` is not an operator".into(), help));
                }
                _ => advice_on_operator(name)?,
            };
            Some(Cause(spanned.start, format!("`{name}` is not an operator here"), help.into()))
        })
    }

    fn unbalanced_bracket(&self) -> Option<Cause> {
        // A malformed token or a stray quote may have swallowed the missing bracket.
        if matches!(self.culprit.as_ref()?.token, Token::Malformed(..)) || self.apostrophe.is_some()
        {
            return None;
        }
        Some(match self.mismatch {
            Some(((found, offset), None)) => Cause(
                offset,
                format!("unbalanced bracket: this `{found}` closes nothing"),
                "remove it, or add the opening bracket".into(),
            ),
            Some(((found, offset), Some((open, _)))) => Cause(
                offset,
                format!("unbalanced bracket: found `{found}` while a `{open}` is open"),
                format!("a `{}` may be missing before it", closing(open)),
            ),
            None => {
                let &(open, offset) = self.open_brackets.last()?;
                let message = format!("unbalanced bracket: this `{open}` is never closed");
                Cause(offset, message, format!("add a `{}` before the clause ends", closing(open)))
            }
        })
    }

    /// Two terms stand side by side, and their layout suggests what belongs between them.
    fn missing_separator(&self, operators: &Operators) -> Option<Cause> {
        let (previous, culprit) = (self.previous.as_ref()?, self.culprit.as_ref()?);
        if self.problem != Problem::OperatorExpected {
            return None;
        }
        let gap = &self.text[previous.end..culprit.start];
        let (offset, message, help) = match (&previous.token, &culprit.token) {
            _ if gap.ends_with('\n') && !self.nested => {
                (previous.end, "missing full stop", "end the clause with `.`, or go on with `,`")
            }
            _ if gap.contains('\n') => {
                (previous.end, "missing comma", "add `,` here, or a full stop to end the clause")
            }
            (Token::Variable(_), Token::Punctuation('(')) if gap.is_empty() => (
                previous.start,
                "a variable cannot name a predicate or a term",
                "start the name with a lower-case letter, or use call/N",
            ),
            (&Token::Name(name), _) if operators.contains(Atom::new(name)) => (
                previous.start,
                "this operator stands where a term belongs",
                "add the missing operand, or put an operator that is meant as an atom in parentheses",
            ),
            (Token::Name(_) | Token::Quoted('\'', _), Token::Punctuation('('))
                if !gap.is_empty() =>
            {
                (previous.end, "space between a name and its `(`", "remove the space")
            }
            (Token::Quoted(..), Token::Name(_)) if gap.is_empty() => (
                previous.end - 1,
                "this quote ends the text",
                "double a quote that is inside quotes",
            ),
            _ => return None,
        };
        Some(Cause(offset, message.into(), help.into()))
    }

    /// Points after the last token, and not at the blank lines that may follow it.
    fn missing_final_full_stop(&self) -> Option<Cause> {
        let previous = self.previous.as_ref().filter(|_| self.problem == Problem::EndOfFile)?;
        Cause::of(self.problem, previous.end)
    }
}

/// What to do about a name that people expect to be an operator.
fn advice_on_operator(name: &str) -> Option<&'static str> {
    Some(match name {
        "#=" | r"#\=" | "#<" | "#>" | "#=<" | "#>=" | "#<==>" | "#==>" | "#<==" | r"#\/"
        | r"#/\" | r"#\" | "in" | "ins" | ".." => {
            "add `:- use_module(library(clpfd)).` above this clause"
        }
        "<=" => "write `=<`",
        "#<=" => "write `#=<`",
        "<>" | "/=" | "=/=" => r"write `\=`, `\==` or, for numbers, `=\=`",
        "&&" | "&" | "and" => "write `,` between goals that must both hold",
        "or" => "write `;` between alternatives",
        "not" => r"write `\+ Goal`",
        "<-" | ":--" | "-:" => "write `:-` between the head and the body",
        _ if name.len() > 1 && name.chars().all(is_symbol) => {
            "symbols that touch are read as one name: separate them with a space, or declare \
             the operator with op/3"
        }
        _ => return None,
    })
}
