:- use_module(library(backcomp)).
:- include(support/samples).

goal(Goal) :-
    sample_list(L),
    member(Goal,
           [ sumlist(L, _), checklist(atom, L), sublist(atom, L, _), concat_atom(L, _),
             concat_atom(L, -, _)
           ]).
goal(Goal) :-
    member(Goal,
           [ concat(a, 1, _), concat(_, _, ab), concat_atom([a, _], ab), concat_atom(_, -, 'a-b'),
             string_to_atom("a", _), string_to_atom(_, a), string_to_list("a", _),
             string_to_list(_, [97])
           ]).
