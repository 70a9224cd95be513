//! A concolic tester for Prolog and constraint logic programs.

pub mod builtins;
pub mod check;
pub mod cli;
pub mod explore;
pub mod library;
pub mod load;
pub mod machine;
pub mod modes;
pub mod number;
pub mod program;
pub mod report;
pub mod sequence;
pub mod suite;
pub mod syntax;
