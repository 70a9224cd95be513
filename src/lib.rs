//! A concolic tester for Prolog and constraint logic programs.
pub mod number;

pub mod syntax;
