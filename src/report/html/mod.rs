//! One self-contained page for a result. What folds is a `details` element, which a browser opens by
//! mouse and keyboard alike, so the page can be read without its script.

mod audit;
mod conditions;
mod drawing;
mod folder;
mod highlight;
mod listing;
mod machine;
mod notes;
mod page;
mod parts;
mod paths;
mod source;
mod suite;
mod survey;

pub use audit::{write_audit, write_audits};
pub use suite::{write_suite, write_suites};
pub use survey::write_survey;
