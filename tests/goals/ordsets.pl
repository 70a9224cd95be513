:- use_module(library(ordsets)).
:- include(support/samples).

goal(Goal) :-
    set(Xs),
    set(Ys),
    member(Goal,
           [ ord_subset(Xs, Ys), ord_disjoint(Xs, Ys), ord_intersect(Xs, Ys),
             ord_intersect(Xs, Ys, _), ord_intersection(Xs, Ys, _), ord_intersection(Xs, Ys, []),
             ord_intersection(Xs, Ys, _, _), ord_subtract(Xs, Ys, _), ord_symdiff(Xs, Ys, _),
             ord_union(Xs, Ys, _), ord_union(Xs, Ys, _, _), ord_union([Xs, [b], Ys], _),
             ord_intersection([Xs, Ys], _)
           ]).
goal(Goal) :-
    ( set(Set) ; member(Set, [[e, a, d, c, b], [a, b, c, d, e, f, g], [c, b, a, z|y]]) ),
    member(X, [a, b, c, e]),
    member(Goal,
           [ ord_memberchk(X, Set), ord_selectchk(X, Set, _), ord_selectchk(X, _, Set),
             ord_add_element(Set, X, _), ord_del_element(Set, X, _)
           ]).
goal(Goal) :-
    sample_list(L),
    member(Goal,
           [ is_ordset(L), list_to_ord_set(L, _), ord_empty(L), ord_seteq(L, [a]), ord_union(L, _),
             ord_intersection(L, _)
           ]).

set(Set) :- member(Set, [[], [b], [a, c], [a, b, d], [c, a, b], [b, b], [a|b], [b, c|d], foo]).
