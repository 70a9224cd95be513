:- use_module(library(quintus)).

sample(X) :- member(X, [0, 1, -2, 0.5, 2.5, a]).

goal(Goal) :-
    member(Name, [abs, acos, asin, atan, ceiling, cos, floor, log, log10, round, sign, sin, sqrt, tan]),
    sample(X),
    Goal =.. [Name, X, _].
goal(pow(X, Y, _)) :- sample(X), sample(Y).
goal(atan2(X, 2, _)) :- sample(X).
goal(simple(X)) :- member(X, [_, a, 1, f(x), "s"]).
goal(atom_char(a, _)).
goal(genarg(_, f(a, b), _)).
goal(on_exception(oops(X), raise_exception(oops(1)), X = 1)).
goal(otherwise).
