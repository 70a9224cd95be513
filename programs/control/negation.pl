% Negation: single, double and nested, over goals with local variables.

%!  p(+X, +Y) is semidet.

p(X, Y) :- \+ blocked(X, _), \+ \+ allowed(Y), X \= Y, apart(X, Y).

blocked(a, 1).
blocked(f(_), 2).

allowed(a).
allowed(g(Z)) :- \+ blocked(Z, _).

apart(g(_), g(_)) :- !.
apart(_, _).
