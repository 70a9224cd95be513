//! The page of a folder: a table of its files, and then each file's own report, folded.

use maud::{Markup, html};

use super::parts::{Figure, share};
use crate::report::{Project, Report, Tallied, Untested};
use crate::suite::SavedCount;

pub fn files_done<T: Tallied>(project: &Project<T>) -> Figure {
    ("Files", share(SavedCount { hit: project.reports().count(), of: project.files.len() }))
}

/// `article` gives a file's report, with this prefix to its anchors.
pub fn files<T: Tallied>(
    project: &Project<T>,
    figures: fn(&T::Tally) -> Vec<Figure>,
    article: impl Fn(&Report<T>, String) -> Markup,
) -> Markup {
    let columns: Vec<_> = figures(&project.tally()).into_iter().map(|(name, _)| name).collect();
    let files = || project.files.iter().zip((1..).map(|number| format!("f{number}")));
    html! {
        div.scrolls { table.files {
            thead { tr { th { "File" } @for name in &columns { th { (name) } } } }
            tbody { @for (file, id) in files() { tr {
                @let has_part = matches!(file.result, Ok(_) | Err(Untested::Failed(_)));
                th scope="row" { a href=[has_part.then(|| format!("#{id}"))] { (file.name) } }
                @match &file.result {
                    Ok(report) => @for (_, value) in figures(&T::tally([report])) { td { (value) } },
                    Err(why) => td.bad[has_part].aside[!has_part] colspan=(columns.len()) {
                        "not " (T::DONE) ": " (why.brief())
                    },
                }
            } } }
        } }
        @for (file, id) in files() {
            @match &file.result {
                Ok(report) => details.file id=(id) {
                    summary { h2 { (file.name) } span.aside { (T::tally([report])) } }
                    (article(report, format!("{id}-")))
                },
                Err(Untested::Failed(messages)) => details.file id=(id) open {
                    summary { h2 { (file.name) } span.badge.bad { "not " (T::DONE) } }
                    pre.message { (messages) }
                },
                Err(_) => {},
            }
        }
    }
}
