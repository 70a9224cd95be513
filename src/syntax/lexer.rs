//! Text to tokens. Every call moves forward, also over a malformed token, so that the reader can
//! find the end of a sentence that it cannot parse.

use std::borrow::Cow;
use std::ops::Range;

use clpconc_term::Term;
use nom::Parser;
use nom::bytes::complete::{tag, take_until, take_while1};
use nom::sequence::delimited;

use super::characters::{
    continues_word, is_layout, is_solo, is_symbol, starts_variable, starts_word,
};
use super::fault::{Fault, Lexed, Problem};
use super::number::number;
use super::quoted;

#[derive(Clone, PartialEq, Debug)]
pub enum Token<'a> {
    /// An atom without quotes.
    Name(&'a str),
    Variable(&'a str),
    Number(Term),
    /// The quote, and the text that it encloses.
    Quoted(char, Cow<'a, str>),
    /// A bracket, a comma or a bar.
    Punctuation(char),
    /// What stands between the `||` and the `|}` of a quasi-quotation.
    Verbatim(&'a str),
    FullStop,
    EndOfText,
    /// What is wrong, and at which byte.
    Malformed(Problem, usize),
}

pub struct Lexer<'a> {
    text: &'a str,
    rest: &'a str,
    /// Where the latest token starts.
    pub start: usize,
    /// The comments passed so far.
    pub comments: Vec<Range<usize>>,
    /// Whether a `{|` has been passed and its `||` has not.
    in_quasi_quotation: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, start: usize) -> Lexer<'a> {
        Lexer { text, rest: &text[start..], start, comments: Vec::new(), in_quasi_quotation: false }
    }

    /// Where the latest token ends.
    pub fn end(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    /// The text that follows the latest token.
    pub fn rest(&self) -> &'a str {
        self.rest
    }

    pub fn token(&mut self) -> Token<'a> {
        self.skip_layout();
        self.start = self.end();
        let input = self.rest;
        let Some(first) = input.chars().next() else { return Token::EndOfText };
        // A malformed token is stepped over by at least its first character.
        self.rest = &input[first.len_utf8()..];
        match self.recognize(first, input) {
            Ok((rest, token)) => {
                self.rest = rest;
                token
            }
            Err(nom::Err::Failure(Fault { problem, bytes_left })) => {
                Token::Malformed(problem, self.text.len() - bytes_left)
            }
            Err(_) => Token::Malformed(Problem::IllegalCharacter(first), self.start),
        }
    }

    fn recognize(&mut self, first: char, input: &'a str) -> Lexed<'a, Token<'a>> {
        let rest = self.rest;
        match first {
            '|' if self.in_quasi_quotation && rest.starts_with('|') => self.verbatim(input),
            '(' | ')' | '[' | ']' | '{' | '}' | ',' | '|' => {
                self.in_quasi_quotation |= first == '{' && rest.starts_with('|');
                Ok((rest, Token::Punctuation(first)))
            }
            '0'..='9' => {
                self.rest = input.trim_start_matches(|next: char| next.is_ascii_digit());
                self.rest = self.rest.strip_prefix('\'').unwrap_or(self.rest);
                number.map(Token::Number).parse(input)
            }
            '\'' | '"' | '`' => {
                self.rest = "";
                (self.rest, ()) = quoted::extent(input, first)?;
                let (rest, text) = quoted::decode(input, input.len() - self.rest.len(), first)?;
                Ok((rest, Token::Quoted(first, text)))
            }
            '.' if rest.chars().next().is_none_or(|next| is_layout(next) || next == '%') => {
                self.in_quasi_quotation = false;
                Ok((rest, Token::FullStop))
            }
            '/' if rest.starts_with('*') => {
                self.rest = "";
                Problem::UnclosedComment.fail(input)
            }
            _ if starts_word(first) => {
                let kind = if starts_variable(first) { Token::Variable } else { Token::Name };
                take_while1(continues_word).map(kind).parse(input)
            }
            _ if is_solo(first) => Ok((rest, Token::Name(&input[..first.len_utf8()]))),
            _ => take_while1(is_symbol).map(Token::Name).parse(input),
        }
    }

    fn verbatim(&mut self, input: &'a str) -> Lexed<'a, Token<'a>> {
        self.in_quasi_quotation = false;
        self.rest = "";
        let text: Lexed<_> = delimited(tag("||"), take_until("|}"), tag("|}")).parse(input);
        text.map(|(rest, text)| (rest, Token::Verbatim(text)))
            .or_else(|_| Problem::UnclosedQuasiQuotation.fail(input))
    }

    /// Stops at a token, or at a comment that is never closed.
    fn skip_layout(&mut self) {
        loop {
            self.rest = self.rest.trim_start_matches(is_layout);
            let Some(length) = comment_length(self.rest) else { return };
            let start = self.end();
            self.comments.push(start..start + length);
            self.rest = &self.rest[length..];
        }
    }
}

/// The length of the comment that starts the text, without the line break that may end it.
fn comment_length(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [b'%', ..] => text.lines().next().map(str::len),
        [b'/', b'*', body @ ..] => {
            // Comments nest, and the pairs overlap: in `/*/` the star both opens and closes.
            let mut depth = 1_usize;
            let closing = body.windows(2).position(|pair| {
                match pair {
                    b"/*" => depth += 1,
                    b"*/" => depth -= 1,
                    _ => {}
                }
                depth == 0
            })?;
            Some("/*".len() + closing + "*/".len())
        }
        _ => None,
    }
}
