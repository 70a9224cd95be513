//! What the form of two claims tells, with no search: that they clash, or that one says the other.

use std::cmp::Ordering;
use std::hash::BuildHasher;

use clpconc_term::Int;
use rustc_hash::FxBuildHasher;

use crate::claim::Claim;
use crate::{Formula, Linear};

/// Sharing remembers one literal for each of this many hashes, so it takes linear time.
const SLOTS: usize = 64;

/// Whether one is the other's negation, or they bound one sum from both sides and leave no room.
#[inline]
pub fn clash(one: Claim, other: Claim) -> bool {
    match (inequality(one), inequality(other)) {
        (Some(left), Some(right)) => {
            let cancel = |(a, b): (&(_, Int), &(_, Int))| a.0 == b.0 && a.1 == -&b.1;
            left.terms().len() == right.terms().len()
                && left.terms().iter().zip(right.terms()).all(cancel)
                && (left.constant() + right.constant()).is_negative()
        }
        _ => one.positive != other.positive && one.formula == other.formula,
    }
}

/// Drops the arithmetic literals from this place on that a neighbour repeats or strengthens.
pub fn share(literals: &mut Vec<Claim>, start: usize) {
    let (mut last_with_hash, mut kept) = ([None::<u32>; SLOTS], start);
    for place in start..literals.len() {
        let literal = literals[place];
        if let Formula::Zero(sum) | Formula::NonNegative(sum) = literal.formula {
            let slot = &mut last_with_hash[FxBuildHasher.hash_one(sum.terms()) as usize % SLOTS];
            if let Some(earlier) = slot.map(|it| &mut literals[it as usize])
                && let Some(strength) = compare_strength(literal, *earlier)
            {
                *earlier = if strength.is_gt() { literal } else { *earlier };
                continue;
            }
            *slot = Some(kept as u32);
        }
        literals[kept] = literal;
        kept += 1;
    }
    literals.truncate(kept);
}

/// The greater implies the lesser. None if their form does not tell.
fn compare_strength(one: Claim, other: Claim) -> Option<Ordering> {
    match (inequality(one), inequality(other)) {
        (Some(left), Some(right)) => {
            (left.terms() == right.terms()).then(|| right.constant().cmp(left.constant()))
        }
        _ => (one == other).then_some(Ordering::Equal),
    }
}

/// The sum that the claim says is not negative.
#[inline]
fn inequality(claim: Claim<'_>) -> Option<&Linear> {
    match claim.formula {
        Formula::NonNegative(sum) if claim.positive => Some(sum),
        _ => None,
    }
}
