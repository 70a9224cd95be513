//! Finds the likely cause of a syntax error, which is often not where the parser stopped.
//!
//! The malformed sentence is scanned once more for clues, and each known cause is tried in turn.
//! A cause changes the place and the words of an error, never whether there is one.

use clpconc_term::Atom;

use super::characters::{is_layout, is_symbol};
use super::fault::{Problem, SyntaxError};
use super::lexer::{Lexer, Token};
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
    let runaway = clues.runaway_quote();
    let intended_end = runaway.map_or(clues.end, |(_, quote)| clues.end_of_clause_by_lines(quote));
    let cause = (clues.curly_quotes())
        .or_else(|| runaway.map(|(quote, offset)| unclosed_quote(quote, offset)))
        .or_else(|| clues.unknown_operator(operators))
        .or_else(|| clues.unbalanced_bracket())
        .or_else(|| clues.missing_separator(operators))
        .or_else(|| clues.missing_final_full_stop());
    let error = match cause {
        Some(Cause(offset, message, help)) => {
            SyntaxError { offset, message, help: Some(help), formal: clues.formal() }
        }
        None => problem.at(offset),
    };
    Diagnosis { error, end: clues.end, intended_end }
}

/// A place, a message and a help text.
struct Cause(usize, String, String);

/// A token with the bytes that it spans.
#[derive(Clone)]
struct Spanned<'a> {
    token: Token<'a>,
    start: usize,
    end: usize,
}

/// A bracket or a quote, and its place.
type Mark = (char, usize);

struct Clues<'a> {
    text: &'a str,
    problem: Problem,
    /// The token at which the parser stopped, and the one before it.
    culprit: Option<Spanned<'a>>,
    previous: Option<Spanned<'a>>,
    /// Whether the culprit stands inside brackets.
    nested: bool,
    curly_quote: Option<usize>,
    /// The first quote that is not closed in its own line.
    long_quote: Option<Mark>,
    /// Whether the parser stopped at such a quote or right after it.
    stopped_at_long_quote: bool,
    open_brackets: Vec<Mark>,
    /// The first closing bracket that does not match, and the bracket that was open there.
    mismatch: Option<(Mark, Option<Mark>)>,
    unclosed_quote: Option<Problem>,
    end: usize,
}

impl<'a> Clues<'a> {
    fn gather(text: &'a str, start: usize, problem: Problem, offset: usize) -> Clues<'a> {
        let mut clues = Clues {
            text,
            problem,
            culprit: None,
            previous: None,
            nested: false,
            curly_quote: None,
            long_quote: None,
            stopped_at_long_quote: false,
            open_brackets: Vec::new(),
            mismatch: None,
            unclosed_quote: None,
            end: start,
        };
        let mut lexer = Lexer::new(text, start);
        let mut after_long_quote = false;
        loop {
            let next = Spanned { token: lexer.token(), start: lexer.start, end: lexer.end() };
            let is_last = matches!(next.token, Token::FullStop | Token::EndOfText);
            let long_quote = clues.spans_lines(&next);
            if clues.culprit.is_none() {
                clues.long_quote = clues.long_quote.or(long_quote);
                if next.end > offset || is_last {
                    clues.stopped_at_long_quote = after_long_quote || long_quote.is_some();
                    clues.nested = !clues.open_brackets.is_empty();
                    clues.culprit = Some(next.clone());
                } else {
                    clues.previous = Some(next.clone());
                }
            }
            after_long_quote = long_quote.is_some();
            clues.note(&next);
            if is_last {
                return Clues { end: next.end, ..clues };
            }
        }
    }

    /// The opening quote of a token that has a line break of its own or no closing quote.
    fn spans_lines(&self, next: &Spanned) -> Option<Mark> {
        let source = &self.text[next.start..next.end];
        let quote = source.chars().next().filter(|first| matches!(first, '\'' | '"' | '`'))?;
        let first_line = source.split_once('\n').map(|(line, _)| line.trim_end());
        let is_long =
            first_line.is_some_and(|line| !line.ends_with('\\') && !line.ends_with("\\c"));
        let is_unclosed = matches!(next.token, Token::Malformed(Problem::UnclosedQuote(_), _));
        (is_long || is_unclosed).then_some((quote, next.start))
    }

    fn note(&mut self, next: &Spanned) {
        match next.token {
            Token::Name(name) if self.curly_quote.is_none() => {
                self.curly_quote =
                    name.find(['‘', '’', '“', '”', '„', '´']).map(|at| next.start + at);
            }
            Token::Punctuation(bracket @ ('(' | '[' | '{')) => {
                self.open_brackets.push((bracket, next.start));
            }
            Token::Punctuation(bracket @ (')' | ']' | '}')) => {
                let open = self.open_brackets.pop();
                if open.is_none_or(|(open, _)| closing(open) != bracket) {
                    self.mismatch.get_or_insert(((bracket, next.start), open));
                }
            }
            Token::Verbatim(_) => drop(self.open_brackets.pop()),
            Token::Malformed(problem @ Problem::UnclosedQuote(_), _) => {
                self.unclosed_quote = Some(problem);
            }
            _ => {}
        }
    }

    /// SWI-Prolog finds the end of a sentence before it parses, so an open quote comes first.
    fn formal(&self) -> &'static str {
        self.unclosed_quote.unwrap_or(self.problem).formal()
    }

    fn runaway_quote(&self) -> Option<Mark> {
        let escape_is_bad = matches!(self.problem, Problem::UndefinedEscape(_));
        self.long_quote.filter(|_| self.stopped_at_long_quote && !escape_is_bad)
    }

    /// The end of the first line from `start` on that looks like the last of a clause.
    fn end_of_clause_by_lines(&self, start: usize) -> usize {
        let mut end = start;
        for line in self.text[start..self.end].split_inclusive('\n') {
            end += line.len();
            let ends_clause = |code: &str| code.trim_end().ends_with('.');
            if ends_clause(line) || line.rsplit_once('%').is_some_and(|(code, _)| ends_clause(code))
            {
                break;
            }
        }
        end
    }

    fn curly_quotes(&self) -> Option<Cause> {
        let offset = self.curly_quote?;
        let help = "a word processor may have put it there: use the straight quotes ' and \"";
        Some(Cause(offset, "a curly quote does not quote text".into(), help.into()))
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
        if matches!(self.culprit.as_ref()?.token, Token::Malformed(..)) {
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
                if gap.chars().all(is_layout) =>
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
        let SyntaxError { offset, message, help, .. } = self.problem.at(previous.end);
        Some(Cause(offset, message, help?))
    }
}

fn unclosed_quote(quote: char, offset: usize) -> Cause {
    let help = "add the closing quote; a quote inside quotes is doubled";
    Cause(offset, format!("the quote {quote} that opens here is not closed"), help.into())
}

fn closing(bracket: char) -> char {
    match bracket {
        '(' => ')',
        '[' => ']',
        _ => '}',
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
