//! A concolic tester for Prolog and constraint logic programs.
//!
//! Its stable interface is the `clpconc` command and the JSON that it writes. The modules below are
//! public only for the project's own tests and benchmarks, and may change in any release.

#[doc(hidden)]
pub mod builtins;
#[doc(hidden)]
pub mod check;
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod explore;
#[doc(hidden)]
pub mod host;
#[doc(hidden)]
pub mod library;
#[doc(hidden)]
pub mod load;
#[doc(hidden)]
pub mod machine;
#[doc(hidden)]
pub mod modes;
#[doc(hidden)]
pub mod number;
#[doc(hidden)]
pub mod program;
#[doc(hidden)]
pub mod report;
#[doc(hidden)]
pub mod sequence;
#[doc(hidden)]
pub mod suite;
#[doc(hidden)]
pub mod syntax;
