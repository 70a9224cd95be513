% Wide domains with holes, on the input and on a value derived from it.

:- use_module(library(clpfd)).

%!  p(+X:integer, -Result) is semidet.

p(X, R) :-
    band(X),
    X in 1..100 \/ 200..300,
    Y #= X + 150,
    shifted(Y, R).

band(X) :- X #< 95, !.
band(X) :- X #< 205, !.
band(_).

shifted(Y, R) :- [Y,R] ins 240..360, !, R #\= 250.
shifted(_, outside).
