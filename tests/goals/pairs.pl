:- use_module(library(pairs)).
:- include(support/samples).

goal(Goal) :-
    ( sample_pairs(P) ; member(P, [_, [a-1|_]]) ),
    member(Goal,
           [ pairs_keys_values(P, _, _), pairs_keys(P, _), pairs_values(P, _),
             group_pairs_by_key(P, _), transpose_pairs(P, _)
           ]).
goal(Goal) :-
    any_list(L),
    member(Goal,
           [ pairs_keys_values(_, L, _), pairs_keys_values(_, _, L), pairs_keys(_, L),
             pairs_keys_values(_, L, [1, 2]), pairs_values(_, L), map_list_to_pairs(=, L, _)
           ]).
goal(map_list_to_pairs(atom_length, [abc, f(x)], _)).
goal(group_pairs_by_key([a-1, a-2], [a-[1], a-[2]])).
