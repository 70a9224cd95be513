//! Floats, and the functions of numbers that are not linear.
//!
//! The theories know a float by its rank: its place among all floats, counted from zero. Comparing
//! floats is then comparing integers, which they decide exactly.

mod operation;
mod span;

pub use self::operation::Operation;
pub use self::span::Span;

/// The rank of the greatest finite float.
pub const MOST_RANK: i64 = f64::MAX.to_bits() as i64;

/// Neighbouring floats have neighbouring ranks, and both zeros have rank zero.
pub fn rank(float: f64) -> i64 {
    let magnitude = float.abs().to_bits() as i64;
    if float < 0.0 { -magnitude } else { magnitude }
}

pub fn float_of_rank(rank: i64) -> f64 {
    let magnitude = f64::from_bits(rank.unsigned_abs());
    if rank < 0 { -magnitude } else { magnitude }
}

/// Narrows a pair, of which only the first passes the test, to neighbours of which that is true.
pub fn bisect(mut passing: i64, mut failing: i64, mut test: impl FnMut(i64) -> bool) -> (i64, i64) {
    while passing.abs_diff(failing) > 1 {
        let middle = passing.midpoint(failing);
        *(if test(middle) { &mut passing } else { &mut failing }) = middle;
    }
    (passing, failing)
}
