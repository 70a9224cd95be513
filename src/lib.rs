//! A concolic tester for Prolog and constraint logic programs.

pub mod builtins;
pub mod library;
pub mod load;
pub mod machine;
pub mod modes;
pub mod number;
pub mod program;
pub mod syntax;
