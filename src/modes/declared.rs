//! The modes that a file declares, in PlDoc comments and `mode` directives.
//!
//! Comments are prose, so a line that cannot be read as a mode is passed over in silence.

use clpconc_term::{Atom, Term};
use rustc_hash::FxHashMap;

use super::template::{Line, Template};
use crate::load::Loaded;
use crate::program::{Key, Place};
use crate::syntax::Syntax;

/// How many lines of a comment one mode may take.
const MAX_LINES: usize = 12;

pub(super) type Declarations = FxHashMap<Key, Vec<(Template, Place)>>;

pub(super) fn declarations(loaded: &Loaded, notation: &Syntax) -> Declarations {
    let mut found = Vec::new();
    for header in headers(loaded) {
        let modes = modes_in(&header, notation, loaded.module).into_iter();
        found.extend(modes.map(|(template, offset)| {
            (template, Place { source: loaded.source, offset: offset as u32 })
        }));
    }
    for (directive, place) in &loaded.mode_directives {
        let templates = heads_in(directive).into_iter();
        let templates = templates.filter_map(|head| Template::of_head(head, &[], loaded.module));
        found.extend(templates.map(|template| (template, *place)));
    }
    let mut declarations = Declarations::default();
    for (template, place) in found {
        declarations.entry(template.key).or_default().push((template, place));
    }
    declarations
}

/// The lines of a comment that may hold modes, each with its offset in the file.
type Header<'t> = Vec<(&'t str, usize)>;

fn headers(loaded: &Loaded) -> Vec<Header<'_>> {
    let text = super::source_text(loaded);
    let mut headers: Vec<Header> = Vec::new();
    let mut previous_end = None;
    for range in &loaded.comments {
        let comment = &text[range.clone()];
        if let Some(body) = comment.strip_prefix("/**") {
            headers.push(block_header(body.strip_suffix("*/").unwrap_or(body), range.start + 3));
        } else if let Some(line) = comment.strip_prefix("%!").or(comment.strip_prefix("%%")) {
            let follows = previous_end.is_some_and(|end| text[end..range.start].trim().is_empty());
            match headers.last_mut() {
                Some(header) if follows => header.push((line, range.start)),
                _ => headers.push(vec![(line, range.start)]),
            }
            previous_end = Some(range.end);
        }
    }
    headers
}

/// The first paragraph of a `/** ... */` comment.
fn block_header(body: &str, mut offset: usize) -> Header<'_> {
    let lines = body.split_inclusive('\n').map(|line| {
        offset += line.len();
        (line.trim_start_matches([' ', '\t', '*']).trim_end(), offset - line.len())
    });
    lines.skip_while(|line| line.0.is_empty()).take_while(|line| !line.0.is_empty()).collect()
}

/// A mode runs on while a bracket is open, and takes a line that starts with `is`.
fn modes_in(
    mut lines: &[(&str, usize)],
    notation: &Syntax,
    module: Atom,
) -> Vec<(Template, usize)> {
    let mut modes = Vec::new();
    while let Some(&(first, offset)) = lines.first() {
        let (mut text, mut taken) = (first.to_owned(), 1);
        for (next, _) in lines[1..].iter().take(MAX_LINES) {
            let is_open = text.matches('(').count() > text.matches(')').count();
            if !is_open && !next.trim_start().starts_with("is ") {
                break;
            }
            text = format!("{text} {next}");
            taken += 1;
        }
        let line = Line::read(&text, notation).ok();
        let template = line.and_then(|line| line.template(module));
        lines = &lines[if template.is_some() { taken } else { 1 }..];
        modes.extend(template.map(|template| (template, offset)));
    }
    modes
}

/// A directive may declare several heads, in a conjunction or a list.
fn heads_in(directive: &Term) -> Vec<&Term> {
    let (mut heads, mut pending) = (Vec::new(), vec![directive]);
    while let Some(term) = pending.pop() {
        match term.parts() {
            ("," | "[|]", [first, rest]) => pending.extend([rest, first]),
            _ => heads.push(term),
        }
    }
    heads
}
