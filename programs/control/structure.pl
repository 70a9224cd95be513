% functor/3, arg/3 and =../2 take terms apart and build them.

%!  p(+Term, -Result) is nondet.

p(T, R) :- functor(T, pair, 2), arg(1, T, A), arg(2, T, B), sides(A, B, R).
p(T, R) :- T =.. [wrap, A], Box =.. [box, A, A], boxed(Box, R).

sides(X, X, equal) :- !.
sides(a, _, starts_with_a) :- !.
sides(_, _, other).

boxed(box(b, _), bee) :- !.
boxed(_, other).
