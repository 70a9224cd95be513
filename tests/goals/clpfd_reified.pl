% Random formulas of reified constraints: what propagation alone finds, and the solutions.

:- use_module(library(clpfd)).
:- include(support/constraints).

nested_truth(Xs, Truth #<==> Relation) --> one_of([0, 1|Xs], Truth), nested_relation(Xs, Relation).

goal(Goal) :- generated(300, propagation(any_range, formula, 1), Goal).
goal(Goal) :- generated(20, search(finite_range, formula, 2), Goal).
goal(Goal) :- generated(40, search(finite_range, nested_truth, 1), Goal).
