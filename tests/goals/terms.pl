:- use_module(library(terms)).
:- include(support/samples).

goal(Goal) :-
    ( sample_term(T) ; member(T, [f(), f(g(a), g(a), h(g(a), 1), h(g(a), 1), "a long string")]) ),
    member(Goal,
           [ same_functor(T, _), same_functor(_, T, _), same_functor(T, f(1), _, _),
             same_functor(_, _, T, 1), mapargs(wrap, T, _), mapargs(=, _, T),
             mapsubterms(rename, T, _), mapsubterms_var(rename, T, _), foldsubterms(sum, T, 0, _),
             foldsubterms(count, T, _, 0, _), term_factorized(T, _, _), variant(T, f(_)),
             subsumes(T, f(a)), subsumes_chk(f(_), T), term_subsumer(T, f(b, g(b)), _)
           ]).
goal(term_size(T, _)) :- member(T, [a, f(a, g(1.5), "abc", _), "sixsix", "seven77", [a, b]]).

wrap(X, w(X)).

rename(a, b).

sum(X, Subtotal, Total) :- integer(X), Total is Subtotal + X.

count(X, Count, Count, Next) :- atom(X), Next is Count + 1.
