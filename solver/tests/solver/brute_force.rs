//! Random queries against an enumeration of a small universe.

use clpconc_solver::{Formula, Input, Query, Verdict};
use clpconc_term::Term;

use crate::problem::{between, show, solve};
use crate::random::{Generator, Topic, universe};

const ALL_TOPICS: &[Topic] =
    &[Topic::Linear, Topic::Trees, Topic::Functors, Topic::Order, Topic::Text];

#[derive(Default, Debug)]
struct Tally {
    models: u32,
    refuted: u32,
}

fn witness(query: Query, universe: &[Term]) -> Option<Vec<Term>> {
    let mut pairs =
        universe.iter().flat_map(|a| universe.iter().map(move |b| vec![a.clone(), b.clone()]));
    pairs.find(|values| query.is_satisfied_by(values))
}

/// A path through values of the universe, which are the hint for two seeds in three.
fn random_path(generator: &mut Generator, universe: &[Term]) -> Formula {
    let members =
        |input: &Input| universe.iter().filter(|term| input.admits(term)).cloned().collect();
    let members: Vec<Vec<Term>> = generator.problem.inputs.iter().map(members).collect();
    let values: Vec<Term> = members.iter().map(|members| generator.pick(members)).collect();
    let length = generator.random.usize(..8);
    let goal = generator.path(&values, length);
    generator.problem.hint = (generator.random.u8(..3) > 0).then_some(values);
    goal
}

/// Every query is decided, and no refuted one has a model in the universe; with no depth either, if the verdict says so.
fn compare(seeds: u64, generate: impl Fn(u64) -> Generator) {
    let (universe, mut tally) = (universe(), Tally::default());
    for seed in 0..seeds {
        let mut generator = generate(seed);
        let goal = random_path(&mut generator, &universe);
        let query =
            Query { seed: (seed % 5 == 0).then_some(seed), ..generator.problem.query(&goal) };
        match solve(query) {
            Verdict::Model(_) => tally.models += 1,
            Verdict::Unknown(reason) => panic!("seed {seed}: {reason:?}"),
            Verdict::Unsatisfiable { within_depth } => {
                let mut inputs = query.inputs.to_vec();
                inputs
                    .iter_mut()
                    .for_each(|input| input.depth = input.depth.filter(|_| within_depth));
                let found = witness(Query { inputs: &inputs, ..query }, &universe);
                let found: Option<Vec<_>> = found.map(|values| values.iter().map(show).collect());
                assert_eq!(found, None, "seed {seed}: {:?}, goal {goal:?}", generator.problem);
                tally.refuted += 1;
            }
        }
    }
    assert!(tally.models > tally.refuted / 10 && tally.refuted > tally.models / 10, "{tally:?}");
}

#[test]
fn linear_integers_are_decided() {
    compare(600, |seed| Generator::new(seed, &[Topic::Linear], [between(-3, 3), between(-3, 3)]));
}

#[test]
fn products_and_quotients_of_small_ranges_are_decided() {
    compare(300, |seed| {
        Generator::new(seed, &[Topic::NonLinear], [between(-3, 3), between(-3, 3)])
    });
}

#[test]
fn trees_are_decided() {
    compare(800, |seed| Generator::typed(seed, &[Topic::Trees]));
}

#[test]
fn names_and_arities_are_decided() {
    compare(600, |seed| Generator::typed(seed, &[Topic::Trees, Topic::Functors]));
}

#[test]
fn the_standard_order_is_decided() {
    compare(600, |seed| Generator::typed(seed, &[Topic::Trees, Topic::Order, Topic::Order]));
}

#[test]
fn text_is_decided() {
    compare(600, |seed| Generator::typed(seed, &[Topic::Trees, Topic::Text]));
}

#[test]
fn mixed_formulas_are_decided() {
    compare(800, |seed| Generator::typed(seed, ALL_TOPICS));
}

#[test]
fn too_little_fuel_never_changes_a_verdict() {
    let (universe, mut unknown) = (universe(), 0);
    for seed in 0..150 {
        let mut generator = Generator::typed(seed, ALL_TOPICS);
        let goal = random_path(&mut generator, &universe);
        let query = generator.problem.query(&goal);
        let is_satisfiable = matches!(solve(query), Verdict::Model(_));
        for fuel in (0..30).map(|step| step * step) {
            match solve(Query { fuel, ..query }) {
                Verdict::Unknown(_) => unknown += 1,
                verdict => {
                    assert_eq!(matches!(verdict, Verdict::Model(_)), is_satisfiable, "seed {seed}")
                }
            }
        }
    }
    assert!(unknown > 150);
}
