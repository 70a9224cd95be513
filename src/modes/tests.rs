//! Modes of small programs, as text.
