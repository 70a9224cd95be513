//! Damages a text by its tokens, its lines and its bytes.

use fastrand::Rng;

/// What a reader or a loader may trip over.
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "(", ")", "[", "]", "{", "}", ",", "|", ".", ". ", ":-", "-->", "=>", "->", ";", "!", "\\+", ":", "/", "//", "-",
    "'", "\"", "`", "\\", "%", "/*", "*/", "0'", "0x", "\\x", "\\u", "\r", "\n", "\0", "\u{feff}", "\u{202e}", "é", "😀",
    "_", "X", "[]", "'[]'", "{}", "f()", "\"\"", "''", "a:b", "_{a:1}", "'$VAR'(1)", "end_of_file", "user", "system",
    "0", "-1", "1.0e308", "1.5NaN", "1r3", "4294967296", "18446744073709551615", "-9223372036854775808",
    "null", "true", "inf", "%! ", "?- ", "+", "?", " is det", "list", "clpconc: assume(",
];

/// One to three changes, which may bring in parts of the donor.
pub fn mutated(text: &str, donor: &str, random: &mut Rng) -> Vec<u8> {
    let mut text = text.to_owned();
    for _ in 0..random.usize(1..=3) {
        text = match random.u8(..8) {
            0 | 1 => changed(lines(&text), &lines(donor), random),
            2 | 3 => changed(tokens(&text), PIECES, random),
            4 => changed(tokens(&text), &tokens(donor), random),
            _ => with_other_word(&text, random),
        };
    }
    let mut bytes = text.into_bytes();
    match (random.u8(..20), random.usize(..=bytes.len())) {
        (0, position) => bytes.truncate(position),
        (1, position) => bytes.insert(position, random.u8(..)),
        _ => {}
    }
    bytes
}

fn changed<'t>(mut parts: Vec<&'t str>, others: &[&'t str], random: &mut Rng) -> String {
    let other = others[random.usize(..others.len())];
    parts.push("");
    let [here, there] = [(); 2].map(|()| random.usize(..parts.len()));
    match random.u8(..5) {
        0 => parts[here] = "",
        1 => parts[here] = other,
        2 => parts.insert(here, other),
        3 => parts.insert(here, parts[there]),
        _ => parts.swap(here, there),
    }
    parts.concat()
}

/// This mostly keeps the syntax, and so gets past the reader.
fn with_other_word(text: &str, random: &mut Rng) -> String {
    let mut parts = tokens(text);
    let words: Vec<_> = (0..parts.len()).filter(|&it| parts[it].starts_with(is_in_word)).collect();
    let others: Vec<_> = PIECES.iter().filter(|it| it.ends_with(is_in_word)).collect();
    if let [Some(&here), Some(&there)] = [(); 2].map(|()| random.choice(&words)) {
        parts[here] =
            if random.bool() { parts[there] } else { others[random.usize(..others.len())] };
    }
    parts.concat()
}

fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

/// Words, and each other character on its own.
fn tokens(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let word = text.find(|it| !is_in_word(it)).unwrap_or(text.len());
        let (token, rest) = text.split_at(word.max(first.len_utf8()));
        tokens.push(token);
        text = rest;
    }
    tokens
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}
