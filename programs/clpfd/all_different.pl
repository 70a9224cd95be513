% The input takes a value away from the variables that are labelled.

:- use_module(library(clpfd)).

%!  p(+Taken:integer, -Pair) is nondet.

p(Taken, X-Y) :-
    [X,Y] ins 1..3,
    all_different([Taken,X,Y]),
    X #< Y,
    labeling([], [X,Y]),
    pair(X, Y).

pair(1, 2).
pair(1, 3).
pair(2, 3).
