//! A file's text with its lines indexed, to turn byte offsets into what a person can find.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// How many characters of a long line are shown on either side of the place.
const CONTEXT: usize = 60;

/// Every so many bytes the characters so far are counted, so that a column is found quickly
/// however long its line is.
const STRIDE: usize = 4096;

pub struct Source {
    pub name: String,
    pub text: String,
    line_starts: Vec<usize>,
    characters_before_stride: Vec<usize>,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Source {
        let text: String = text.into();
        let first = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        let later = text.match_indices('\n').map(|(offset, _)| offset + 1);
        let line_starts = std::iter::once(first).chain(later).collect();
        let mut characters_before_stride = vec![0];
        let mut total = 0;
        for chunk in text.as_bytes().chunks(STRIDE) {
            total += count_characters(chunk);
            characters_before_stride.push(total);
        }
        Source { name: name.into(), text, line_starts, characters_before_stride }
    }

    /// The line, counted from one, that holds this byte.
    pub fn line_of(&self, offset: usize) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset).max(1) as u32
    }

    /// A message as a compiler prints it, with the line shown and the place marked.
    pub fn annotate(
        &self,
        offset: usize,
        is_error: bool,
        message: &str,
        help: Option<&str>,
    ) -> String {
        let line = self.line_of(offset) as usize;
        let start = self.line_starts[line - 1];
        let offset = (start..=offset.min(self.text.len()))
            .rfind(|&offset| self.text.is_char_boundary(offset))
            .unwrap_or(start);
        let column = self.characters_before(offset) - self.characters_before(start) + 1;
        let (excerpt, place) = self.excerpt(start, offset);

        let level = if is_error { Level::ERROR } else { Level::WARNING };
        let snippet = Snippet::source(&excerpt)
            .path(&self.name)
            .line_start(line)
            .annotation(AnnotationKind::Primary.span(place..place));
        let group = (level.primary_title(message).element(snippet))
            .elements(help.map(|help| Level::HELP.message(help)));
        // The renderer counts columns from the start of the excerpt, not of the line.
        let position = |column| format!(":{line}:{column}\n");
        let shown = excerpt[..place].chars().count() + 1;
        Renderer::plain().render(&[group]).replacen(&position(shown), &position(column), 1)
    }

    fn characters_before(&self, offset: usize) -> usize {
        let rest = &self.text.as_bytes()[offset - offset % STRIDE..offset];
        self.characters_before_stride[offset / STRIDE] + count_characters(rest)
    }

    /// The part of a line that is near `offset`, and where `offset` falls in it.
    fn excerpt(&self, line_start: usize, offset: usize) -> (String, usize) {
        let before = &self.text[line_start..offset];
        let mut excerpt = match before.char_indices().nth_back(CONTEXT) {
            Some((cut, _)) if cut > 0 => format!("...{}", &before[cut..]),
            _ => before.to_owned(),
        };
        let place = excerpt.len();
        let mut after = self.text[offset..].chars().take_while(|next| !matches!(next, '\n' | '\r'));
        excerpt.extend(after.by_ref().take(CONTEXT));
        if after.next().is_some() {
            excerpt.push_str("...");
        }
        (excerpt, place)
    }
}

/// Counts the bytes that start a UTF-8 sequence.
fn count_characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
}
