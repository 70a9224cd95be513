//! Tests of the `clpconc` binary, as a user runs it.

mod run;
mod support;
