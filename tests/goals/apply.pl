:- use_module(library(apply)).
:- include(support/samples).

goal(Goal) :-
    any_list(L),
    member(Goal,
           [ include(atom, L, _), exclude(atom, L, _), include(=(a), L, _),
             partition(integer, L, _, _), partition(versus(2), L, _, _, _), convlist(double, L, _),
             maplist(=(_), L), maplist(tag, L, _), maplist(tag, _, L), maplist(tag, L, L, _),
             maplist(tag, L, _, L, _), foldl(tag, L, 0, _), foldl(tag, L, L, 0, _),
             foldl(tag, L, _, L, 0, _), foldl(tag, L, L, _, _, 0, _), scanl(tag, L, 0, _),
             scanl(tag, L, L, 0, _), scanl(tag, L, _, L, 0, _), scanl(tag, L, L, _, _, 0, _)
           ]).
goal(Goal) :-
    sample_list(L),
    member(Goal, [maplist(atom, L), maplist(either, L, _), maplist(succ, L, _), include(1, L, _)]).
goal(partition(Compare, [a], _, _, _)) :- member(Compare, [tag, either, ignore_both]).
goal(convlist(either, [a], [2])).
goal(maplist(_, [a])).
goal(maplist(tag, [a], [_, _])).
goal(include(atom, [a, 1], [1])).

versus(Pivot, X, Order) :- compare(Order, X, Pivot).

double(X, Y) :- integer(X), Y is 2 * X.

either(_, <).
either(_, >).

ignore_both(_, _).

tag(A, t(A)).
tag(A, B, t(A, B)).
tag(A, B, C, t(A, B, C)).
tag(A, B, C, D, t(A, B, C, D)).
tag(A, B, C, D, E, t(A, B, C, D, E)).
