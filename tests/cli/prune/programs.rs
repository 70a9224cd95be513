//! Random programs. Each passes two integers and an atom through a few steps that depend on the
//! inputs, and comes with several endings, so that some go wrong on very few paths.

use std::fmt::Write;

use fastrand::Rng;

const ENDINGS_PER_PROGRAM: usize = 4;

/// In these, `X` is an input, `A`, `B` and `T` come in, `C`, `D` and `U` go out, `@` is the name of
/// the step, `#` a small number, `?` a test and `$` a sum.
const STEPS: [&str; 18] = [
    "@(X, A, B, T, C, B, T) :- ( ? -> C is $ ; C is $ ).",
    "@(X, A, B, T, A, D, T) :- ( ? -> D is $ ; ? -> D = A ; D = B ).",
    "@(X, A, B, _, C, B, up) :- ?, !, C is $.\n@(_, A, B, T, A, B, T).",
    "@(X, A, B, T, C, D, T) :- ( ? -> C = A, D = A ; C = B, D is $ ).",
    "@(X, A, B, T, C, B, T) :- ( ?, C is $ ; \\+ ?, C is $ ).",
    "@(#, A, B, T, B, A, T).\n@(X, A, B, T, C, B, T) :- ?, C is $.",
    "@(X, A, B, T, C, B, T) :- catch(( ? -> throw(t(A)) ; C is $ ), t(V), C is V + #).",
    "@(X, A, B, T, C, B, T) :- S = s(A), ( ? -> setarg(1, S, #) ; true ), S = s(C).",
    "@(X, A, B, T, C, B, T) :- S = s(A), ( nb_setarg(1, S, #), ? -> true ; true ), S = s(C).",
    "@(X, A, B, T, C, B, T) :- ( ? -> assertz(seen(#)) ; true ), ( seen(1) -> C is $ ; C = A ).",
    "@(X, A, B, T, C, B, T) :- findall(V, ( member(V, [#, A]), ? ), Vs), length(Vs, C).",
    "@(X, A, B, T, C, B, U) :- ( ? -> U = up ; U = T ), ( T == up -> C is $ ; C = A ).",
    "@(X, A, B, T, C, B, T) :- ( ? -> P = f(V, V) ; P = f(_, V) ), P = f(A, _), \
     ( var(V) -> C is $ ; C = V ).",
    "@(X, A, B, T, C, B, T) :- once(( member(C, [#, A, B]), ?, C > # ; C = A )).",
    "@(X, A, B, T, C, B, T) :- ( ? -> b_setval(k, #) ; b_setval(k, A) ), ( ? -> true ; true ), \
     b_getval(k, C).",
    "@(0, A, B, T, C, B, T) :- C is A + #.\n@(1, A, _, _, A, #, up).\n@(#, A, B, T, B, A, T).",
    "@(X, A, B, T, C, B, U) :- ( ? -> K = T ; true ), @_by(K, A, B, C), ( ? -> U = K ; U = T ).\n\
     @_by(up, A, _, C) :- C is A + #.\n@_by(down, _, B, B).",
    "@(X, A, B, T, A, D, T) :- ( ? -> true ; ? ), D is $.",
];
const TESTS: [&str; 9] = [
    "X > #",
    "X > #",
    "X =< #",
    "X = #",
    "X =\\= #",
    "X > A",
    "A > #",
    "X + B < #",
    "X mod 2 =:= 0",
];
const SUMS: [&str; 10] = [
    "A + #",
    "A + #",
    "A + #",
    "A - #",
    "A + B",
    "#",
    "2 * A",
    "max(A, B)",
    "(A + #) // 2",
    "min(max(X, 0), #)",
];
const ENDINGS: [&str; 8] = [
    "assertion(A =< # + #)",
    "assertion(A + B =< 3 * #)",
    "assertion(A =\\= # + #)",
    "assertion(( T == up ; A >= B - # ))",
    "_ is 1 // (A - # - #)",
    "A < 3 * #",
    "( A =:= # + # -> ( true ; true ) ; true )",
    "( A =:= # + # -> undefined(B) ; true )",
];
const TYPES: [&str; 3] = ["integer", "integer", "between(0,3)"];

/// The text of so many programs, and the modes of their entries.
pub fn random(seed: u64, programs: usize) -> (String, Vec<String>) {
    let (mut rng, mut modes) = (Rng::with_seed(seed), Vec::new());
    let mut text = ":- style_check(-singleton).\n:- dynamic seen/1.\n".to_owned();
    for program in 0..programs {
        let name = format!("p{program}");
        text += &steps(&name, &mut rng);
        let element = TYPES[rng.usize(..TYPES.len())];
        for ending in 0..ENDINGS_PER_PROGRAM {
            let last = filled(ENDINGS[rng.usize(..ENDINGS.len())], &mut rng);
            let (output, last) = match rng.usize(..5) {
                0 => (", -Out:integer", filled("( A =:= # + # -> true ; Out = B )", &mut rng)),
                _ => ("", last),
            };
            let head = format!("{name}_{ending}");
            let mode = format!("{head}(+Xs:list({element}), +Y:integer{output})");
            let determinism = ["det", "semidet", "nondet"][rng.usize(..3)];
            let out = if output.is_empty() { "" } else { ", Out" };
            writeln!(text, "\n%!  {mode} is {determinism}.").expect("a string takes text");
            writeln!(text, "{head}(Xs, Y{out}) :- {name}(Xs, Y, A, B, T),\n    {last}.\n")
                .expect("a string takes text");
            modes.push(mode);
        }
    }
    (text, modes)
}

/// One step on `Y`, one on each of `Xs`, and one on `Y` again.
fn steps(name: &str, rng: &mut Rng) -> String {
    let mut text = "@(Xs, Y, A, B, T) :-
    @_first(Y, 0, 1, down, A1, B1, T1),
    @_all(Xs, A1, B1, T1, A2, B2, T2),
    @_last(Y, A2, B2, T2, A, B, T).
@_all([], A, B, T, A, B, T).
@_all([X|Xs], A, B, T, C, D, U) :- @_each(X, A, B, T, A1, B1, T1), @_all(Xs, A1, B1, T1, C, D, U).
"
    .replace('@', name);
    for part in ["first", "each", "last"] {
        let step = filled(STEPS[rng.usize(..STEPS.len())], rng);
        text += &(step.replace('@', &format!("{name}_{part}")) + "\n");
    }
    text
}

fn filled(template: &str, rng: &mut Rng) -> String {
    let fill = |symbol| match symbol {
        '#' => rng.u32(0..5).to_string(),
        '?' => filled(TESTS[rng.usize(..TESTS.len())], rng),
        '$' => filled(SUMS[rng.usize(..SUMS.len())], rng),
        other => other.to_string(),
    };
    template.chars().map(fill).collect()
}
