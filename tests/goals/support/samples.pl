% Arguments that the goals of several libraries share.

sample_list(List) :- well_formed_list(List).
sample_list(List) :- ill_formed_list(List).

well_formed_list([]).
well_formed_list([a]).
well_formed_list([b, a]).
well_formed_list([3, 1, 2]).
well_formed_list([a, a, b, a]).
well_formed_list([1, 1.0, "s", f(_)]).
well_formed_list([X, _, X]).

ill_formed_list(foo).
ill_formed_list([a|b]).
ill_formed_list([1, 2|3]).

% A goal on one of these may have endless answers, or search for ever.
partial_list(_).
partial_list([a|_]).

any_list(List) :- sample_list(List).
any_list(List) :- partial_list(List).

sample_term(Term) :-
    member(Term, [_, a, [], 0, -1, 2, 1.5, "s", f(_), f(a, g(a)), a-1, [a], [a|_], [1|b]]).

sample_pairs(Pairs) :-
    member(Pairs,
           [ [], [a-1], [a-1, b-2, c-3], [c-1, a-3, b-2], [a-2, a-1, b-1, a-2], [_-1, _-2],
             [a], [a-1, b], [a-1|b], [_], foo
           ]).

% Orders in which to insert keys into a search tree, with every kind of rotation among them.
sample_keys(Keys) :-
    member(Keys,
           [ [], [1], [1, 2], [2, 1], [1, 3, 2], [3, 1, 2], [1, 2, 3, 4, 5, 6, 7, 8],
             [8, 7, 6, 5, 4, 3, 2, 1], [5, 2, 8, 1, 4, 3, 7, 6], [4, 2, 7, 8, 5, 6, 1, 3, 4],
             [6, 12, 3, 9, 1, 11, 5, 8, 2, 10, 7, 4], [2, 9, 4, 11, 6, 1, 8, 3, 10, 5, 12, 7]
           ]).
