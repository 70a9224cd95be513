% Random global constraints: what propagation alone finds, and the solutions.

:- use_module(library(clpfd)).
:- include(support/globals).

constraint(Name) :-
    member(Name, [ different, distinct, tour, weighted, summed, indexed, tabled, chained, lexical,
                   counted, sequenced, scheduled, packed, accepted ]).

goal(Goal) :- constraint(Name), generated(25, global(Name, posted), Goal).
goal(Goal) :- constraint(Name), generated(5, global(Name, solved), Goal).
goal(Goal) :- generated(10, global(counting, solved), Goal).
