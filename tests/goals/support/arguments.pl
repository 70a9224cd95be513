% Arguments for built-ins, well-formed and not.

:- include(samples).

sample_integer(Integer) :- member(Integer, [-1, 0, 1, 2, 3]).

integer_like(Term) :- ( sample_integer(Term) ; member(Term, [_, a, 1.5, f(1)]) ).

name_like(Term) :- member(Term, [_, f, g, [], '[|]', 1, "s", f(a)]).

more_terms(Term) :-
    (   sample_term(Term)
    ;   member(Term, [f, f(a), f(a, b), g(a, b), f(X, X), 1r3, 100000000000000000000, '[]'])
    ).
