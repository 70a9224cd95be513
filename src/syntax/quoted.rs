//! Quoted text and its escapes. Finding where the text ends is kept apart from decoding it, so
//! that the lexer can step over a token with a bad escape and stay in step with the quotes.

use std::borrow::Cow;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_while, take_while_m_n};
use nom::character::complete::{anychar, char, hex_digit1, oct_digit1};
use nom::combinator::{opt, recognize, value};
use nom::multi::many0_count;
use nom::sequence::{preceded, terminated};

use super::characters::is_layout;
use super::fault::{Lexed, Problem};

/// Steps over the quoted item that starts the input.
pub fn extent(input: &str, quote: char) -> Lexed<'_, ()> {
    let plain = || take_till(move |character| character == quote || character == '\\');
    let escape = preceded(char('\\'), alt((recognize(numeric_escape), recognize(anychar))));
    let doubled = recognize((char(quote), char(quote)));
    let body = (plain(), many0_count((alt((escape, doubled)), plain())));
    value((), (char(quote), body, char(quote)))
        .parse(input)
        .or_else(|_| Problem::UnclosedQuote(quote).fail(input))
}

/// The text of the quoted item that is the first `length` bytes of the input.
pub fn decode(input: &str, length: usize, quote: char) -> Lexed<'_, Cow<'_, str>> {
    let (body, after) = (&input[1..length - 1], &input[length..]);
    if !body.contains([quote, '\\']) {
        return Ok((after, Cow::Borrowed(body)));
    }
    let mut text = String::with_capacity(body.len());
    let mut rest = &input[1..];
    while rest.len() > after.len() + 1 {
        let character;
        (rest, character) = alt((
            value(None, continuation),
            escape.map(Some),
            value(Some(quote), (char(quote), char(quote))),
            anychar.map(Some),
        ))
        .parse(rest)?;
        text.extend(character);
    }
    Ok((after, Cow::Owned(text)))
}

/// An escape that stands for nothing, and lets text go on in the next line.
fn continuation(input: &str) -> Lexed<'_, &str> {
    let indentation = take_while(|character| is_layout(character) && character != '\n');
    alt((
        preceded(tag("\\c"), take_while(is_layout)),
        preceded(alt((tag("\\\n"), tag("\\\r\n"))), indentation),
    ))
    .parse(input)
}

/// A backslash and what follows it, as the character that they stand for.
pub fn escape(input: &str) -> Lexed<'_, char> {
    let (rest, _) = char('\\')(input)?;
    if let Ok((rest, (digits, radix))) = alt((numeric_escape, unicode_escape)).parse(rest) {
        return match u32::from_str_radix(digits, radix).ok().and_then(char::from_u32) {
            Some(character) => Ok((rest, character)),
            None => Problem::IllegalCode.fail(input),
        };
    }
    let (rest, letter) = anychar(rest)?;
    let character = match letter {
        'a' => '\x07',
        'b' => '\x08',
        'e' => '\x1b',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        's' => ' ',
        't' => '\t',
        'v' => '\x0b',
        '\\' | '\'' | '"' | '`' => letter,
        _ => return Problem::UndefinedEscape(letter).fail(input),
    };
    Ok((rest, character))
}

/// The digits and radix of `x41\` or `101\`, whose closing backslash is optional.
fn numeric_escape(input: &str) -> Lexed<'_, (&str, u32)> {
    let hexadecimal = preceded(char('x'), hex_digit1).map(|digits| (digits, 16));
    let octal = oct_digit1.map(|digits| (digits, 8));
    terminated(alt((hexadecimal, octal)), opt(char('\\'))).parse(input)
}

fn unicode_escape(input: &str) -> Lexed<'_, (&str, u32)> {
    let digits = |count| take_while_m_n(count, count, |digit: char| digit.is_ascii_hexdigit());
    alt((preceded(char('u'), digits(4)), preceded(char('U'), digits(8))))
        .map(|digits| (digits, 16))
        .parse(input)
}
