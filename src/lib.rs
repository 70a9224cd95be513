//! A concolic tester for Prolog and constraint logic programs.

pub mod builtins;
pub mod machine;
pub mod number;
pub mod program;
pub mod syntax;
