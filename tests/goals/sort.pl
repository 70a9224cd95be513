:- use_module(library(sort)).
:- include(support/samples).

goal(predsort(Compare, L, _)) :-
    ( sample_list(L), L \= [_, _, _] ; sample_keys(L) ),
    member(Compare, [compare, always(=), always(>), always(unknown)]).
goal(predsort(by_key, [b-1, a-1, b-2, a-2, c-1, a-3, b-3], _)).
goal(predsort(either, L, _)) :- member(L, [[a, b], [a, b, c]]).

always(Order, Order, _, _).

either(<, _, _).
either(>, _, _).

by_key(Order, A-_, B-_) :- compare(Order, A, B).
