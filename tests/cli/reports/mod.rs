//! Whole projects, the terminal, and the reports for people and for CI.

mod project;
