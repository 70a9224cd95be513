% Random arithmetic constraints: what propagation alone finds, and the solutions.

:- use_module(library(clpfd)).
:- include(support/constraints).

goal(Goal) :- generated(300, propagation(finite_range, linear_relation, 3), Goal).
goal(Goal) :- generated(150, propagation(any_range, linear_relation, 1), Goal).
goal(Goal) :- generated(150, propagation(any_range, applied([(*)/2, abs/1]), 1), Goal).
goal(Goal) :- generated(150, propagation(finite_range, applied([min/2, max/2]), 1), Goal).
goal(Goal) :-
    Scaled = by_constant([*, //, div, mod, <<, >>], [1, 2, 3, 5]),
    generated(200, propagation(finite_range, Scaled, 1), Goal).
goal(Goal) :- generated(60, search(finite_range, nested_relation, 2), Goal).
