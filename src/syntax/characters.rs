//! The classes of characters that tokens are made of. The reader and the writer share them, so
//! that what one leaves unquoted the other reads as one token.

use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

#[inline]
pub fn is_layout(character: char) -> bool {
    character.is_whitespace() && character != '\u{85}'
}

/// Whether a name or a variable may start with this character.
#[inline]
pub fn starts_word(character: char) -> bool {
    if character.is_ascii() {
        return character.is_ascii_alphabetic() || character == '_';
    }
    character.general_category_group() == GeneralCategoryGroup::Letter
        || character.general_category() == GeneralCategory::LetterNumber
}

/// Whether a word that starts with this character is a variable.
#[inline]
pub fn starts_variable(character: char) -> bool {
    character == '_' || character.is_uppercase()
}

#[inline]
pub fn continues_word(character: char) -> bool {
    use GeneralCategory::{ConnectorPunctuation, DecimalNumber, NonspacingMark, SpacingMark};
    if character.is_ascii() {
        return character.is_ascii_alphanumeric() || character == '_';
    }
    starts_word(character)
        || matches!(
            character.general_category(),
            NonspacingMark | SpacingMark | DecimalNumber | ConnectorPunctuation
        )
}

/// Whether this character joins others of its class in an atom such as `=..`.
#[inline]
pub fn is_symbol(character: char) -> bool {
    match character {
        '#' | '$' | '&' | '*' | '+' | '-' | '.' | '/' | ':' | '<' | '=' | '>' | '?' | '@'
        | '\\' | '^' | '~' => true,
        '\0'..='\x7f' => false,
        _ => matches!(
            character.general_category_group(),
            GeneralCategoryGroup::Symbol | GeneralCategoryGroup::Punctuation
        ),
    }
}

/// Whether this character is an atom by itself.
#[inline]
pub fn is_solo(character: char) -> bool {
    matches!(character, '!' | ';' | '\u{ad}' | '²' | '³' | '¹' | '¼'..='¾')
}

/// Whether this character may stand for itself between quotes.
#[inline]
pub fn is_printable(character: char) -> bool {
    if character.is_ascii() {
        return !character.is_ascii_control();
    }
    !matches!(
        character.general_category_group(),
        GeneralCategoryGroup::Other | GeneralCategoryGroup::Separator
    )
}
